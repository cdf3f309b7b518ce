// test/inputs has the forms and mutations that every module must take. These are what is special here.
import { expect, test } from 'vitest';
import { compilePolicies, lintPolicies } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { ALL, app, NONE, networkPolicy, pod, tcp, workload } from '../../support/policy-objects.js';

const workloads = [workload('x/a'), workload('x/b')];

test('a model keeps no part of its input', () => {
  const web = pod('x/web', { ports: [{ name: 'http', containerPort: 80 }] });
  const rule = { from: [{ podSelector: app('a') }], ports: [{ port: 'http' }] };
  const pods = [web];
  const model = compilePolicies({
    pods,
    workloads,
    networkPolicies: [networkPolicy('x/p', { podSelector: app('web'), ingress: [rule] })],
  });
  web.metadata.labels.app = 'other';
  web.spec.containers.length = 0;
  rule.from.length = 0;
  pods.length = 0;
  expect([model.allowedPorts('x/a', 'x/web'), model.allowedPorts('x/b', 'x/web')]).toEqual([tcp(80), NONE]);
});

test.each(['constructor', 'valueOf', '__proto__'])('a label called %s is plain data', (key) => {
  const labels = JSON.parse(`{"${key}": "yes"}`);
  const ingress = [{ from: [{ podSelector: { matchExpressions: [{ key, operator: 'Exists' }] } }] }];
  const model = compilePolicies({
    workloads,
    pods: [pod('x/p', { labels })],
    networkPolicies: [networkPolicy('x/p', { ingress })],
  });
  const sources = ['x/p', { namespace: 'x', labels }, 'x/a'];
  expect(sources.map((from) => model.allowedPorts(from, 'x/b'))).toEqual([ALL, ALL, NONE]);
});

test('pods with the same label values under other keys, or with other ports, stay apart', () => {
  const http = (containerPort: number) => [{ name: 'http', containerPort }];
  const pods = [
    pod('x/one', { labels: { app: 'web' }, ports: http(80) }),
    pod('x/two', { labels: { app: 'web' }, ports: http(81) }),
    pod('x/three', { labels: { tier: 'web' }, ports: http(81) }),
  ];
  const networkPolicies = [
    networkPolicy('x/p', { podSelector: app('web'), ingress: [{ ports: [{ port: 'http' }] }] }),
  ];
  const model = compilePolicies({ pods, networkPolicies });
  expect(['x/one', 'x/two', 'x/three'].map((to) => model.allowedPorts('192.0.2.1', to))).toEqual([
    tcp(80),
    tcp(81),
    ALL,
  ]);
});

test('an equal repeat of a pod counts once, and a different one is a problem, told once', () => {
  const web = pod('x/web', { ips: ['10.0.0.1'] });
  expect(compilePolicies({ pods: [web, structuredClone(web)] }).allowedPorts('10.0.0.1', 'x/web')).toEqual(
    ALL,
  );
  const pods = [web, pod('x/web'), pod('x/bad', { spec: { hostNetwork: 'no' } })];
  expect(problemsOf(() => compilePolicies({ pods })).map(({ code }) => code)).toEqual([
    'wrong-type',
    'duplicate',
  ]);
});

test('a container port with no number declares nothing', () => {
  const pods = [pod('x/web', { ports: [{ name: 'http', containerport: 80 }] })];
  const resources = {
    pods,
    networkPolicies: [networkPolicy('x/p', { ingress: [{ ports: [{ port: 'http' }] }] })],
  };
  expect(compilePolicies(resources).allowedPorts('192.0.2.1', 'x/web')).toEqual(NONE);
  expect(lintPolicies(resources)).toMatchObject([{ code: 'unresolved-port-name' }]);
});

test('shared peers are read up to the limit on values, and refused past it', () => {
  const sharing = (times: number) => {
    const rule = { from: Array(times).fill({ podSelector: app('a') }) };
    return { workloads, networkPolicies: [networkPolicy('x/p', { ingress: Array(times).fill(rule) })] };
  };
  const model = compilePolicies(sharing(300));
  expect([model.allowedPorts('x/a', 'x/b'), model.allowedPorts('x/b', 'x/a')]).toEqual([ALL, NONE]);
  expect(problemsOf(() => compilePolicies(sharing(10_000)))).toMatchObject([{ code: 'too-large' }]);
  expect(compilePolicies(sharing(10_000), { onInvalid() {} }).allowedPorts('x/b', 'x/a')).toEqual(NONE);
});
