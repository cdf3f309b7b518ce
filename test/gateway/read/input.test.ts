import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InvalidInputError } from '../../../src/core/index.js';
import {
  attachRoutes,
  computeGatewayStatus,
  previewGatewayEdit,
  recoverListeners,
  resolveListeners,
  validateListeners,
} from '../../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  core,
  day,
  FROM_ALL,
  gateway,
  gatewayClass,
  grant,
  LATER,
  listener,
  listenerSet,
  namespace,
  outcomes,
  route,
  tlsSecret,
  withStatus,
} from '../../support/gateway-objects.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';

const web = listener('web', 'HTTP', 80, 'a.example.com', FROM_ALL);
const selected = {
  allowedRoutes: {
    kinds: [{ kind: 'HTTPRoute' }],
    namespaces: { from: 'Selector', selector: { matchLabels: { constructor: 'x' } } },
  },
};
const tls = {
  frontend: {
    default: { validation: { caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }] } },
    perPort: [{ port: 1, tls: {} }],
  },
  backend: { clientCertificateRef: { name: 'cert' } },
};

/** A valid cluster with its status stored, as fresh wire JSON. `default/main` is the one that tests break. */
function sample(): any {
  const objects = withStatus([
    gateway(
      'default/main',
      [web, listener('constructor', 'HTTPS', 443, undefined, selected)],
      { tls },
      { ...day(1), uid: 'u1' },
    ),
    gateway('other/main', [listener('other', 'HTTP', 80)]),
    listenerSet('red/set', [listener('more', 'HTTP', 81)], day(2), 'default/main'),
    route('default/shop', {
      hostnames: ['a.example.com'],
      rules: [{ backendRefs: [{ name: 'app', namespace: 'red', port: 80 }] }],
    }),
    route('other/shop'),
    route('red/shop', { parentRefs: [{ kind: 'ListenerSet', name: 'set' }] }),
    grant('red/open', { kind: 'HTTPRoute', namespace: 'default' }, { kind: 'Service', name: 'app' }),
    namespace('default', { constructor: 'x' }),
    core('Service', 'red/app'),
    core('ConfigMap', 'default/ca', { data: { 'ca.crt': 'x' } }),
    tlsSecret('default/cert'),
  ]);
  return cluster(objects);
}

const options = {
  controllerName,
  now: LATER,
  strategy: 'keep-serving',
  previous: resolveListeners(sample()),
} as const;

function everyAnswer(resources: any, extra = {}) {
  const all = { ...options, ...extra };
  return [
    () => resolveListeners(resources, all),
    () => recoverListeners(resources, all),
    () => attachRoutes(resources, all),
    () =>
      computeGatewayStatus(resources, all).map(({ key, changed, status, object }) => [
        key,
        changed,
        status,
        object.apiVersion,
        object.kind,
      ]),
    () =>
      validateListeners(listenerSet('blue/new', [web], {}, 'default/main'), { ...all, existing: resources }),
    () => previewGatewayEdit({}, resources, all),
  ];
}

/** Rebuilds each object, at every depth, from its entries. */
function rebuild(value: any, make: (fields: any) => object): any {
  if (Array.isArray(value)) return value.map((item) => rebuild(item, make));
  if (typeof value !== 'object') return value;
  return make(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rebuild(item, make)])));
}

class Model {}
const OPTIONAL = [
  'hostname',
  'hostnames',
  'tls',
  'allowedRoutes',
  'sectionName',
  'namespace',
  'uid',
  'rules',
  'filters',
  'kinds',
  'mode',
];
const padded = (value: unknown) => (fields: any) => {
  const isOpenEnded =
    'type' in fields ||
    'attachedListenerSets' in fields ||
    'parents' in fields ||
    'listeners' in fields ||
    Object.hasOwn(fields, 'constructor');
  return isOpenEnded ? fields : { ...Object.fromEntries(OPTIONAL.map((name) => [name, value])), ...fields };
};
const withDates = (fields: any) => {
  for (const name of ['creationTimestamp', 'lastTransitionTime'])
    if (fields[name]) fields[name] = new Date(fields[name]);
  return fields;
};

test.each<[string, (object: any, field: string) => unknown]>([
  ['frozen', deepFreeze],
  [
    'models with Dates',
    (object) => rebuild(object, (fields) => Object.assign(new Model(), withDates(fields))),
  ],
  ['without prototypes', (object) => rebuild(object, (fields) => Object.assign(Object.create(null), fields))],
  ['with undefined keys', (object) => rebuild(object, padded(undefined))],
  ['with nulls', (object) => rebuild(object, padded(null))],
  ['kindless', ({ apiVersion, kind, ...rest }, field) => (field === 'routes' ? { kind, ...rest } : rest)],
  [
    'with no namespace',
    (object) => ({
      ...object,
      metadata: { ...object.metadata, namespace: object.metadata.namespace?.replace('default', '') },
    }),
  ],
])('objects that are %s give the same answers', (_, convert) => {
  const converted = Object.entries<any[]>(sample()).map(([field, list]) => [
    field,
    list.map((object) => convert(object, field)),
  ]);
  const answers = (resources: any) => everyAnswer(resources).map((call) => call());
  expect(answers(Object.fromEntries(converted))).toStrictEqual(answers(sample()));
});

test('a key called __proto__ is copied as data', () => {
  const resources = sample();
  resources.gateways[0].metadata.annotations = JSON.parse('{"__proto__":"x"}');
  expect(JSON.stringify(computeGatewayStatus(resources, options)[0]?.object.metadata.annotations)).toBe(
    '{"__proto__":"x"}',
  );
});

describe('a malformed object', () => {
  /** Breaks the sample, and gives what happens under `onInvalid`. Without it, the same problems throw. */
  function broken(edit: (resources: any) => unknown) {
    const resources = sample();
    edit(resources);
    const problems: any[] = [];
    const results = computeGatewayStatus(resources, {
      ...options,
      onInvalid: (problem) => problems.push(problem),
    });
    expect(problemsOf(() => computeGatewayStatus(resources, options))).toEqual(problems);
    const attachments = attachRoutes(resources, { ...options, onInvalid() {} });
    return {
      paths: problems.map(({ path }) => path),
      changed: results.filter(({ changed }) => changed).map(({ key }) => key),
      serving: attachments
        .filter(({ serving }) => serving)
        .map(({ listener, routes }) => `${listener.name}:${routes.length}`)
        .join(' '),
    };
  }
  const MAIN = 'Gateway/default/main';
  const SHOP = 'HTTPRoute/default/shop';
  const ALL = 'web:1 constructor:1 other:1 more:1';
  const set = (object: any, change: object) => Object.assign(object, change);

  test.each<[string, (resources: any) => unknown, string[], string]>([
    ['spec', (r) => set(r.gateways[0], { spec: 'x' }), [], 'other:1'],
    ['spec.listeners', (r) => set(r.gateways[0].spec, { listeners: web }), [], 'other:1 more:1'],
    ['spec.listeners[2]', (r) => r.gateways[0].spec.listeners.push('web'), [], ALL],
    ['spec.gatewayClassName', (r) => set(r.gateways[0].spec, { gatewayClassName: 7 }), [], 'other:1'],
    ['metadata.creationTimestamp', (r) => set(r.gateways[0].metadata, { creationTimestamp: 'x' }), [], ALL],
    [
      'spec.listeners[0].hostname',
      (r) => set(r.gateways[0].spec.listeners[0], { hostname: '*' }),
      [MAIN],
      'constructor:1 other:1 more:1',
    ],
    [
      'spec.listeners[0].allowedRoutes.namespaces.from',
      (r) => set(r.gateways[0].spec.listeners[0], { allowedRoutes: { namespaces: { from: 'Any' } } }),
      [MAIN],
      'web:0 constructor:1 other:1 more:1',
    ],
    [
      'spec.listeners[2].name',
      (r) => r.gateways[0].spec.listeners.push(listener('web', 'TCP', 80)),
      [MAIN],
      ALL,
    ],
    [
      'spec.tls.frontend',
      (r) => set(r.gateways[0].spec.tls, { frontend: [] }),
      [MAIN],
      'web:1 other:1 more:1',
    ],
    ['spec.allowedListeners', (r) => set(r.gateways[0].spec, { allowedListeners: 'All' }), [], ALL],
    ['gateways[0].metadata', (r) => set(r.gateways[0], { metadata: 7 }), [], 'other:1'],
    ['gateways', (r) => set(r, { gateways: { items: r.gateways } }), [], ''],
    ['spec.controllerName', (r) => set(r, { gatewayClasses: [gatewayClass('ours', 7)] }), [], ''],
    [
      'spec.parentRef',
      (r) => set(r.listenerSets[0].spec, { parentRef: 'main' }),
      [MAIN],
      'web:1 constructor:1 other:1',
    ],
    [
      'spec.parentRefs',
      (r) => set(r.routes[0].spec, { parentRefs: { name: 'main' } }),
      [MAIN],
      'web:0 constructor:0 other:1 more:1',
    ],
    [
      'spec.parentRefs[0].port',
      (r) => set(r.routes[0].spec.parentRefs[0], { port: '80' }),
      [MAIN],
      'web:0 constructor:0 other:1 more:1',
    ],
    [
      'spec.hostnames[0]',
      (r) => set(r.routes[0].spec, { hostnames: ['A.example.com'] }),
      [MAIN, SHOP],
      'web:0 constructor:0 other:1 more:1',
    ],
    ['spec.rules', (r) => set(r.routes[0].spec, { rules: 'x' }), [SHOP], ALL],
    ['spec.to[0].name', (r) => set(r.referenceGrants[0].spec.to[0], { name: 7 }), [SHOP], ALL],
    [
      'metadata.labels.tier',
      (r) => set(r.namespaces[0].metadata.labels, { tier: 1 }),
      [MAIN],
      'web:1 constructor:0 other:1 more:1',
    ],
  ])('with a bad %s fails closed, and wipes nothing', (path, edit, changed, serving) => {
    expect(broken(edit)).toEqual({ paths: [path], changed, serving });
  });

  test('evicts nobody under reject-all, and says why it is refused', () => {
    const resources = cluster(gateway('main', [web, listener('raw', 'TCP', 80, undefined, { tls: {} })]));
    expect(outcomes(resolveListeners(resources, { onInvalid() {} }))).toEqual({
      web: 'accepted',
      raw: 'Invalid',
    });
    const [result]: any[] = computeGatewayStatus(resources, { controllerName, now: LATER, onInvalid() {} });
    expect(brief(result.status.listeners[1]).Accepted).toBe('False/Invalid');
  });

  test("does not take its ListenerSets down, even as a Gateway's only listener", () => {
    const resources = cluster(gateway('main', [{ ...web, port: '80' }]), listenerSet('red/set', [web]));
    expect(attachRoutes(resources, { controllerName, onInvalid() {} }).map(({ serving }) => serving)).toEqual(
      [false, true],
    );
  });

  const cycle: any = {};
  cycle.self = cycle;
  const nested = (depth: number, wrap: (inner: unknown) => unknown) =>
    Array.from({ length: depth }).reduce(wrap, 1);
  test.each([
    ['a cycle', cycle, 'too-deep'],
    ['deep nesting', nested(100_000, (inner) => [inner]), 'too-deep'],
    ['shared parts', nested(40, (inner) => [inner, inner]), 'too-large'],
  ])('with %s gets no status, and the others do', (_, value, code) => {
    const resources = sample();
    resources.routes[0].spec.extra = value;
    const problems: unknown[] = [];
    const results = computeGatewayStatus(resources, {
      ...options,
      onInvalid: (problem) => problems.push(problem),
    });
    expect(problems).toMatchObject([{ code, object: SHOP }]);
    expect(results.map(({ key }) => key)).toEqual(
      computeGatewayStatus(sample(), options)
        .map(({ key }) => key)
        .filter((key) => key !== SHOP),
    );
  });
});

test('whatever is put anywhere, each function answers or throws InvalidInputError, briefly', () => {
  const text = JSON.stringify(sample());
  const paths: string[][] = [];
  const collect = (value: any, path: string[]) => {
    if (path.length > 0) paths.push(path);
    if (typeof value === 'object') for (const key of Object.keys(value)) collect(value[key], [...path, key]);
  };
  collect(JSON.parse(text), []);
  const junk = [
    null,
    undefined,
    '',
    'x',
    '__proto__',
    'a.'.repeat(500_000),
    0,
    -1,
    1e308,
    Number.NaN,
    10n,
    true,
    [],
    [null],
    [[]],
    {},
    new Map(),
    new Date(Number.NaN),
    Symbol('x'),
    () => {},
  ];
  const edits = fc.array(fc.tuple(fc.nat(paths.length - 1), fc.nat(junk.length - 1)), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(fc.noBias(edits), (edits) => {
    const resources = JSON.parse(text);
    const targets = edits.map(([index]) =>
      paths[index]!.slice(0, -1).reduce((value, key) => value[key], resources),
    );
    for (const [position, [index, value]] of edits.entries())
      targets[position][paths[index]!.at(-1)!] = junk[value];
    for (const call of everyAnswer(resources, {
      onInvalid: ({ message }: any) => expect(message.length).toBeLessThan(400),
    }))
      call();
    for (const call of everyAnswer(resources)) {
      try {
        call();
      } catch (error) {
        expect(error).toBeInstanceOf(InvalidInputError);
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([undefined, null, 'text', [], 7])('%j is refused as resources and as a candidate', (value: any) => {
  for (const call of [
    resolveListeners,
    recoverListeners,
    validateListeners,
    attachRoutes,
    computeGatewayStatus,
  ]) {
    expect(problemsOf(() => call(value, options))).toMatchObject([{ code: 'wrong-type' }]);
  }
});
