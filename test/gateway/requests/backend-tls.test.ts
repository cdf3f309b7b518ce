import { expect, test } from 'vitest';
import { gateway, route } from '../../support/gateway-objects.js';
import {
  caBundle,
  filter,
  routeModel,
  service,
  tlsPolicy,
  to,
  WEB,
  withRules,
} from '../../support/routing-objects.js';

const backendRef = { name: 'a', port: 80 };
const mirror = filter('RequestMirror', { backendRef });
const auth = filter('ExternalAuth', { protocol: 'HTTP', http: {}, backendRef });

test("the table says that a mirror's and an authorization server's connections use TLS", () => {
  const model = routeModel(
    withRules([{ filters: [mirror, auth], ...to('b') }], tlsPolicy('tls'), caBundle()),
  );
  const policies = model.table()[0]?.entries[0]?.filters.map(({ tls }) => tls?.policy);
  expect(policies).toEqual(['BackendTLSPolicy/infra/tls', 'BackendTLSPolicy/infra/tls']);
});

test('an authorization server whose policy is refused gives 500', () => {
  const model = routeModel(withRules([{ filters: [auth], ...to('b') }], tlsPolicy('tls')));
  expect(model.route({}).outcomes).toMatchObject([{ status: 500, reason: 'InvalidBackendTLSPolicy' }]);
  expect(model.table()[0]?.entries[0]?.failure).toBe('InvalidBackendTLSPolicy');
});

test.each([
  {
    when: 'on a port of a Service that was not given',
    sectionName: 'http',
    given: [],
    caveats: ['unknown-port-name'],
  },
  { when: 'on a port of a given Service', sectionName: 'http', given: [service('a')], caveats: [] },
  { when: 'on a whole Service', sectionName: undefined, given: [], caveats: [] },
])('a policy $when gives the caveats $caveats', ({ sectionName, given, caveats }) => {
  const objects = [
    gateway('main', [WEB]),
    route('shop', { rules: [to('a')] }),
    tlsPolicy('tls', { sectionName }),
    caBundle(),
  ];
  const model = routeModel([...objects, ...given], { unchecked: ['services'] });
  expect(model.route({}).caveats).toEqual(caveats);
  expect(model.table()[0]?.entries[0]?.caveats ?? []).toEqual(caveats);
});
