import { describe, expect, test } from 'vitest';
import { collectResources, type InputProblem } from '../../../src/core/index.js';
import { compilePolicies } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import {
  ALL,
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  modelOf,
  NONE,
  networkPolicy,
  pod,
  tcp,
  workload,
} from '../../support/policy-objects.js';

const PAIR = [workload('x/a'), workload('x/b')];
const EVERY_POD = [{ namespaces: {} }];
const MEANINGLESS = { matchExpressions: [{ key: 'app', operator: 'Equals', values: ['a'] }] };

describe('what the API server stores though it has no meaning', () => {
  const specs = (action: string) => ({
    'a subject': { subject: { namespaces: MEANINGLESS }, ingress: [{ action, from: EVERY_POD }] },
    'a peer': {
      ingress: [{ action, from: [{ pods: { namespaceSelector: {}, podSelector: MEANINGLESS } }] }],
    },
    'a retired subject': {
      subject: { namespaces: { namespaceSelector: {} } },
      ingress: [{ action, from: EVERY_POD }],
    },
    'a retired peer': { ingress: [{ action, from: [{ namespaces: { sameLabels: ['tenant'] } }] }] },
    'a reversed range': {
      ingress: [{ action, from: EVERY_POD, ports: [{ portRange: { start: 90, end: 80 } }] }],
    },
    'a protocol': {
      ingress: [{ action, from: EVERY_POD, ports: [{ portNumber: { protocol: 'tcp', port: 80 } }] }],
    },
  });

  test.each(Object.entries(specs('Allow')))('%s allows nothing', (_, spec) => {
    const model = modelOf([...PAIR, networkPolicy('x/closed'), adminPolicy('bad', 1, spec)]);
    expect(model.allowedPorts('x/a', 'x/b')).toEqual(NONE);
  });

  describe.each(['Deny', 'Pass'])('in a %s', (action) => {
    test.each(Object.entries(specs(action)))('%s denies everything', (_, spec) => {
      const model = modelOf([...PAIR, adminPolicy('bad', 1, spec)]);
      expect(model.allowedPorts('x/a', 'x/b')).toEqual(NONE);
      expect(model.check({ from: 'x/a', to: 'x/b', port: 80 }).ingress.caveats).toEqual(['failed-closed']);
    });
  });

  test('leaves the valid peers and ports of an allowing rule in force', () => {
    const ports = [{ portRange: { start: 90, end: 80 } }, { portRange: { start: 70, end: 70 } }];
    const ingress = [{ action: 'Allow', from: [{ namespaces: MEANINGLESS }, ...EVERY_POD], ports }];
    const model = modelOf([...PAIR, networkPolicy('x/closed'), adminPolicy('bad', 1, { ingress })]);
    expect(model.allowedPorts('x/a', 'x/b')).toEqual(tcp(70));
  });
});

describe('what it refuses, given onInvalid', () => {
  const deny = [{ action: 'Deny', from: EVERY_POD }];
  const allow = [{ action: 'Allow', from: EVERY_POD }];
  const closed = networkPolicy('x/closed');
  test.each<[string, ...object[]]>([
    ['spec', { ...closed, spec: 'open' }],
    [
      'spec.podSelector.matchExpressions[0].operator',
      networkPolicy('x/p', { podSelector: MEANINGLESS, ingress: [{}] }),
    ],
    ['spec.policyTypes[0]', networkPolicy('x/p', { policyTypes: ['egress'], ingress: [{}] })],
    ['spec.ingress', networkPolicy('x/p', { ingress: {} })],
    ['spec.ingress[0]', networkPolicy('x/p', { ingress: ['all'] })],
    ['spec.ingress[0].from', networkPolicy('x/p', { ingress: [{ from: { podSelector: {} } }] })],
    ['spec.ingress[0].from[0]', networkPolicy('x/p', { ingress: [{ from: [{}] }] })],
    [
      'spec.ingress[0].from[0].ipBlock.except[0]',
      networkPolicy('x/p', { ingress: [{ from: [{ ipBlock: { cidr: '0.0.0.0/0', except: ['x'] } }] }] }),
    ],
    ['spec.ingress[0].ports', networkPolicy('x/p', { ingress: [{ ports: 80 }] })],
    ['spec.ingress[0].ports[0].port', networkPolicy('x/p', { ingress: [{ ports: [{ port: 0 }] }] })],
    [
      'spec.ingress[0].ports[0].protocol',
      networkPolicy('x/p', { ingress: [{ ports: [{ protocol: 'udp' }] }] }),
    ],
    ['spec.priority', adminPolicy('p', '1', { ingress: deny }), adminPolicy('first', 0, { ingress: allow })],
    ['spec.priority', adminPolicy('p', -1, { ingress: allow }), closed],
    [
      'spec.tier',
      clusterPolicy('p', 'baseline', 9, { ingress: deny }),
      adminPolicy('first', 0, { ingress: allow }),
    ],
    ['spec.subject', adminPolicy('p', 1, { subject: {}, ingress: deny })],
    ['spec.ingress', adminPolicy('p', 1, { ingress: deny[0] })],
    [
      'spec.ingress',
      adminPolicy('p', 1, { ingress: Array(101).fill({ ...allow[0], from: [{ namespaces: app('none') }] }) }),
    ],
    [
      'spec.ingress[0].from',
      adminPolicy('p', 1, { ingress: [{ action: 'Pass', from: Array(101).fill(EVERY_POD[0]) }] }),
    ],
    ['spec.ingress[0]', adminPolicy('p', 1, { ingress: [null] })],
    ['spec.ingress[0].action', adminPolicy('p', 1, { ingress: [{ action: 'Accept', from: EVERY_POD }] })],
    ['spec.ingress[0].from', adminPolicy('p', 1, { ingress: [{ action: 'Pass' }] })],
    [
      'spec.ingress[0].from[0]',
      adminPolicy('p', 1, {
        ingress: [{ action: 'Deny', from: [{ serviceAccounts: {} }], ports: [{ namedPort: 'http' }] }],
      }),
    ],
    [
      'spec.ingress[0].from[1]',
      adminPolicy('p', 1, { ingress: [{ action: 'Allow', from: [...EVERY_POD, { serviceAccounts: {} }] }] }),
      closed,
    ],
    ['spec.ingress[0].ports', adminPolicy('p', 1, { ingress: [{ ...deny[0], ports: [] }] })],
    ['spec.ingress[0].ports', adminPolicy('p', 1, { ingress: [{ ...allow[0], ports: [] }] }), closed],
    [
      'spec.egress[0].to[0].networks[0]',
      adminPolicy('p', 1, { egress: [{ action: 'Deny', to: [{ networks: ['10.0.0.1'] }] }] }),
    ],
    [
      'spec.egress[0].to[0].networks[1]',
      adminPolicy('p', 1, { egress: [{ action: 'Deny', to: [{ networks: ['10.0.0.0/8', '10.0.0.0/8'] }] }] }),
    ],
    [
      'spec.egress[0].to[0].domainNames[0]',
      adminPolicy('p', 1, { egress: [{ action: 'Deny', to: [{ domainNames: ['a.*.com'] }] }] }),
    ],
    ['metadata.name', { ...baselinePolicy({ ingress: deny }), metadata: { name: 'floor' } }],
  ])('a bad %s closes the pair', (path, ...objects) => {
    const problems: InputProblem[] = [];
    const model = modelOf([...PAIR, ...objects], { onInvalid: (problem) => problems.push(problem) });
    expect(problems.map((problem) => problem.path)).toEqual([path]);
    expect(model.allowedPorts('x/a', 'x/b')).toEqual(NONE);
    expect(problemsOf(() => modelOf([...PAIR, ...objects]))).toEqual(problems);
  });

  test('a rule whose from and _from differ allows nothing', () => {
    const networkPolicies = [
      networkPolicy('x/p', { ingress: [{ from: [], _from: [{ podSelector: app('c') }] }] }),
    ];
    const codes: string[] = [];
    const model = compilePolicies(
      { workloads: PAIR, networkPolicies },
      { onInvalid: ({ code }) => codes.push(code) },
    );
    expect([codes, model.allowedPorts('x/a', 'x/b')]).toEqual([['conflicting-fields'], NONE]);
  });

  test('the rest of a policy, and other namespaces, go on working', () => {
    const ingress = [{ ports: [{ port: '80' }, { port: 81 }] }];
    const model = modelOf([...PAIR, workload('y/c'), networkPolicy('x/p', { ingress })], { onInvalid() {} });
    expect([model.allowedPorts('x/a', 'x/b'), model.allowedPorts('x/a', 'y/c')]).toEqual([tcp(81), ALL]);
  });
});

test('every problem is told at once, and each pod with a bad label tells it', () => {
  const labels = { app: 'a b' };
  const resources = collectResources([
    pod('x/a', { labels }),
    pod('x/b', { labels, ips: ['10.0.0.300'], spec: { hostNetwork: 'no' } }),
    workload('x/c', { ports: [{ containerPort: '80' }] }),
    networkPolicy('x/p', { ingress: [{ ports: [{ port: '80' }] }] }),
  ]);
  expect(problemsOf(() => compilePolicies(resources)).map(({ object, path }) => `${object} ${path}`)).toEqual(
    [
      'Deployment/x/c spec.template.spec.containers[0].ports[0].containerPort',
      'NetworkPolicy/x/p spec.ingress[0].ports[0].port',
      'Pod/x/a metadata.labels',
      'Pod/x/b metadata.labels',
      'Pod/x/b spec.hostNetwork',
      'Pod/x/b status.podIPs[0].ip',
    ],
  );
});
