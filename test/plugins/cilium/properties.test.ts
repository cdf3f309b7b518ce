import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cilium } from '../../../src/plugins/index.js';
import { ciliumObjects } from '../../support/cilium-clusters.js';
import { ciliumSide } from '../../support/cilium-oracle.js';
import { membersWithAccounts } from '../../support/plugin-clusters.js';
import { ADDRESSES, HOSTS, oneOf, PORTS, policies, some } from '../../support/policy-clusters.js';
import { hasPort, modelOf } from '../../support/policy-objects.js';
import { createOracle } from '../../support/policy-oracle.js';

const query = fc.record({
  from: fc.nat(),
  to: fc.nat(),
  port: oneOf(80, 80, ...PORTS),
  protocol: oneOf('TCP', 'TCP', 'UDP', 'SCTP'),
});

test('check and allowedPorts agree with a naive reading of the objects', () => {
  const kubernetes = fc.oneof({ weight: 2, arbitrary: fc.constant([]) }, policies);
  const outcomes = new Set<string>();
  const property = fc.property(
    membersWithAccounts(),
    ciliumObjects,
    kubernetes,
    some(query, 40, 40),
    (members, own, others, queries) => {
      const objects = [...members, ...own, ...others];
      const model = modelOf(objects, { plugin: cilium() });
      const oracle = createOracle(objects, {}, ciliumSide);
      const keys = members
        .filter(({ kind }) => kind === 'Pod' || kind === 'Deployment')
        .map(({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`);
      const sources = [...keys, ...keys, ...keys, ...ADDRESSES];
      const destinations = [...sources, ...HOSTS.map((host) => ({ host }))];
      for (const { port, protocol, ...picked } of queries) {
        const from = sources[picked.from % sources.length] as string;
        const to = destinations[picked.to % destinations.length] as string;
        const verdict = model.check({ from, to, port, protocol });
        expect(verdict, JSON.stringify({ from, to, port, protocol })).toMatchObject(
          oracle({ from, to, port, protocol }) as object,
        );
        expect(hasPort(model.allowedPorts(from, to), protocol, port)).toBe(verdict.allowed);
        for (const { allowed, policy } of [verdict.egress, verdict.ingress])
          outcomes.add(`${allowed} ${policy?.split('/')[0]}`);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
  for (const kind of ['CiliumNetworkPolicy', 'CiliumClusterwideNetworkPolicy']) {
    expect([...outcomes]).toEqual(expect.arrayContaining([`true ${kind}`, `false ${kind}`]));
  }
});
