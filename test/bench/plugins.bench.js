// The `kubernetes-max` cluster with its policies respelt for each plugin, as ratios to `JSON.parse` in the same process.
//   compile, spans   against the parse of the cluster
//   check            between random pods on a fresh model, half of them within a namespace; against the parse of a pod
//   pod event        one event for each call of `apply` on a loaded tracker; against the parse of that event
// Every spelling allows the same connections and has the same spans, which is checked.
import assert from 'node:assert/strict';
import { antrea, calico, cilium, compilePolicies, computeSpans, createSpanTracker } from 'kube-primitives';
import { clusterText } from './clusters.js';
import { bestTimes, cpuTime, report, seededRandom } from './measure.js';
import { eventsFor } from './span-events.js';

const CHECKS = 100_000;
const ROUNDS = 3;

const toCalico = ({ matchLabels = {} }) =>
  Object.entries(matchLabels)
    .map(([key, value]) => `${key} == '${value}'`)
    .join(' && ') || 'all()';
const toCiliumNamespaces = ({ matchLabels = {} }) => ({
  matchLabels: Object.fromEntries(
    Object.entries(matchLabels).map(([key, value]) => [`io.cilium.k8s.namespace.labels.${key}`, value]),
  ),
});
const object = (apiVersion, kind, metadata, spec) => ({ apiVersion, kind, metadata, spec });

/**
 * `namespaced` respells a policy that admits its own pods. `clusterWide` respells an admin policy, as one that lets
 * the namespaced policies decide. `others` are the objects that those need.
 */
const SPELLINGS = {
  cilium: {
    plugin: cilium(),
    namespaced: (metadata, pods) =>
      object('cilium.io/v2', 'CiliumNetworkPolicy', metadata, {
        endpointSelector: pods,
        ingress: [{ fromEndpoints: [pods] }],
      }),
    clusterWide: (metadata, namespaces) =>
      object('cilium.io/v2', 'CiliumClusterwideNetworkPolicy', metadata, {
        endpointSelector: toCiliumNamespaces(namespaces),
        ingressDeny: [{ fromEntities: ['world'] }],
      }),
    others: [],
  },
  calico: {
    plugin: calico(),
    namespaced: (metadata, pods) =>
      object('projectcalico.org/v3', 'NetworkPolicy', metadata, {
        selector: toCalico(pods),
        ingress: [{ action: 'Allow', source: { selector: toCalico(pods) } }],
      }),
    clusterWide: ({ name }, namespaces) =>
      object(
        'projectcalico.org/v3',
        'GlobalNetworkPolicy',
        { name: `platform.${name}` },
        {
          tier: 'platform',
          order: 10,
          namespaceSelector: toCalico(namespaces),
          ingress: [{ action: 'Pass', source: { namespaceSelector: 'all()' } }],
        },
      ),
    others: [object('projectcalico.org/v3', 'Tier', { name: 'platform' }, { order: 100 })],
  },
  antrea: {
    plugin: antrea(),
    // Nothing isolates under Antrea, so the policy for all pods of a namespace comes last and drops the rest.
    namespaced: (metadata, pods) =>
      object('crd.antrea.io/v1beta1', 'NetworkPolicy', metadata, {
        tier: 'application',
        priority: pods.matchLabels ? 1 : 2,
        appliedTo: [{ podSelector: pods }],
        ingress: [
          { action: 'Allow', from: [{ podSelector: pods }] },
          ...(pods.matchLabels ? [] : [{ action: 'Drop' }]),
        ],
      }),
    clusterWide: (metadata, namespaces) =>
      object('crd.antrea.io/v1beta1', 'ClusterNetworkPolicy', metadata, {
        tier: 'platform',
        priority: 10,
        appliedTo: [{ namespaceSelector: namespaces }],
        ingress: [{ action: 'Drop', from: [{ namespaceSelector: { matchLabels: { quarantined: 'yes' } } }] }],
      }),
    others: [],
  },
};

function respell({ networkPolicies, clusterNetworkPolicies, ...rest }, { namespaced, clusterWide, others }) {
  const vendorObjects = [
    ...networkPolicies.map(({ metadata, spec }) => namespaced(metadata, spec.podSelector)),
    ...clusterNetworkPolicies.map(({ metadata, spec }) => clusterWide(metadata, spec.subject.namespaces)),
    ...others,
  ];
  return JSON.stringify({ ...rest, vendorObjects });
}

function countNodes(spans) {
  let count = 0;
  for (const span of spans.values()) count += span.size;
  return count;
}

function timeChecks(resources, options) {
  const { pods } = resources;
  const random = seededRandom(2);
  const pairs = Array.from({ length: CHECKS }, (_, index) => {
    const from = random(pods.length);
    return [pods[from], pods[index % 2 ? random(pods.length) : from - (from % 300) + random(300)]];
  });
  const expected = pairs.filter(([from, to]) => from.metadata.namespace === to.metadata.namespace).length;
  const nameOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;
  const queries = JSON.stringify(
    pairs.map(([from, to]) => ({ from: nameOf(from), to: nameOf(to), port: 80 })),
  );
  const podTexts = JSON.parse(JSON.stringify(pairs.map(([from]) => JSON.stringify(from))));
  const [parse] = bestTimes(
    [() => podTexts.reduce((count, text) => count + JSON.parse(text).kind.length, 0)],
    ROUNDS,
  );
  const times = Array.from({ length: ROUNDS }, () => {
    const [model, list] = [compilePolicies(resources, options), JSON.parse(queries)];
    return cpuTime(() =>
      assert.equal(
        list.reduce((count, query) => count + model.check(query).allowed, 0),
        expected,
      ),
    );
  });
  return Math.min(...times) / parse;
}

function timePodEvents(resources, options) {
  const texts = eventsFor('pod', resources).map((event) => JSON.stringify(event));
  const tracker = createSpanTracker(resources, options);
  const [parse] = bestTimes(
    [() => texts.reduce((count, text) => count + JSON.parse(text).type.length, 0)],
    ROUNDS,
  );
  const times = Array.from({ length: ROUNDS }, () => {
    const events = texts.map((text) => JSON.parse(text));
    return cpuTime(() =>
      assert(events.reduce((count, event) => count + tracker.apply([event]).length, 0) > 0),
    );
  });
  return Math.min(...times) / parse;
}

const original = JSON.parse(clusterText('kubernetes-max'));
const nodesInSpans = countNodes(computeSpans(original));
const only = process.argv[2];
for (const [name, spelling] of Object.entries(SPELLINGS)) {
  if (only !== undefined && only !== name) continue;
  const options = { plugin: spelling.plugin };
  const text = respell(original, spelling);
  const resources = JSON.parse(text);
  const [parse, compile, spans] = bestTimes(
    [
      () => JSON.parse(text),
      () => assert.deepEqual(compilePolicies(resources, options).unmodelled(), []),
      () => assert.equal(countNodes(computeSpans(resources, options)), nodesInSpans),
    ],
    ROUNDS,
  );
  report(`${name}, compilePolicies`, compile / parse, {
    atMost: 2,
    target: true,
    detail: `${compile.toFixed(0)} ms`,
  });
  report(`${name}, check`, timeChecks(resources, options), { atMost: 2.5, target: true });
  report(`${name}, computeSpans`, spans / parse, {
    atMost: 1.8,
    target: true,
    detail: `${spans.toFixed(0)} ms`,
  });
  report(`${name}, pod event`, timePodEvents(resources, options), { atMost: 3.5, target: true });
}
