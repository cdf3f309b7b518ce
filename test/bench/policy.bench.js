// The policy model, as ratios to `JSON.parse` of the same input in the same process.
//
// - compile and check: the `kubernetes-max` cluster (150,000 pods, 10,000 NetworkPolicies, 101 admin policies
//   set to Pass). Each round of checks has a fresh model. The pairs are random, half of them within a
//   namespace, and named in text made for the query. The parse of one pod is timed on as many random pods.
// - connections and diff: namespaces of 20 Deployments under default deny, each allowed to reach the next
//   three. All may send DNS to, and take metrics requests from, any namespace: those rules name every pair,
//   and open few. The diff moves a port in every namespace. Compiling is not timed, but every round has
//   fresh models.
import { compilePolicies, diffPolicies, lintPolicies } from 'kube-primitives';
import { clusterText } from './clusters.js';
import { bestTimes, cpuTime, report, seededRandom } from './measure.js';

const CHECKS = 100_000;
const APPS = 20;

function assertEqual(what, found, expected) {
  if (found !== expected) throw new Error(`${what}: expected ${expected}, got ${found}`);
}

/**
 * The best time of some work with a fresh input for each round, and its ratio to that of `parse`. The two take
 * turns, as in `bestTimes`, since a machine's speed drifts.
 */
function bestWithFresh(parse, prepare, work, rounds = 5) {
  let [unit, time] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let round = 0; round < rounds; round++) {
    unit = Math.min(unit, cpuTime(parse));
    const input = prepare();
    time = Math.min(
      time,
      cpuTime(() => work(input)),
    );
  }
  return { time, ratio: time / unit };
}

function benchCluster() {
  const text = clusterText('kubernetes-max', { action: 'Pass' });
  const resources = JSON.parse(text);
  const { pods } = resources;
  const random = seededRandom(2);
  const shuffled = {
    ...resources,
    pods: pods
      .map((pod) => [random(2 ** 30), pod])
      .sort(([a], [b]) => a - b)
      .map(([, pod]) => pod),
  };
  const inRandomOrder = JSON.parse(JSON.stringify(shuffled));
  const [parse, compile, compileShuffled, lint] = bestTimes(
    [
      () => JSON.parse(text),
      () => compilePolicies(resources),
      () => compilePolicies(inRandomOrder),
      () => assertEqual('findings', lintPolicies(resources).length, 100),
    ],
    3,
  );
  report('compilePolicies, kubernetes-max', compile / parse, {
    atMost: 2,
    detail: `${compile.toFixed(0)} ms`,
  });
  report('compilePolicies, pods in random order', compileShuffled / parse, { atMost: 2 });
  report('lintPolicies, kubernetes-max', lint / parse);

  // Half the pairs share a namespace, since hardly any others are allowed.
  const pairs = Array.from({ length: CHECKS }, (_, index) => {
    const from = random(pods.length);
    return [pods[from], pods[index % 2 ? random(pods.length) : from - (from % 300) + random(300)]];
  });
  const expected = pairs.filter(([from, to]) => from.metadata.namespace === to.metadata.namespace).length;
  const nameOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;
  const podTexts = JSON.parse(JSON.stringify(pairs.map(([from]) => JSON.stringify(from))));
  const parsePods = () => podTexts.reduce((count, one) => count + JSON.parse(one).kind.length, 0);
  const forms = {
    'namespace/name': nameOf,
    key: (pod) => `Pod/${nameOf(pod)}`,
    address: ({ status }) => status.podIP,
  };
  for (const [form, endpointOf] of Object.entries(forms)) {
    const queries = JSON.stringify(
      pairs.map(([from, to]) => ({ from: endpointOf(from), to: endpointOf(to), port: 80 })),
    );
    const { time, ratio } = bestWithFresh(
      parsePods,
      () => [compilePolicies(resources), JSON.parse(queries)],
      ([model, list]) =>
        assertEqual(
          'allowed',
          list.reduce((count, query) => count + model.check(query).allowed, 0),
          expected,
        ),
    );
    report(`check, by ${form}`, ratio, {
      atMost: 2.5,
      detail: `${((time / CHECKS) * 1000).toFixed(2)} µs`,
    });
  }
}

function defaultDenyText(namespaces, port) {
  const selector = (app) => ({ matchLabels: { app: `app-${(app + APPS) % APPS}` } });
  const policy = (namespace, name, spec) => ({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { namespace, name },
    spec,
  });
  const deployment = (namespace, name, labels) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name },
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          containers: [{ name: 'main', image: 'example.com/app:1', ports: [{ containerPort: 8080 }] }],
        },
      },
    },
  });
  const dns = { to: [{ namespaceSelector: {} }], ports: [{ protocol: 'UDP', port: 53 }] };
  const metrics = { from: [{ namespaceSelector: {} }], ports: [{ port: 9100 }] };
  const workloads = [deployment('kube-system', 'coredns', { 'k8s-app': 'kube-dns' })];
  const networkPolicies = [];
  for (let n = 0; n < namespaces; n++) {
    networkPolicies.push(
      policy(`ns-${n}`, 'default-deny', {
        podSelector: {},
        policyTypes: ['Ingress', 'Egress'],
        ingress: [metrics],
        egress: [dns],
      }),
    );
    for (let app = 0; app < APPS; app++) {
      const peers = (sign) => [1, 2, 3].map((step) => ({ podSelector: selector(app + sign * step) }));
      const ports = [{ port }];
      workloads.push(deployment(`ns-${n}`, `app-${app}`, selector(app).matchLabels));
      networkPolicies.push(
        policy(`ns-${n}`, `app-${app}`, {
          podSelector: selector(app),
          ingress: [{ from: peers(-1), ports }],
          egress: [{ to: peers(1), ports }],
        }),
      );
    }
  }
  return JSON.stringify({ workloads, networkPolicies });
}

/** The times of `connections` and of `diffPolicies`. */
function timeLists(namespaces) {
  const text = defaultDenyText(namespaces, 8080);
  const [before, after] = [text, defaultDenyText(namespaces, 9090)].map((one) => JSON.parse(one));
  const parse = () => JSON.parse(text);
  // Each workload reaches three others and DNS. DNS reaches them all, itself, and two families both ways.
  const connections = bestWithFresh(
    parse,
    () => compilePolicies(before),
    (model) => assertEqual('connections', [...model.connections()].length, namespaces * APPS * 5 + 5),
  );
  const diff = bestWithFresh(
    parse,
    () => [compilePolicies(before), compilePolicies(after)],
    ([was, is]) => assertEqual('changes', diffPolicies(was, is).length, namespaces * APPS * 3),
  );
  return { connections, diff };
}

function benchLists() {
  const small = timeLists(100);
  const large = timeLists(1000);
  for (const name of ['connections', 'diff']) {
    const show = (size, times, detail = `${times[name].time.toFixed(0)} ms`) =>
      report(`${name}, ${size}`, times[name].ratio, { atMost: 30, target: true, detail });
    show('2,000 workloads', small);
    show(
      '20,000 workloads',
      large,
      `${(large[name].time / small[name].time).toFixed(1)} times as long for ten times the answer`,
    );
  }
}

const only = process.argv[2];
if (only !== 'lists') benchCluster();
if (only !== 'cluster') benchLists();
