import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { lintPolicies } from '../../../src/policy/index.js';
import {
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  inNamespace,
  namespace,
  networkPolicy,
  node,
  workload,
} from '../../support/policy-objects.js';

const APP = [
  namespace('shop', { env: 'prod' }),
  workload('shop/web', { ports: [{ name: 'http', containerPort: 8080 }] }),
  workload('shop/stats', { ports: [{ name: 'statsd', containerPort: 8125, protocol: 'UDP' }] }),
];
const COREDNS = workload('kube-system/coredns', { labels: { 'k8s-app': 'kube-dns' } });
const CLUSTER = [namespace('kube-system'), COREDNS];
const AGENT = workload('shop/agent', { kind: 'DaemonSet', spec: { hostNetwork: true } });

const lint = (objects: readonly object[]) => lintPolicies(collectResources([...APP, ...objects]));
const policy = (spec: object) => networkPolicy('shop/p', spec);
const admitting = (peer: object) => policy({ ingress: [{ from: [peer] }] });
const opening = (name: string, ...ports: object[]) =>
  policy({ podSelector: app(name), ingress: [{ ports }] });
const sending = (...egress: object[]) => policy({ podSelector: app('web'), egress });
const rule = (action: string, selector: object = {}, ...ports: number[]) => ({
  action,
  from: [{ namespaces: selector }],
  ...(ports.length > 0 && { ports: ports.map((port) => ({ portNumber: { port } })) }),
});
const UDP_53 = [{ protocol: 'UDP', port: 53 }];
const TO_STATS = { to: [{ podSelector: app('stats') }], ports: [{ port: 9000 }] };

describe('finds', () => {
  test.each<[string, string, ...object[]]>([
    ['unknown-field', 'spec.ingress[0].form', policy({ ingress: [{ form: [{ podSelector: {} }] }] })],
    ['unknown-field', 'spec.podSelector.app', policy({ podSelector: { app: 'web' } })],
    ['unknown-field', 'spec.ingress[0].ports[0].number', opening('web', { number: 80 })],
    [
      'unknown-field',
      'spec.ingress[0].from[0].ipBlock.exclude',
      admitting({ ipBlock: { cidr: '0.0.0.0/0', exclude: [] } }),
    ],
    ['unknown-field', 'egress', { ...policy({}), egress: [] }],
    [
      'unknown-field',
      'spec.ingress[0].ports',
      clusterPolicy('p', 'Admin', 1, { ingress: [rule('Accept', {}, 80)] }),
    ],
    ['invalid-value', 'spec.ingress[0].ports[0].port', opening('nothing', { port: 0 })],
    [
      'meaningless-selector',
      'spec.subject.namespaces.matchExpressions[0].operator',
      adminPolicy('p', 1, { subject: { namespaces: { matchExpressions: [{ key: 'a', operator: 'Gt' }] } } }),
    ],
    [
      'meaningless-port',
      'spec.ingress[0].ports[0].portRange',
      adminPolicy('p', 1, {
        ingress: [{ ...rule('Deny'), ports: [{ portRange: { start: 9, end: 8 } }] }, rule('Allow')],
      }),
    ],
    [
      'domain-names-outside-allow',
      'spec.egress[0]',
      adminPolicy('p', 1, { egress: [{ action: 'Deny', to: [{ domainNames: ['example.com'] }] }] }),
    ],
    ['unlisted-policy-type', 'spec.egress', policy({ policyTypes: ['Ingress'], egress: [{}] })],
    ['selects-nothing', 'spec.podSelector', policy({ podSelector: app('wbe') })],
    ['selects-nothing', 'spec.ingress[0].from[0]', admitting({ podSelector: app('wbe') })],
    [
      'selects-nothing',
      'spec.ingress[0].from[0]',
      admitting({ namespaceSelector: { matchLabels: { name: 'shop' } } }),
    ],
    ['selects-nothing', 'spec.ingress[0].from[0]', admitting({ namespaceSelector: inNamespace('shpo') })],
    [
      'selects-nothing',
      'spec.ingress[0].from[0]',
      admitting({ namespaceSelector: { matchLabels: { env: 'prd' } } }),
    ],
    [
      'selects-nothing',
      'spec.ingress[0].from[0]',
      admitting({ namespaceSelector: { matchLabels: { team: 'ops' } } }),
      ...CLUSTER,
    ],
    [
      'selects-nothing',
      'spec.ingress[0].from[0]',
      admitting({ namespaceSelector: {}, podSelector: app('probe') }),
      ...CLUSTER,
    ],
    [
      'selects-nothing',
      'spec.podSelector',
      networkPolicy('empty/p', {
        podSelector: { ...app('a'), matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] },
      }),
    ],
    [
      'selects-nothing',
      'spec.egress[0].to[0]',
      node('one', []),
      adminPolicy('p', 1, { egress: [{ action: 'Deny', to: [{ nodes: app('gpu') }] }] }),
    ],
    ['selects-host-network', 'spec.podSelector', AGENT, policy({ podSelector: app('agent') })],
    ['selects-host-network', 'spec.ingress[0].from[0]', AGENT, admitting({ podSelector: app('agent') })],
    ['unresolved-port-name', 'spec.ingress[0].ports[1]', opening('web', { port: 'http' }, { port: 'https' })],
    ['unresolved-port-name', 'spec.ingress[0].ports[0]', opening('web', { port: 'http', protocol: 'UDP' })],
    [
      'unresolved-port-name',
      'spec.egress[1].ports[0]',
      sending({ ports: UDP_53 }, { to: [{ ipBlock: { cidr: '10.0.0.0/8' } }], ports: [{ port: 'http' }] }),
    ],
    ['udp-allowed-as-tcp', 'spec.ingress[0].ports', opening('stats', { port: 8125 })],
    ['udp-allowed-as-tcp', 'spec.ingress[0].ports[0]', opening('stats', { port: 'statsd' })],
    [
      'udp-allowed-as-tcp',
      'spec.egress[1].ports',
      sending({ ports: UDP_53 }, { ...TO_STATS, ports: [{ port: 8125 }] }),
    ],
    ['dns-blocked', 'spec.egress', policy({ policyTypes: ['Egress'] })],
    ['dns-blocked', 'spec.egress', policy({ podSelector: app('web'), policyTypes: ['Egress'] })],
    ['dns-blocked', 'spec.egress', sending(TO_STATS)],
    [
      'dns-blocked',
      'spec.egress',
      sending({ to: [{ ipBlock: { cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] } }] }),
    ],
    ['dns-blocked', 'spec.egress', sending({ ports: [{ port: 53 }] })],
    ['dns-blocked', 'spec.egress', sending({ to: [{ podSelector: {} }], ports: UDP_53 })],
    [
      'dns-blocked',
      'spec.egress',
      baselinePolicy({ egress: [{ action: 'Deny', to: [{ namespaces: {} }] }] }),
    ],
    ['equal-priority', 'spec.priority', adminPolicy('a', 5), clusterPolicy('b', 'Admin', 5)],
    [
      'hidden-rule',
      'spec.ingress[1]',
      adminPolicy('p', 1, { ingress: [rule('Pass'), rule('Deny', inNamespace('shop'), 80)] }),
    ],
    [
      'hidden-rule',
      'spec.ingress[2]',
      adminPolicy('p', 1, {
        ingress: [rule('Allow', {}, 80), rule('Pass', {}, 81), rule('Deny', {}, 80, 81)],
      }),
    ],
    [
      'hidden-rule',
      'spec.ingress[0]',
      adminPolicy('a', 1, { ingress: [rule('Deny')] }),
      adminPolicy('b', 2, { subject: { namespaces: inNamespace('shop') }, ingress: [rule('Allow')] }),
    ],
    ['hidden-rule', 'spec.ingress[1]', policy({ ingress: [{}, { from: [{ podSelector: app('web') }] }] })],
  ])('%s at %s (%#)', (code, path, ...objects) => {
    expect(lint(objects)).toMatchObject([{ code, path }]);
  });
});

describe('is quiet on', () => {
  const service = {
    kind: 'Service',
    metadata: { namespace: 'shop', name: 'pg' },
    spec: { selector: { app: 'pg' } },
  };
  const dnsPods = {
    namespaceSelector: inNamespace('kube-system'),
    podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } },
  };
  test.each<[string, ...object[]]>([
    ['a default deny of ingress, even in an empty namespace', policy({}), networkPolicy('empty/p')],
    [
      'policies without their workloads',
      networkPolicy('other/p', {
        podSelector: app('db'),
        ingress: [{ from: [{ podSelector: app('web') }], ports: [{ port: 'sql' }] }],
      }),
    ],
    [
      'a namespace that is not among the resources',
      admitting({ namespaceSelector: inNamespace('monitoring'), podSelector: app('probe') }),
    ],
    [
      'a label of namespaces that are not',
      admitting({ namespaceSelector: { matchLabels: { env: 'staging' } } }),
    ],
    ['pods of any namespace', admitting({ namespaceSelector: {}, podSelector: app('probe') })],
    ['pods that only a Service shows', service, opening('pg', { port: 'sql' })],
    ['a default deny beside a host-network pod', AGENT, policy({})],
    [
      'a port allowed as both',
      opening('stats', { port: 8125 }, { port: 'statsd' }, { port: 'statsd', protocol: 'UDP' }),
    ],
    [
      'UDP allowed by another policy',
      opening('stats', { port: 8125 }),
      networkPolicy('shop/q', { ingress: [{ ports: [{ protocol: 'UDP' }] }] }),
    ],
    ['DNS to its pods', sending({ to: [dnsPods], ports: UDP_53 })],
    ['DNS to its pods, which are given', sending({ to: [dnsPods], ports: UDP_53 }), ...CLUSTER],
    ['all of a private range', sending({ to: [{ ipBlock: { cidr: '172.20.0.0/16' } }] })],
    ['DNS by name', sending({ ports: [{ protocol: 'UDP', port: 'dns' }] })],
    ['DNS to an address', sending({ to: [{ ipBlock: { cidr: '169.254.20.10/32' } }], ports: UDP_53 })],
    [
      "DNS on OpenShift's port",
      sending({ to: [{ namespaceSelector: {} }], ports: [{ protocol: 'UDP', port: 5353 }] }),
    ],
    [
      'DNS from an admin policy',
      sending(TO_STATS),
      adminPolicy('dns', 1, { egress: [{ action: 'Allow', to: [{ pods: dnsPods }] }] }),
    ],
    [
      'a pod that may send nothing, beside one that has DNS',
      sending({ ports: UDP_53 }),
      networkPolicy('shop/closed', { policyTypes: ['Egress'] }),
    ],
    ['one priority in two tiers', adminPolicy('a', 5), clusterPolicy('b', 'Baseline', 5)],
    [
      'one priority for separate tenants',
      ...['a', 'b'].map((name) => adminPolicy(name, 5, { subject: { namespaces: inNamespace(name) } })),
    ],
    [
      'an exception before its rule',
      adminPolicy('p', 1, {
        ingress: [rule('Allow', inNamespace('shop')), rule('Allow', {}, 80), rule('Deny')],
      }),
    ],
    [
      'a rule behind one for fewer pods',
      adminPolicy('a', 1, { subject: { namespaces: inNamespace('shop') }, ingress: [rule('Deny')] }),
      adminPolicy('b', 2, { ingress: [rule('Allow')] }),
    ],
  ])('%s', (_, ...objects) => {
    expect(lint(objects)).toEqual([]);
  });
});

test('a finding names its object, the cause and the fix', () => {
  expect(
    lint([
      sending(TO_STATS),
      networkPolicy('shop/q', {
        ingress: [{ from: [{ namespaceSelector: { matchLabels: { name: 'shop' } } }] }],
      }),
    ]),
  ).toEqual([
    {
      code: 'dns-blocked',
      object: 'NetworkPolicy/shop/p',
      path: 'spec.egress',
      message: 'cuts off cluster DNS for Deployment/shop/web; allow UDP and TCP 53 to the DNS pods',
    },
    {
      code: 'selects-nothing',
      object: 'NetworkPolicy/shop/q',
      path: 'spec.ingress[0].from[0]',
      message:
        'there are no namespaces with name=shop; Kubernetes sets no label "name", so write kubernetes.io/metadata.name',
    },
  ]);
});
