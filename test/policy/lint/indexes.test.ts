// An index of the lint may offer too much, but never too little.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { Problems } from '../../../src/internal/read/problems.js';
import { AddressSet } from '../../../src/ip/index.js';
import { matchesSelector } from '../../../src/labels/index.js';
import { PolicyParts } from '../../../src/policy/cluster/policy-parts.js';
import { readCluster } from '../../../src/policy/cluster/read-cluster.js';
import { lintPolicies } from '../../../src/policy/index.js';
import { BlockCovers } from '../../../src/policy/lint/block-covers.js';
import { coversPeer } from '../../../src/policy/lint/covering.js';
import { PeerIndex } from '../../../src/policy/lint/peer-index.js';
import { policies } from '../../support/policy-clusters.js';
import { app, inNamespace, networkPolicy, workload } from '../../support/policy-objects.js';

test('the index of peers finds every peer that covers a given one', () => {
  let covered = 0;
  const property = fc.property(fc.array(policies, { minLength: 6, maxLength: 6 }), (lists) => {
    const peers = lists.flatMap((objects) => {
      const settings = { plugin: undefined, podCidrs: undefined };
      const cluster = readCluster(
        collectResources(JSON.parse(JSON.stringify(objects))),
        new Problems(),
        settings,
      );
      return cluster.index(PolicyParts).peers;
    });
    const index = new PeerIndex(peers.map((peer) => [peer, peer]));
    for (const peer of peers) {
      const found = new Set(index.candidatesFor(peer));
      const covering = peers.filter((wider) => coversPeer(wider, peer));
      expect(covering.filter((wider) => !found.has(wider))).toEqual([]);
      covered += covering.filter((wider) => wider !== peer && wider.type !== 'any').length;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
  expect(covered).toBeGreaterThan(1000);
});

test.each([0, 17, 39])('the DNS check finds the DNS pods as peer %i of a long rule', (position) => {
  const to = Array.from({ length: 40 }, (_, index) => ({
    namespaceSelector: inNamespace(`absent-${index}`),
  }));
  const codesWith = (peers: object[]) =>
    lintPolicies(
      collectResources([
        workload('shop/web'),
        networkPolicy('shop/own', { podSelector: app('web'), egress: [{ ports: [{ port: 443 }] }] }),
        networkPolicy('shop/shared', { egress: [{ to: peers }] }),
      ]),
    ).map(({ code }) => code);
  expect(codesWith(to)).toEqual(['dns-blocked']);
  expect(codesWith(to.with(position, { namespaceSelector: inNamespace('kube-system') }))).toEqual([]);
});

test('the index of blocks finds every block that contains a given one', () => {
  const block = fc
    .tuple(fc.constantFrom('10.0.0.0/28', '10.0.0.0/8'), fc.array(fc.nat(15), { maxLength: 2 }), fc.boolean())
    .map(([cidr, gaps, isDual]) =>
      AddressSet.from(isDual ? [cidr, 'fd00::/64'] : cidr).subtract(
        AddressSet.from(gaps.map((last) => `10.0.0.${last}`)),
      ),
    );
  const property = fc.property(fc.array(block, { minLength: 30, maxLength: 30 }), (blocks) => {
    const index = new BlockCovers(blocks.map((one) => [one, one]));
    for (const one of blocks) {
      const found = new Set(index.candidatesFor(one));
      expect(blocks.filter((wider) => wider.contains(one) && !found.has(wider))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('among many rules that overlap, just those are hidden that a comparison of all pairs finds', () => {
  const rule = fc.record({
    length: fc.integer({ min: 8, max: 32 }),
    port: fc.oneof(fc.constant(80), fc.integer({ min: 1, max: 60 })),
  });
  const property = fc.property(fc.array(rule, { minLength: 150, maxLength: 150 }), (rules) => {
    const ingress = rules.map(({ length, port }) => ({
      from: [{ ipBlock: { cidr: `10.0.0.0/${length}` } }],
      ports: [{ port }],
    }));
    const expected = rules.flatMap(({ length, port }, index) => {
      const first = rules.findIndex((other) => other.length <= length && other.port === port);
      return first < index ? [`spec.ingress[${index}] spec.ingress[${first}]`] : [];
    });
    const findings = lintPolicies({ networkPolicies: [networkPolicy('shop/p', { ingress })] });
    expect(findings.map(({ path, message }) => `${path} ${/spec\S+/.exec(message)}`)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

const requirement = fc.oneof(
  fc.record({
    key: fc.constantFrom('app', 'zone'),
    operator: fc.constantFrom('In', 'NotIn'),
    values: fc.subarray(['a', 'b', 'c'], { minLength: 1, maxLength: 2 }),
  }),
  fc.record({ key: fc.constantFrom('app', 'zone'), operator: fc.constantFrom('Exists', 'DoesNotExist') }),
);
const selector = fc
  .uniqueArray(requirement, { minLength: 1, maxLength: 2, selector: ({ key }) => key })
  .map((matchExpressions) => ({ matchExpressions }));
const somePorts = fc.subarray([80, 81, 82, 83, 84, 85], { minLength: 1, maxLength: 3 });

test('among many admin rules, just those are hidden whose every port has an earlier rule that covers it', () => {
  const values = [undefined, 'a', 'b', 'c', 'other'];
  const labelSets = values.flatMap((app) => values.map((zone) => JSON.parse(JSON.stringify({ app, zone }))));
  const matchesOf = (one) => labelSets.map((labels) => matchesSelector(one, labels));
  const covers = (wider, narrower) => narrower.every((isIn, index) => !isIn || wider[index]);
  let hidden = 0;
  const rule = fc.record({ subject: selector, peer: selector, ports: somePorts });
  const property = fc.property(fc.array(rule, { minLength: 200, maxLength: 200 }), (rules) => {
    const pods = (podSelector) => ({ pods: { namespaceSelector: {}, podSelector } });
    const adminNetworkPolicies = rules.map(({ subject, peer, ports }, priority) => ({
      metadata: { name: `p${priority}` },
      spec: {
        priority,
        subject: pods(subject),
        ingress: [
          {
            action: 'Deny',
            from: [pods(peer)],
            ports: ports.map((port) => ({ portNumber: { protocol: 'TCP', port } })),
          },
        ],
      },
    }));
    const sets = rules.map((one) => ({ ...one, subject: matchesOf(one.subject), peer: matchesOf(one.peer) }));
    const expected = sets.flatMap(({ subject, peer, ports }, index) => {
      const wider = sets
        .slice(0, index)
        .filter((one) => covers(one.subject, subject) && covers(one.peer, peer));
      const isHidden = ports.every((port) => wider.some((one) => one.ports.includes(port)));
      return isHidden ? [`AdminNetworkPolicy/p${index}`] : [];
    });
    const found = lintPolicies({ adminNetworkPolicies }).filter(({ code }) => code === 'hidden-rule');
    expect(found.map(({ object }) => object).sort()).toEqual(expected.sort());
    hidden += expected.length;
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
  expect(hidden).toBeGreaterThan(300);
});

test('among many blocks, just those excepts are reopened whose every address is allowed on every port', () => {
  const cidrOf = ([start, bits]) => `10.0.0.${(start >> bits) << bits}/${32 - bits}`;
  const holds = ([start, bits], address) => start >> bits === address >> bits;
  const addresses = Array.from({ length: 32 }, (_, address) => address);
  const counts = { reopened: 0, closed: 0 };
  const rule = fc
    .record({ start: fc.nat(31), bits: fc.integer({ min: 2, max: 3 }), gap: fc.nat(1), ports: somePorts })
    .map(({ start, bits, gap, ports }) => ({ block: [start, bits], except: [start, gap], ports }));
  const property = fc.property(fc.array(rule, { minLength: 40, maxLength: 40 }), (rules) => {
    const ingress = rules.map(({ block, except, ports }) => ({
      from: [{ ipBlock: { cidr: cidrOf(block), except: [cidrOf(except)] } }],
      ports: ports.map((port) => ({ port })),
    }));
    const isAllowed = (address, port) =>
      rules.some(
        (one) => holds(one.block, address) && !holds(one.except, address) && one.ports.includes(port),
      );
    const expected = rules.flatMap(({ except, ports }, index) => {
      const excepted = addresses.filter((address) => holds(except, address));
      const isReopened = excepted.every((address) => ports.every((port) => isAllowed(address, port)));
      counts[isReopened ? 'reopened' : 'closed']++;
      return isReopened ? [`spec.ingress[${index}].from[0].ipBlock.except[0]`] : [];
    });
    const findings = lintPolicies({ networkPolicies: [networkPolicy('shop/p', { ingress })] });
    const found = findings.filter(({ code }) => code === 'reopened-except');
    expect(found.map(({ path }) => path).sort()).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
  expect(Math.min(counts.reopened, counts.closed)).toBeGreaterThan(100);
});
