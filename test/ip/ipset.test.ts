import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressSet, ipsetEntries, ipsetRestoreScript } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';
import {
  addressesAround,
  addressText,
  cidrsOf,
  ipsetMatches,
  netOf,
  netText,
  ruleAllows,
  ruleArbitrary,
} from '../support/ip-oracle.js';

test.each<any>(fixture('ip/rules.json'))('$name', ({ blocks, fewestIpsetEntries, allowed, denied }) => {
  const { ipv4, ipv6 } = ipsetEntries(blocks);
  expect({ ipv4: ipv4.length, ipv6: ipv6.length }).toEqual(fewestIpsetEntries);
  expect([...allowed, ...denied].filter((address) => ipsetMatches([...ipv4, ...ipv6], address))).toEqual(
    allowed,
  );
});

test('entries mean the rule, with no /0 and no prefix twice', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const entries = Object.values(ipsetEntries(rule)).flat();
    const cidrs = entries.map(({ cidr }) => cidr);
    const probes = addressesAround([...cidrsOf(rule), ...cidrs]);
    expect(probes.filter((address) => ipsetMatches(entries, address))).toEqual(
      probes.filter((address) => ruleAllows(rule, address)),
    );
    expect([...new Set(cidrs)].filter((cidr) => !cidr.endsWith('/0'))).toEqual(cidrs);
  });
  fc.assert(property, { seed: 4 });
});

/**
 * The fewest entries for each set of 16 cells, by breadth-first search over lists of entries. Listed from
 * the shortest prefix to the longest, each entry paints over those before it; and any other order of
 * painting only wastes the strokes that are painted over.
 */
function fewestBySearch(widestPrefix: number): number[] {
  const strokes: number[] = [];
  for (let cells = widestPrefix; cells >= 1; cells /= 2) {
    for (let first = 0; first < 16; first += cells) strokes.push((2 ** cells - 1) << first);
  }
  const fewest = [0];
  const queue = [0];
  for (const set of queue) {
    for (const next of strokes.flatMap((stroke) => [set | stroke, set & ~stroke])) {
      if (fewest[next] !== undefined) continue;
      fewest[next] = fewest[set]! + 1;
      queue.push(next);
    }
  }
  return fewest;
}

const fewestInPart = fewestBySearch(16);
/** In a whole family, the widest prefix is a `/0`, which ipset refuses. */
const fewestInFamily = fewestBySearch(8);

test.each([
  { space: '10.0.0.0/28', fewest: fewestInPart, every: 1 },
  { space: '0.0.0.0/0', fewest: fewestInFamily, every: 23 },
  { space: '::/0', fewest: fewestInFamily, every: 29 },
  { space: '2001:db8::/62', fewest: fewestInPart, every: 31 },
])(
  'exhaustive search finds no fewer entries for the sets of 16 parts of $space',
  ({ space, fewest, every }) => {
    const { bits, first, length } = netOf(space);
    const cells = Array.from({ length: 16 }, (_, cell) =>
      netText({ bits, first: first + (BigInt(cell) << BigInt(bits - length - 4)), length: length + 4 }),
    );
    const wrong: number[] = [];
    for (let set = 0; set < 65_536; set += every) {
      const { ipv4, ipv6 } = ipsetEntries(AddressSet.from(cells.filter((_, cell) => (set >> cell) & 1)));
      if (ipv4.length + ipv6.length !== fewest[set]) wrong.push(set);
    }
    expect(wrong).toEqual([]);
  },
);

test('a hole as deep as can be costs one entry', () => {
  const host = addressText(128, (1n << 128n) - 1n);
  expect(ipsetEntries({ cidr: '::/0', except: [`${host}/128`] }).ipv6).toEqual([
    { cidr: '::/1', nomatch: false },
    { cidr: '8000::/1', nomatch: false },
    { cidr: `${host}/128`, nomatch: true },
  ]);
});

test('the script fills both spare sets before it swaps either', () => {
  const block = { cidr: '010.0.0.0/8', except: ['10.1.0.0/16'] };
  expect(ipsetRestoreScript(block, { sets: { ipv4: 'web4', ipv6: 'web6' } }).split('\n')).toEqual([
    'create web4 hash:net family inet maxelem 4294967295 -exist',
    'create web4~ hash:net family inet maxelem 4294967295 -exist',
    'flush web4~',
    'add web4~ 10.0.0.0/8',
    'add web4~ 10.1.0.0/16 nomatch',
    'create web6 hash:net family inet6 maxelem 4294967295 -exist',
    'create web6~ hash:net family inet6 maxelem 4294967295 -exist',
    'flush web6~',
    'swap web4~ web4',
    'destroy web4~',
    'swap web6~ web6',
    'destroy web6~',
    '',
  ]);
});

test('the longest names get spare names that fit, and differ', () => {
  const script = ipsetRestoreScript([], { sets: { ipv4: `${'a'.repeat(30)}4`, ipv6: `${'a'.repeat(30)}6` } });
  const spares = [...script.matchAll(/^destroy (.{1,31})$/gm)].map((match) => match[1]);
  expect(new Set(spares).size).toBe(2);
});

test.each(['', 'a b', 'a\nflush', 'a\n', '-exist', '"a"', '#a', 'a~', 'é', 'a'.repeat(32)])(
  'the name %j is refused',
  (name) => {
    expect(problemsOf(() => ipsetRestoreScript([], { sets: { ipv6: name } }))).toMatchObject([
      { code: 'invalid-value', path: 'options.sets.ipv6' },
    ]);
  },
);

test('the script needs a name, and one for each family', () => {
  const pathsFor = (options: any) =>
    problemsOf(() => ipsetRestoreScript([], options)).map(({ path }) => path);
  expect(pathsFor(undefined)).toEqual(['options.sets']);
  expect(pathsFor({ sets: {} })).toEqual(['options.sets']);
  expect(pathsFor({ sets: { ipv4: 'a', ipv6: 'a' }, create: 'no' })).toEqual([
    'options.sets.ipv6',
    'options.create',
  ]);
});
