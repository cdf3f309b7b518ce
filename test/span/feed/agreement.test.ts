import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { createNodeFeed, groupsOfPolicy } from '../../../src/span/index.js';
import { seededRandom } from '../../bench/measure.js';
import { agentAllows, StrictAgent } from '../../support/feed-agent.js';
import { anyHistory, checkedProbes, LENIENT, OWN_NODE, stepsOf } from '../../support/node-clusters.js';
import { adminPolicy, modelOf, networkPolicy, pod } from '../../support/policy-objects.js';
import { deleted, modified } from '../../support/watch-events.js';

test.each([
  { policies: 'valid policies', invalid: false },
  { policies: 'invalid policies under onInvalid', invalid: true },
])('an agent that follows the documented fields agrees with check, for $policies', ({ invalid }) => {
  const random = seededRandom(1);
  const answers = new Set();
  for (const history of fc.sample(anyHistory({ batches: 2, invalid }), { seed: 1, numRuns: 40 })) {
    const feed = createNodeFeed(collectResources(history.objects, LENIENT), LENIENT);
    const agent = new StrictAgent().apply(feed.snapshot('one'));
    for (const { events, objects } of stepsOf(history)) {
      agent.apply(feed.apply(events).find(({ node }) => node === 'one')?.messages ?? []);
      expect(feed.snapshot('one')).toEqual(
        createNodeFeed(collectResources(objects, LENIENT), LENIENT).snapshot('one'),
      );
      const probes = checkedProbes(objects, 100, random);
      expect(probes.filter((probe) => agentAllows(agent, probe, OWN_NODE) !== probe.allowed)).toEqual([]);
      for (const { allowed } of probes) answers.add(allowed);
    }
  }
  expect(answers.size).toBe(2);
});

const client = pod('shop/client', { ips: ['192.0.2.1'], spec: { nodeName: 'one' } });
const server = (name: string, last: number, ...ports: object[]) =>
  pod(`shop/${name}`, { ips: [`192.0.2.${last}`], ports });
const HTTP = { name: 'http', containerPort: 8080 };

test('an admin Deny with networks and a named port denies that port', () => {
  const egress = [{ action: 'Deny', to: [{ networks: ['192.0.2.0/24'] }], ports: [{ namedPort: 'http' }] }];
  const resources = collectResources([client, server('web', 3, HTTP), adminPolicy('deny', 1, { egress })]);
  const agent = new StrictAgent().apply(createNodeFeed(resources, LENIENT).snapshot('one'));
  const allows = (port: number) =>
    agentAllows(agent, { from: '192.0.2.1', to: '192.0.2.3', protocol: 'TCP', port }, []);
  expect([allows(8080), allows(8081)]).toEqual([false, true]);
});

test('an empty port name matches no unnamed port, for an agent as for check', () => {
  const egress = [{ action: 'Deny', to: [{ namespaces: {} }], ports: [{ namedPort: '' }] }];
  const objects = [client, server('web', 3, { containerPort: 80 }), adminPolicy('deny', 1, { egress })];
  const agent = new StrictAgent().apply(createNodeFeed(collectResources(objects)).snapshot('one'));
  const connection = { from: '192.0.2.1', to: '192.0.2.3', protocol: 'TCP', port: 80 };
  expect([agentAllows(agent, connection, []), modelOf(objects).check(connection).allowed]).toEqual([
    true,
    true,
  ]);
});

test('a port name group has only the pods with such a port, and follows them', () => {
  const policy = networkPolicy('shop/out', { egress: [{ ports: [{ port: 'http' }] }] });
  const others = [server('udp', 4, { ...HTTP, protocol: 'UDP' }), server('db', 5, { ...HTTP, name: 'sql' })];
  const feed = createNodeFeed(collectResources([client, server('web', 3, HTTP), ...others, policy]));
  const [{ name: group, portNames }] = groupsOfPolicy(policy).addressGroups;
  expect(portNames).toEqual([{ name: 'http', protocol: 'TCP' }]);
  expect(feed.snapshot('one')[0]).toMatchObject({ group, members: [{ key: 'Pod/shop/web' }] });
  expect(feed.apply([modified(server('plain', 6)), deleted(others[0])])).toEqual([]);
  expect(feed.apply([modified(server('db', 5, HTTP)), modified(server('web', 3))])).toMatchObject([
    { messages: [{ type: 'patchGroup', group, set: [{ key: 'Pod/shop/db' }], remove: ['Pod/shop/web'] }] },
  ]);
});

test('an invalid namespace cannot take the name of a group of all namespaces', () => {
  const odd = pod('namespaces()/odd', { ips: ['192.0.2.2'], spec: { nodeName: 'one' } });
  const feed = createNodeFeed(
    {
      pods: [client, odd],
      networkPolicies: [networkPolicy('namespaces()/deny')],
      adminNetworkPolicies: [adminPolicy('all', 1)],
    },
    LENIENT,
  );
  const { groups } = new StrictAgent().apply(feed.snapshot('one'));
  expect([...groups.values()].map(({ size }) => size)).toEqual([1, 2]);
});
