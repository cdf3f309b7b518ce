import { afterAll, beforeAll, expect, test } from 'vitest';
import { collectResources, InvalidInputError, objectKey } from '../../src/core/index.js';
import { compileRoutes } from '../../src/gateway/index.js';
import { type ApiServer, startApiServer } from '../support/api-server.js';
import { installGatewayCrds } from '../support/gateway-crds.js';
import { GROUP, gateway, gatewayClass, LATER, namespace, route } from '../support/gateway-objects.js';
import { everyStatus, routingCases, routingOptions } from '../support/routing-cases.js';
import { caBundle, filter, service, tlsPolicy, to, WEB } from '../support/routing-objects.js';

const gatewayNames = Array.from({ length: 17 }, (_, n) => `g${n}`);

const CASES = [
  ...['conformance', 'envoy-gateway', 'rules']
    .flatMap(routingCases)
    .filter(({ policies, routes, classes }) => policies || routes || classes),
  {
    name: 'more ancestors than a policy can list, and a refused class with no features',
    options: {
      supportedFeatures: [],
      classRefusal: () => ({ reason: 'InvalidParameters', message: 'x'.repeat(40_000) }),
    },
    objects: [
      gatewayClass(),
      ...gatewayNames.map((name) => gateway(name, [WEB])),
      route('shop', { parentRefs: gatewayNames.map((name) => ({ name })), rules: [to('a')] }),
      service('a'),
      caBundle(),
      tlsPolicy('tls'),
    ],
  },
];

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await installGatewayCrds(server, 'routing/crds');
});
afterAll(() => server?.stop());

const writtenKinds = new Set<string>();

test.each(CASES)(
  'the server stores each status, and a second round changes nothing: $name',
  async (routingCase) => {
    const isStored = ({ apiVersion }: any) => apiVersion.startsWith(GROUP);
    const wanted = routingCase.objects.filter(isStored);
    for (const name of new Set<string>(wanted.flatMap(({ metadata }: any) => metadata.namespace ?? [])))
      await server.create(namespace(name));
    const readBack = async () =>
      collectResources([
        routingCase.objects.filter((object: any) => !isStored(object)),
        await Promise.all(wanted.map(async (object: any) => (await server.read(object)).body)),
      ]);
    try {
      for (const object of wanted) {
        const { status, body } = await server.create(object);
        expect(status, body.message).toBe(201);
        if (object.status)
          expect((await server.replace({ ...body, status: object.status }, '/status')).status).toBe(200);
      }
      // The server has no CRD for the policies of other kinds that a case may give as an option.
      const options = { ...routingOptions(routingCase), policies: undefined };
      for (const { key, kind, object, status } of everyStatus(await readBack(), options)) {
        const reply = await server.replace(object, '/status?fieldValidation=Strict');
        expect(reply.status, `${key}: ${reply.body.message}`).toBe(200);
        expect([objectKey(reply.body), reply.body.status]).toMatchObject([key, status]);
        writtenKinds.add(kind);
      }
      const again = everyStatus(await readBack(), { ...options, now: LATER });
      expect(again.length).toBeGreaterThan(0);
      expect(again.filter(({ changed }) => changed)).toEqual([]);
    } finally {
      for (const object of wanted) await server.remove(object);
    }
  },
);

test('the cases had the server store each new status', () => {
  expect([...writtenKinds]).toEqual(
    expect.arrayContaining(['BackendTLSPolicy', 'GatewayClass', 'HTTPRoute']),
  );
});

const backendRef = { name: 'a', port: 80 };
const header = { name: 'a', value: '1' };
const onPath = (...values: string[]) => values.map((value) => ({ matches: [{ path: { value } }] }));
const withFilter = (type: string, ...settings: object[]) =>
  settings.map((each) => ({ filters: [filter(type, each)] }));
const newPrefix = { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/x' } };
const exact = { matches: [{ path: { type: 'Exact' } }] };

/** Rules at the edge of what the CRDs accept, by route kind. */
const TRIALS: Record<string, object[]> = {
  HTTPRoute: [
    ...onPath(
      '',
      '/a/.',
      '/a/..',
      '/a/...',
      '/.a',
      '/a#',
      '/%',
      '/%2f',
      '/é',
      '/a_~',
      `/${'a'.repeat(1023)}`,
      `/${'a'.repeat(1024)}`,
    ),
    ...['', 'a b', 'a`', 'a:'].map((name) => ({ matches: [{ queryParams: [{ name, value: '1' }] }] })),
    { matches: [{ headers: [{ name: 'a', value: '' }] }] },
    { matches: [{ path: { type: 'RegularExpression', value: '' } }] },
    ...withFilter(
      'RequestHeaderModifier',
      {},
      { remove: ['a b', ''] },
      { remove: ['a', 'a'] },
      { set: [header, header] },
      { set: [header], add: [header] },
    ),
    ...withFilter(
      'RequestMirror',
      {},
      { backendRef, percent: 0 },
      { backendRef, percent: 101 },
      { backendRef, percent: 1, fraction: { numerator: 1 } },
    ),
    ...withFilter(
      'RequestMirror',
      ...[{ numerator: 100 }, { numerator: 101 }, { numerator: 0, denominator: 0 }].map((fraction) => ({
        backendRef,
        fraction,
      })),
    ),
    ...withFilter(
      'RequestRedirect',
      { statusCode: 304 },
      { statusCode: 308 },
      { hostname: '*.a.test' },
      { scheme: 'ftp' },
      newPrefix,
    ),
    ...withFilter(
      'URLRewrite',
      {},
      { path: {} },
      { path: { ...newPrefix.path, replaceFullPath: '/' } },
      { path: { type: 'ReplaceFullPath', replaceFullPath: '\n' } },
    ),
    ...withFilter(
      'CORS',
      {},
      { maxAge: 0 },
      { allowOrigins: ['*', 'http://a'] },
      { allowOrigins: ['http://*:1', 'https://*.A'] },
      { allowOrigins: ['http://a/'] },
    ),
    ...withFilter(
      'CORS',
      { exposeHeaders: ['*', 'a'] },
      { allowHeaders: ['*', 'a'] },
      { allowMethods: ['get'] },
    ),
    ...withFilter(
      'ExternalAuth',
      { backendRef },
      { backendRef, protocol: 'HTTP' },
      { backendRef, protocol: 'GRPC', grpc: {} },
      { backendRef, protocol: 'GRPC', grpc: {}, http: {} },
    ),
    ...withFilter('ExtensionRef', { kind: 'A', name: 'a' }, { group: '', kind: 'A', name: 'a' }),
    { ...exact, ...to({ name: 'a', filters: [filter('URLRewrite', newPrefix)] }) },
    {
      ...exact,
      ...to(
        ...['URLRewrite', 'RequestRedirect'].map((type) => ({
          name: 'a',
          filters: [filter(type, newPrefix)],
        })),
      ),
    },
    { matches: [], filters: [filter('URLRewrite', newPrefix)] },
    { filters: [filter('RequestRedirect', {})], backendRefs: [] },
    ...[1_000_000, 1_000_001].map((weight) => to({ name: 'a', weight })),
    ...[
      { request: '0s', backendRequest: '1h' },
      { request: '1m', backendRequest: '61s' },
      { request: '1.5s' },
    ].map((timeouts) => ({ timeouts })),
    ...[{}, { codes: [399] }, { backoff: '1d' }].map((retry) => ({ retry })),
    { name: 'Upper' },
  ],
  GRPCRoute: [
    {},
    ...[
      {},
      { service: '.a.B' },
      { service: 'a/b' },
      { service: '' },
      { method: 'a.b' },
      { type: 'RegularExpression', service: '' },
    ].map((method) => ({ matches: [{ method }] })),
    ...withFilter('URLRewrite', {}),
  ],
  TCPRoute: [to('a'), { backendRefs: [{ name: 'a' }] }],
};

test.each([
  ...routingCases('admission').map(({ rules }) => ({ kind: 'HTTPRoute', rules })),
  ...Object.entries(TRIALS).flatMap(([kind, rules]) => rules.map((rule) => ({ kind, rules: [rule] }))),
])('compileRoutes refuses a $kind just if the server does (%#)', async ({ kind, rules }) => {
  const object = route('default/trial', { rules }, kind);
  const { status, body } = await server.create(object, '?dryRun=All');
  const compile = (given: any) => () => compileRoutes({ routes: [given] });
  const why = `${JSON.stringify(rules)}: ${body.message}`;
  if (status === 201) for (const form of [object, body]) expect(compile(form), why).not.toThrow();
  else expect(compile(object), why).toThrow(InvalidInputError);
});
