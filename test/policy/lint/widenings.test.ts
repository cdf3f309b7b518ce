import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { lintPolicies } from '../../../src/policy/index.js';
import { app, inNamespace, networkPolicy, workload } from '../../support/policy-objects.js';
import { service } from '../../support/policy-services.js';

const lint = (objects: readonly object[]) => lintPolicies(collectResources(objects));
const inward = (...ingress: object[]) => networkPolicy('shop/p', { podSelector: app('db'), ingress });
const outward = (...egress: object[]) => networkPolicy('shop/p', { podSelector: app('db'), egress });
const other = (spec: object) => networkPolicy('shop/q', spec);
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } });
const on = (...ports: (number | string)[]) => ({ ports: ports.map((port) => ({ port })) });
const WATCH = { namespaceSelector: inNamespace('watch') };
const SCRAPER = { podSelector: app('scraper') };
const DNS = { ports: [{ protocol: 'UDP', port: 53 }] };
const PUBLIC = { to: [block('0.0.0.0/0', '10.0.0.0/8')], ...on(443, 444) };
const EXCEPT = 'spec.egress[0].to[0].ipBlock.except[0]';

test.each<[string, string, ...object[]]>([
  ['split-peer', 'spec.ingress[0].from[1]', inward({ from: [WATCH, SCRAPER] })],
  ['split-peer', 'spec.ingress[0].from[1]', inward({ _from: [SCRAPER, WATCH, { podSelector: {} }] })],
  [
    'split-peer',
    'spec.egress[0].to[2]',
    outward({ to: [block('10.0.0.0/8'), WATCH, SCRAPER] }),
    workload('watch/scraper'),
  ],
  ['split-rule', 'spec.ingress[1]', inward({ from: [WATCH] }, on(80))],
  ['split-rule', 'spec.egress[1]', outward({ to: [WATCH] }, on(53, 443))],
  ['split-rule', 'spec.egress[1]', outward({ to: [{ namespaceSelector: inNamespace('kube-system') }] }, DNS)],
  [
    'split-rule',
    'spec.egress[1]',
    outward(
      { to: [{ namespaceSelector: {}, podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } } }] },
      DNS,
    ),
  ],
  ['split-port', 'spec.ingress[0].ports[1]', inward({ ports: [{ protocol: 'UDP' }, { port: 53 }] })],
  ['egress-not-isolated', 'spec.egress', outward()],
  ['egress-not-isolated', 'spec.egress', other({ egress: null, policyTypes: [] })],
  ['empty-list', 'spec.ingress[0].ports', inward({ from: [WATCH], ports: [] })],
  ['empty-list', 'spec.egress[0].to', outward({ to: [] })],
  ['voids-policy', 'spec.ingress[0]', other({ ingress: [{}] }), inward({ from: [WATCH] })],
  ['voids-policy', 'spec.ingress[0]', other({ podSelector: app('db') }), inward({})],
  [
    'reopened-except',
    EXCEPT,
    outward(PUBLIC),
    other({ egress: [{ to: [block('10.0.0.0/9'), block('10.128.0.0/9')] }] }),
  ],
  [
    'reopened-except',
    EXCEPT,
    outward(PUBLIC, ...[443, 444].map((port) => ({ to: [block('10.0.0.0/8')], ...on(port, 22) }))),
  ],
  ['sloppy-cidr', 'spec.ingress[0].from[0].ipBlock.cidr', inward({ from: [block('10.0.0.1/8')] })],
  ['sloppy-cidr', 'spec.ingress[0].from[0].ipBlock.cidr', inward({ from: [block('::ffff:10.0.0.0/104')] })],
  ['sloppy-cidr', EXCEPT, outward({ to: [block('0.0.0.0/0', '010.0.0.0/8')] })],
])('finds %s at %s (%#)', (code, path, ...objects) => {
  expect(lint(objects)).toMatchObject([{ code, path }]);
});

test.each<[string, ...object[]]>([
  ['both selectors in one peer', inward({ from: [{ ...WATCH, ...SCRAPER }] })],
  ['another namespace, and all of its own', inward({ from: [WATCH, { podSelector: {} }] })],
  ['a local peer that a Service shows', inward({ from: [WATCH, SCRAPER] }), service('shop/scraper')],
  [
    'a local peer that a subject shows',
    inward({ from: [WATCH, SCRAPER] }),
    other({ podSelector: { matchExpressions: [{ key: 'app', operator: 'In', values: ['a', 'scraper'] }] } }),
  ],
  ['ports, and then peers', inward(on(80), { from: [WATCH] })],
  ['every pod, and DNS anywhere', outward({ to: [{ namespaceSelector: {} }] }, DNS)],
  ['all UDP beside a TCP port', inward({ ports: [{ protocol: 'UDP' }, { protocol: 'TCP', port: 80 }] })],
  ['an empty egress under policyTypes', other({ egress: [], policyTypes: ['Egress'] })],
  [
    'an allow-all in another direction or namespace',
    inward({ from: [WATCH] }),
    other({ egress: [{}] }),
    networkPolicy('far/p', { ingress: [{}] }),
  ],
  ['two allow-alls', inward({}), other({ ingress: [{}] })],
  ['an except reopened on one of its ports', outward(PUBLIC, { to: [block('10.0.0.0/8')], ...on(443) })],
  ['an except reopened for fewer pods', other({ egress: [PUBLIC] }), outward({ to: [block('10.0.0.0/8')] })],
  ['upper case in IPv6', inward({ from: [block('2001:DB8::/32')] })],
])('is quiet on %s', (_, ...objects) => {
  expect(lint(objects)).toEqual([]);
});

test('a message says what the policy does, and how to mend it', () => {
  const messages = lint([
    inward({ from: [WATCH, SCRAPER] }, { ports: [{ port: 80 }, { protocol: 'TCP' }] }),
  ]).map(({ message }) => message);
  expect(messages).toEqual([
    "is a peer of its own, so the rule allows all pods in namespace watch, and also pods with app=scraper in namespace shop; to require both selectors of one pod, remove this entry's dash",
    "is an entry of its own, so the rule allows every TCP port; to allow only TCP 80, remove this entry's dash",
    "is a rule of its own, so it allows its ports from every source, and spec.ingress[0] allows its peers every port; to allow only those peers on these ports, remove this rule's dash",
  ]);
});
