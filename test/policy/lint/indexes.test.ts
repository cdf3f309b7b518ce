// An index of the lint may offer too much, but never too little.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { Problems } from '../../../src/internal/read/problems.js';
import { AddressSet } from '../../../src/ip/index.js';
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
