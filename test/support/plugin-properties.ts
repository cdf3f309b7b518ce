// Properties that hold under every plugin, for seeded random objects.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import { AddressSet } from '../../src/ip/index.js';
import type { NetworkPlugin } from '../../src/plugins/index.js';
import {
  connectionsToMarkdown,
  connectionsToMermaid,
  diffPolicies,
  diffToMarkdown,
  diffToMermaid,
  formatPorts,
  lintPolicies,
  type PolicyModel,
} from '../../src/policy/index.js';
import { policyMatchers } from '../../src/testing/index.js';
import { membersWithAccounts } from './plugin-clusters.js';
import { ADDRESSES, HOSTS, PORTS, policies } from './policy-clusters.js';
import { app, clusterPolicy, hasPort, modelOf, NONE } from './policy-objects.js';
import { createOracle, type OracleDecision, type OracleSide } from './policy-oracle.js';

expect.extend(policyMatchers);

const PROBES = (['TCP', 'UDP', 'SCTP'] as const).flatMap((protocol) =>
  PORTS.map((port) => ({ protocol, port })),
);
const OUTSIDE = ['10.0.0.200', '10.0.1.1', '10.0.1.2', '192.0.2.1', 'fd00::c8', 'fd00::101'];

/** Random policies seldom leave a connection to the baseline tier, and this one decides most of those. */
const BASELINE = clusterPolicy('baseline', 'Baseline', 1, {
  ingress: [
    { action: 'Accept', from: [{ pods: { podSelector: app('a') } }] },
    { action: 'Deny', from: [{ namespaces: {} }] },
  ],
});

const runs = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: numRuns * Number(process.env.SCALE ?? 1),
});

/** Each pair of listed endpoints, and each of them with each outside address. */
function pairsOf(model: PolicyModel): [string, string][] {
  const keys = model.endpoints();
  const ends = [...keys, ...OUTSIDE];
  return ends.flatMap((from) =>
    ends
      .filter((to) => (keys.includes(from) || keys.includes(to)) && (from !== to || !to.startsWith('Pod/')))
      .map((to): [string, string] => [from, to]),
  );
}

function rowFor<T extends { from: string; to: string }>(
  rows: readonly T[],
  [from, to]: string[],
): T | undefined {
  const covers = (end: string, wanted = '') =>
    OUTSIDE.includes(wanted)
      ? /^[\da-f.:/-]+$/.test(end) && /[.:]/.test(end) && AddressSet.from(end).has(wanted)
      : end === wanted;
  return rows.find(
    (row) => (row.from === from || row.to === to) && covers(row.from, from) && covers(row.to, to),
  );
}

/** The probes that one model allows for a pair, and the other does not. */
function onlyIn(model: PolicyModel, other: PolicyModel, pair: [string, string]) {
  const [ours, theirs] = [model.allowedPorts(...pair), other.allowedPorts(...pair)];
  return PROBES.filter(
    ({ protocol, port }) => hasPort(ours, protocol, port) && !hasPort(theirs, protocol, port),
  );
}

/** Each field and item within a value, as its holder and its name. */
function slotsOf(value: any): [holder: any, name: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((name): [any, string][] => [[value, name], ...slotsOf(value[name])]);
}

export function testPluginProperties(
  plugin: NetworkPlugin,
  ownObjects: fc.Arbitrary<any[]>,
  decide: (side: OracleSide) => OracleDecision,
) {
  const isOwn = ({ apiVersion = '' }) => apiVersion.includes(plugin.name);
  const clusterOf = (members: fc.Arbitrary<any[]>) =>
    fc
      .tuple(members, ownObjects, fc.oneof(fc.constant([]), fc.constant([BASELINE]), policies, policies))
      .map((parts): any[] => JSON.parse(JSON.stringify(parts.flat())));
  const cluster = clusterOf(membersWithAccounts());
  const withReplicas = clusterOf(membersWithAccounts({ replicas: true }));

  test('check and allowedPorts agree with a naive evaluator', () => {
    const outcomes = new Set<string>();
    const picks = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 40, maxLength: 40 });
    const property = fc.property(cluster, fc.noBias(picks), (objects, queries) => {
      const model = modelOf(objects, { plugin });
      const oracle = createOracle(objects, {}, decide);
      const keys = objects
        .filter(({ kind }) => kind === 'Pod' || kind === 'Deployment')
        .map((one) => objectKey(one));
      const sources = [...keys, ...keys, ...keys, ...keys, ...ADDRESSES];
      const destinations = [...sources, ...HOSTS.map((host) => ({ host }))];
      for (const [source, destination, probe] of queries) {
        const query: any = {
          from: sources[source % sources.length],
          to: destinations[destination % destinations.length],
          ...PROBES[probe % PROBES.length],
        };
        const { allowed, egress, ingress } = model.check(query);
        const sides = [egress, ingress].map(({ allowed, tier }) => ({ allowed, tier }));
        const found = { allowed, egress: sides[0], ingress: sides[1] };
        if (JSON.stringify(found) !== JSON.stringify(oracle(query)))
          expect(found, model.explain(query)).toEqual(oracle(query));
        if (hasPort(model.allowedPorts(query.from, query.to), query.protocol, query.port) !== allowed)
          expect.fail(model.explain(query));
        for (const side of sides) outcomes.add(`${side.tier} ${side.allowed}`);
      }
    });
    fc.assert(property, runs(120));
    expect(outcomes.size).toBe(7);
  });

  test('connections lists just what allowedPorts allows, and the renderers take it', () => {
    const property = fc.property(withReplicas, (objects) => {
      const model = modelOf(objects, { plugin });
      const rows = [...model.connections()];
      const pairs = pairsOf(model);
      expect(pairs.map((pair) => `${pair} ${formatPorts(rowFor(rows, pair)?.ports ?? NONE)}`)).toEqual(
        pairs.map((pair) => `${pair} ${formatPorts(model.allowedPorts(...pair))}`),
      );
      for (const { from, to, ports } of rows.filter((row) => `${row.from}${row.to}`.includes('entity:'))) {
        expect(ports).toEqual(model.allowedPorts(from, to));
      }
      expect(connectionsToMarkdown(rows) + connectionsToMermaid(rows)).not.toMatch(/undefined|\[object/);
    });
    fc.assert(property, runs(40));
  });

  test('a diff is the difference of allowedPorts', () => {
    const property = fc.property(cluster, ownObjects, fc.nat(), (objects, others, pick) => {
      // Replace one object, such as a policy, a Tier or a group, by another of its key, or else add that one.
      const other = others[pick % others.length];
      const before = modelOf(objects, { plugin });
      const after = modelOf([...objects.filter((object) => objectKey(object) !== objectKey(other)), other], {
        plugin,
      });
      const changes = diffPolicies(before, after);
      const probesIn = (ports = NONE) =>
        PROBES.filter(({ protocol, port }) => hasPort(ports, protocol, port));
      expect(diffToMarkdown(changes) + diffToMermaid(changes)).not.toMatch(/undefined|\[object/);
      const withEntity = changes.filter(({ from, to }) => `${from}${to}`.includes('entity:'));
      const pairs = [...pairsOf(before), ...withEntity.map(({ from, to }): [string, string] => [from, to])];
      expect(
        pairs.map((pair) =>
          JSON.stringify([
            pair,
            probesIn(rowFor(changes, pair)?.opened),
            probesIn(rowFor(changes, pair)?.closed),
          ]),
        ),
      ).toEqual(
        pairs.map((pair) => JSON.stringify([pair, onlyIn(after, before, pair), onlyIn(before, after, pair)])),
      );
    });
    fc.assert(property, runs(40));
  });

  test('explain and the matchers agree with check', () => {
    const property = fc.property(cluster, (objects) => {
      const model = modelOf(objects, { plugin });
      for (const [from, to] of pairsOf(model)) {
        const query = { from, to, port: 80 };
        const { allowed, egress, ingress } = model.check(query);
        const text = model.explain(query);
        const names = [egress, ingress].flatMap(({ policy = '', rule = '' }) => [policy, rule]);
        if (![allowed ? 'is allowed.' : 'is denied.', ...names].every((part) => text.includes(part)))
          expect.fail(text);
        (expect(model) as any)[allowed ? 'toAllow' : 'toDeny'](query);
      }
    });
    fc.assert(property, runs(10));
  });

  test('without the plugin, every side that it would deny is allowed with the caveat unmodelled', () => {
    const property = fc.property(membersWithAccounts(), ownObjects, (members, own) => {
      const [read, unread] = [modelOf([...members, ...own], { plugin }), modelOf([...members, ...own])];
      for (const [from, to] of pairsOf(read)) {
        const query = { from, to, port: 80 };
        for (const side of ['egress', 'ingress'] as const) {
          if (!read.check(query)[side].allowed)
            expect(unread.check(query)[side]).toMatchObject({ allowed: true, caveats: ['unmodelled'] });
        }
      }
    });
    fc.assert(property, runs(10));
  });

  test('the order of the objects never shows', () => {
    const answersOf = (objects: any[]) => {
      const model = modelOf(objects, { plugin });
      const explanations = pairsOf(model)
        .slice(0, 12)
        .map(([from, to]) => model.explain({ from, to, port: 80 }));
      expect(explanations.join()).not.toMatch(/undefined\b(?! which)|\[object/);
      return [[...model.connections()], explanations, lintPolicies(collectResources(objects), { plugin })];
    };
    const property = fc.property(withReplicas, (objects) => {
      expect(answersOf([...objects].reverse())).toEqual(answersOf(objects));
    });
    fc.assert(property, runs(20));
  });

  test('an answer that a missing Tier, group or Service would change has the caveat unmodelled', () => {
    let changed = 0;
    const property = fc.property(
      cluster,
      fc.constantFrom(/^Tier$/, /Group$/, /^(Service|Endpoints)$/),
      (objects, kinds) => {
        const whole = modelOf(objects, { plugin });
        const partial = modelOf(
          objects.filter(({ kind }) => !kinds.test(kind)),
          { plugin },
        );
        for (const pair of pairsOf(whole)) {
          for (const probe of [...onlyIn(whole, partial, pair), ...onlyIn(partial, whole, pair)].slice(
            0,
            3,
          )) {
            const query = { from: pair[0], to: pair[1], ...probe };
            const { egress, ingress } = partial.check(query);
            changed++;
            if (![...egress.caveats, ...ingress.caveats].includes('unmodelled'))
              expect.fail(partial.explain(query));
          }
        }
      },
    );
    fc.assert(property, runs(60));
    expect(changed).toBeGreaterThan(20);
  });

  test('under onInvalid, a value of the wrong type opens nothing', () => {
    let reported = 0;
    const property = fc.property(cluster, fc.noBias(fc.nat()), (objects, pick) => {
      const broken = structuredClone(objects);
      const slots = broken
        .filter(isOwn)
        .flatMap((object): [any, string][] =>
          object.specs ? slotsOf(object.specs) : [[object, 'spec'], ...slotsOf(object.spec)],
        );
      const [holder, name] = slots[pick % slots.length] ?? [];
      holder[`${name}`] = true;
      const problems: unknown[] = [];
      const closed = modelOf(broken, { plugin, onInvalid: (problem) => problems.push(problem) });
      if (problems.length === 0) return;
      reported++;
      const valid = modelOf(objects, { plugin });
      for (const pair of pairsOf(valid)) {
        const [opened] = onlyIn(closed, valid, pair);
        if (opened)
          expect.fail(JSON.stringify(problems) + closed.explain({ from: pair[0], to: pair[1], ...opened }));
      }
    });
    fc.assert(property, runs(60));
    expect(reported).toBeGreaterThan(50);
  });

  test('a rule that the lint calls hidden decides nothing', () => {
    let hidden = 0;
    const property = fc.property(cluster, (objects) => {
      const model = modelOf(objects, { plugin });
      const findings = lintPolicies(collectResources(objects), { plugin }).filter(
        ({ code }) => code === 'hidden-rule',
      );
      for (const { object, path } of findings.slice(0, 2)) {
        hidden++;
        const [, position, list = '', index] = /^specs?(?:\[(\d+)\])?\.(\w+)\[(\d+)\]$/.exec(path) ?? [];
        const changed = structuredClone(objects);
        const { spec, specs } = changed.find((one) => objectKey(one) === object);
        const rules = (position === undefined ? spec : specs[position])[list];
        const rule = rules[Number(index)];
        // Indexes order Antrea's rules, so turn the rule around and do not remove it.
        // Under Cilium an empty rule matches nothing, and keeps the pods isolated.
        if (object?.startsWith('Cilium')) rules[Number(index)] = {};
        else if (rule.action === undefined) rules.splice(Number(index), 1);
        else if (rule.action === 'Allow' || rule.action === 'Accept')
          rule.action = object?.includes('antrea') ? 'Drop' : 'Deny';
        else rule.action = object?.startsWith('ClusterNetworkPolicy/') ? 'Accept' : 'Allow';
        expect(diffPolicies(model, modelOf(changed, { plugin })), `${object} ${path}`).toEqual([]);
      }
    });
    fc.assert(property, runs(40));
    expect(hidden).toBeGreaterThan(5);
  });
}
