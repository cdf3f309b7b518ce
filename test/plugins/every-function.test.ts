// Each plugin's verdicts are tested against its oracle. These properties tie the other functions to those verdicts.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import { AddressSet } from '../../src/ip/index.js';
import { antrea, calico, cilium } from '../../src/plugins/index.js';
import {
  compilePolicies,
  connectionsToMarkdown,
  connectionsToMermaid,
  diffPolicies,
  diffToMarkdown,
  diffToMermaid,
  type Endpoint,
  formatPorts,
  lintPolicies,
  type PolicyModel,
  type PortRanges,
} from '../../src/policy/index.js';
import { policyMatchers } from '../../src/testing/index.js';
import { antreaObjects } from '../support/antrea-clusters.js';
import { calicoObjects } from '../support/calico-clusters.js';
import { ciliumObjects } from '../support/cilium-clusters.js';
import { membersWithAccounts } from '../support/plugin-clusters.js';
import { PORTS, policies } from '../support/policy-clusters.js';
import { hasPort, modelOf, NONE } from '../support/policy-objects.js';

expect.extend(policyMatchers);

const runs = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: numRuns * Number(process.env.SCALE ?? 1),
});

/** Nodes' addresses, and some that are nobody's. */
const OUTSIDE = ['10.0.0.200', '10.0.1.1', '10.0.1.2', '192.0.2.1', 'fd00::c8', 'fd00::101'];
const PROBES = (['TCP', 'UDP', 'SCTP'] as const).flatMap((protocol) =>
  PORTS.map((port) => ({ protocol, port })),
);

type Pair = [from: string, to: string];
type Row = { from: string; to: string };

const probesIn = (ports: PortRanges) => PROBES.filter(({ protocol, port }) => hasPort(ports, protocol, port));
const endpointOf = (name: string) =>
  (name.startsWith('entity:') ? { entity: name.slice(7) } : name) as Endpoint;
const portsOf = (model: PolicyModel, [from, to]: Pair) =>
  model.allowedPorts(endpointOf(from), endpointOf(to));

function pairsOf(keys: readonly string[], others: readonly string[]): Pair[] {
  return keys.flatMap((key) => [
    ...keys.filter((other) => other !== key || !key.startsWith('Pod/')).map((other): Pair => [key, other]),
    ...others.flatMap((other): Pair[] => [
      [key, other],
      [other, key],
    ]),
  ]);
}

function rowOf<T extends Row>(rows: readonly T[], [from, to]: Pair): T | undefined {
  const covers = (end: string, wanted: string) =>
    OUTSIDE.includes(wanted)
      ? /^[\da-f.:/-]+$/.test(end) && AddressSet.from(end).has(wanted)
      : end === wanted;
  return rows.find(
    (row) => (row.from === from || row.to === to) && covers(row.from, from) && covers(row.to, to),
  );
}

/** The pairs of the rows that have an entity. */
function entityPairs(rows: readonly Row[]): Pair[] {
  return rows.filter(({ from, to }) => `${from}${to}`.includes('entity:')).map(({ from, to }) => [from, to]);
}

describe.each([
  { name: 'cilium', plugin: cilium(), own: ciliumObjects },
  { name: 'calico', plugin: calico(), own: calicoObjects },
  { name: 'antrea', plugin: antrea(), own: antreaObjects },
])('under $name', ({ plugin, own }) => {
  const rules = fc.tuple(own, fc.oneof(fc.constant([]), policies)).map((lists) => lists.flat());
  const members = fc.oneof(membersWithAccounts({ replicas: true }), membersWithAccounts({ fewest: 8 }));

  test('connections lists just what allowedPorts allows, and can be drawn', () => {
    const property = fc.property(members, rules, (cluster, objects) => {
      const model = modelOf([...cluster, ...objects], { plugin });
      const rows = [...model.connections()];
      const pairs = [...pairsOf(model.endpoints(), OUTSIDE), ...entityPairs(rows)];
      const wrong = pairs.filter(
        (pair) => formatPorts(rowOf(rows, pair)?.ports ?? NONE) !== formatPorts(portsOf(model, pair)),
      );
      expect(wrong).toEqual([]);
      expect(`${connectionsToMarkdown(rows)}${connectionsToMermaid(rows)}`).not.toMatch(/undefined|\[object/);
    });
    fc.assert(property, runs(20));
  });

  test('a diff is the difference of allowedPorts, and can be drawn', () => {
    const property = fc.property(membersWithAccounts(), rules, fc.nat(), (cluster, objects, dropped) => {
      const all = [...cluster, ...objects];
      const before = modelOf(all, { plugin });
      const after = modelOf(
        all.filter((_, index) => index !== dropped % all.length),
        { plugin },
      );
      expect(diffPolicies(before, modelOf(all, { plugin }))).toEqual([]);
      const changes = diffPolicies(before, after);
      const keys = after.endpoints();
      const pairs = [
        ...pairsOf(keys, OUTSIDE),
        ...entityPairs(changes).filter((pair) => pair.some((end) => keys.includes(end))),
      ];
      const wrong = pairs.filter((pair) => {
        const [was, is] = [probesIn(portsOf(before, pair)), probesIn(portsOf(after, pair))];
        const { opened = NONE, closed = NONE } = rowOf(changes, pair) ?? {};
        const expected = [
          is.filter((probe) => !was.includes(probe)),
          was.filter((probe) => !is.includes(probe)),
        ];
        return JSON.stringify([probesIn(opened), probesIn(closed)]) !== JSON.stringify(expected);
      });
      expect(wrong).toEqual([]);
      expect(`${diffToMarkdown(changes)}${diffToMermaid(changes)}`).not.toMatch(/undefined|\[object/);
    });
    fc.assert(property, runs(20));
  });

  test('explain and the matchers agree with check', () => {
    const property = fc.property(membersWithAccounts(), rules, (cluster, objects) => {
      const model = modelOf([...cluster, ...objects], { plugin });
      for (const [from, to] of pairsOf(model.endpoints(), ['192.0.2.1', '10.0.1.1'])) {
        const query = { from, to, port: 80 };
        const { allowed, egress, ingress } = model.check(query);
        const text = model.explain(query);
        const parts = [
          allowed ? 'is allowed.' : 'is denied.',
          ...[egress, ingress].flatMap((side) => [side.policy ?? '', side.rule ?? '']),
        ];
        if (!parts.every((part) => text.includes(part)) || /(?<!wins is )undefined|\[object/.test(text))
          expect.fail(text);
        (expect(model) as any)[allowed ? 'toAllow' : 'toDeny'](query);
      }
    });
    fc.assert(property, runs(10));
  });

  test('the order of the objects never shows', () => {
    const answersOf = (resources: object) => {
      const model = compilePolicies(resources, { plugin });
      const explanations = pairsOf(model.endpoints(), []).map(([from, to]) =>
        model.explain({ from, to, port: 80 }),
      );
      return [
        [...model.connections()],
        explanations,
        model.unmodelled(),
        lintPolicies(resources, { plugin }),
      ];
    };
    const property = fc.property(membersWithAccounts(), rules, (cluster, objects) => {
      const resources = collectResources([...cluster, ...objects]);
      const reversed = Object.entries(resources).map(([field, list]) => [field, [...list].reverse()]);
      expect(answersOf(Object.fromEntries(reversed))).toEqual(answersOf(resources));
    });
    fc.assert(property, runs(10));
  });

  test('without the plugin, every side that it would change has the caveat', () => {
    const property = fc.property(membersWithAccounts(), own, (cluster, objects) => {
      const read = modelOf([...cluster, ...objects], { plugin });
      const unread = modelOf([...cluster, ...objects]);
      for (const [from, to] of pairsOf(read.endpoints(), ['192.0.2.1'])) {
        const [actual, assumed] = [read.check({ from, to, port: 80 }), unread.check({ from, to, port: 80 })];
        expect(assumed.allowed).toBe(true);
        for (const side of ['egress', 'ingress'] as const) {
          if (!actual[side].allowed) expect(assumed[side].caveats).toContain('unmodelled');
        }
      }
    });
    fc.assert(property, runs(10));
  });
});
