import { describe, expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import * as plugins from '../../src/plugins/index.js';
import { compilePolicies, lintPolicies } from '../../src/policy/index.js';
import { readCase } from '../support/shared-cases.js';

const FILES = [
  'antrea-e2e',
  'antrea-source',
  'calico-analyzer',
  'calico-source',
  'cilium-connectivity',
  'cilium-engine',
  'cilium-random',
  'cilium-source',
  'unmodelled',
];

const read = (name: string) => JSON.parse(readCase(`vendors/${name}.json`));
const clusters = read('clusters');

/** The character for a verdict, as precise as the expected one. */
function characterOf({ allowed, egress, ingress }: any, expected: string): string {
  if (allowed) return '+';
  if (expected === '-') return '-';
  return egress.allowed ? 'i' : ingress.allowed ? 'e' : 'b';
}

function hasPort(ranges: any, protocol: string, port: number): boolean {
  return ranges[protocol].some(([first, last]: number[]) => first <= port && port <= last);
}

describe.each(FILES)('%s', (file) => {
  test.each<any>(read(file))('$name', (given) => {
    const cluster = clusters[given.cluster];
    const resources = collectResources([...cluster.objects, ...given.objects]);
    const options = { plugin: given.plugin && (plugins as any)[given.plugin]() };
    const model = compilePolicies(resources, options);
    const check = ({ from, to, port, protocol }: any) => model.check({ from, to, port, protocol }) as any;

    const ends = given.ends ?? cluster.ends;
    for (const [index, text] of (given.ports ?? []).entries()) {
      const [protocol, number] = text.split(' ');
      const port = Number(number);
      const matrix = given.expected[index].map((row: string, source: number) =>
        [...row]
          .map((expected, destination) => {
            if (expected === '.') return expected;
            const [from, to] = [ends[source], ends[destination]];
            const verdict = check({ from, to, port, protocol });
            expect(hasPort(model.allowedPorts(from, to), protocol, port)).toBe(verdict.allowed);
            return characterOf(verdict, expected);
          })
          .join(''),
      );
      expect(matrix, text).toEqual(given.expected[index]);
    }

    for (const query of given.checks ?? [])
      expect(check(query).allowed, JSON.stringify(query)).toBe(query.allowed);
    for (const { from, to, port, protocol, side, ...fields } of given.decisions ?? []) {
      const decision = check({ from, to, port, protocol })[side];
      expect(Object.fromEntries(Object.keys(fields).map((name) => [name, decision[name] ?? null]))).toEqual(
        fields,
      );
    }

    const unmodelled = model.unmodelled();
    const ignored = unmodelled.filter(({ code }) => code === 'ignored-by-plugin');
    expect([...new Set(ignored.map(({ object }) => object))]).toEqual(given.ignored ?? []);
    if (!given.partial && !given.listed) expect(unmodelled).toEqual(ignored);
    expect(lintPolicies(resources, options)).toEqual(expect.arrayContaining(unmodelled));
    if (given.listed) {
      const { path = '', ...identity } = given.listed;
      expect(unmodelled.filter((problem) => problem.path.startsWith(path))).toMatchObject([identity]);
    }
    for (const query of given.flagged ?? []) {
      expect(check(query)[query.side].caveats, JSON.stringify(query)).toContain('unmodelled');
    }
    for (const query of given.clear ?? []) {
      expect(check(query)[query.side].caveats, JSON.stringify(query)).not.toContain('unmodelled');
    }
  });
});
