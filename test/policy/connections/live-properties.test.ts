import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { AddressSet } from '../../../src/ip/index.js';
import {
  diffPolicies,
  explainConnections,
  formatPorts,
  lintPolicies,
  type PolicyModel,
  type PortRanges,
} from '../../../src/policy/index.js';
import { LIVE_OUTSIDE, LIVE_PORTS, liveClusters } from '../../support/live-clusters.js';
import { hasPort, inNamespace, modelOf, NONE, networkPolicy } from '../../support/policy-objects.js';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const seeds = (count: number) =>
  Array.from({ length: count * Number(process.env.SCALE ?? 1) }, (_, index) => FIRST_SEED + index);

const PROBES = [...LIVE_PORTS, 9999];
const probesIn = (ports: PortRanges) => PROBES.filter((port) => hasPort(ports, 'TCP', port));
const sizeOf = (ports: PortRanges) =>
  Object.values(ports)
    .flat()
    .reduce((count, [first, last]) => count + last - first + 1, 0);
const isKey = (end: string) => /^[A-Z]/.test(end);

function pairsOf(keys: readonly string[]): [string, string][] {
  const ends = [...keys, ...LIVE_OUTSIDE];
  return ends
    .flatMap((from) => ends.map((to): [string, string] => [from, to]))
    .filter(([from, to]) => (isKey(from) || isKey(to)) && !(from === to && from.startsWith('Pod/')));
}

/** Returns a function that finds the rows for a pair of keys, or of a key and an outside address. */
function finderOf<T extends { from: string; to: string }>(rows: Iterable<T>) {
  const byPair = new Map<string, T[]>();
  const endsOf = (end: string) =>
    isKey(end) ? [end] : LIVE_OUTSIDE.filter((address) => AddressSet.from(end).has(address));
  for (const row of rows) {
    for (const from of endsOf(row.from)) {
      for (const to of endsOf(row.to))
        byPair.set(`${from} ${to}`, [...(byPair.get(`${from} ${to}`) ?? []), row]);
    }
  }
  return (from: string, to: string) => byPair.get(`${from} ${to}`) ?? [];
}

function changeOf(before: PolicyModel, after: PolicyModel, pair: [string, string]): string {
  const [was, is] = [probesIn(before.allowedPorts(...pair)), probesIn(after.allowedPorts(...pair))];
  return `+${is.filter((port) => !was.includes(port))} -${was.filter((port) => !is.includes(port))}`;
}

test('each row of a diff is the difference of allowedPorts, and each change shows in a row', () => {
  let splitChanges = 0;
  for (const seed of seeds(40)) {
    const { objects, workloadsByPod, policies, policy } = liveClusters(seed);
    const before = modelOf([...objects, ...policies]);
    const after = modelOf([...objects, ...policies.slice(seed % 2), policy()]);
    const find = finderOf(diffPolicies(before, after));
    const rowText = (from: string, to: string) => {
      const [{ opened, closed } = { opened: NONE, closed: NONE }] = find(from, to);
      return `+${probesIn(opened)} -${probesIn(closed)}`;
    };
    const listed = [...new Set([...before.endpoints(), ...after.endpoints()])];
    if (before.endpoints().length !== after.endpoints().length) splitChanges++;
    const standIn = (end: string) => (listed.includes(end) ? end : (workloadsByPod.get(end) ?? end));
    for (const pair of pairsOf([...new Set([...listed, ...workloadsByPod.keys()])])) {
      const [found, expected] = [rowText(standIn(pair[0]), standIn(pair[1])), changeOf(before, after, pair)];
      if (found !== expected) expect.fail(`seed ${seed}, ${pair}: ${found}, not ${expected}`);
    }
  }
  expect(splitChanges).toBeGreaterThan(10);
});

test('a policy that selects neither end changes no verdict, and gives no diff', () => {
  for (const seed of seeds(25)) {
    const { objects, policies, policyIn } = liveClusters(seed);
    const before = modelOf([...objects, ...policies]);
    const after = modelOf([...objects, ...policies, policyIn('empty'), policyIn('empty')]);
    expect(diffPolicies(before, after), `seed ${seed}`).toEqual([]);
    const verdictsOf = (model: PolicyModel) =>
      pairsOf(before.endpoints().filter((key) => !key.startsWith('Pod/'))).map(([from, to]) =>
        JSON.stringify(model.check({ from, to, port: 80 })),
      );
    expect(verdictsOf(after), `seed ${seed}`).toEqual(verdictsOf(before));
  }
});

test('connections, allowedPorts and check agree', () => {
  for (const seed of seeds(30)) {
    const { objects, policies } = liveClusters(seed);
    const model = modelOf([...objects, ...policies]);
    const find = finderOf(model.connections());
    for (const [from, to] of pairsOf(model.endpoints())) {
      const ports = model.allowedPorts(from, to);
      const listed = find(from, to)[0]?.ports ?? NONE;
      if (
        JSON.stringify(listed) !== JSON.stringify(ports) ||
        model.check({ from, to, port: 80 }).allowed !== hasPort(ports, 'TCP', 80)
      )
        expect.fail(
          `seed ${seed}, ${from} to ${to}: ${formatPorts(listed)} is listed, and ${formatPorts(ports)} allowed`,
        );
    }
  }
});

test('they agree where many policies share a long one, as do a diff and the lint', () => {
  for (const seed of seeds(12)) {
    const { objects, policies, policy, policyIn } = liveClusters(seed);
    const to = Array.from({ length: 40 }, (_, index) => ({
      namespaceSelector: inNamespace(`absent-${index}`),
    }));
    const idle = [
      networkPolicy('empty/long', { egress: [{ to }] }),
      ...Array.from({ length: 9 }, (_, index) => policyIn(`empty-${index}`)),
    ];
    const common = [...objects, ...policies, policy(), policy(), policy()];
    const [plain, split] = [modelOf(common), modelOf([...common, ...idle])];
    const find = finderOf(split.connections());
    for (const [from, to] of pairsOf(split.endpoints())) {
      const listed = formatPorts(find(from, to)[0]?.ports ?? NONE);
      if (listed !== formatPorts(plain.allowedPorts(from, to)))
        expect.fail(`seed ${seed}, ${from} to ${to}: ${listed}`);
    }
    expect(diffPolicies(plain, split), `seed ${seed}`).toEqual([]);
    const blocked = (all: object[]) =>
      lintPolicies(collectResources(all)).filter(({ code }) => code === 'dns-blocked');
    expect(blocked([...common, ...idle]), `seed ${seed}`).toEqual(blocked(common));
  }
});

test('from and to keep the rows of one direction', () => {
  const sorted = (rows: Iterable<object>) => [...rows].map((row) => JSON.stringify(row)).sort();
  for (const seed of seeds(10)) {
    const { objects, policies } = liveClusters(seed);
    const model = modelOf([...objects, ...policies]);
    const rows = [...model.connections()];
    const [key = '', ...others] = model.endpoints().reverse();
    expect(sorted(model.connections({ from: key }))).toEqual(sorted(rows.filter(({ from }) => from === key)));
    expect(sorted(model.connections({ to: key }))).toEqual(sorted(rows.filter(({ to }) => to === key)));
    for (const to of others) {
      expect([...model.connections({ from: key, to })]).toEqual(
        rows.filter((row) => row.from === key && row.to === to),
      );
    }
  }
});

test('explainConnections has each open port in one part, with the decisions of check', () => {
  const decided = ({ egress, ingress }: any) =>
    [egress, ingress].map(({ allowed, tier, policy, rule }) => [allowed, tier, policy, rule]).join();
  for (const seed of seeds(10)) {
    const { objects, policies } = liveClusters(seed);
    const model = modelOf([...objects, ...policies]);
    const find = finderOf(explainConnections(model));
    for (const [from, to] of pairsOf(model.endpoints())) {
      const total = find(from, to).reduce((count, { ports }) => count + sizeOf(ports), 0);
      if (total !== sizeOf(model.allowedPorts(from, to)))
        expect.fail(`seed ${seed}: ${total} ports for ${from} to ${to}`);
      for (const port of PROBES) {
        const verdict = model.check({ from, to, port });
        const found = find(from, to)
          .filter(({ ports }) => hasPort(ports, 'TCP', port))
          .map(decided);
        if (found.join(';') !== (verdict.allowed ? decided(verdict) : ''))
          expect.fail(`seed ${seed}: ${found} for ${model.explain({ from, to, port })}`);
      }
    }
  }
});
