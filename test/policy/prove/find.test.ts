import { describe, expect, test } from 'vitest';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { type ConnectionSet, findAllowed, findDenied, type PolicyModel } from '../../../src/policy/index.js';
import { pigeons } from '../../bench/proof-models.js';
import { ciliumPolicy, toPorts } from '../../support/cilium-objects.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';
import { antreaPolicy, calicoPolicy, service, serviceAccount } from '../../support/plugin-objects.js';
import {
  adminPolicy,
  app,
  clusterPolicy,
  modelOf,
  namespace,
  networkPolicy,
  node,
  pod,
  workload,
} from '../../support/policy-objects.js';

/** How much of a set is allowed. `check` must confirm each witness. */
function allowed(model: PolicyModel, set: ConnectionSet): string {
  const [open, closed] = [findAllowed(model, deepFreeze(set)), findDenied(model, set)];
  if (open) expect(model.check(JSON.parse(JSON.stringify(open))).allowed).toBe(true);
  if (closed) expect(model.check(JSON.parse(JSON.stringify(closed))).allowed).toBe(false);
  return open ? (closed ? 'some' : 'all') : 'none';
}

const codesOf = (call: () => unknown) => problemsOf(call).map(({ code, path }) => `${code} ${path}`.trim());
const DENY = networkPolicy('shop/deny');
const fromWeb = (ports?: object[]) =>
  networkPolicy('shop/db', {
    podSelector: app('db'),
    ingress: [{ from: [{ podSelector: app('web') }], ports }],
  });
const SHOP = { namespace: 'shop' };
const OUTSIDE = { outside: true };

test('a witness has only what the connection needs, and usual addresses', () => {
  const model = modelOf([namespace('shop'), DENY, fromWeb([{ port: 'sql' }])]);
  expect(findAllowed(model, { to: SHOP })).toEqual({
    from: { namespace: 'shop', labels: { app: 'web' }, ip: '10.244.0.1' },
    to: {
      namespace: 'shop',
      labels: { app: 'db' },
      ports: [{ name: 'sql', containerPort: 80, protocol: 'TCP' }],
      ip: '10.244.0.1',
    },
    port: 80,
    protocol: 'TCP',
  });
  expect(findDenied(model, { from: OUTSIDE })).toMatchObject({ from: '203.0.113.1', to: SHOP });
});

describe('a mistake in a set throws', () => {
  const model = modelOf([namespace('shop', { env: 'prod' }), workload('shop/db'), DENY]);
  const cyclic: any = {};
  cyclic.except = [cyclic];

  test.each<[unknown, string]>([
    [undefined, 'required set'],
    [{ form: 'shop/db' }, 'unknown-field set.form'],
    [{ to: { pods: { app: 'db' } } }, 'unknown-field set.to.pods.app'],
    [{ ports: [{ prot: 'UDP' }] }, 'unknown-field set.ports[0].prot'],
    [{ except: [{ from: 'shop/bd' }] }, 'unknown-endpoint set.except[0].from'],
    [{ except: [{ from: [] }] }, 'empty-set set.except[0].from'],
    [{ except: [null] }, 'required set.except[0]'],
    [{ to: [SHOP, { namespace: 'shopp' }] }, 'unknown-namespace set.to[1].namespace'],
    [{ to: [null] }, 'wrong-type set.to[0]'],
    [{ ports: [] }, 'empty-set set.ports'],
    [{ to: { cidrs: [] } }, 'empty-set set.to.cidrs'],
    [{ to: { cidrs: ['10.0.0.0/33'] } }, 'invalid-value set.to.cidrs[0]'],
    [{ to: { pods: 'app in' } }, 'syntax-error set.to.pods'],
    [{ from: OUTSIDE, to: OUTSIDE }, 'empty-set set'],
    [{ from: '10.0.0.0/8', to: 'fd00::/8' }, 'empty-set set'],
    [{ from: { hosts: ['example.com'] } }, 'empty-set set'],
    [{ to: { namespace: 'shop', namespaces: 'env=dev' } }, 'empty-set set'],
    [{ to: { namespace: 'shop', outside: true } }, 'empty-set set'],
    [{ to: OUTSIDE, ports: [{ port: 'http' }] }, 'empty-set set'],
    [{ to: 'shop/db', except: [{}] }, 'empty-set set'],
    [cyclic, 'too-deep set'],
  ])('%#: %o', (set, problem) => {
    for (const find of [findAllowed, findDenied])
      expect(codesOf(() => find(model, set as ConnectionSet))).toEqual([problem]);
  });
});

describe('pigeons in too few holes', () => {
  const set = { from: OUTSIDE, to: { namespace: 'loft' } };

  test('a small case is proved, and has a witness once one pigeon needs no hole', () => {
    expect(allowed(modelOf(pigeons(4)), set)).toBe('all');
    expect(allowed(modelOf(pigeons(4).filter((_, index) => index !== 1)), set)).toBe('some');
  });

  test('a large one gives up, and does not pass as a proof', () => {
    expect(codesOf(() => findDenied(modelOf(pigeons(12)), set))).toEqual(['too-complex']);
  });
});

describe('a key', () => {
  test('has its own addresses and port names, even a name that it repeats', () => {
    const ports = [
      { name: 'dns', containerPort: 53 },
      { name: 'dns', containerPort: 53, protocol: 'UDP' },
    ];
    const model = modelOf([
      pod('shop/dns', { ips: ['10.0.0.1'], ports }),
      networkPolicy('shop/dns', {
        ingress: [{ ports: [{ port: 'dns' }, { port: 'dns', protocol: 'UDP' }] }],
      }),
      adminPolicy('first', 1, {
        ingress: [{ action: 'Deny', from: [{ namespaces: {} }], ports: [{ namedPort: 'dns' }] }],
      }),
    ]);
    const on = (protocol: 'TCP' | 'UDP') =>
      allowed(model, { from: SHOP, to: 'shop/dns', ports: [{ protocol, port: 53 }] });
    expect([on('TCP'), on('UDP')]).toEqual(['none', 'all']);
    expect(findAllowed(model, { to: 'shop/dns' })?.to).toMatchObject({ ip: '10.0.0.1' });
  });

  test("of a StatefulSet has any ordinal, and the same one in both of a replica's labels", () => {
    const opening = (matchLabels: object) =>
      modelOf([
        workload('shop/db', { kind: 'StatefulSet' }),
        DENY,
        networkPolicy('shop/one', { podSelector: { matchLabels }, ingress: [{}] }),
      ]);
    const name = 'statefulset.kubernetes.io/pod-name';
    const index = 'apps.kubernetes.io/pod-index';
    const answers = [
      { [name]: 'db-70' },
      { [name]: 'db-7', [index]: '7' },
      { [name]: 'db-7', [index]: '8' },
      { [name]: 'db-07' },
      { [name]: 'web-0' },
    ];
    expect(answers.map((labels) => allowed(opening(labels), { to: 'shop/db' }))).toEqual([
      'some',
      'some',
      'none',
      'none',
      'none',
    ]);
  });

  test("meets Calico's patterns with its added labels", () => {
    const opening = (selector: string) =>
      modelOf(
        [
          workload('shop/db', { kind: 'StatefulSet' }),
          DENY,
          calicoPolicy('shop/one', { selector, ingress: [{ action: 'Allow' }] }),
        ],
        { plugin: calico() },
      );
    const name = 'statefulset.kubernetes.io/pod-name';
    const selectors = [
      `${name} starts with 'db-'`,
      `${name} contains 'b-42' && apps.kubernetes.io/pod-index ends with '7'`,
      `${name} contains 'x'`,
    ];
    expect(selectors.map((one) => allowed(opening(one), { to: 'shop/db' }))).toEqual(['all', 'some', 'none']);
  });

  test('on the host network is read as the option hostNetwork says', () => {
    const objects = [workload('shop/web', { spec: { hostNetwork: true } }), workload('shop/db'), fromWeb()];
    const set = { from: 'shop/web', to: 'shop/db' };
    const denyPods = adminPolicy('pods', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] });
    expect(allowed(modelOf(objects), set)).toBe('none');
    expect(allowed(modelOf(objects, { hostNetwork: 'pod' }), set)).toBe('all');
    expect(allowed(modelOf([...objects, denyPods], { hostNetwork: 'pod' }), set)).toBe('all');
  });

  test('on the host network excepts the nodes, and not every outside address', () => {
    const agent = workload('sys/agent', { kind: 'DaemonSet', spec: { hostNetwork: true } });
    const admitting = (cidr: string) =>
      modelOf(
        [
          agent,
          node('one', ['192.168.0.1']),
          networkPolicy('shop/in', { ingress: [{ from: [{ ipBlock: { cidr } }] }] }),
        ],
        { ipBlocks: 'outside-only' },
      );
    const others = { to: SHOP, except: [{ from: 'sys/agent' }] };
    expect(allowed(admitting('0.0.0.0/0'), others)).toBe('some');
    expect(allowed(admitting('192.168.0.1/32'), others)).toBe('none');
  });

  describe('whose witness needs more than the key says', () => {
    const agent = workload('sys/agent', { spec: { hostNetwork: true } });
    const teamA = { matchLabels: { team: 'a' } };
    const modelWith = (peer: object, denied: object) =>
      modelOf(
        [
          agent,
          adminPolicy('pods', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: denied }] }] }),
          networkPolicy('shop/in', { ingress: [{ from: [peer] }] }),
        ],
        { hostNetwork: 'pod' },
      );
    const set = { from: 'sys/agent', to: SHOP };

    test.each([{ namespaceSelector: teamA }, { ipBlock: { cidr: '11.0.0.0/8' } }])(
      'is described: %j',
      (peer) => {
        expect(allowed(modelWith(peer, { matchLabels: { team: 'b' } }), set)).toBe('some');
      },
    );

    test('is described, with the entity host for its own node', () => {
      const endpointSelector = { matchLabels: { 'io.cilium.k8s.namespace.labels.team': 'a' } };
      const objects = [
        node('one', ['192.168.0.1']),
        pod('shop/web', { spec: { nodeName: 'one' }, ips: ['10.0.0.1'] }),
        ciliumPolicy('world', { endpointSelector, egress: [{ toEntities: ['world'] }] }),
      ];
      expect(allowed(modelOf(objects, { plugin: cilium() }), { from: 'shop/web', to: '192.168.0.1' })).toBe(
        'some',
      );
    });

    test('throws if check confirms neither the key nor a description', () => {
      expect(codesOf(() => findAllowed(modelWith({ namespaceSelector: teamA }, {}), set))).toEqual([
        'too-complex',
      ]);
    });
  });
});

describe('a Service', () => {
  const ports = [
    { name: 'main', port: 80, targetPort: 'sql' },
    { name: 'stats', port: 9100 },
  ];
  const objects = [workload('shop/web'), fromWeb([{ port: 'sql' }])];
  const model = modelOf([...objects, service('shop/db', { selector: { app: 'db' }, ports })]);
  const to = 'Service/shop/db';

  test('leads from its own ports, by number or name, to the target ports', () => {
    const on = (port: number | string) => allowed(model, { from: 'shop/web', to, ports: [{ port }] });
    expect([on(80), on('main'), on('stats')]).toEqual(['all', 'all', 'some']);
  });

  test('refuses a port that it lacks, also beside one that it has', () => {
    for (const asked of [[{ port: 5432 }], [{ port: 80 }, { port: 'sql' }]]) {
      expect(codesOf(() => findAllowed(model, { to, ports: asked }))).toEqual(['unknown-port set.ports']);
    }
  });

  test('maps no port if it is headless, and is its host if it is an ExternalName', () => {
    const headless = modelOf([
      ...objects,
      service('shop/db', { clusterIP: 'None', selector: { app: 'db' }, ports }),
    ]);
    expect(findDenied(headless, { to, ports: [{ port: 22 }] })).toMatchObject({ port: 22 });
    const external = modelOf([service('shop/db', { type: 'ExternalName', externalName: 'db.example.com' })]);
    expect(findAllowed(external, { to })?.to).toMatchObject({ host: 'db.example.com' });
  });
});

test('a policy that failed closed is read as check reads it', () => {
  const invalid = networkPolicy('shop/db', { ingress: [{ ports: [{ port: 0 }, { port: 80 }] }] });
  const model = modelOf([invalid], { onInvalid: () => {} });
  expect(allowed(model, { to: SHOP, except: [{ ports: [{ port: 80 }] }] })).toBe('none');
});

test('host names: a wildcard is one label or more, and some name escapes any list', () => {
  const model = modelOf([
    networkPolicy('shop/deny', { policyTypes: ['Egress'] }),
    clusterPolicy('names', 'Admin', 1, {
      egress: [{ action: 'Accept', to: [{ domainNames: ['*.a.example.com', 'example.com'] }] }],
    }),
  ]);
  const to = (host: string) => allowed(model, { from: SHOP, to: { hosts: [host] } });
  expect(['*.b.a.example.com', '*.example.com', 'a.example.com', 'Example.com.', '*.org'].map(to)).toEqual([
    'all',
    'some',
    'none',
    'all',
    'none',
  ]);
});

describe('under Cilium', () => {
  const options = { plugin: cilium() };
  const egress = (rule: object, more: object[] = []) =>
    modelOf([ciliumPolicy('shop/out', { egress: [rule] }), ...more], options);

  test('an entity is an end of its own, and not outside', () => {
    const model = egress({ toEntities: ['kube-apiserver'] });
    expect(findAllowed(model, { from: SHOP })?.to).toEqual({ entity: 'kube-apiserver' });
    expect(allowed(model, { from: SHOP, to: OUTSIDE })).toBe('none');
    expect(allowed(model, { from: SHOP, except: [{ to: { entities: ['kube-apiserver'] } }] })).toBe('none');
  });

  test("a pod's own node counts as a source only if the set names it", () => {
    const model = modelOf([DENY], options);
    expect(allowed(model, { to: SHOP })).toBe('none');
    expect(allowed(model, { from: { entities: ['host'] }, to: SHOP })).toBe('all');
  });

  test('a given pod tells its own node from the others', () => {
    const model = egress({ toEntities: ['host'] }, [
      node('one', ['10.1.0.1']),
      node('two', ['10.1.0.2']),
      pod('shop/web', { ips: ['10.0.0.1'], spec: { nodeName: 'one' } }),
    ]);
    expect(['10.1.0.1', '10.1.0.2'].map((to) => allowed(model, { from: 'shop/web', to }))).toEqual([
      'all',
      'none',
    ]);
  });

  test('a wildcard stays within one label', () => {
    const model = egress({ toFQDNs: [{ matchPattern: '*.example.com' }] });
    const sets = [
      { hosts: ['*.example.com'] },
      { hostPatterns: ['*.example.com'] },
      { hosts: ['*.a.example.com'] },
    ];
    expect(sets.map((to) => allowed(model, { from: SHOP, to }))).toEqual(['some', 'all', 'none']);
  });
});

describe('under Calico', () => {
  const admitting = (source: object, more: object[] = []) =>
    modelOf([calicoPolicy('shop/in', { ingress: [{ action: 'Allow', source }] }), ...more], {
      plugin: calico(),
    });

  test.each([
    ["app starts with 'web' && app ends with 'bx' && app != 'webx'", 'some'],
    ["app starts with 'web' && !(app contains 'eb')", 'none'],
    ["app starts with 'a' && app starts with 'b'", 'none'],
    ["app ends with '-'", 'none'],
    ["app contains '_' && app contains 'X.'", 'some'],
    [`app starts with '${'a'.repeat(40)}' && app ends with '${'b'.repeat(24)}'`, 'none'],
    [`app starts with '${'a'.repeat(40)}' && app ends with '${'b'.repeat(23)}'`, 'some'],
  ])('%s admits %s', (selector, expected) => {
    expect(allowed(admitting({ selector }), { to: SHOP })).toBe(expected);
  });

  test('only a given service account has labels', () => {
    const model = admitting({ serviceAccounts: { selector: "role == 'ci'" } }, [
      serviceAccount('shop/runner', { role: 'ci' }),
    ]);
    expect(findAllowed(model, { to: SHOP })?.from).toMatchObject({
      namespace: 'shop',
      serviceAccount: 'runner',
    });
    expect(allowed(model, { to: SHOP, except: [{ from: { serviceAccounts: ['run*'] } }] })).toBe('none');
  });
});

test('under Antrea, Self keeps every namespace to itself', () => {
  const ingress = [{ action: 'Allow', from: [{ namespaces: { match: 'Self' } }] }, { action: 'Drop' }];
  const model = modelOf([antreaPolicy('self', { appliedTo: [{ podSelector: {} }], ingress })], {
    plugin: antrea(),
  });
  const within = { sameNamespaceLabels: ['kubernetes.io/metadata.name'] };
  expect(allowed(model, within)).toBe('all');
  expect(allowed(model, { to: { pods: {} }, except: [within] })).toBe('none');
});

describe('what is not read', () => {
  const unread = ciliumPolicy('shop/extra', { ingress: [{ fromEntities: ['world'] }] });
  const istio = {
    apiVersion: 'security.istio.io/v1',
    kind: 'AuthorizationPolicy',
    metadata: { namespace: 'shop', name: 'mesh' },
    spec: {},
  };

  test('throws where it could change the answer, and names the policy', () => {
    for (const find of [findAllowed, findDenied]) {
      for (const objects of [[unread], [unread, DENY]]) {
        expect(problemsOf(() => find(modelOf(objects), { from: OUTSIDE, to: SHOP }))).toMatchObject([
          {
            code: 'unmodelled',
            object: 'CiliumNetworkPolicy/shop/extra',
            message: expect.stringContaining('cilium()'),
          },
        ]);
      }
    }
  });

  test('does not stop a proof that it cannot change', () => {
    const model = modelOf([unread, networkPolicy('lab/deny')]);
    expect(allowed(model, { to: { namespace: 'lab' } })).toBe('none');
    expect(findAllowed(model, { from: OUTSIDE })?.to).toMatchObject({ namespace: 'other' });
  });

  test('a policy that can only deny leaves a denial proved', () => {
    expect(allowed(modelOf([istio, DENY]), { to: SHOP })).toBe('none');
    expect(codesOf(() => findDenied(modelOf([istio]), { to: SHOP }))).toEqual(['unmodelled']);
  });

  test('an HTTP rule cannot prove that all is allowed, nor a missing Service that nothing is', () => {
    const ingress = [toPorts('80', 'TCP', { rules: { http: [{ method: 'GET' }] } })];
    const egress = [{ toServices: [{ k8sService: { serviceName: 'db', namespace: 'data' } }] }];
    const model = modelOf([ciliumPolicy('shop/web', { ingress, egress })], { plugin: cilium() });
    const http = { from: OUTSIDE, to: SHOP, ports: [{ port: 80 }] };
    expect(findAllowed(model, http)).toBeDefined();
    expect(problemsOf(() => findDenied(model, http))).toMatchObject([
      { code: 'unmodelled', path: expect.stringContaining('spec.ingress[0]') },
    ]);
    expect(problemsOf(() => findAllowed(model, { from: SHOP }))).toContainEqual(
      expect.objectContaining({ code: 'unmodelled', path: expect.stringContaining('spec.egress[0]') }),
    );
    expect(allowed(model, { ...http, ports: [{ port: 22 }] })).toBe('none');
  });
});
