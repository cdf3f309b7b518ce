import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { createNodeFeed } from '../../../src/span/index.js';
import { StrictAgent } from '../../support/feed-agent.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';
import { naiveSelects } from '../../support/naive-selectors.js';
import { keyOf, NaiveCluster } from '../../support/naive-spans.js';
import {
  added,
  anyBatches,
  anyEvent,
  deleted,
  modified,
  networkPolicy,
  pod,
} from '../../support/watch-events.js';

const NODES = ['node0', 'node1', 'node2'];

function naivePeerAddresses(cluster: NaiveCluster, policy, rule): Set<string> {
  const nodes = cluster.objects.filter(({ kind }) => kind === 'Node');
  const addressesOf = (peer) =>
    peer.nodes
      ? nodes
          .filter(({ metadata }) => naiveSelects(peer.nodes, metadata.labels))
          .flatMap(({ status }) => status.addresses.map(({ address }) => address))
      : cluster.podsOf(peer, policy.metadata.namespace).flatMap(({ status }) => status.podIP ?? []);
  return new Set((rule.from ?? rule.to).flatMap(addressesOf));
}

function expectHolds(agent: StrictAgent, node: string, cluster: NaiveCluster) {
  const ownPods = (policy) =>
    cluster
      .subjectsOf(policy)
      .filter(({ spec }) => spec.nodeName === node)
      .map(keyOf);
  const needed = cluster.policies.filter((policy) => ownPods(policy).length > 0);
  expect([...agent.policies.keys()].sort()).toEqual(needed.map(keyOf));
  const addressesOf = (group) => [...agent.groups.get(group)!.values()].flatMap(({ addresses }) => addresses);
  for (const policy of needed) {
    const held = agent.policies.get(keyOf(policy));
    expect([...agent.groups.get(held.appliedTo)!.keys()].sort()).toEqual(ownPods(policy));
    expect(
      [...held.ingress, ...held.egress].map((rule) => new Set(rule.addressGroups.flatMap(addressesOf))),
    ).toEqual(
      (policy.spec.ingress ?? policy.spec.egress).map((rule) => naivePeerAddresses(cluster, policy, rule)),
    );
  }
}

test('an agent that applies its messages holds what a fresh snapshot gives, and what nested loops say', () => {
  const seen = new Set();
  const property = fc.property(anyBatches(anyEvent({ namespaces: 2 }), { events: 8 }), (batches) => {
    const feed = createNodeFeed();
    const cluster = new NaiveCluster();
    const agents = new Map(NODES.map((node) => [node, new StrictAgent()]));
    for (const events of deepFreeze(batches)) {
      cluster.apply(events);
      for (const { node, messages } of feed.apply(events)) {
        expect(messages).not.toEqual([]);
        agents.get(node)!.apply(messages);
        for (const { type } of messages) seen.add(type);
      }
      const fresh = createNodeFeed(collectResources(cluster.objects));
      for (const [node, agent] of agents) {
        expect(feed.snapshot(node)).toEqual(fresh.snapshot(node));
        expect(agent).toEqual(new StrictAgent().apply(fresh.snapshot(node)));
        expectHolds(agent, node, cluster);
      }
    }
    const nothing = { pods: [], nodes: [], namespaces: [] };
    for (const { node, messages } of feed.replace(nothing)) agents.get(node)!.apply(messages);
    for (const agent of agents.values()) expect(agent).toEqual(new StrictAgent());
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
  expect(seen.size).toBe(5);
});

test("the order of different objects' events shows nowhere", () => {
  const property = fc.property(
    anyBatches(anyEvent({ namespaces: 2 }), { batches: 4, events: 15 }),
    (batches) => {
      const [first, second] = [createNodeFeed(), createNodeFeed()];
      for (const events of batches) {
        const distinct = [...new Map(events.map((event) => [keyOf(event.object), event])).values()];
        expect(first.apply(distinct)).toEqual(second.apply(distinct.reverse()));
      }
    },
  );
  fc.assert(property, { seed: 2, numRuns: 50 });
});

const DB = 'AppliedToGroup/shop/pods(app=db)';
const WEB = 'AddressGroup/shop/pods(app=web)';
const fromWeb = (port) => ({
  ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }], ports: [{ port }] }],
});
const shopFeed = () =>
  createNodeFeed({
    pods: [pod('db', 'n1', { app: 'db' }), pod('web', 'n2', { app: 'web' }, '10.0.0.2')],
    networkPolicies: [networkPolicy('db', { app: 'db' }, fromWeb(5432))],
  });

test('a snapshot has the groups, then the policy; a node with only a peer needs nothing', () => {
  const rule = {
    path: 'spec.ingress[0]',
    action: 'allow',
    anyPeer: false,
    addressGroups: [WEB],
    cidrs: [],
    domainNames: [],
    ports: { TCP: [[5432, 5432]], UDP: [], SCTP: [] },
    portNames: [],
  };
  expect(shopFeed().snapshot('n1')).toStrictEqual([
    { type: 'addGroup', group: WEB, members: [{ key: 'Pod/shop/web', addresses: ['10.0.0.2'], ports: [] }] },
    { type: 'addGroup', group: DB, members: [{ key: 'Pod/shop/db', addresses: [], ports: [] }] },
    {
      type: 'setPolicy',
      policy: {
        key: 'NetworkPolicy/shop/db',
        tier: 'namespace',
        priority: 0,
        appliedTo: DB,
        isolates: ['ingress'],
        ingress: [rule],
        egress: [],
      },
    },
  ]);
  expect(shopFeed().snapshot('n2')).toEqual([]);
});

test('a new peer is a patch, an edited rule is the policy alone, and a repeat is nothing', () => {
  const feed = shopFeed();
  const peer = pod('web-2', 'n3', { app: 'web' }, '10.0.0.3');
  const patch = {
    type: 'patchGroup',
    group: WEB,
    set: [{ key: 'Pod/shop/web-2', addresses: ['10.0.0.3'], ports: [] }],
    remove: [],
  };
  expect(feed.apply([added(peer)])).toEqual([{ node: 'n1', messages: [patch] }]);
  const edited = networkPolicy('db', { app: 'db' }, fromWeb(5433));
  expect(feed.apply([modified(edited)])).toMatchObject([{ node: 'n1', messages: [{ type: 'setPolicy' }] }]);
  expect(feed.apply([modified(peer), modified(edited)])).toEqual([]);
  expect(feed.apply([deleted(edited)])[0].messages.map(({ type }) => type)).toEqual([
    'removePolicy',
    'removeGroup',
    'removeGroup',
  ]);
});

test('a port name of egress to addresses comes with the pods on which it may resolve', () => {
  const dns = {
    ...pod('dns', 'n2', {}, '10.0.0.53'),
    spec: {
      containers: [{ ports: [{ name: 'dns', containerPort: 53, protocol: 'UDP' }, { containerPort: 80 }] }],
    },
  };
  const egress = [
    {
      to: [{ ipBlock: { cidr: '10.0.0.0/24', except: ['10.0.0.128/25'] } }],
      ports: [{ port: 'dns', protocol: 'UDP' }],
    },
  ];
  const feed = createNodeFeed({
    pods: [pod('a', 'n1'), dns],
    networkPolicies: [networkPolicy('out', {}, { egress })],
  });
  const agent = new StrictAgent().apply(feed.snapshot('n1'));
  const [rule] = agent.policies.get('NetworkPolicy/shop/out').egress;
  expect(rule).toMatchObject({
    cidrs: ['10.0.0.0/25'],
    addressGroups: [],
    portNames: [{ name: 'dns', protocol: 'UDP' }],
  });
  expect([...agent.groups.get(rule.portNameGroup)!.values()]).toEqual([
    { key: 'Pod/shop/dns', addresses: ['10.0.0.53'], ports: [{ name: 'dns', protocol: 'UDP', port: 53 }] },
  ]);
});

test('a bad rule refuses the batch; under onInvalid the policy arrives isolating', () => {
  const bad = modified(networkPolicy('db', { app: 'db' }, fromWeb(0)));
  const feed = shopFeed();
  expect(problemsOf(() => feed.apply([deleted(pod('db', 'n1')), bad]))).toMatchObject([
    { path: 'spec.ingress[0].ports[0].port' },
  ]);
  expect(feed.snapshot('n1')).toEqual(shopFeed().snapshot('n1'));
  const lenient = createNodeFeed({ pods: [pod('db', 'n1', { app: 'db' })] }, { onInvalid() {} });
  expect(lenient.apply([bad])[0].messages.at(-1)).toMatchObject({
    policy: { isolates: ['ingress'], ingress: [] },
  });
});
