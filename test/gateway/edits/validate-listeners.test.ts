import { expect, test } from 'vitest';
import { validateListeners } from '../../../src/gateway/index.js';
import {
  cluster,
  day,
  gateway,
  listener,
  listenerSet,
  route,
  withStatus,
} from '../../support/gateway-objects.js';
import { problemsOf } from '../../support/inputs.js';

const web = listener('web', 'HTTP', 80, 'a.example.com');
const spare = listener('spare', 'TCP', 22);
const main = gateway('main', [spare], {}, day(1));
const tenant = listenerSet('red/secret-name', [web], day(2));
const found = (...call: Parameters<typeof validateListeners>) =>
  validateListeners(...call).map(({ code, path }) => `${code} ${path}`);

test.each(['reject-all', 'keep-serving'] as const)(
  'under %s, a new ListenerSet learns what to change and not whose it is',
  (strategy) => {
    expect(
      validateListeners(listenerSet('blue/new', [listener('ok', 'HTTP', 81), web, spare]), {
        strategy,
        existing: cluster(main, tenant),
      }),
    ).toEqual([
      {
        code: 'hostname-conflict',
        object: 'ListenerSet/blue/new',
        path: 'spec.listeners[1].hostname',
        message:
          'hostname "a.example.com" on port 80 is also claimed by a listener of another object; use another hostname or port',
      },
      {
        code: 'protocol-conflict',
        object: 'ListenerSet/blue/new',
        path: 'spec.listeners[2].port',
        message: 'TCP cannot share port 22 with a listener of the parent Gateway; use another port',
      },
    ]);
  },
);

test('an update does not clash with its own stored form, and keeps its age', () => {
  const existing = cluster(main, tenant, listenerSet('blue/loser', [web], day(3)));
  expect(found(listenerSet('red/secret-name', [web, listener('more', 'HTTP', 81)]), { existing })).toEqual(
    [],
  );
});

test("a Gateway may not take a ListenerSet's listener offline", () => {
  const candidate = gateway('main', [spare, web]);
  const existing = cluster(main, tenant);
  expect(validateListeners(candidate, { existing })).toMatchObject([
    {
      code: 'displaces-listener',
      path: 'spec.listeners[1].hostname',
      message:
        'would take HTTP listener "web" of ListenerSet/red/secret-name on port 80 offline; use another hostname or port',
    },
  ]);
  expect(found(candidate, { existing, strategy: 'keep-serving' })).toEqual([
    'hostname-conflict spec.listeners[1].hostname',
  ]);
});

test("a tenant's listener that already loses does not block its Gateway's updates", () => {
  expect(found(gateway('main', [spare, web]), { existing: cluster(gateway('main', [web]), tenant) })).toEqual(
    [],
  );
});

test('other Gateways count only when they are merged', () => {
  const existing = cluster(main);
  expect(found(gateway('next', [spare]), { existing })).toEqual([]);
  expect(found(gateway('next', [spare]), { existing, mergeGateways: true })).toEqual([
    'protocol-conflict spec.listeners[0].port',
  ]);
});

test('under keep-serving, stored status says who holds a hostname', () => {
  const previous = [{ owner: 'ListenerSet/red/secret-name', ...web, accepted: true }];
  const objects = [gateway('main', [spare, web]), tenant];
  const existing = cluster(withStatus(objects, { strategy: 'keep-serving', previous }));
  expect(found(tenant, { existing, strategy: 'keep-serving' })).toEqual([]);
  expect(found(tenant, { existing: cluster(objects), strategy: 'keep-serving' })).toHaveLength(1);
});

test('a clash within the candidate names both sides, whatever the history', () => {
  const candidate = gateway('main', [spare, { ...spare, name: 'again' }]);
  expect(found(candidate, { existing: cluster(main), strategy: 'keep-serving' })).toHaveLength(2);
});

test('a ListenerSet that is not allowed is checked alone', () => {
  const existing = cluster(gateway('main', [web], { allowedListeners: null }));
  expect(found(tenant, { existing })).toEqual([]);
  expect(found(listenerSet('red/two', [web, { ...web, name: 'again' }]), { existing })).toHaveLength(2);
});

test('a protocol is refused only by a controller that names its own', () => {
  expect(found(main)).toEqual([]);
  expect(found(main, { supportedProtocols: ['HTTP'] })).toEqual([
    'unsupported-protocol spec.listeners[0].protocol',
  ]);
});

test.each([
  [gateway('main', [{ ...web, port: '80' }]), ['wrong-type spec.listeners[0].port']],
  [
    gateway(
      'main',
      Array.from({ length: 65 }, (_, index) => listener(`l${index}`, 'TCP', 1 + index)),
    ),
    ['invalid-value spec.listeners'],
  ],
  [{ metadata: { generateName: 'set-' }, spec: tenant.spec }, []],
  [route('shop'), ['wrong-kind kind']],
  [{ ...main, apiVersion: 'networking.istio.io/v1' }, ['wrong-kind kind']],
  [{ object: main }, ['wrapper ']],
])("the candidate's own problems are returned (%#)", (candidate, expected) => {
  expect(found(candidate)).toEqual(expected);
});

test('a problem in what exists throws, or goes to onInvalid', () => {
  const existing = cluster(gateway('broken', 'web'));
  expect(problemsOf(() => validateListeners(main, { existing }))).toMatchObject([
    { object: 'Gateway/infra/broken' },
  ]);
  expect(found(main, { existing, onInvalid() {} })).toEqual([]);
});
