import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import { AddressSet } from '../../src/ip/index.js';
import {
  type Connection,
  compilePolicies,
  diffPolicies,
  formatPorts,
  lintPolicies,
  type PolicyModel,
  type PortRanges,
} from '../../src/policy/index.js';
import { ADDRESSES, HOSTS, members, PORTS, policies, policyOptions } from '../support/policy-clusters.js';
import { clusterPolicy, hasPort, modelOf, NONE, networkPolicy } from '../support/policy-objects.js';
import { createOracle } from '../support/policy-oracle.js';

const PROBES = (['TCP', 'UDP', 'SCTP'] as const).flatMap((protocol) =>
  PORTS.map((port) => ({ protocol, port })),
);
const runs = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: numRuns * Number(process.env.SCALE ?? 1),
});
const probesIn = (ports: PortRanges) => PROBES.filter(({ protocol, port }) => hasPort(ports, protocol, port));

test('check and allowedPorts agree with a naive evaluator', () => {
  const picks = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 12, maxLength: 12 });
  const tiers = new Set<string>();
  const property = fc.property(
    members(),
    policies,
    policyOptions,
    picks,
    (cluster, rules, options, pairs) => {
      const objects: any[] = [...cluster, ...rules];
      const model = modelOf(objects, options);
      const oracle = createOracle(objects, options);
      const keys = objects
        .filter(({ kind }) => kind === 'Pod' || kind === 'Deployment')
        .map((one) => objectKey(one));
      const sources = [...keys, ...keys, ...keys, ...ADDRESSES];
      const destinations = [...sources, ...HOSTS.map((host) => ({ host }))];
      for (const [source, destination] of pairs) {
        const from = sources[source % sources.length] as string;
        const to = destinations[destination % destinations.length] as string;
        const ports = model.allowedPorts(from, to);
        for (const probe of PROBES) {
          const query = { from, to, ...probe };
          const { allowed, egress, ingress } = model.check(query);
          const sides = [egress, ingress].map(({ allowed, tier }) => ({ allowed, tier }));
          const found = { allowed, egress: sides[0], ingress: sides[1] };
          // `expect` is slow, so it is called only to print a difference.
          if (JSON.stringify(found) !== JSON.stringify(oracle(query)))
            expect(found, model.explain(query)).toEqual(oracle(query));
          if (hasPort(ports, probe.protocol, probe.port) !== allowed) expect.fail(model.explain(query));
          tiers.add(`${egress.tier} ${egress.allowed}`);
        }
      }
    },
  );
  fc.assert(property, runs(150));
  expect(tiers.size).toBe(7);
});

/** Every pair that a model lists, with each of `addresses` for what is outside. */
function pairsOf(keys: readonly string[], addresses: readonly string[]): [string, string][] {
  return keys.flatMap((key): [string, string][] => [
    ...keys
      .filter((other) => other !== key || !key.startsWith('Pod/'))
      .map((other): [string, string] => [key, other]),
    ...addresses.flatMap((address): [string, string][] => [
      [key, address],
      [address, key],
    ]),
  ]);
}

/** The one row, if any, that covers a pair. */
function rowOf<T extends { from: string; to: string }>(
  rows: readonly T[],
  [from, to]: [string, string],
): T | undefined {
  const covers = (end: string, wanted: string) =>
    ADDRESSES.includes(wanted)
      ? /^[\da-f.:/-]+$/.test(end) && AddressSet.from(end).has(wanted)
      : end === wanted;
  const found = rows.filter(
    (row) => (row.from === from || row.to === to) && covers(row.from, from) && covers(row.to, to),
  );
  expect(found.length).toBeLessThan(2);
  return found[0];
}

const OUTSIDE = ['10.0.0.200', '10.0.1.1', '10.0.1.2', '192.0.2.1', 'fd00::c8', 'fd00::101'];
const withReplicas = members({ replicas: true });

test('connections lists just what allowedPorts allows', () => {
  const property = fc.property(withReplicas, policies, policyOptions, (cluster, rules, options) => {
    const model = modelOf([...cluster, ...rules], options);
    const rows = [...model.connections()];
    const pairs = pairsOf(model.endpoints(), OUTSIDE);
    expect(pairs.map((pair) => `${pair} ${formatPorts(rowOf(rows, pair)?.ports ?? NONE)}`)).toEqual(
      pairs.map((pair) => `${pair} ${formatPorts(model.allowedPorts(...pair))}`),
    );
    expect(rows.filter(({ ports }) => formatPorts(ports) === 'no ports')).toEqual([]);
  });
  fc.assert(property, runs(120));
});

test('no pair is missed where there are too many groups to try them all', () => {
  const closed = ['x', 'y'].map((name) =>
    networkPolicy(`${name}/closed`, { policyTypes: ['Ingress', 'Egress'] }),
  );
  const baseline = clusterPolicy('closed', 'Baseline', 1, {
    ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }],
    egress: [{ action: 'Deny', to: [{ namespaces: {} }] }],
  });
  const floors = fc.constantFrom<object[]>([], closed, [baseline]);
  const property = fc.property(
    members({ fewest: 16 }),
    policies,
    floors,
    policyOptions,
    (cluster, rules, floor, options) => {
      const model = modelOf([...cluster, ...rules, ...floor], options);
      const open = pairsOf(model.endpoints(), [])
        .map(([from, to]) => `${from} ${to} ${formatPorts(model.allowedPorts(from, to))}`)
        .filter((row) => !row.endsWith('no ports'));
      const rows = [...model.connections()].filter(
        ({ from, to }) => /^[A-Z]/.test(from) && /^[A-Z]/.test(to),
      );
      expect(rows.map(({ from, to, ports }) => `${from} ${to} ${formatPorts(ports)}`)).toEqual(open);
    },
  );
  fc.assert(property, runs(80));
});

test('a replica is allowed just what its workload is, or else is listed itself', () => {
  const property = fc.property(withReplicas, policies, (cluster: any[], rules) => {
    const model = modelOf([...cluster, ...rules]);
    const listed = model.endpoints();
    for (const { kind, metadata, status, spec } of cluster) {
      const key = objectKey({ kind, metadata });
      if (
        kind !== 'Pod' ||
        listed.includes(key) ||
        status.podIPs.length === 0 ||
        status.phase === 'Succeeded'
      )
        continue;
      const [owner] = metadata.ownerReferences;
      const workload = `${owner.kind}/${metadata.namespace}/${owner.name}`;
      // What a node may do to its own pods is not listed, and neither is a family that only some replicas have.
      const peers = [{ namespace: 'x', labels: { app: 'a' }, ip: status.podIPs[0].ip }, '192.0.2.1'];
      for (const peer of spec.hostNetwork ? [] : peers) {
        expect(model.allowedPorts(key, peer)).toEqual(model.allowedPorts(workload, peer));
        expect(model.allowedPorts(peer, key)).toEqual(model.allowedPorts(peer, workload));
      }
    }
  });
  fc.assert(property, runs(150));
});

test('a filter keeps just the connections that pass it', () => {
  const sorted = (rows: Iterable<Connection>) => [...rows].map((row) => JSON.stringify(row)).sort();
  const property = fc.property(withReplicas, policies, (cluster, rules) => {
    const model = modelOf([...cluster, ...rules]);
    const rows = [...model.connections()];
    expect([...model.connections({ namespace: 'x' })]).toEqual(
      rows.filter(({ from, to }) => `${from}${to}`.includes('/x/')),
    );
    for (const endpoint of model.endpoints()) {
      expect(sorted(model.connections({ endpoint }))).toEqual(
        sorted(rows.filter(({ from, to }) => from === endpoint || to === endpoint)),
      );
    }
    const narrowed = [...model.connections({ port: 80, protocol: 'TCP' })];
    for (const pair of pairsOf(model.endpoints(), ['192.0.2.1'])) {
      const isOpen = hasPort(rowOf(rows, pair)?.ports ?? NONE, 'TCP', 80);
      expect(rowOf(narrowed, pair)?.ports).toEqual(isOpen ? { ...NONE, TCP: [[80, 80]] } : undefined);
    }
  });
  fc.assert(property, runs(60));
});

test('a diff is the difference of allowedPorts, and that of equal models is empty', () => {
  // A replica that stands as its workload is not listed, but it has not gone.
  const isLivePod = (objects: any[], key: string) =>
    objects.some((one) => one.kind === 'Pod' && objectKey(one) === key && one.status.phase === 'Running');
  const openIn = (model: PolicyModel, objects: any[], pair: [string, string]) =>
    pair.every((end) => OUTSIDE.includes(end) || model.endpoints().includes(end) || isLivePod(objects, end))
      ? probesIn(model.allowedPorts(...pair))
      : [];
  const edit = fc.record({
    dropped: fc.nat(12),
    replaced: fc.nat(12),
    others: fc.tuple(withReplicas, policies),
  });
  const property = fc.property(
    withReplicas,
    policies,
    edit,
    (cluster, rules, { dropped, replaced, others }) => {
      const objects = [...cluster, ...rules];
      const other = others.flat()[replaced] ?? {};
      const kept = objects.filter(
        (object, index) => index !== dropped && !('kind' in other && objectKey(object) === objectKey(other)),
      );
      const before = modelOf(objects);
      const after = modelOf([...kept, other]);
      expect(diffPolicies(before, before)).toEqual([]);
      expect(diffPolicies(before, modelOf(objects))).toEqual([]);

      const changes = diffPolicies(before, after);
      const pairs = pairsOf([...new Set([...before.endpoints(), ...after.endpoints()])], OUTSIDE);
      const found = pairs.map((pair) => {
        const { opened = NONE, closed = NONE } = rowOf(changes, pair) ?? {};
        return JSON.stringify([pair, probesIn(opened), probesIn(closed)]);
      });
      const expected = pairs.map((pair) => {
        const [was, is] = [openIn(before, objects, pair), openIn(after, [...kept, other], pair)];
        return JSON.stringify([
          pair,
          is.filter((probe) => !was.includes(probe)),
          was.filter((probe) => !is.includes(probe)),
        ]);
      });
      expect(found).toEqual(expected);
    },
  );
  fc.assert(property, runs(120));
});

test('the order of the objects never shows', () => {
  const answersOf = (resources: object) => {
    const model = compilePolicies(resources);
    const keys = model.endpoints();
    const explanations = keys.flatMap((from) => keys.map((to) => model.explain({ from, to, port: 80 })));
    return [[...model.connections()], explanations, lintPolicies(resources)];
  };
  const property = fc.property(withReplicas, policies, (cluster, rules) => {
    const resources = collectResources([...cluster, ...rules]);
    const reversed = Object.entries(resources).map(([field, list]) => [field, [...list].reverse()]);
    expect(answersOf(Object.fromEntries(reversed))).toEqual(answersOf(resources));
  });
  fc.assert(property, runs(50));
});

test('an answer that an option would change has a caveat', () => {
  const property = fc.property(members(), policies, policyOptions, (cluster, rules, options) => {
    const usual = modelOf([...cluster, ...rules]);
    const other = modelOf([...cluster, ...rules], options);
    for (const [from, to] of pairsOf(usual.endpoints(), ['192.0.2.1'])) {
      const { allowed, egress, ingress } = usual.check({ from, to, port: 80 });
      if (allowed === other.check({ from, to, port: 80 }).allowed) continue;
      expect([...egress.caveats, ...ingress.caveats]).not.toEqual([]);
    }
  });
  fc.assert(property, runs(200));
});

test('a rule that lint calls hidden can be removed without any change', () => {
  let hidden = 0;
  const property = fc.property(members(), policies, (cluster, rules: any[]) => {
    for (const { code, object, path } of lintPolicies(collectResources([...cluster, ...rules]))) {
      if (code !== 'hidden-rule') continue;
      hidden++;
      const [, direction = '', index] = /^spec\.(\w+)\[(\d+)\]$/.exec(path) ?? [];
      const without = rules.map((policy) => {
        if (objectKey(policy) !== object) return policy;
        const rest = policy.spec[direction].filter((_: unknown, at: number) => at !== Number(index));
        return { ...policy, spec: { ...policy.spec, [direction]: rest } };
      });
      expect(diffPolicies(modelOf([...cluster, ...rules]), modelOf([...cluster, ...without]))).toEqual([]);
    }
  });
  fc.assert(property, runs(200));
  expect(hidden).toBeGreaterThan(20);
});
