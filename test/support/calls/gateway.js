const controllerName = 'example.com/gateway';
const now = '2025-06-01T00:00:00Z';

export default function addCalls({ api, call, lenient, one, edge }) {
  const backendRef = { name: 'web', port: 80 };
  const header = { name: 'constructor', value: 'a' };
  const rule = {
    name: 'all',
    matches: [
      {
        path: { value: '/a' },
        method: 'GET',
        headers: [header],
        queryParams: [{ ...header, type: 'RegularExpression' }],
      },
    ],
    filters: [
      { type: 'RequestHeaderModifier', requestHeaderModifier: { set: [header], remove: ['b'] } },
      { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/b' } } },
      { type: 'CORS', cors: { allowOrigins: ['*'] } },
      { type: 'ExternalAuth', externalAuth: { protocol: 'HTTP', http: {}, backendRef } },
    ],
    backendRefs: [{ ...backendRef, weight: 2 }],
    timeouts: { request: '1s' },
    retry: { codes: [503] },
  };
  const route = {
    ...one('HTTPRoute'),
    spec: { parentRefs: [{ name: 'main' }], rules: [rule] },
    status: undefined,
  };
  const listeners = [{ name: 'web', port: 80, protocol: 'HTTP' }];
  const gateways = [
    {
      ...one('Gateway'),
      spec: { gatewayClassName: one('GatewayClass').metadata.name, listeners },
      status: undefined,
    },
  ];
  const routed = {
    gateways,
    routes: [route],
    services: [{ metadata: { name: 'web' }, spec: { ports: [{ port: 80 }] } }],
  };
  const policy = (apiVersion, kind, spec) => ({
    apiVersion,
    kind,
    metadata: { name: 'p', namespace: 'default' },
    spec,
  });
  const backendTLSPolicies = [
    policy('gateway.networking.k8s.io/v1', 'BackendTLSPolicy', {
      targetRefs: [{ group: '', kind: 'Service', name: 'web' }],
      validation: {
        hostname: 'web.example.com',
        wellKnownCACertificates: 'System',
        subjectAltNames: [{ type: 'Hostname', hostname: 'a.example.com' }],
      },
    }),
  ];
  const policies = [policy('example.com/v1', 'Limit', { targetRef: { kind: 'Gateway', name: 'main' } })];
  const request = { host: 'shop.example.com', path: '/a?constructor=a', headers: { constructor: 'a' } };
  const model = api.compileRoutes(routed);
  const { gatewayClasses } = edge;

  lenient('compileRoutes', [routed], (resources, options) => api.compileRoutes(resources, options).table());
  call('compileRoutes', [request], model.route);
  call('compileRoutes', [request], model.explain);
  call('routeMatchers', [request, { 'default/web': 1 }], (asked, shares) =>
    api.routeMatchers.toForward(model, asked, shares).message(),
  );
  call('routeMatchers', [request, 404, 'http://a'], (...args) =>
    api.routeMatchers.toRespond(model, ...args).message(),
  );
  call('lintRoutes', [{ gateways, routes: [{ ...route, spec: { ...route.spec, rules: [{}, {}] } }] }, {}]);
  lenient('computePolicyStatus', [
    {
      ...routed,
      routes: [{ ...route, spec: { ...route.spec, rules: [{ backendRefs: [backendRef] }] } }],
      gatewayClasses,
      backendTLSPolicies,
    },
    { controllerName, now, policies },
  ]);
  lenient('computeGatewayClassStatus', [
    { gatewayClasses },
    { controllerName, now, supportedFeatures: ['HTTPRoute'] },
  ]);
}
