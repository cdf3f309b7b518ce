// The data structures of the matrix, each against plain arrays.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldItems, overlay, treeAt } from '../../../src/policy/matrix/overlay.js';
import { type PortMap, PortMaps } from '../../../src/policy/matrix/port-map.js';
import { RuleMatrix } from '../../../src/policy/matrix/rule-matrix.js';
import { ALL_PORTS, uniteAllPorts } from '../../../src/policy/model/port-set.js';
import {
  intersectRanges,
  numbersIn,
  overlap,
  positionsWhere,
  subtractRanges,
  uniteRanges,
} from '../../../src/policy/model/ranges.js';

const RUNS = { seed: 1, numRuns: 300 };
const LENGTH = 11;
const POSITIONS = Array.from({ length: LENGTH }, (_, position) => position);

const flags = fc.array(fc.boolean(), { minLength: LENGTH, maxLength: LENGTH });
const rangesOf = (set: boolean[]) => positionsWhere(set, Boolean);

/** Every port is in one of these, and their ends are those of the protocols or next to them. */
const PORT_PIECES = [1, 2, 65_535, 65_537, 65_538, 131_073, 196_607].map((first, index, all) =>
  intersectRanges([first, (all[index + 1] ?? 196_608) - 1], ALL_PORTS),
);
const pieces = fc.subarray(PORT_PIECES.map((_, index) => index));
const portsOf = (chosen: number[]) => uniteAllPorts(chosen.map((index) => PORT_PIECES[index] ?? []));

function portsByPosition(maps: PortMaps, map: PortMap) {
  const found = POSITIONS.map((): readonly number[] => []);
  maps.forEachRun(map, maps.none, (first, last, ports) => found.fill(ports, first, last + 1));
  return found;
}

test('the operations on ranges are those on sets', () => {
  const property = fc.property(flags, flags, (a, b) => {
    const [these, those] = [rangesOf(a), rangesOf(b)];
    expect([uniteRanges, intersectRanges, subtractRanges].map((operate) => operate(these, those))).toEqual([
      rangesOf(a.map((inA, at) => inA || !!b[at])),
      rangesOf(a.map((inA, at) => inA && !!b[at])),
      rangesOf(a.map((inA, at) => inA && !b[at])),
    ]);
    expect(overlap(these, those)).toBe(a.some((inA, at) => inA && b[at]));
    expect(numbersIn(these)).toEqual(POSITIONS.filter((at) => a[at]));
  });
  fc.assert(property, RUNS);
});

test('an overlay gives each position its items in order, and the same tree for the same items', () => {
  const itemsOf = foldItems<number, number[]>(
    (item) => [item],
    (earlier, later) => earlier.concat(later),
  );
  const repeated = fc
    .tuple(flags, fc.integer({ min: 1, max: 3 }))
    .map(([set, count]) => Array(count).fill(set));
  const property = fc.property(fc.array(repeated, { maxLength: 6 }), (runs) => {
    const sets = runs.flat();
    const stretches = overlay([...sets.keys()], (item) => rangesOf(sets[item] ?? []));
    const trees = POSITIONS.map((at) => treeAt(stretches, at));
    const expected = POSITIONS.map((at) => [...sets.keys()].filter((item) => sets[item]?.[at]));
    expect(trees.map((tree) => (tree ? itemsOf(tree) : []))).toEqual(expected);
    expect(new Set(trees).size).toBe(new Set(expected.map(String)).size);
  });
  fc.assert(property, RUNS);
});

test('a port map has what its operations put at each position, also once its caches overflow', () => {
  const maps = new PortMaps(LENGTH);
  const step = fc.tuple(fc.constantFrom('unite', 'unite', 'intersect', 'subtract'), flags, pieces);
  const property = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
    let map = maps.none;
    let expected = POSITIONS.map((): number[] => []);
    for (const [operation, positions, chosen] of steps) {
      map = maps[operation](map, maps.at(rangesOf(positions), portsOf(chosen)));
      expected = expected.map((own, at) => {
        const given = positions[at] ? chosen : [];
        if (operation === 'unite') return [...own, ...given];
        return own.filter((piece) => given.includes(piece) === (operation === 'intersect'));
      });
    }
    const filled = POSITIONS.filter((at) => expected[at]?.length);
    expect(portsByPosition(maps, map)).toEqual(expected.map(portsOf));
    expect(maps.portsOf(map)).toEqual(portsOf(expected.flat()));
    expect([maps.outermost(map, 'low'), maps.outermost(map, 'high')]).toEqual([filled[0], filled.at(-1)]);
  });
  fc.assert(property, RUNS);
});

test('a rule matrix gives each port the action of its first match, tier by tier', () => {
  const rule = fc.record({
    rows: flags,
    columns: flags,
    ports: pieces,
    // A large size makes the matrix apply a rule by itself, and a small one lets it combine rules first.
    size: fc.constantFrom(1, 1000),
    action: fc.constantFrom('allow', 'deny', 'pass'),
  });
  const tiers = fc.array(fc.array(rule, { maxLength: 7 }), { maxLength: 10, size: 'max' });
  const property = fc.property(tiers, flags, (given, asked) => {
    const maps = new PortMaps(LENGTH);
    const matrix = new RuleMatrix(
      maps,
      given.map((rules) =>
        rules.map((one) => ({
          ...one,
          rows: rangesOf(one.rows),
          columns: maps.at(rangesOf(one.columns), portsOf(one.ports)),
        })),
      ),
    );
    const isAllowed = (row: number, column: number, piece: number) =>
      given
        .map((rules) =>
          rules.find((one) => one.rows[row] && one.columns[column] && one.ports.includes(piece)),
        )
        .find((match) => match && match.action !== 'pass')?.action !== 'deny';
    for (const row of POSITIONS) {
      expect(portsByPosition(maps, matrix.allowed(row, maps.at(rangesOf(asked))))).toEqual(
        POSITIONS.map((column) =>
          portsOf([...PORT_PIECES.keys()].filter((piece) => asked[column] && isAllowed(row, column, piece))),
        ),
      );
    }
  });
  fc.assert(property, { ...RUNS, numRuns: 150 });
});
