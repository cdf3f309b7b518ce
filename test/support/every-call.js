// A valid call of every public function, as plain arguments that a test may reshape or spoil.
import { readdirSync, readFileSync } from 'node:fs';

/** Each file in `calls` exports a default function that adds the calls of one area. */
const FOLDER = new URL('calls/', import.meta.url);
const AREAS = await Promise.all(readdirSync(FOLDER).map((file) => import(new URL(file, FOLDER).href)));

const NOW = '2025-06-01T00:00:00Z';

/** `api` has the exports of every entry point. Each call has a `name`, its `args`, and `run`, which gives data. */
export function everyCall(api) {
  const objects = api.parseManifests(
    readFileSync(new URL('../fixtures/inputs/cluster.yaml', import.meta.url), 'utf8'),
  )[0];
  const one = (kind) => objects.find((object) => object.kind === kind);
  const cluster = api.collectResources(objects);
  const {
    gatewayClasses,
    gateways,
    listenerSets,
    routes,
    referenceGrants,
    secrets,
    configMaps,
    services,
    ...network
  } = cluster;
  const edge = {
    gatewayClasses,
    gateways,
    listenerSets,
    routes,
    referenceGrants,
    secrets,
    configMaps,
    services,
    namespaces: network.namespaces,
  };
  const events = ['Namespace', 'Node', 'Pod', 'NetworkPolicy', 'AdminNetworkPolicy'].map((kind) => ({
    type: 'ADDED',
    kind,
    object: one(kind),
  }));
  const model = api.compilePolicies(network);
  const changes = api.diffPolicies(api.compilePolicies({ pods: network.pods }), model).slice(0, 3);
  const connections = [...model.connections()].slice(0, 3);
  const query = {
    from: { namespace: 'default', labels: { app: 'db' }, ports: [{ containerPort: 1 }], ip: '10.0.0.9' },
    to: 'default/db',
    port: 5432,
    protocol: 'TCP',
  };
  const selector = one('NetworkPolicy').spec.podSelector;
  const { conditions } = one('Gateway').status;
  const blocks = [{ cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] }, { cidr: '2001:db8::/32' }];
  const set = api.AddressSet.from(['10.0.0.0/30', '::1']);
  const sets = { ipv4: 'four', ipv6: 'six' };
  const crds = [one('CustomResourceDefinition')];
  const previous = api.resolveListeners(edge);
  const listening = {
    strategy: 'keep-serving',
    mergeGateways: true,
    previous,
    supportedProtocols: ['HTTP', 'HTTPS', 'TCP', { name: 'example.com/quic', like: 'UDP' }],
    unchecked: ['services'],
  };
  const attaching = {
    ...listening,
    controllerName: 'example.com/gateway',
    supportedRouteKinds: ['HTTPRoute'],
  };
  const written = [
    'Deployment',
    'Pod',
    'Service',
    'Secret',
    'ConfigMap',
    'LimitRange',
    'NetworkPolicy',
    'CustomResourceDefinition',
    'Probe',
  ].map(one);
  const tampered = (object) => {
    const live = api.planUpdate(object, undefined, { crds }).object;
    const fieldsV1 = {
      'f:metadata': { 'f:annotations': {} },
      'f:spec': { 'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {} } } },
    };
    const managedFields = [
      { manager: 'someone', operation: 'Update', apiVersion: object.apiVersion, fieldsV1 },
    ];
    return {
      ...live,
      metadata: { ...live.metadata, labels: { stage: 'old' }, resourceVersion: '7', managedFields },
    };
  };
  const labelled = (object) => ({ ...object, metadata: { ...object.metadata, labels: { stage: 'new' } } });

  const calls = [];
  const call = (name, args, run = api[name]) =>
    calls.push({ name, args: JSON.parse(JSON.stringify(args)), run });
  /** Also with `onInvalid`, under which a function reads on past what is wrong. */
  const lenient = (name, [input, options = {}], run = api[name]) => {
    call(name, [input, options], run);
    call(name, [input], (given) => run(given, { ...options, onInvalid() {} }));
  };

  lenient('collectResources', [objects, { namespace: 'default' }]);
  call('objectKey', [one('Pod'), { kind: 'Pod' }]);
  call('parseKey', ['Pod/default/web']);
  call('formatProblem', [
    { code: 'required', object: 'Pod/default/web', path: 'spec', message: 'is required' },
  ]);
  call('setCondition', [
    conditions,
    { type: 'Ready', status: 'True', reason: 'Up', message: '', observedGeneration: 1 },
    NOW,
  ]);
  for (const name of ['findCondition', 'removeCondition']) call(name, [conditions, 'Accepted']);
  call('parseManifests', ['a: 1', { source: 'a.yaml' }]);

  call('matchesSelector', [selector, { app: 'db' }]);
  call('parseSelector', ['app in (a,b)']);
  call('formatSelector', [selector]);
  call('createLabelIndex', ['a', { app: 'db' }, selector], (id, labels, given) => {
    const index = api.createLabelIndex();
    index.setItem(id, labels);
    index.setSelector(id, given);
    return [
      index.itemsSelectedBy(given),
      index.selectorsMatching(labels),
      index.deleteItem(id),
      index.deleteSelector(id),
    ];
  });

  call('AddressSet', [['10.0.0.0/8', '::1-::9'], blocks, '10.0.0.1'], (entries, given, address) => [
    api.AddressSet.from(entries).toIpBlocks(),
    api.AddressSet.fromIpBlocks(given).has(address),
  ]);
  for (const method of ['union', 'intersect', 'subtract', 'contains', 'overlaps', 'equals']) {
    call('AddressSet', ['set'], (other) => String(set[method](other === 'set' ? set : other)));
  }
  call('ipBlockToCidrs', [blocks, { splitZeroPrefix: true }]);
  call('validateIpBlock', [blocks[0], { strict: true }]);
  for (const name of ['ipsetEntries', 'nftElements']) call(name, [blocks]);
  call('ipsetRestoreScript', [blocks, { sets }]);
  call('nftScript', [blocks, { table: 'filter', sets }]);
  call('fromIpNum', [[]], (values) => String(api.fromIpNum(values)));
  for (const name of ['toIpNumAddresses', 'toIpNumCidrs', 'toIpNumRanges']) {
    call(name, ['set'], (given) => typeof api[name](given === 'set' ? set : given));
  }

  lenient(
    'compilePolicies',
    [network, { hostNetwork: 'pod', ipBlocks: 'any-address' }],
    (resources, options) => {
      const compiled = api.compilePolicies(resources, options);
      return [[...compiled.connections()], api.diffPolicies(model, compiled), compiled.explain(query)];
    },
  );
  call(
    'compilePolicies',
    [query, { namespace: 'default', endpoint: 'default/web', port: 80, protocol: 'TCP' }],
    (asked, filter) => [model.check(asked), model.explain(asked), [...model.connections(filter)]],
  );
  call('compilePolicies', ['10.0.0.1', { host: 'a.example.com', ip: '203.0.113.1' }], (from, to) =>
    model.allowedPorts(from, to),
  );
  call('diffPolicies', ['model', 'model'], (...args) =>
    api.diffPolicies(...args.map((arg) => (arg === 'model' ? model : arg))),
  );
  call('lintPolicies', [network]);
  call('formatPorts', [connections[0].ports]);
  for (const name of ['connectionsToMarkdown', 'connectionsToMermaid']) call(name, [connections]);
  for (const name of ['diffToMarkdown', 'diffToMermaid']) call(name, [changes]);
  call('policyMatchers', [query], (asked) => api.policyMatchers.toAllow(model, asked).message());

  for (const name of ['computeSpans', 'computeGroupSpans']) lenient(name, [network]);
  lenient('createSpanTracker', [events], (given, options) => api.createSpanTracker({}, options).apply(given));
  lenient('createNodeFeed', [events], (given, options) => api.createNodeFeed({}, options).apply(given));
  call('createNodeFeed', [network, 'n1'], (resources, node) => api.createNodeFeed(resources).snapshot(node));
  call('createSpanTracker', [network, 'NetworkPolicy/default/db', 'n1'], (resources, policy, node) => {
    const tracker = api.createSpanTracker();
    return [
      tracker.replace(resources),
      tracker.spanOf(policy),
      tracker.policiesOn(node),
      tracker.selectedPods(policy, node),
    ];
  });
  lenient('groupsOfPolicy', [one('NetworkPolicy'), { kind: 'NetworkPolicy' }]);
  call('appliedToGroupSpan', [{ namespaceSelector: {}, podSelector: selector }, { pods: network.pods }]);
  call('uniteSpans', [[['n2'], ['n1']]]);
  call('createNotifier', ['callback'], (callback) =>
    api.createNotifier().subscribe('a', 'b', callback === 'callback' ? () => {} : callback),
  );

  call('parseQuantity', ['1.5Gi']);
  call('compareQuantities', ['500m', 0.5]);
  for (const object of written) {
    const options = object.kind === 'Probe' ? { crds } : {};
    call('applyDefaults', [object, options]);
    call('planUpdate', [
      labelled(object),
      tampered(object),
      { ...options, keep: { paths: ['spec.paused'], managers: ['hpa'] }, stamp: true },
    ]);
  }
  const [service, liveService] = [labelled(one('Service')), tampered(one('Service'))];
  call('updateToken', [service, liveService, {}]);
  call('planUpdate', [api.updateToken(service, liveService)], (token) =>
    api.planUpdate(service, liveService, { token }),
  );
  call('formatPlan', [{ ...api.planUpdate(service, liveService), object: {} }]);

  for (const name of ['resolveListeners', 'recoverListeners']) lenient(name, [edge, listening]);
  lenient('attachRoutes', [edge, attaching]);
  lenient('computeGatewayStatus', [
    edge,
    { ...attaching, now: NOW, supportedBackendKinds: [{ group: '', kind: 'Service' }] },
  ]);
  call('validateListeners', [one('ListenerSet'), { existing: { gateways } }]);
  call('previewGatewayEdit', [edge, { ...edge, routes: [] }, {}]);
  for (const area of AREAS) area.default({ api, call, lenient, one, network, edge, model, query });
  return calls;
}

/** The path of every value in the arguments. */
export function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

/** A copy with another value at one path, sharing all the rest. */
export function replaceAt(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([name, child]) => [
    name,
    name === key ? replaceAt(child, rest, replacement) : child,
  ]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
