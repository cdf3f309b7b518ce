import { expect, test } from 'vitest';
import { lintRoutes } from '../../../src/gateway/index.js';
import { cluster, controllerName, gateway, listener, route } from '../../support/gateway-objects.js';
import {
  filter,
  limit,
  prefix,
  routeModel,
  service,
  to,
  WEB,
  withRules,
} from '../../support/routing-objects.js';

const host = 'shop.example.com';
const badPattern = { matches: [{ path: { type: 'RegularExpression', value: '(' } }] };
const WILD = listener('wild', 'HTTP', 80, '*.example.com');
const isolated = [
  gateway('main', [WILD, listener('shop', 'HTTP', 80, host)]),
  route('shop', {
    parentRefs: [{ name: 'main', sectionName: 'wild' }],
    hostnames: ['blog.example.com', host],
    rules: [to('a')],
  }),
  service('a'),
];

test('a forward names the listener, the route, the backends and what fails', () => {
  const filters = [
    filter('URLRewrite', { hostname: 'a.internal' }),
    ...['b', 'lost'].map((name) => filter('RequestMirror', { backendRef: { name, port: 80 } })),
  ];
  const policies = [limit('rate', [{ kind: 'Gateway', name: 'main' }])];
  const model = routeModel(
    withRules([{ ...prefix('/cart'), filters, ...to({ name: 'a', weight: 2 }, 'gone') }]),
    { policies },
  );
  expect(model.explain({ host, path: '/cart/1?token=hunter2' }).split('\n')).toEqual([
    'HTTP to port 80, host "shop.example.com": GET "/cart/1"',
    'Listener: "web" of Gateway/infra/main (HTTP 80, every host)',
    'Route: HTTPRoute/infra/shop spec.rules[0].matches[0] (path prefix "/cart")',
    '66.67% forwarded to Service/infra/a port 80, with host "a.internal"',
    '33.33% answered with 500 (BackendNotFound)',
    '  Service "infra/gone" does not exist',
    '  a mirror is dropped: Service "infra/lost" does not exist',
    '100% mirrored to Service/infra/b',
    'Policies: Limit/infra/rate',
  ]);
});

test.each<[string, unknown[], object, string]>([
  [
    'the closest path',
    withRules([
      prefix('/blog'),
      prefix('/cart'),
      { matches: [{ path: { value: '/carts' }, method: 'PUT', headers: [{ name: 'a', value: '1' }] }] },
    ]),
    { path: '/carts' },
    'Nearest miss: HTTPRoute/infra/shop spec.rules[1].matches[0] (path prefix "/cart")\n  it needs path prefix "/cart"; the request has "/carts"',
  ],
  [
    'a header, without its value',
    withRules([{ matches: [{ headers: [{ name: 'Authorization', value: 'x' }] }] }]),
    { headers: { authorization: 'hunter2' } },
    'it needs header authorization "x"; the request has another value',
  ],
  ['a dropped rule', withRules([badPattern]), {}, 'its rule is dropped: the pattern "(" does not compile'],
  [
    'a route on a wider listener',
    isolated,
    {},
    'it is attached only to listener "wild" of Gateway/infra/main',
  ],
  [
    'a route for other hosts',
    isolated,
    { host: 'www.example.com' },
    'its hostnames are blog.example.com, shop.example.com',
  ],
  [
    'a refused route',
    [gateway('main', [WEB]), route('other/shop', { parentRefs: [{ name: 'main', namespace: 'infra' }] })],
    {},
    'it is not attached: NotAllowedByListeners',
  ],
  [
    'the other listeners',
    isolated,
    { host: 'example.org' },
    'port 80 has no listener for this host\n  nearest: "wild" of Gateway/infra/main (HTTP 80, *.example.com)',
  ],
  [
    'a refused listener',
    [gateway('main', [WEB, listener('raw', 'TCP', 80)])],
    {},
    'listener "web" of Gateway/infra/main is not accepted: ProtocolConflict',
  ],
  [
    'a missing certificate',
    [gateway('main', [listener('secure', 'HTTPS', 443)])],
    { protocol: 'HTTPS' },
    'it does not serve: InvalidCertificateRef, Secret "infra/cert" does not exist',
  ],
  ['a rule with no backend', withRules([{}]), {}, 'the rule has no backend with a weight above 0'],
])('a failure names %s', (_, objects, request, text) => {
  expect(routeModel(objects).explain({ host, ...request })).toContain(text);
});

test('the table leaves out a hostname that another listener takes', () => {
  const rows = routeModel(isolated).table();
  expect(
    rows.map(({ listener: { name }, entries }) => [name, entries.map(({ hostname }) => hostname)]),
  ).toEqual([
    ['wild', ['blog.example.com']],
    ['shop', []],
  ]);
});

test('the lint says what takes the traffic', () => {
  const headers = filter('RequestHeaderModifier', { set: [{ name: 'a', value: '1\n' }] });
  const rules = [prefix('/a'), prefix('/a/'), badPattern, { filters: [headers] }];
  const findings = lintRoutes(cluster(isolated, route('more', { hostnames: ['www.example.com'], rules })));
  expect(findings.map(({ code, object, path, message }) => `${code} ${object} ${path}: ${message}`)).toEqual([
    'shadowed-match HTTPRoute/infra/more spec.rules[1].matches[0]: gets no traffic for "www.example.com" on listener "wild" of Gateway/infra/main: HTTPRoute/infra/more spec.rules[0].matches[0] has the same conditions and takes precedence',
    'invalid-rule HTTPRoute/infra/more spec.rules[2]: is dropped: the pattern "(" does not compile',
    'invalid-rule HTTPRoute/infra/more spec.rules[3]: is dropped: the value for header "a" has a line break or a control character',
    'shadowed-hostname HTTPRoute/infra/shop spec.hostnames[1]: "shop.example.com" goes to listener "shop" of Gateway/infra/main, which the route is not attached to; attach it there',
  ]);
});

test("with a controllerName, the lint leaves other controllers' routes alone", () => {
  const resources = cluster(route('theirs', { rules: [badPattern] }));
  expect([lintRoutes(resources).length, lintRoutes(resources, { controllerName }).length]).toEqual([1, 0]);
});
