import { RE2JS } from 're2js';
import { describe, expect, test } from 'vitest';
import { compileRoutes } from '../../../src/gateway/index.js';
import {
  cluster,
  controllerName,
  day,
  FROM_ALL,
  gateway,
  gatewayClass,
  grant,
  listener,
  route,
  tlsSecret,
} from '../../support/gateway-objects.js';
import { problemsOf } from '../../support/inputs.js';
import {
  caBundle,
  filter,
  prefix,
  routeModel,
  service,
  tlsPolicy,
  to,
  WEB,
  withRules,
} from '../../support/routing-objects.js';

const host = 'shop.example.com';
const outcomesOf = (rule: object, request: object = {}): any =>
  routeModel(withRules([rule])).route({ host, ...request }).outcomes;
const rewrite = (path: object) => filter('URLRewrite', { path });
const newPrefix = (replacePrefixMatch: string) => ({ type: 'ReplacePrefixMatch', replacePrefixMatch });
const newPath = (replaceFullPath: string) => ({ type: 'ReplaceFullPath', replaceFullPath });
const mirror = (name: string, rest: object = {}) =>
  filter('RequestMirror', { backendRef: { name, port: 80 }, ...rest });

test('a whole answer, which shares nothing with the next', () => {
  const filters = [
    filter('RequestHeaderModifier', {
      set: [
        { name: 'A', value: '1' },
        { name: 'a', value: 'ignored' },
      ],
      add: [{ name: 'B', value: '2' }],
      remove: ['C'],
    }),
    filter('ResponseHeaderModifier', { remove: ['Server'] }),
    mirror('b', { percent: 10 }),
  ];
  const own = [
    filter('URLRewrite', { hostname: 'a.internal', path: newPrefix('/v2') }),
    mirror('b', { fraction: { numerator: 1, denominator: 2 } }),
  ];
  const rule = {
    ...prefix('/cart'),
    filters,
    ...to({ name: 'a', weight: 3, filters: own }, 'gone'),
    timeouts: { request: '5s' },
    retry: { codes: [503] },
  };
  const model = routeModel(withRules([rule], caBundle(), tlsPolicy('tls')));
  const request = { path: '/cart/1?x=2', headers: { Host: host, b: ['0', '1'], c: '3', absent: undefined } };
  const expected = {
    listener: { owner: 'Gateway/infra/main', name: 'web' },
    route: 'HTTPRoute/infra/shop',
    rule: 0,
    match: 0,
    timeouts: { request: '5s' },
    retry: { codes: [503] },
    outcomes: [
      {
        share: 0.75,
        action: 'forward',
        backend: 'Service/infra/a',
        port: 80,
        request: {
          host: 'a.internal',
          path: '/v2/1?x=2',
          headers: { host: 'a.internal', a: '1', b: '0,1,2' },
        },
        responseEdits: [{ action: 'remove', name: 'server' }],
        tls: {
          policy: 'BackendTLSPolicy/infra/tls',
          hostname: 'a.example.com',
          caCertificates: ['ConfigMap/infra/ca'],
          subjectAltNames: [],
        },
      },
      { share: 0.25, action: 'respond', status: 500, reason: 'BackendNotFound', headers: {} },
    ],
    mirrors: [
      { backend: 'Service/infra/b', port: 80, share: 0.1 },
      { backend: 'Service/infra/b', port: 80, share: 0.375 },
    ],
    policies: [],
    caveats: [],
  };
  const spoil = (value: any) => {
    for (const key of typeof value === 'object' ? Object.keys(value) : []) {
      spoil(value[key]);
      value[key] = 'spoilt';
    }
  };
  const table = JSON.stringify(model.table());
  spoil([model.route(request), model.table()]);
  expect(model.route(request)).toStrictEqual(expected);
  expect(JSON.stringify(model.table())).toBe(table);
});

test('a model is not changed by later changes to its input', () => {
  const resources: any = JSON.parse(JSON.stringify(cluster(withRules([{ ...prefix('/a'), ...to('a') }]))));
  resources.routes[0].spec.hostnames = [host];
  const model = compileRoutes(resources);
  resources.routes[0].spec.hostnames[0] = 'other.example.com';
  resources.routes[0].spec.rules[0].matches[0].path.value = '/b';
  resources.services.length = 0;
  expect(model.route({ host, path: '/a' }).outcomes[0]?.action).toBe('forward');
});

describe('the Gateway of a request', () => {
  const objects = [
    gateway('main', [WEB]),
    gateway('other', [WEB], { gatewayClassName: 'theirs' }),
    gatewayClass('theirs', 'example.org/x'),
  ];

  test.each(['Gateway/infra/other', 'infra/other'])('may be named as %s', (name) => {
    expect(routeModel(objects).route({ gateway: name }).listener?.owner).toBe('Gateway/infra/other');
  });

  test('is needless if the controller has one', () => {
    expect(routeModel(objects, { controllerName }).route({}).listener?.owner).toBe('Gateway/infra/main');
  });

  test.each([
    [{}, 'required', 'request.gateway'],
    [{ gateway: 'infra/typo' }, 'unknown-gateway', 'request.gateway'],
    [{ gateway: 'infra/main', hostname: host }, 'unknown-field', 'request.hostname'],
    [{ gateway: 'infra/main', protocol: 'http' }, 'invalid-value', 'request.protocol'],
    [{ gateway: 'infra/main', port: '80' }, 'wrong-type', 'request.port'],
  ])('%j throws', (request: any, code, path) => {
    expect(problemsOf(() => routeModel(objects).route(request))).toMatchObject([{ code, path }]);
  });
});

describe('protocols', () => {
  const terminate = { tls: { certificateRefs: [{ name: 'cert' }] } };
  const model = routeModel([
    gateway('main', [
      WEB,
      listener('pass', 'TLS', 443, 'pass.example.com'),
      listener('end', 'TLS', 443, 'end.example.com', terminate),
      listener('raw', 'TCP', 53),
      listener('dns', 'UDP', 53),
    ]),
    ...['TLSRoute', 'TCPRoute', 'UDPRoute'].map((kind) =>
      route('shop', { rules: [to('a')] }, kind, day(kind === 'TLSRoute' ? 1 : 2)),
    ),
    service('a'),
    tlsSecret(),
    caBundle(),
    tlsPolicy('tls'),
  ]);

  test.each<[any, string, boolean]>([
    [{ protocol: 'TLS', sni: 'PASS.example.com' }, 'forward', false],
    [{ protocol: 'HTTPS', host: 'pass.example.com' }, 'forward', false],
    [{ protocol: 'TLS', host: 'end.example.com' }, 'forward', true],
    [{ protocol: 'TLS', host: 'end.example.com', sni: '' }, 'NoMatchingHostname', false],
    [{ protocol: 'HTTP', port: 53 }, 'forward', false],
    [{ protocol: 'UDP', port: 53 }, 'BackendNotFound', false],
    [{ protocol: 'HTTP', port: 443 }, 'ProtocolMismatch', false],
    [{ protocol: 'HTTPS', port: 80 }, 'ProtocolMismatch', false],
    [{ protocol: 'UDP', port: 80 }, 'NoListener', false],
  ])('%j: %s, backend TLS: %s', (request, result, hasTls) => {
    const [outcome]: any = model.route(request).outcomes;
    expect([
      outcome.action === 'reject' ? outcome.reason : outcome.action,
      'tls' in outcome,
      outcome.request,
    ]).toEqual([result, hasTls, undefined]);
  });
});

test.each([
  ['?a=1&a=2', true],
  ['?a=2&a=1', false],
  ['?A=1', false],
  ['?b&a=1', true],
  ['?a=1=', false],
  ['?a=%31', false],
])('the query %s has a=1: %s', (query, fits) => {
  expect(
    outcomesOf(
      { matches: [{ queryParams: [{ name: 'a', value: '1' }] }], ...to('a') },
      { path: `/${query}` },
    )[0].action,
  ).toBe(fits ? 'forward' : 'respond');
});

test('a match on the header Host sees the host, among few matches or many', () => {
  for (const count of [1, 10]) {
    const rules = Array.from({ length: count }, (_, n) => ({
      matches: [{ headers: [{ name: 'Host', value: `h${n}` }] }],
    }));
    expect(routeModel(withRules(rules)).route({ host: `h${count - 1}` }).rule).toBe(count - 1);
  }
});

describe('redirects', () => {
  test.each<[object, object, string]>([
    [{}, { host: 'Shop.example.com:8080', path: '/a?b' }, 'http://shop.example.com/a?b'],
    [{ scheme: 'https' }, { host: '[::1]:80' }, 'https://[::1]/'],
    [{ port: 443 }, {}, 'http://shop.example.com:443/'],
    [{ path: newPath('.other.test') }, {}, 'http://shop.example.com/.other.test'],
    [{ path: newPath('/a\r\nb: c') }, {}, 'http://shop.example.com/a%0D%0Ab: c'],
    [{}, { host: 'other.test/.example.com' }, 'http://other.test%2F.example.com/'],
    [{ path: newPath('/new') }, { host: undefined }, '/new'],
    [{}, { host: undefined, path: '//other.test' }, '/.//other.test'],
  ])('%j of %j goes to %s', (settings, request, location) => {
    expect(outcomesOf({ filters: [filter('RequestRedirect', settings)] }, request)).toEqual([
      { share: 1, action: 'respond', status: 302, reason: 'Redirect', headers: { location } },
    ]);
  });

  test("a backend's redirect sees the rule's rewrite, and gets the response headers", () => {
    const filters = [
      rewrite(newPrefix('/x')),
      filter('ResponseHeaderModifier', { add: [{ name: 'A', value: '1' }] }),
    ];
    const rule = {
      ...prefix('/a'),
      filters,
      ...to('a', { name: 'b', filters: [filter('RequestRedirect', { scheme: 'https' })] }),
    };
    expect(outcomesOf(rule, { path: '/a/1' })).toMatchObject([
      { share: 0.5, request: { path: '/x/1' } },
      { share: 0.5, headers: { location: 'https://shop.example.com/x/1', a: '1' } },
    ]);
  });
});

describe('CORS', () => {
  const preflight = (cors: object, origin: string) => {
    const headers = {
      origin,
      'access-control-request-method': 'PUT',
      'access-control-request-headers': 'x-a',
    };
    return outcomesOf({ filters: [filter('CORS', cors)], ...to('a') }, { method: 'OPTIONS', headers })[0];
  };

  test.each([
    ['https://a.test', 'https://A.test:443', true],
    ['https://a.test', 'http://a.test', false],
    ['https://a.test', 'https://a.test:8443', false],
    ['https://*.a.test', 'https://x.y.a.test', true],
    ['https://*.a.test', 'https://a.test', false],
    ['https://*.a.test', 'https://other.test/.a.test', false],
    ['http://*:8080', 'http://[::1]:8080', true],
    ['https://*', 'null', false],
    ['*', 'null', true],
    ['*', '*', false],
  ])('%s allows %s: %s', (pattern, origin, isAllowed) => {
    const { status, headers } = preflight({ allowOrigins: [pattern] }, origin);
    expect([status, headers]).toEqual([
      204,
      isAllowed
        ? { 'access-control-allow-origin': origin, 'access-control-max-age': '5', vary: 'Origin' }
        : {},
    ]);
  });

  test('with credentials nothing is *', () => {
    const all = ['*'];
    expect(
      preflight(
        {
          allowOrigins: all,
          allowMethods: all,
          allowHeaders: all,
          exposeHeaders: all,
          allowCredentials: true,
        },
        'https://a.test',
      ).headers,
    ).toEqual({
      'access-control-allow-origin': 'https://a.test',
      'access-control-allow-credentials': 'true',
      'access-control-allow-methods': 'PUT',
      'access-control-allow-headers': 'x-a',
      'access-control-max-age': '5',
      vary: 'Origin',
    });
  });
});

describe('what does not resolve', () => {
  const auth = (backendRef: object) =>
    filter('ExternalAuth', { protocol: 'HTTP', http: {}, backendRef: { port: 80, ...backendRef } });

  test('a filter is not skipped after a redirect, and no mirror gets the request', () => {
    const model = routeModel(
      withRules([{ filters: [mirror('a'), filter('RequestRedirect', {}), auth({ name: 'gone' })] }]),
    );
    expect(model.route({ host })).toMatchObject({ outcomes: [{ status: 500 }], mirrors: [] });
    expect(model.table()[0]?.entries).toMatchObject([
      { failure: 'BackendNotFound', filters: [], backends: [] },
    ]);
  });

  test("a backend's filter fails only its share", () => {
    expect(outcomesOf(to('a', { name: 'b', filters: [auth({ name: 'gone' })] }))).toMatchObject([
      { action: 'forward' },
      { status: 500, share: 0.5 },
    ]);
  });

  test('a backend in another namespace needs a grant, and the table does not name it without one', () => {
    const objects = withRules(
      [{ filters: [mirror('gone')], ...to({ name: 'db', namespace: 'bank' }) }],
      service('bank/db'),
    );
    expect(routeModel(objects).table()[0]?.entries).toStrictEqual([
      {
        route: 'HTTPRoute/infra/shop',
        rule: 0,
        match: 0,
        when: { path: { type: 'PathPrefix', value: '/' } },
        filters: [],
        backends: [{ share: 1, filters: [], failure: 'RefNotPermitted' }],
      },
    ]);
    const granted = grant('bank/g', { kind: 'HTTPRoute', namespace: 'infra' }, { kind: 'Service' });
    expect(routeModel([objects, granted]).route({}).outcomes).toMatchObject([{ backend: 'Service/bank/db' }]);
  });

  test("another project's Service is no Service of ours", () => {
    const kind = { group: 'serving.knative.dev', kind: 'Service' };
    const objects = withRules([{ backendRefs: [{ ...kind, name: 'a' }] }], tlsPolicy('tls'));
    expect(routeModel(objects).route({}).outcomes).toMatchObject([{ reason: 'InvalidKind' }]);
    expect(routeModel(objects, { supportedBackendKinds: [kind] }).route({}).outcomes).toStrictEqual([
      {
        share: 1,
        action: 'forward',
        backend: 'Service.serving.knative.dev/infra/a',
        request: { path: '/', headers: {} },
        responseEdits: [],
      },
    ]);
  });
});

describe('a malformed rule', () => {
  const run = (rule: unknown) => {
    const paths: string[] = [];
    const objects = [
      gateway('main', [{ ...WEB, ...FROM_ALL }]),
      route('shop', { rules: [rule, { ...prefix('/fine'), ...to('a') }] }),
      route(
        'other/all',
        { parentRefs: [{ name: 'main', namespace: 'infra' }], rules: [to('b')] },
        'HTTPRoute',
        day(1),
      ),
      service('a'),
      service('other/b'),
    ];
    const model = routeModel(objects, { onInvalid: ({ path }: any) => paths.push(path) });
    const goes = (path: string) =>
      model.route({ path }).outcomes.map((outcome: any) => outcome.backend ?? outcome.status)[0];
    expect([goes('/fine'), goes('/else')]).toEqual(['Service/infra/a', 'Service/other/b']);
    return [paths, goes('/pay')];
  };

  test.each<[string, object]>([
    ['backendRefs[0].namespace', to({ name: 'a', namespace: 7 })],
    ['backendRefs[0].weight', to({ name: 'a', weight: -1 })],
    ['backendRefs[0].port', { backendRefs: [{ name: 'a' }] }],
    ['filters[0].type', { filters: [{ type: 'Auth' }] }],
    ['filters[0].urlRewrite', { filters: [{ ...mirror('a'), urlRewrite: {} }] }],
    [
      'filters[0].requestMirror.fraction.numerator',
      { filters: [mirror('a', { fraction: { numerator: 101 } })] },
    ],
    ['filters[0].cors.allowOrigins[0]', { filters: [filter('CORS', { allowOrigins: ['a.test'] })] }],
    ['timeouts.backendRequest', { timeouts: { request: '1s', backendRequest: '1001ms' } }],
    ['matches', { matches: Array(65).fill({ path: { value: '/pay' } }) }],
    ['matches[1].method', { matches: [{ path: { value: '/pay' } }, { method: 'get' }] }],
  ])("with a bad %s answers 500, and not from another tenant's backend", (path, edit) => {
    expect(run({ ...prefix('/pay'), ...to('a'), ...edit })).toEqual([[`spec.rules[0].${path}`], 500]);
  });

  test.each([
    null,
    { matches: [null] },
    { matches: {} },
    { matches: [{ path: '/pay' }] },
    { matches: [{ path: { value: '/pay' }, headers: [{ name: 'a' }] }] },
  ])('%j matches nothing', (rule) => {
    expect(run(rule && { ...rule, ...to('a') })).toEqual([
      [expect.stringMatching(/^spec\.rules\[0\]/)],
      'Service/other/b',
    ]);
  });
});

test('a route with too many rules answers 500 for each', () => {
  const model = routeModel(withRules(Array(17).fill(to('a'))), { onInvalid() {} });
  expect(model.route({}).outcomes).toMatchObject([{ status: 500, reason: 'MalformedRule' }]);
});

describe('patterns', () => {
  const rulesFor = (value: string) =>
    withRules([{ matches: [{ path: { type: 'RegularExpression', value } }], ...to('a') }]);

  test.each([
    ['/a|/b', '/b', true],
    ['/a|/b', '/a/x', false],
    ['/a)|(/b', '/a/x', false],
    ['/a', '/a\n', false],
    ['/a', '/a?x', true],
  ])('%s fits %j: %s', (pattern, path, fits) => {
    expect('route' in routeModel(rulesFor(pattern)).route({ path })).toBe(fits);
  });

  test('a linear-time engine takes its own dialect, and a text on which RegExp would never end', () => {
    const regex = (pattern: string) => {
      const compiled = RE2JS.compile(pattern);
      return (text: string) => compiled.matches(text);
    };
    const model = routeModel(rulesFor('(?i)/(a+)+b'), { regex });
    expect([
      model.route({ path: '/AAb' }).caveats,
      model.route({ path: `/${'a'.repeat(200)}` }).route,
    ]).toEqual([['regex'], undefined]);
  });

  test('an engine that returns no function is refused', () => {
    expect(
      problemsOf(() => routeModel(rulesFor('/a'), { regex: (pattern: string) => new RegExp(pattern) })),
    ).toMatchObject([{ path: 'options.regex' }]);
  });
});

describe('an untrusted request', () => {
  const cors = filter('CORS', { allowOrigins: ['*'], allowHeaders: ['*'], allowMethods: ['*'] });
  const strict = filter('CORS', { allowOrigins: ['https://*.example.com'] });
  const many = Array.from({ length: 8 }, (_, n) => ({
    matches: [{ path: { value: '/a'.repeat(n + 1) }, queryParams: [{ name: `q${n}`, value: '1' }] }],
  }));
  const models = [
    { filters: [cors], ...to('a') },
    { filters: [strict, filter('RequestRedirect', { path: newPrefix('/x') })] },
  ].map((rule) =>
    routeModel([
      gateway('main', [WEB, listener('wild', 'HTTP', 80, '*.example.com')]),
      service('a'),
      route('shop', { rules: [rule, ...many] }),
    ]),
  );
  const textsIn = (value: any): string[] =>
    typeof value === 'object' ? Object.entries(value).flat().flatMap(textsIn) : [String(value)];
  const requestsWith = (text: string) =>
    ['GET', 'OPTIONS'].map((method) => ({
      method,
      host: `${text}.example.com`,
      path: `/${text}?${text}`,
      headers: Object.fromEntries(
        ['origin', 'access-control-request-method', 'access-control-request-headers', 'host', text].map(
          (name) => [name, text],
        ),
      ),
    }));

  test.each(['a\r\nset-cookie: b', '\n', '\0', '\u2028', '\ud800', '%', '__proto__', 'constructor', ''])(
    'with %j gets an answer that has no line break',
    (text) => {
      for (const model of models) {
        for (const request of requestsWith(text)) {
          const answer = model.route(request);
          expect(answer.route).toBe('HTTPRoute/infra/shop');
          expect(textsIn(answer).filter((part) => /[\r\n\0\u2028]/.test(part))).toEqual([]);
          expect(model.explain(request)).not.toMatch(/^set-cookie|\r/m);
        }
      }
    },
  );

  // Quadratic work on any of these would take minutes, and so exceed the time limit of a test.
  test.each(['.', '/a', 'q&', ':1', 'https://a.'])('made of %j, 300,000 times, is answered', (part) => {
    for (const model of models)
      expect(model.route(requestsWith(part.repeat(300_000))[1] ?? {}).outcomes).toHaveLength(1);
  });

  test('a header called __proto__ is data', () => {
    const [outcome] = outcomesOf(to('a'), { headers: JSON.parse('{"__proto__":"1"}') });
    expect(Object.entries(outcome.request.headers)).toEqual([['__proto__', '1']]);
  });

  test('cannot name one host to the Gateway and another to the backend', () => {
    expect(outcomesOf(to('a'), { headers: { Host: 'admin.internal' } })[0].request).toEqual({
      host,
      path: '/',
      headers: { host },
    });
  });
});
