import { describe, expect, test } from 'vitest';
import {
  type ConnectionFilter,
  compilePolicies,
  diffPolicies,
  formatPorts,
  type PolicyModel,
} from '../../../src/policy/index.js';
import {
  adminPolicy,
  app,
  modelOf,
  networkPolicy,
  pod,
  tcp,
  workload,
} from '../../support/policy-objects.js';

const CLOSED = networkPolicy('x/closed', { policyTypes: ['Ingress', 'Egress'] });
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } });
const out = (...egress: object[]) => networkPolicy('x/out', { podSelector: app('web'), egress });

const listed = (model: PolicyModel, filter?: ConnectionFilter) =>
  [...model.connections(filter)].map(({ from, to, ports }) => `${from} > ${to}: ${formatPorts(ports)}`);
const changed = (before: object[], after: object[]) =>
  diffPolicies(modelOf(before), modelOf(after)).map(
    ({ from, to, opened, closed }) => `${from} > ${to}: +${formatPorts(opened)} -${formatPorts(closed)}`,
  );

describe('connections', () => {
  test('has a workload to itself, but no pod to itself and no finished pod', () => {
    const model = modelOf([workload('x/web'), pod('x/solo'), pod('x/done', { status: { phase: 'Failed' } })]);
    expect(listed(model).map((row) => row.replace(': all ports', ''))).toEqual([
      'Deployment/x/web > Deployment/x/web',
      'Deployment/x/web > Pod/x/solo',
      'Deployment/x/web > 0.0.0.0/0',
      'Deployment/x/web > ::/0',
      'Pod/x/solo > Deployment/x/web',
      'Pod/x/solo > 0.0.0.0/0',
      'Pod/x/solo > ::/0',
      '0.0.0.0/0 > Deployment/x/web',
      '::/0 > Deployment/x/web',
      '0.0.0.0/0 > Pod/x/solo',
      '::/0 > Pod/x/solo',
    ]);
  });

  test('cuts the outside where the ports change, and joins it where they do not', () => {
    const egress = out(
      {
        to: [block('10.0.0.0/9'), block('10.128.0.0/9', '10.255.255.255/32'), block('2001:db8::/32')],
        ports: [{ port: 80 }],
      },
      { to: [block('10.0.0.0/24'), block('255.255.255.255/32')], ports: [{ port: 82 }] },
    );
    expect(listed(modelOf([workload('x/web'), CLOSED, egress]))).toEqual([
      'Deployment/x/web > 10.0.0.0/24: TCP 80, 82',
      'Deployment/x/web > 10.0.1.0-10.255.255.254: TCP 80',
      'Deployment/x/web > 255.255.255.255/32: TCP 82',
      'Deployment/x/web > 2001:db8::/32: TCP 80',
    ]);
  });

  test("lists a pod's address as the pod", () => {
    const model = modelOf([
      workload('x/web'),
      pod('y/db', { ips: ['10.0.0.1'] }),
      CLOSED,
      out({ to: [block('10.0.0.1/32')] }),
    ]);
    expect(listed(model, { namespace: 'x' })).toEqual(['Deployment/x/web > Pod/y/db: all ports']);
  });

  test('lists domain names', () => {
    const egress = [
      {
        action: 'Allow',
        to: [{ domainNames: ['*.example.com', 'Example.org.'] }],
        ports: [{ portNumber: { port: 443 } }],
      },
    ];
    const objects = [workload('x/web'), CLOSED, adminPolicy('names', 1, { egress })];
    expect(listed(modelOf(objects))).toEqual([
      'Deployment/x/web > *.example.com: TCP 443',
      'Deployment/x/web > example.org: TCP 443',
    ]);
    expect(changed(objects, objects.slice(0, 2))).toHaveLength(2);
  });

  test('narrows to an address, a described pod, a host or a port', () => {
    const ingress = [
      {
        from: [block('10.0.0.0/8'), { podSelector: app('new') }],
        ports: [{ port: 53 }, { port: 53, protocol: 'UDP' }, { port: 80 }],
      },
    ];
    const model = modelOf(
      [
        workload('x/web'),
        networkPolicy('x/in', { ingress }),
        out({ to: [block('0.0.0.0/0')], ports: [{ port: 443 }] }),
      ],
      { ipBlocks: 'outside-only' },
    );
    expect(listed(model, { endpoint: '10.0.0.1', port: 53 })).toEqual([
      '10.0.0.1 > Deployment/x/web: TCP 53; UDP 53',
    ]);
    expect(listed(model, { protocol: 'UDP' })).toEqual(['10.0.0.0/8 > Deployment/x/web: UDP 53']);
    expect(listed(model, { endpoint: { host: 'example.com' } })).toEqual([
      'Deployment/x/web > example.com: TCP 443',
    ]);
    expect(listed(model, { endpoint: { namespace: 'x', labels: { app: 'new' } }, port: 80 })).toContain(
      'x/{app=new} > Deployment/x/web: TCP 80',
    );
  });

  test('makes its pairs as they are asked for, and can be walked twice', () => {
    const workloads = Array.from({ length: 20_000 }, (_, index) =>
      workload(`ns-${index % 100}/app-${index}`),
    );
    const connections = compilePolicies({ workloads }).connections();
    const [first] = connections;
    const [again] = connections;
    expect([first?.to, again?.to]).toEqual(['Deployment/ns-0/app-0', 'Deployment/ns-0/app-0']);
  });
});

describe('replicas', () => {
  const labels = { app: 'web', 'pod-template-hash': 'abc' };
  const replica = (name: string, ip: string) =>
    pod(`x/${name}`, { labels, ips: [ip], owner: 'ReplicaSet/web-abc' });
  const PODS = [replica('web-1', '10.0.0.1'), replica('web-2', '10.0.1.1')];
  const admitting = (cidr: string) => [
    workload('y/db'),
    networkPolicy('y/in', { ingress: [{ from: [block(cidr)], ports: [{ port: 80 }] }] }),
  ];

  test.each([
    { given: 'only the pods', objects: [] },
    { given: 'the Deployment', objects: [workload('x/web')] },
    {
      given: 'the ReplicaSet too',
      objects: [
        workload('x/web'),
        workload('x/web-abc', { kind: 'ReplicaSet', labels, owner: 'Deployment/web' }),
      ],
    },
  ])('stand as their Deployment, given $given', ({ objects }) => {
    const model = modelOf([...PODS, ...objects, ...admitting('10.0.0.0/8')]);
    expect(model.endpoints()).toEqual(['Deployment/x/web', 'Deployment/y/db']);
    expect(model.allowedPorts('x/web', 'y/db')).toEqual(tcp(80));
    expect(listed(model, { endpoint: 'x/web-2' })).toEqual(listed(model, { endpoint: 'Deployment/x/web' }));
  });

  test("stand as their CronJob, and an operator's or a node's pods as themselves", () => {
    const model = modelOf([
      workload('x/nightly', { kind: 'CronJob' }),
      workload('x/nightly-1', { kind: 'Job', owner: 'CronJob/nightly' }),
      pod('x/nightly-1-a', { owner: 'Job/nightly-1' }),
      pod('x/etcd', { owner: 'Node/one' }),
      pod('x/pg-1', { owner: 'Cluster/pg' }),
    ]);
    expect(model.endpoints()).toEqual(['CronJob/x/nightly', 'Pod/x/etcd', 'Pod/x/pg-1']);
  });

  test('stand as themselves where a block or a selector tells them from their workload', () => {
    expect(modelOf([...PODS, workload('x/web'), ...admitting('10.0.0.0/24')]).endpoints()).toEqual([
      'Deployment/x/web',
      'Deployment/y/db',
      'Pod/x/web-1',
    ]);
    const canary = networkPolicy('x/p', { podSelector: { matchLabels: labels } });
    expect(modelOf([...PODS, workload('x/web'), canary]).endpoints()).toEqual([
      'Deployment/x/web',
      'Pod/x/web-1',
      'Pod/x/web-2',
    ]);
  });

  test('that were replaced are no change', () => {
    const rest = [workload('x/web'), ...admitting('10.0.0.0/8')];
    expect(changed([...PODS, ...rest], [replica('web-3', '10.0.2.1'), ...rest])).toEqual([]);
  });
});

describe('diffPolicies', () => {
  const open = networkPolicy('x/open', {
    ingress: [{ from: [{ podSelector: {} }], ports: [{ port: 80 }] }],
    egress: [{ to: [{ podSelector: {} }] }],
  });

  test('has the workloads that came and went', () => {
    expect(
      changed([workload('x/a'), workload('x/old'), open], [workload('x/a'), pod('x/new'), open]),
    ).toEqual([
      'Deployment/x/a > Deployment/x/old: +no ports -TCP 80',
      'Deployment/x/a > Pod/x/new: +TCP 80 -no ports',
      'Deployment/x/old > Deployment/x/a: +no ports -TCP 80',
      'Deployment/x/old > Deployment/x/old: +no ports -TCP 80',
      'Pod/x/new > Deployment/x/a: +TCP 80 -no ports',
    ]);
  });

  test('compares the outside by address, however the blocks are written', () => {
    const allowing = (...to: object[]) => [workload('x/web'), out({ to, ports: [{ port: 443 }] })];
    expect(
      changed(allowing(block('10.0.0.0/8')), allowing(block('10.0.0.0/9'), block('10.128.0.0/9'))),
    ).toEqual([]);
    expect(changed(allowing(block('10.0.0.0/8')), allowing(block('10.0.0.0/7', '10.1.0.0/16')))).toEqual([
      'Deployment/x/web > 10.1.0.0/16: +no ports -TCP 443',
      'Deployment/x/web > 11.0.0.0/8: +TCP 443 -no ports',
    ]);
  });

  test('shows what an option changes', () => {
    const objects = [pod('x/agent', { spec: { hostNetwork: true } }), networkPolicy('x/closed')];
    expect(
      diffPolicies(modelOf(objects), modelOf(objects, { hostNetwork: 'pod' })).map(({ from }) => from),
    ).toEqual(['0.0.0.0/0', '::/0']);
  });

  test('of a large open cluster looks only at what changed', () => {
    const workloads = Array.from({ length: 10_000 }, (_, index) =>
      workload(`ns-${index % 100}/app-${index}`),
    );
    const networkPolicies = [networkPolicy('ns-0/closed', { podSelector: app('app-0') })];
    expect(
      diffPolicies(compilePolicies({ workloads }), compilePolicies({ workloads, networkPolicies })),
    ).toHaveLength(10_002);
  });
});
