import { describe, expect, test } from 'vitest';
import { computePolicyStatus } from '../../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  day,
  GROUP,
  gateway,
  LATER,
  listener,
  listenerSet,
  NOW,
  route,
} from '../../support/gateway-objects.js';
import { problemsOf } from '../../support/inputs.js';
import {
  caBundle,
  limit,
  routeModel,
  service,
  tlsPolicy,
  to,
  WEB,
  withRules,
} from '../../support/routing-objects.js';

const compute = (objects: unknown[], options: object = {}): any[] =>
  computePolicyStatus(cluster(objects), { controllerName, now: NOW, ...options });
const summarise = (results: any[]) =>
  Object.fromEntries(
    results.map(({ key, status }) => [
      key.split('/')[2],
      status.ancestors.map(
        (entry: any) => `${entry.ancestorRef.name} ${Object.values(brief(entry)).join(' ')}`,
      ),
    ]),
  );
const BASE = withRules([{ name: 'all', ...to('a') }], caBundle());
const ca = (name: string, kind = 'ConfigMap') => ({ group: '', kind, name });

test('a first status, whole', () => {
  const policy = tlsPolicy('tls');
  const condition = (type: string, message: string) => ({
    type,
    status: 'True',
    reason: type,
    message,
    lastTransitionTime: NOW,
    observedGeneration: 1,
  });
  const ancestorRef = { group: GROUP, kind: 'Gateway', namespace: 'infra', name: 'main' };
  const conditions = [
    condition('Accepted', 'the policy is accepted'),
    condition('ResolvedRefs', 'all references resolve'),
  ];
  const status = { ancestors: [{ ancestorRef, controllerName, conditions }] };
  expect(compute([BASE, policy])).toEqual([
    {
      key: 'BackendTLSPolicy/infra/tls',
      kind: 'BackendTLSPolicy',
      changed: true,
      status,
      object: { ...policy, status },
    },
  ]);
});

test.each<[string, object, string, unknown]>([
  [
    'one bad CA of two',
    { caCertificateRefs: [ca('gone'), ca('ca')] },
    'True/Accepted False/InvalidCACertificateRef',
    ['ConfigMap/infra/ca'],
  ],
  [
    'a Secret',
    { caCertificateRefs: [ca('ca', 'Secret')] },
    'False/NoValidCACertificate False/InvalidKind',
    500,
  ],
  [
    "the system's CAs",
    { caCertificateRefs: [], wellKnownCACertificates: 'System' },
    'True/Accepted True/ResolvedRefs',
    [],
  ],
  [
    'other well-known CAs',
    { caCertificateRefs: [], wellKnownCACertificates: 'example.com/ours' },
    'False/Invalid True/ResolvedRefs',
    500,
  ],
  ['a malformed hostname', { hostname: 7 }, 'False/Invalid True/ResolvedRefs', 500],
  ['no CAs at all', { caCertificateRefs: undefined }, 'False/Invalid True/ResolvedRefs', 500],
])('with %s, status and traffic agree', (_, validation, conditions, traffic) => {
  const objects = [BASE, tlsPolicy('tls', {}, validation)];
  expect(summarise(compute(objects, { onInvalid() {} }))).toEqual({ tls: [`main ${conditions}`] });
  const [outcome]: any = routeModel(objects, { onInvalid() {} }).route({}).outcomes;
  expect(outcome.status ?? outcome.tls.caCertificates).toEqual(traffic);
});

test.each([{ sectionName: 'No Such' }, { group: undefined }])('a target with %j fails closed', (target) => {
  expect(routeModel([BASE, tlsPolicy('tls', target)], { onInvalid() {} }).route({}).outcomes).toMatchObject([
    { status: 500 },
  ]);
});

test('ancestors are the Gateways that reach the target', () => {
  const objects = [
    gateway('main', [WEB]),
    gateway('second', [WEB]),
    gateway('theirs', [WEB], { gatewayClassName: 'other' }),
    listenerSet('set', [listener('extra', 'HTTP', 81)]),
    route('shop', {
      parentRefs: [{ name: 'second' }, { name: 'theirs' }, { kind: 'ListenerSet', name: 'set' }],
      rules: [{ name: 'all', ...to('gone') }],
    }),
    route('loose', { parentRefs: [{ name: 'main', sectionName: 'typo' }] }),
    caBundle(),
    tlsPolicy('missing', { name: 'gone' }),
  ];
  const policies = [
    limit('route', [{ kind: 'HTTPRoute', name: 'shop' }]),
    limit('rule', [{ kind: 'HTTPRoute', name: 'shop', sectionName: 'typo' }]),
    limit('set', [{ kind: 'ListenerSet', name: 'set', sectionName: 'extra' }]),
    limit('gateway', [{ kind: 'Gateway', name: 'main' }], day(1)),
    limit(
      'both',
      [
        { kind: 'Gateway', name: 'main' },
        { kind: 'Gateway', name: 'second' },
      ],
      day(2),
    ),
    limit('none', [
      { kind: 'Gateway', name: 'theirs' },
      { kind: 'HTTPRoute', name: 'loose' },
    ]),
    limit('other/foreign', [{ kind: 'Gateway', name: 'main', namespace: 'infra' }]),
  ];
  expect(summarise(compute(objects, { policies }))).toEqual({
    missing: ['main False/TargetNotFound True/ResolvedRefs', 'second False/TargetNotFound True/ResolvedRefs'],
    route: ['main True/Accepted', 'second True/Accepted'],
    rule: ['main False/TargetNotFound', 'second False/TargetNotFound'],
    set: ['main True/Accepted'],
    gateway: ['main True/Accepted'],
    both: ['main False/Conflicted', 'second True/Accepted'],
  });
  expect(routeModel(objects, { policies }).route({ gateway: 'infra/main', port: 81 }).policies).toEqual(
    ['route', 'set', 'gateway'].map((name) => `Limit/infra/${name}`),
  );
});

test('policies of two kinds do not conflict', () => {
  const target = [{ kind: 'Gateway', name: 'main' }];
  const policies = [limit('a', target), { ...limit('b', target), apiVersion: 'example.org/v1' }];
  expect(summarise(compute(BASE, { policies }))).toEqual({
    a: ['main True/Accepted'],
    b: ['main True/Accepted'],
  });
});

test('a policy with no kind is a problem', () => {
  expect(
    problemsOf(() => compute(BASE, { policies: [{ ...limit('a', []), kind: undefined }] })),
  ).toMatchObject([{ code: 'required', path: 'options.policies[0].kind' }]);
});

describe('status that never fights', () => {
  const stored = () => JSON.parse(JSON.stringify(compute([BASE, tlsPolicy('tls')])[0].object));
  const theirs = (name: string) => ({
    ancestorRef: { name },
    controllerName: 'example.org/other',
    conditions: [],
  });

  test('a time moves only on a flip, and other conditions stay', () => {
    const policy = stored();
    policy.status.ancestors[0].conditions.unshift({ type: 'Audited', status: 'True' });
    expect(compute([BASE, policy], { now: LATER })).toMatchObject([
      { changed: false, status: policy.status },
    ]);
    policy.spec.validation.caCertificateRefs.push(ca('gone'));
    const [{ changed, status }] = compute([BASE, policy], { now: LATER });
    expect([
      changed,
      status.ancestors[0].conditions.map((condition: any) => condition.lastTransitionTime),
    ]).toEqual([true, [undefined, NOW, LATER]]);
  });

  test('a stale entry gets one last result, unless it is of a later generation', () => {
    const [{ changed, object }] = compute([service('a'), stored()]);
    expect([changed, object.status, compute([object])]).toEqual([true, { ancestors: [] }, []]);
    const ahead = stored();
    ahead.status.ancestors[0].conditions[0].observedGeneration = 2;
    expect(compute([ahead])).toMatchObject([{ changed: false, status: ahead.status }]);
  });

  test.each<[string, (objects: any[]) => unknown]>([
    ['Gateway', (objects) => Object.assign(objects[0].spec, { listeners: 7 })],
    ['target', (objects) => Object.assign(objects.at(-1).spec, { targetRefs: 7 })],
    ['route', (objects) => Object.assign(objects[3].spec, { rules: 7 })],
  ])('a malformed %s wipes nothing', (_, edit) => {
    const objects = JSON.parse(JSON.stringify([...BASE, stored()]));
    edit(objects);
    expect(compute(objects, { onInvalid() {} })).toMatchObject([{ changed: false, status: stored().status }]);
  });

  test("a full list keeps the others' entries", () => {
    const status = { ancestors: Array.from({ length: 16 }, (_, n) => theirs(`g${n}`)) };
    expect(compute([BASE, { ...tlsPolicy('tls'), status }])).toMatchObject([{ changed: false, status }]);
  });
});

test('a policy of another kind with no spec has no targets', () => {
  const { spec: _, ...empty } = limit('empty', []);
  expect(compute(withRules([to('a')]), { policies: [empty] })).toEqual([]);
});
