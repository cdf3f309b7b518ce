// A diff skips the endpoints whose policies look the same in both models. It must see every field of a rule.
import { expect, test } from 'vitest';
import { diffPolicies } from '../../../src/policy/index.js';
import {
  adminPolicy,
  app,
  inNamespace,
  modelOf,
  networkPolicy,
  node,
  pod,
} from '../../support/policy-objects.js';

const PORTS = [
  { name: 'sql', containerPort: 5432 },
  { name: 'metrics', containerPort: 9187 },
];
const CLUSTER = [
  node('a', ['192.0.2.1'], { app: 'a' }),
  node('b', ['192.0.2.2'], { app: 'b' }),
  pod('x/db', { ports: PORTS }),
  pod('x/web'),
  pod('y/web'),
];

const ingress = (rule: object) => networkPolicy('x/db', { podSelector: app('db'), ingress: [rule] });
const adminEgress = (rule: object) => adminPolicy('out', 1, { egress: [{ action: 'Deny', ...rule }] });
const everyPod = [{ namespaces: {} }];

test.each([
  ['port number', (port) => ingress({ ports: [{ port }] }), 80, 81],
  ['port name', (port) => ingress({ ports: [{ port }] }), 'sql', 'metrics'],
  ['endPort', (endPort) => ingress({ ports: [{ port: 80, endPort }] }), 81, 82],
  ['protocol', (protocol) => ingress({ ports: [{ port: 80, protocol }] }), 'TCP', 'UDP'],
  ['protocol of a port name', (protocol) => ingress({ ports: [{ port: 'sql', protocol }] }), 'TCP', 'UDP'],
  ['podSelector', (name) => ingress({ from: [{ podSelector: app(name) }] }), 'web', 'db'],
  ['namespaceSelector', (name) => ingress({ from: [{ namespaceSelector: inNamespace(name) }] }), 'x', 'y'],
  ['cidr', (cidr) => ingress({ from: [{ ipBlock: { cidr } }] }), '10.0.0.0/8', '10.0.0.0/9'],
  [
    'except',
    (except) => ingress({ from: [{ ipBlock: { cidr: '10.0.0.0/8', except } }] }),
    [],
    ['10.0.0.0/9'],
  ],
  ['action', (action) => adminEgress({ action, to: everyPod }), 'Deny', 'Allow'],
  ['namedPort', (namedPort) => adminEgress({ to: everyPod, ports: [{ namedPort }] }), 'sql', 'metrics'],
  ['networks', (cidr) => adminEgress({ to: [{ networks: [cidr] }] }), '10.0.0.0/8', '10.0.0.0/9'],
  ['nodes', (name) => adminEgress({ to: [{ nodes: app(name) }] }), 'a', 'b'],
])('a diff sees a change of %s', (_, policyWith, was, is) => {
  const modelWith = (value) => modelOf([...CLUSTER, policyWith(value)]);
  expect(diffPolicies(modelWith(was), modelWith(is))).not.toEqual([]);
  expect(diffPolicies(modelWith(is), modelWith(is))).toEqual([]);
});
