// Run in a user's project by install.test.ts. `load` is `require`, or `import`.
const assert = require('node:assert/strict');

const pod = { kind: 'Pod', metadata: { name: 'web', labels: { app: 'web' } }, spec: { nodeName: 'n1' } };
const resources = {
  pods: [pod],
  networkPolicies: [{ metadata: { name: 'deny' }, spec: { podSelector: {} } }],
};
const query = { from: '192.0.2.1', to: 'default/web', port: 80 };
const service = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { ports: [{ port: 80 }] },
};
const listeners = ['a', 'b'].map((name) => ({ name, port: 80, protocol: 'HTTP' }));
const gateways = [{ metadata: { name: 'edge' }, spec: { gatewayClassName: 'edge', listeners } }];

/** For each entry point: a call, its result, and a call with bad input. Each gets the entry and the root. */
const USES = {
  '': [(root) => root.ipBlockToCidrs({ cidr: '::/0' }), ['::/0'], (root) => root.parseKey(1)],
  '/core': [(core) => core.objectKey(pod), 'Pod/default/web', (core) => core.collectResources('text')],
  '/ip': [
    (ip, root) => ip.AddressSet.from('10.0.0.0').union(root.AddressSet.from('10.0.0.1')).toCidrs(),
    ['10.0.0.0/31'],
    (ip) => ip.AddressSet.from('x'),
  ],
  '/labels': [
    (labels) => labels.matchesSelector('app=web', { app: 'web' }),
    true,
    (labels) => labels.parseSelector('('),
  ],
  '/policy': [
    (policy) => policy.compilePolicies(resources).check(query).allowed,
    false,
    (policy) => policy.compilePolicies({ pods: 1 }),
  ],
  '/plugins': [
    (plugins, root) => root.compilePolicies(resources, { plugin: plugins.cilium() }).check(query).allowed,
    false,
    (plugins) => plugins.cilium({ clusterName: 1 }),
  ],
  '/span': [
    (span) => span.computeSpans(resources).get('NetworkPolicy/default/deny').has('n1'),
    true,
    (span) => span.computeSpans({ pods: 1 }),
  ],
  '/nftables': [
    (nftables, root) =>
      nftables
        .createNftRuleset(root.createNodeFeed(resources).snapshot('n1'))
        .script()
        .includes('table inet kube_policy'),
    true,
    (nftables) => nftables.createNftRuleset(1),
  ],
  '/defaults': [
    (defaults) => defaults.applyDefaults(service).spec.type,
    'ClusterIP',
    (defaults) => defaults.applyDefaults(1),
  ],
  '/update': [
    (update) => update.planUpdate(service, null).action,
    'create',
    (update) => update.planUpdate(1, null),
  ],
  '/gateway': [
    (gateway) => gateway.resolveListeners({ gateways }).map(({ accepted }) => accepted),
    [false, false],
    (gateway) => gateway.resolveListeners({ gateways: 1 }),
  ],
  '/yaml': [(yaml) => yaml.parseManifests('a: 0644'), [{ a: 420 }], (yaml) => yaml.parseManifests('a: [')],
  '/ip-num': [
    (ipNum, root) => ipNum.fromIpNum(ipNum.toIpNumCidrs(root.AddressSet.from('10.0.0.0/8')).ipv4).toCidrs(),
    ['10.0.0.0/8'],
    (ipNum) => ipNum.fromIpNum(1),
  ],
  '/testing': [
    (testing, root) => testing.policyMatchers.toDeny(root.compilePolicies(resources), query).pass,
    true,
    (testing) => testing.policyMatchers.toDeny(1, query),
  ],
};

module.exports = async (load) => {
  const root = await load('kube-primitives');
  for (const [path, [call, expected, misuse]] of Object.entries(USES)) {
    const entry = await load(`kube-primitives${path}`);
    assert.deepEqual(call(entry, root), expected);
    assert.throws(() => misuse(entry), root.InvalidInputError);
    console.log(`kube-primitives${path}`);
  }
};
