import { describe, expect, test } from 'vitest';
import { collectResources, type InputProblem } from '../../../src/core/index.js';
import { cilium } from '../../../src/plugins/index.js';
import { lintPolicies } from '../../../src/policy/index.js';
import { cidrGroup, ciliumPolicy, toPorts } from '../../support/cilium-objects.js';
import { endpoints, service } from '../../support/plugin-objects.js';
import {
  ALL,
  adminPolicy,
  app,
  modelOf,
  NONE,
  networkPolicy,
  node,
  pod,
  tcp,
  workload,
} from '../../support/policy-objects.js';

const plugin = cilium();
const CLUSTER = [
  node('one', ['192.168.0.1']),
  node('two', ['192.168.0.2']),
  pod('shop/web', { ips: ['10.0.0.1'], spec: { nodeName: 'one', serviceAccountName: 'front' } }),
  pod('shop/db', {
    ips: ['10.0.0.2'],
    labels: { app: 'db', 'pod-template-hash': 'abc' },
    spec: { nodeName: 'two' },
  }),
  workload('shop/batch'),
];
const OUTSIDE = '203.0.113.1';
const VARIABLE = `\${LAN}`;

const model = (...objects: object[]) => modelOf([...CLUSTER, ...objects], { plugin });
const lint = (...objects: object[]) => lintPolicies(collectResources([...CLUSTER, ...objects]), { plugin });
const brief = (problems: readonly InputProblem[]) => problems.map(({ code, path }) => `${code} ${path}`);
const egress = (...rules: unknown[]) => ciliumPolicy('shop/p', { egress: rules });

function lenient(...objects: object[]) {
  const problems: InputProblem[] = [];
  return {
    model: modelOf([...CLUSTER, ...objects], { plugin, onInvalid: (one) => problems.push(one) }),
    problems,
  };
}

describe('a policy that Cilium drops', () => {
  const http = { rules: { http: [{}] } };
  const dns = { rules: { dns: [{ matchPattern: '*' }] } };
  test.each<[string, object]>([
    ['has no rule', { egress: [] }],
    ['exactly one of endpointSelector and nodeSelector', { nodeSelector: {}, egress: [{}] }],
    ['exactly one of endpointSelector and nodeSelector', { endpointSelector: null, egress: [{}] }],
    ['only in a CiliumClusterwideNetworkPolicy', { endpointSelector: null, nodeSelector: {}, egress: [{}] }],
    ['not a label key', { endpointSelector: { matchLabels: { 'a b': 'c' } }, egress: [{}] }],
    [
      'one value or more',
      { egress: [{ toEndpoints: [{ matchExpressions: [{ key: 'a', operator: 'In' }] }] }] },
    ],
    ['toEndpoints and toCIDR', { egress: [{ toEndpoints: [{}], toCIDR: ['10.0.0.0/8'] }] }],
    ['write 10.0.0.1/32', { egress: [{ toCIDRSet: [{ cidr: '10.0.0.1' }] }] }],
    ['not inside its cidr', { egress: [{ toCIDRSet: [{ cidr: '10.0.0.0/8', except: ['::/0'] }] }] }],
    ['both icmps and toPorts', { egress: [{ icmps: [{}], ...toPorts('80') }] }],
    ['has no port', { egress: [toPorts(undefined, 'TCP')] }],
    ['neither a port number nor a port name', { egress: [toPorts('80-90')] }],
    ['neither a port number nor a port name', { egress: [toPorts('65536')] }],
    ['must have protocol: TCP', { egress: [toPorts('80', undefined, http)] }],
    ['is every port', { egress: [toPorts('0', 'TCP', http)] }],
    ['only for egress', { egress: [{}], ingress: [toPorts('53', 'UDP', dns)] }],
    ['needs terminatingTLS', { egress: [toPorts('443', 'TCP', { ...http, serverNames: ['example.com'] })] }],
  ])('says "%s", and neither isolates nor denies', (reason, spec) => {
    const compiled = model(ciliumPolicy('shop/p', [{ egressDeny: [{ toEntities: ['all'] }] }, spec]));
    expect(compiled.unmodelled()).toEqual([
      {
        code: 'ignored-by-plugin',
        object: 'CiliumNetworkPolicy/shop/p',
        path: 'specs[1]',
        message: expect.stringContaining(reason),
      },
    ]);
    expect(compiled.check({ from: 'shop/web', to: OUTSIDE, port: 80 }).egress).toEqual({
      allowed: true,
      tier: 'default',
      isolatedBy: [],
      caveats: [],
    });
  });

  test('may be an AdminNetworkPolicy', () => {
    const compiled = model(
      adminPolicy('a', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] }),
    );
    expect(brief(compiled.unmodelled())).toEqual(['ignored-by-plugin spec']);
    expect(compiled.allowedPorts('shop/web', 'shop/db')).toEqual(ALL);
  });
});

describe('what the CRD refuses', () => {
  const BAD_RULES: [string, unknown][] = [
    ['wrong-type []', 'all'],
    ['wrong-type [].toEndpoints', { toEndpoints: {} }],
    ['invalid-value [].toEntities[0]', { toEntities: ['internet'] }],
    ['invalid-value [].toCIDR[0]', { toCIDR: ['nonsense'] }],
    ['invalid-value [].toCIDRSet[0]', { toCIDRSet: [{}] }],
    ['invalid-value [].toEndpoints[0].matchLabels.app', { toEndpoints: [app('a b')] }],
    [
      'invalid-value [].toEndpoints[0].matchExpressions[0].operator',
      { toEndpoints: [{ matchExpressions: [{ key: 'a', operator: 'Gt' }] }] },
    ],
    ['wrong-type [].toServices[0]', { toServices: ['db'] }],
    ['wrong-type [].toPorts[0].ports[0].port', { toEntities: ['all'], ...toPorts(80) }],
    ['invalid-value [].toPorts[0].ports[0].protocol', { toEntities: ['all'], ...toPorts('80', 'tcp') }],
  ];

  test.each(BAD_RULES)('%s throws, or else allows nothing and still isolates', (expected, rule) => {
    expect(() => model(egress(rule))).toThrow('CiliumNetworkPolicy/shop/p');
    const { model: compiled, problems } = lenient(
      egress(rule, { toEndpoints: [{}], ...toPorts('1', 'TCP') }),
    );
    expect(brief(problems)).toEqual([expected.replace('[]', 'spec.egress[0]')]);
    expect(compiled.allowedPorts('shop/web', 'shop/db')).toEqual(tcp(1));
    expect(compiled.allowedPorts('shop/web', OUTSIDE)).toEqual(NONE);
  });

  test.each(BAD_RULES)('%s in a deny rule denies all that it could have meant', (_, rule) => {
    const { model: compiled } = lenient(
      ciliumPolicy('shop/p', { egress: [{ toEntities: ['all'] }], egressDeny: [rule] }),
    );
    expect(compiled.check({ from: 'shop/web', to: 'shop/db', port: 80 }).egress).toMatchObject({
      allowed: false,
      rule: 'spec.egressDeny[0]',
      caveats: ['failed-closed'],
    });
  });

  test.each([
    { spec: 'all' },
    { specs: {} },
    {
      spec: { endpointSelector: [], ingress: [{ fromEntities: ['all'] }], egress: [{ toEntities: ['all'] }] },
    },
    { spec: { endpointSelector: {}, ingress: {}, egress: 'all' } },
  ])('%j isolates every pod of the namespace', (body) => {
    const { spec, ...head } = egress() as any;
    const { model: compiled, problems } = lenient({ ...head, ...body });
    expect(problems).not.toEqual([]);
    expect([compiled.allowedPorts('shop/web', OUTSIDE), compiled.allowedPorts(OUTSIDE, 'shop/db')]).toEqual([
      NONE,
      NONE,
    ]);
  });

  test('keeps a policy in force that also has a reason to be dropped', () => {
    const { model: compiled } = lenient(egress(toPorts(80), { toEndpoints: [{}], toEntities: ['all'] }));
    expect(compiled.allowedPorts('shop/web', 'shop/db')).toEqual(NONE);
  });

  test('in a CIDR group makes a deny rule that names it fail closed', () => {
    const policy = ciliumPolicy('p', {
      egress: [{ toEntities: ['all'] }],
      egressDeny: [{ toCIDRSet: [{ cidrGroupRef: 'g' }] }],
    });
    const { model: compiled, problems } = lenient(cidrGroup('g', ['nonsense']), policy);
    expect(problems).toMatchObject([{ object: 'CiliumCIDRGroup/g', path: 'spec.externalCIDRs[0]' }]);
    expect(compiled.allowedPorts('shop/web', OUTSIDE)).toEqual(NONE);
  });

  test('is found quickly in a policy that YAML aliases make huge', () => {
    const wide = <T>(item: T): T[] => new Array(2000).fill(item);
    const policy = ciliumPolicy('p', wide({ egress: wide({ toEndpoints: wide({}) }) }));
    expect(() => model(policy)).toThrow(/values/);
  });
});

describe('an unrendered variable', () => {
  const named = `${VARIABLE} is an unrendered variable`;
  test.each([
    { toCIDR: [VARIABLE] },
    { toCIDRSet: [{ cidr: `${VARIABLE}/32` }] },
    { toFQDNs: [{ matchName: `api.${VARIABLE}` }] },
    { toEndpoints: [app(VARIABLE)] },
    toPorts(VARIABLE),
  ])('in %j is named in the error, and once by the lint', (rule) => {
    expect(() => model(egress(rule))).toThrow(named);
    expect(lint(egress(rule)).filter(({ message }) => message.includes(named))).toHaveLength(1);
  });

  test('is named where the server stores it', () => {
    const dropped = egress({
      toEndpoints: [{ matchExpressions: [{ key: 'a', operator: 'In', values: [VARIABLE] }] }],
    });
    expect(model(dropped).unmodelled()).toMatchObject([
      { code: 'ignored-by-plugin', message: expect.stringContaining(named) },
    ]);
    expect(brief(lint(egress(toPorts('443', 'TCP', { serverNames: [VARIABLE] }))))).toContain(
      'unrendered-variable spec.egress[0].toPorts[0].serverNames[0]',
    );
  });

  test('throws nowhere without the plugin', () => {
    expect(brief(modelOf([egress({ toCIDR: [VARIABLE] })]).unmodelled())).toEqual(['unmodelled-kind ']);
  });
});

describe('selectors', () => {
  test('read the service account and the cluster name', () => {
    const matchLabels = {
      'io.cilium.k8s.policy.serviceaccount': 'front',
      'io.cilium.k8s.policy.cluster': 'east',
    };
    const objects = [...CLUSTER, ciliumPolicy('shop/p', { ingress: [{ fromEndpoints: [{ matchLabels }] }] })];
    const east = modelOf(objects, { plugin: cilium({ clusterName: 'east' }) });
    expect([east.allowedPorts('shop/web', 'shop/db'), east.allowedPorts('shop/batch', 'shop/db')]).toEqual([
      ALL,
      NONE,
    ]);
    expect(east.allowedPorts({ namespace: 'shop', serviceAccount: 'front' }, 'shop/db')).toEqual(ALL);
    expect(modelOf(objects, { plugin }).allowedPorts('shop/web', 'shop/db')).toEqual(NONE);
  });

  test('of a NetworkPolicy do not see the labels that Cilium leaves out, and the lint says so', () => {
    const policy = networkPolicy('shop/p', { podSelector: { matchLabels: { 'pod-template-hash': 'abc' } } });
    expect(modelOf([...CLUSTER, policy]).allowedPorts('shop/web', 'shop/db')).toEqual(NONE);
    expect(model(policy).allowedPorts('shop/web', 'shop/db')).toEqual(ALL);
    expect(lint(policy)).toMatchObject([
      {
        code: 'selects-nothing',
        path: 'spec.podSelector',
        message: expect.stringContaining('pod-template-hash'),
      },
    ]);
  });
});

describe('caveats', () => {
  const caveats = (policy: object, from: any, to: any, ...more: object[]) =>
    model(policy, ...more).check({ from, to, port: 80 }).egress.caveats;

  test('are not given for what Cilium settles', () => {
    const policy = networkPolicy('shop/p', { egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] });
    expect([caveats(policy, 'shop/web', 'shop/db'), caveats(policy, 'shop/web', '192.168.0.1')]).toEqual([
      [],
      [],
    ]);
  });

  test("say when the answer depends on a workload's node", () => {
    const policy = egress({ toEntities: ['host'] });
    expect([
      caveats(policy, 'shop/batch', '192.168.0.1'),
      caveats(policy, 'shop/web', '192.168.0.2'),
    ]).toEqual([['own-node'], []]);
  });

  test('need every rule that allows to be uncertain', () => {
    const proxied = toPorts('80', 'TCP', { rules: { http: [{ method: 'GET' }] } });
    expect(caveats(egress(proxied, proxied), 'shop/web', OUTSIDE)).toEqual(['unmodelled']);
    expect(caveats(egress(proxied, toPorts('80')), 'shop/web', OUTSIDE)).toEqual([]);
  });

  test('come from either address family of a denied connection', () => {
    const dual = pod('shop/dual', { ips: ['10.0.0.9', 'fd00::9'] });
    const policy = ciliumPolicy('shop/p', {
      egressDeny: [{ toCIDR: ['0.0.0.0/0'] }],
      egress: [{ toGroups: [{ aws: {} }] }],
    });
    expect(caveats(policy, 'shop/dual', { host: 'example.com' }, dual)).toEqual(['unmodelled']);
  });

  test('come from a Service without its endpoints, until those are given', () => {
    const policy = egress({ toServices: [{ k8sService: { namespace: 'shop', serviceName: 'mail' } }] });
    const mail = service('shop/mail', { ports: [{ port: 25 }] });
    expect(caveats(policy, 'shop/web', OUTSIDE, mail)).toEqual(['unmodelled']);
    const complete = model(policy, mail, endpoints('shop/mail', [{ addresses: [{ ip: OUTSIDE }] }]));
    expect([complete.unmodelled(), complete.allowedPorts('shop/web', OUTSIDE)]).toEqual([[], ALL]);
  });

  test("mark only the ingress proxy's side for a policy that selects it", () => {
    const policy = ciliumPolicy('p', {
      endpointSelector: { matchLabels: { 'reserved:ingress': '' } },
      egress: [{}],
    });
    expect(caveats(policy, { entity: 'ingress' }, 'shop/web')).toEqual(['unmodelled']);
    expect(caveats(policy, OUTSIDE, 'shop/web')).toEqual([]);
  });
});

describe('the lint', () => {
  const DNS_PODS = {
    toEndpoints: [
      { matchLabels: { 'k8s:io.kubernetes.pod.namespace': 'kube-system', 'k8s-app': 'kube-dns' } },
    ],
  };
  const proxiedDns = { ...DNS_PODS, ...toPorts('53', 'ANY', { rules: { dns: [{ matchPattern: '*' }] } }) };
  const byName = { toFQDNs: [{ matchName: 'example.com' }] };
  const denyWorld = { ingressDeny: [{ fromEntities: ['world'] }] };

  test.each<[string, object[], string[]]>([
    [
      'toFQDNs with no DNS rule',
      [egress(byName, { ...DNS_PODS, ...toPorts('53') })],
      ['fqdn-without-dns spec.egress[0].toFQDNs'],
    ],
    ['nothing where the policy has one', [egress(byName, proxiedDns)], []],
    [
      'nothing where a clusterwide policy has one',
      [egress(byName), ciliumPolicy('dns', { egress: [proxiedDns] })],
      [],
    ],
    ['blocked DNS', [egress({ toEntities: ['world'], ...toPorts('443') })], ['dns-blocked spec.egress']],
    [
      'nothing where a Cilium policy opens DNS for a NetworkPolicy',
      [
        networkPolicy('shop/k', { egress: [{ ports: [{ port: 443 }] }] }),
        ciliumPolicy('dns', { egress: [{ toEntities: ['cluster'], ...toPorts('53') }] }),
      ],
      [],
    ],
    ['a lone deny rule', [ciliumPolicy('shop/p', denyWorld)], ['lone-deny spec.ingressDeny[0]']],
    [
      'a lone deny rule whose pods are not given',
      [ciliumPolicy('other/p', denyWorld)],
      ['lone-deny spec.ingressDeny[0]'],
    ],
    [
      'nothing where it does not isolate',
      [ciliumPolicy('shop/p', { ...denyWorld, enableDefaultDeny: { ingress: false } })],
      [],
    ],
    [
      'nothing where another policy allows',
      [ciliumPolicy('shop/p', denyWorld), networkPolicy('shop/k', { ingress: [{ ports: [{ port: 80 }] }] })],
      [],
    ],
    [
      'nothing where it denies all on purpose',
      [ciliumPolicy('shop/p', { ingressDeny: [{ fromEntities: ['all'] }] })],
      [],
    ],
    [
      'a peer that selects nothing, once',
      [
        ciliumPolicy('shop/p', {
          ingress: [
            { fromEndpoints: [app('wbe')], toPorts: [...toPorts('1').toPorts, ...toPorts('2').toPorts] },
          ],
        }),
      ],
      ['selects-nothing spec.ingress[0].fromEndpoints[0]'],
    ],
    [
      'a subject that selects nothing',
      [ciliumPolicy('shop/p', [{ endpointSelector: app('wbe'), ingress: [{}] }])],
      ['selects-nothing specs[0].endpointSelector'],
    ],
    [
      'a port name that no pod has',
      [ciliumPolicy('shop/p', { ingress: [toPorts('http')] })],
      ['unresolved-port-name spec.ingress[0].toPorts[0].ports[0]'],
    ],
    [
      "a NetworkPolicy's field",
      [ciliumPolicy('shop/p', { ingress: [{ from: [] }] })],
      ['unknown-field spec.ingress[0].from'],
    ],
  ])('finds %s', (_, objects, expected) => {
    expect(brief(lint(...objects))).toEqual(expected);
  });
});

test.each([{ clusterName: 1 }, { clusterName: '' }, { name: 'east' }, 'east'])(
  'cilium(%j) throws',
  (settings) => {
    expect(() => cilium(settings as any)).toThrow('settings');
  },
);
