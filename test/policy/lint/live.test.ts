import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { cilium } from '../../../src/plugins/index.js';
import { lintPolicies } from '../../../src/policy/index.js';
import {
  adminPolicy,
  app,
  inNamespace,
  namespace,
  networkPolicy,
  pod,
  workload,
} from '../../support/policy-objects.js';
import { controller, POD_INDEX, POD_NAME, service } from '../../support/policy-services.js';

const lint = (objects: readonly object[]) => lintPolicies(collectResources(objects));
const brief = (objects: readonly object[]) => lint(objects).map(({ code, path }) => `${code} ${path}`);
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } });
const udp = (port: number | string) => [{ protocol: 'UDP', port }];
const WEB = workload('shop/web', { ports: [{ name: 'http', containerPort: 8080 }] });

describe("a Service's port", () => {
  const mapping = (targetPort: unknown, more = {}) =>
    service('shop/web', { ports: [{ port: 80, targetPort }], ...more });
  const rule = (...ports: (number | string)[]) => ({ ports: ports.map((port) => ({ port })) });
  const inward = (...ingress: object[]) => networkPolicy('shop/in', { ingress });
  const outward = (...egress: object[]) => networkPolicy('far/out', { egress });
  const TO_WEB = [{ namespaceSelector: inNamespace('shop'), podSelector: app('web') }];

  test.each<[string, ...object[]]>([
    ['spec.ingress[0].ports', WEB, mapping(8080), inward(rule(80))],
    ['spec.ingress[0].ports', WEB, mapping('http'), inward(rule(80), { from: TO_WEB, ...rule(8080) })],
    ['spec.ingress[0].ports', mapping(8080), inward(rule(80))],
    ['spec.egress[0].ports', WEB, mapping(8080), outward({ to: TO_WEB, ...rule(80) })],
  ])("is found in place of its pod's at %s (%#)", (path, ...objects) => {
    expect(lint(objects)).toMatchObject([
      { code: 'service-port', path, message: expect.stringContaining('allow TCP 8080') },
    ]);
  });

  test.each<[string, ...object[]]>([
    ['both ports', mapping(8080), inward(rule(80, 8080))],
    ['the port and the name', mapping(8080), inward(rule(80, 'http'))],
    ['the target in another rule', mapping(8080), inward(rule(80), rule(8080))],
    ['a headless Service', mapping(8080, { clusterIP: 'None' }), inward(rule(80))],
    [
      'another pod that listens on it',
      mapping(8080),
      workload('shop/proxy', { ports: [{ containerPort: 80 }] }),
      inward(rule(80)),
    ],
    ['addresses', mapping(8080), outward({ to: [block('10.0.0.0/8')], ...rule(80) })],
    ['egress to anywhere', mapping(8080), outward(rule(80))],
  ])('is no finding with %s', (_, ...objects) => {
    expect(lint([WEB, ...objects])).toEqual([]);
  });
});

describe('DNS', () => {
  const labels = { 'k8s-app': 'kube-dns' };
  const coredns = (containerPort: number) =>
    workload('kube-system/coredns', { labels, ports: [{ name: 'udp', containerPort, protocol: 'UDP' }] });
  const kubeDns = (targetPort: unknown, selector: object = labels) =>
    service('kube-system/kube-dns', {
      selector,
      clusterIP: '10.96.0.10',
      ports: [{ protocol: 'UDP', port: 53, targetPort }],
    });
  const CACHE = workload('kube-system/cache', {
    kind: 'DaemonSet',
    labels: { 'k8s-app': 'node-local-dns' },
    spec: { hostNetwork: true },
  });
  const sending = (to: object[] | undefined, port: number | string = 53) =>
    networkPolicy('shop/out', { egress: [{ to, ports: udp(port) }] });
  const SYSTEM = [{ namespaceSelector: inNamespace('kube-system') }];
  const resolvingBy = (dnsPolicy: string, ...nameservers: string[]) =>
    workload('shop/web', { spec: { dnsPolicy, dnsConfig: { nameservers } } });
  const egressFindings = (objects: object[]) =>
    lint(objects)
      .filter(({ code }) => code === 'dns-blocked')
      .map(({ message }) => message);

  test.each<[string, ...object[]]>([
    ['TCP 1053', WEB, coredns(1053), sending(SYSTEM)],
    ['TCP 1053', WEB, kubeDns(1053), sending(SYSTEM)],
    ['TCP 1053', WEB, coredns(1053), kubeDns('udp'), sending(SYSTEM, 5353)],
    [
      'TCP 53',
      WEB,
      coredns(53),
      workload('kube-system/ours'),
      kubeDns(53, { app: 'ours' }),
      sending([{ ...SYSTEM[0], podSelector: { matchLabels: labels } }]),
    ],
    ['169.254.20.10/32', WEB, coredns(53), CACHE, sending(SYSTEM)],
    ['169.254.20.10/32', WEB, CACHE, sending([block('198.51.100.0/24')])],
    ['TCP 53', resolvingBy('None', '198.51.100.53', '10.96.0.10'), sending(undefined, 123)],
  ])('egress is blocked, and the advice has %s (%#)', (advice, ...objects) => {
    expect(egressFindings(objects)).toEqual([expect.stringContaining(advice)]);
  });

  test.each<[string, ...object[]]>([
    ['a usual port, with no DNS pod given', WEB, sending(SYSTEM, 8053)],
    ["the pod's own port", WEB, coredns(1053), sending(SYSTEM, 1053)],
    ['a named target on pods that are not given', WEB, kubeDns('own'), sending(SYSTEM, 'own')],
    ['a cache, by a rule with no peers', WEB, CACHE, sending(undefined)],
    ['a cache, by its address', WEB, CACHE, sending([block('169.254.25.10/32')])],
    ['a cache, by all but the private ranges', WEB, CACHE, sending([block('0.0.0.0/0', '10.0.0.0/8')])],
    ['public name servers', resolvingBy('None', '198.51.100.53'), sending(undefined, 123)],
    ["the node's name servers", resolvingBy('Default'), sending(undefined, 123)],
    [
      'a policy that is not read',
      WEB,
      sending(undefined, 123),
      {
        apiVersion: 'cilium.io/v2',
        kind: 'CiliumNetworkPolicy',
        metadata: { namespace: 'shop', name: 'dns' },
        spec: { endpointSelector: {}, egress: [{}] },
      },
    ],
  ])('egress is not blocked with %s', (_, ...objects) => {
    expect(egressFindings(objects)).toEqual([]);
  });

  test.each([
    [
      0,
      {
        toEndpoints: [
          {
            matchLabels: {
              'io.kubernetes.pod.namespace': 'kube-system',
              'io.cilium.k8s.policy.serviceaccount': 'coredns',
            },
          },
        ],
      },
    ],
    [
      1,
      {
        toEndpoints: [
          {
            matchLabels: {
              'io.kubernetes.pod.namespace': 'kube-system',
              'io.cilium.k8s.policy.serviceaccount': 'other',
            },
          },
        ],
      },
    ],
    [0, { toEntities: ['host'] }],
    [1, { toEntities: ['kube-apiserver'] }],
  ])('under Cilium there are %d findings for port 53 and %j', (count, peer) => {
    const spec = { endpointSelector: {}, egress: [{ ...peer, toPorts: [{ ports: [{ port: '53' }] }] }] };
    const policy = {
      apiVersion: 'cilium.io/v2',
      kind: 'CiliumNetworkPolicy',
      metadata: { namespace: 'shop', name: 'dns' },
      spec,
    };
    expect(lintPolicies(collectResources([WEB, policy]), { plugin: cilium() })).toHaveLength(count);
  });

  const system = (name: string, ...ingress: object[]) => networkPolicy(`kube-system/${name}`, { ingress });
  const everyone = [{ namespaceSelector: {} }];
  const admin = (action: string, priority: number) =>
    adminPolicy(action.toLowerCase(), priority, { ingress: [{ action, from: [{ namespaces: {} }] }] });
  test.each<[boolean, ...object[]]>([
    [true, system('closed', { from: [{ podSelector: {} }] })],
    [true, system('closed', { from: everyone, ports: [{ port: 9153 }] })],
    [true, admin('Deny', 1)],
    [true, system('closed'), admin('Pass', 1)],
    [false, system('closed'), system('dns', { from: everyone, ports: udp('udp') })],
    [false, system('closed', { from: [{ namespaceSelector: inNamespace('shop') }] })],
    [false, system('closed'), admin('Allow', 1)],
  ])('ingress to the DNS pods is closed: %s (%#)', (isClosed, ...objects) => {
    expect(brief([WEB, coredns(53), ...objects])).toEqual(isClosed ? ['dns-blocked spec.ingress'] : []);
  });
});

describe('selects-nothing', () => {
  const selecting = (matchLabels: object) => networkPolicy('shop/p', { podSelector: { matchLabels } });
  const SET = controller('StatefulSet', 'shop/db', { replicas: 2 });
  const replica = pod('shop/web-a', {
    labels: { app: 'web', 'pod-template-hash': 'abc' },
    owner: 'Deployment/web',
  });

  test.each<[boolean, object, ...object[]]>([
    [false, { [POD_NAME]: 'db-1' }, SET],
    [true, { [POD_NAME]: 'cache-0' }, SET],
    [true, { app: 'web', [POD_INDEX]: '0' }, SET, WEB],
    [false, { app: 'pg', role: 'primary' }, WEB, service('shop/pg')],
    [true, { app: 'gp', role: 'primary' }, WEB, service('shop/pg')],
    [false, { 'pod-template-hash': 'old' }, WEB],
    [true, { 'pod-template-hash': 'old' }, WEB, replica],
    [false, { 'batch.kubernetes.io/job-name': 'nightly-1' }, controller('CronJob', 'shop/nightly')],
  ])('is %s for %j', (isFound, labels, ...objects) => {
    expect(brief([...objects, selecting(labels)])).toEqual(
      isFound ? ['selects-nothing spec.podSelector'] : [],
    );
  });

  test('needs a label that most namespaces have, and a selector that only one namespace uses', () => {
    const tenants = [namespace('a', { team: 'red' }), namespace('b', { team: 'blue' })];
    const admitting = (name: string) =>
      networkPolicy(`${name}/p`, {
        ingress: [{ from: [{ namespaceSelector: { matchLabels: { team: 'platform' } } }] }],
      });
    expect(lint([...tenants, admitting('a')])).toHaveLength(1);
    expect(lint([...tenants, admitting('a'), admitting('b')])).toEqual([]);
    expect(lint([...tenants, ...['c', 'd', 'e'].map((name) => namespace(name)), admitting('a')])).toEqual([]);
  });
});

describe('among many rules', () => {
  const range = Array.from({ length: 40 }, (_, index) => index);

  test('hidden ones are found by peer, by address and by port', () => {
    const rules = range.flatMap((index) => [
      { from: [{ namespaceSelector: inNamespace(`n${index}`) }], ports: [{ port: 80 }] },
      { from: [block(`10.${index}.0.0/16`)], ports: [{ port: 80 }, { port: 'http' }] },
      { ports: [{ port: 1000 + index }] },
    ]);
    const later = [
      { from: [{ namespaceSelector: inNamespace('n7'), podSelector: app('a') }], ports: [{ port: 80 }] },
      { from: [block('10.7.1.0/24')], ports: [{ port: 'http' }, { port: 1007, endPort: 1009 }] },
      { from: [block('10.7.1.0/24')], ports: [{ port: 81 }] },
    ];
    expect(brief([networkPolicy('shop/p', { ingress: [...rules, ...later] })])).toEqual([
      'hidden-rule spec.ingress[120]',
      'hidden-rule spec.ingress[121]',
    ]);
  });

  test('a search that gives up says so, once', () => {
    const ports = Array.from({ length: 1500 }, (_, index) => ({ port: `p${index}` }));
    const rule = { from: [{ namespaceSelector: inNamespace('other') }], ports };
    expect(brief([networkPolicy('shop/p', { ingress: [rule, rule, rule] })])).toEqual([
      'too-complex spec.ingress[1]',
    ]);
  });

  test('a tie names the first policy that overlaps', () => {
    const tenant = (name: string, matchLabels: object) =>
      adminPolicy(name, 5, { subject: { namespaces: { matchLabels } } });
    const tenants = range.map((index) => tenant(`t${index}`, { env: 'prod', tenant: `t${index}` }));
    expect(
      lint([...tenants, tenant('z', { tenant: 't7' }), tenant('zz', { env: 'test', tenant: 't8' })]),
    ).toMatchObject([
      { object: 'AdminNetworkPolicy/z', message: expect.stringMatching(/^AdminNetworkPolicy\/t7 /) },
    ]);
  });
});

test('lintPolicies can be passed to map', () => {
  expect([{}, {}].map(lintPolicies)).toEqual([[], []]);
});
