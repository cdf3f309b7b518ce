// A node with 110 pods in a cluster of 10,000, as ratios to JSON.parse of the same messages.
//   script  createNftRuleset from a snapshot, and script()
//   events  apply, for the messages of one event: a pod on another node, a pod on this one, a policy
import assert from 'node:assert/strict';
import { createNftRuleset } from 'kube-primitives/nftables';
import { createNodeFeed } from 'kube-primitives/span';
import { clusterPolicy, namespace, networkPolicy, pod } from './clusters.js';
import { bestTimes, report, seededRandom } from './measure.js';

const NODE = 'node-0';
const [NAMESPACES, APPS, REPLICAS] = [50, 20, 10];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const selecting = (app) => ({ matchLabels: { app: `app-${app % APPS}` } });

/** Apps are numbered across namespaces. */
function podOf(app, name, node) {
  const object = pod(`ns-${Math.floor(app / APPS)}`, `app-${app}-${name}`, selecting(app).matchLabels, node);
  object.spec.containers[0].ports = [{ name: 'http', containerPort: 8080 }];
  return object;
}

/** An app takes one named port from its neighbour and from the first namespace, and may call the next app and out. */
function policyOf(app, name = `app-${app}`) {
  const policy = networkPolicy(`ns-${Math.floor(app / APPS)}`, name, selecting(app));
  const monitoring = { namespaceSelector: { matchLabels: { role: 'monitoring' } } };
  const outside = { ipBlock: { cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] } };
  policy.spec.ingress = [
    { from: [{ podSelector: selecting(app + APPS - 1) }, monitoring], ports: [{ port: 'http' }] },
  ];
  policy.spec.egress = [
    { to: [{ podSelector: selecting(app + 1) }], ports: [{ port: 8080 }] },
    { to: [outside], ports: [{ port: 443 }] },
  ];
  return policy;
}

/** The node's pods belong to different apps. With `everyPodIsPeer`, an admin rule brings all 10,000 addresses. */
function feedOf({ localPods = 110, everyPodIsPeer }) {
  const apps = NAMESPACES * APPS;
  const nodeOf = (app, replica) =>
    replica === 0 && app % 9 === 0 && app / 9 < localPods ? NODE : `node-${1 + ((app + replica) % 90)}`;
  return createNodeFeed({
    namespaces: times(NAMESPACES, (n) => namespace(`ns-${n}`, n === 0 ? { role: 'monitoring' } : {})),
    pods: times(apps, (app) =>
      times(REPLICAS, (replica) => podOf(app, replica, nodeOf(app, replica))),
    ).flat(),
    networkPolicies: [
      ...times(apps, (app) => policyOf(app)),
      ...times(NAMESPACES, (n) => networkPolicy(`ns-${n}`, 'own', {})),
    ],
    clusterNetworkPolicies: everyPodIsPeer ? [clusterPolicy('all', { namespaces: {} }, 'Pass')] : [],
  });
}

/** The time of each batch against its parse. Each object is added and then deleted, so every round is the same. */
function timeEvents(feed, objects) {
  const ruleset = createNftRuleset(feed.snapshot(NODE));
  const texts = objects
    .flatMap((object) => ['ADDED', 'DELETED'].flatMap((type) => feed.apply([{ type, object }])))
    .flatMap(({ node, messages }) => (node === NODE ? JSON.stringify(messages) : []));
  const batches = texts.map((text) => JSON.parse(text));
  const [parse, apply] = bestTimes(
    [
      () => {
        for (const text of texts) JSON.parse(text);
      },
      () => {
        for (const batch of batches) assert(Buffer.byteLength(ruleset.apply(batch)) > 0);
      },
    ],
    10,
  );
  const micros = (apply * 1000) / texts.length;
  return { ratio: apply / parse, micros, detail: `${micros.toFixed(1)} µs` };
}

function reportBoth(name, { ratio, detail }, limit, target) {
  report(name, ratio, { atMost: limit, detail });
  report('  against its target', ratio, { atMost: target, target: true });
}

const random = seededRandom(1);
const appOnNode = () => 9 * random(110);

for (const everyPodIsPeer of [true, false]) {
  const shape = everyPodIsPeer ? 'all pods are peers' : 'few peers';
  const feed = feedOf({ everyPodIsPeer });
  const text = JSON.stringify(feed.snapshot(NODE));
  const snapshot = JSON.parse(text);
  const [parse, script] = bestTimes(
    [() => JSON.parse(text), () => Buffer.byteLength(createNftRuleset(snapshot).script())],
    30,
  );
  const detail = `${script.toFixed(0)} ms for ${(text.length / 1e6).toFixed(1)} MB of messages`;
  reportBoth(`${shape}: the whole script`, { ratio: script / parse, detail }, 5, 2);
  const podEvents = (count, app, node) =>
    timeEvents(
      feed,
      times(count, (index) => podOf(app(), `new-${index}`, node)),
    );
  reportBoth(
    `${shape}: a remote pod`,
    podEvents(2000, () => appOnNode() + 1, 'node-1'),
    12,
    4,
  );
  reportBoth(`${shape}: a local pod`, podEvents(1000, appOnNode, NODE), 25, 8);
  reportBoth(
    `${shape}: a local pod with a new policy`,
    podEvents(500, () => appOnNode() + 4, NODE),
    25,
    8,
  );
}

const [few, many] = [4, 110].map((localPods) =>
  timeEvents(
    feedOf({ localPods, everyPodIsPeer: true }),
    times(500, (index) => policyOf(9, `new-${index}`)),
  ),
);
report('one policy, with 110 pods against 4', many.micros / few.micros, { atMost: 2, detail: many.detail });
