import { expect, test } from 'vitest';
import { checkReadiness } from '../../../src/update/index.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const CREATED = '2026-01-01T00:00:00Z';
const of = (apiVersion, kind) => (status, spec?) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', namespace: 'shop', generation: 2, creationTimestamp: CREATED },
  spec,
  status,
});
/** `Ready=False/Why@1` is a condition with a reason and an observedGeneration. */
const conditions = (...texts) => ({
  conditions: texts.map((text) => {
    const [, type, status, reason, generation] = /^(\w+)=(\w+)(?:\/(\w+))?(?:@(\d))?$/.exec(text);
    return { type, status, reason, observedGeneration: generation && Number(generation) };
  }),
});
const custom = of('example.com/v1', 'Widget');
const pod = of('v1', 'Pod');
const job = of('batch/v1', 'Job');
const deployment = of('apps/v1', 'Deployment');
const statefulSet = of('apps/v1', 'StatefulSet');
const daemonSet = of('apps/v1', 'DaemonSet');
const replicaSet = of('apps/v1', 'ReplicaSet');
const definition = of('apiextensions.k8s.io/v1', 'CustomResourceDefinition');
const gateway = of(GATEWAY_API, 'Gateway');
const route = (parents, ...names) =>
  of(GATEWAY_API, 'HTTPRoute')({ parents }, { parentRefs: names.map((name) => ({ name })) });
const parent = (name, ...texts) => ({ parentRef: { name }, ...conditions(...texts) });
const fine = (name) => parent(name, 'Accepted=True@2', 'ResolvedRefs=True@2');
/** A route with two parents of one name, of which only the first has reported. */
const twoParents = (...differences) => {
  const parentRefs = differences.map((fields) => ({ name: 'a', ...fields }));
  return of(GATEWAY_API, 'HTTPRoute')(
    { parents: [{ ...fine('a'), parentRef: parentRefs[0] }] },
    { parentRefs },
  );
};

const ONE = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, currentReplicas: 1 };
const NODES = { observedGeneration: 2, desiredNumberScheduled: 1, currentNumberScheduled: 1 };
const crashing = [{ name: 'web', state: { waiting: { reason: 'CrashLoopBackOff' } } }];
const unschedulable = pod({ phase: 'Pending', ...conditions('PodScheduled=False/Unschedulable') });

test.each([
  ['NotFound NotFound', null],
  ['Terminating Terminating', { kind: 'Pod', metadata: { deletionTimestamp: new Date(CREATED) } }],
  ['InProgress GenerationNotObserved', custom({ observedGeneration: 1, ...conditions('Stalled=True') })],
  ['InProgress Reconciling', custom(conditions('Ready=True', 'Reconciling=True'))],
  ['Failed Stalled', custom(conditions('Stalled=True@2'))],
  ['InProgress GenerationNotObserved', custom(conditions('Stalled=True@1'))],
  ['InProgress GenerationNotObserved', custom(conditions('Ready=True@1'))],
  ['InProgress NotReady', custom(conditions('Ready=Unknown'))],
  ['Current Ready', custom(conditions('Ready=True@2', 'Stalled=False@1'))],
  ['Current Exists', custom('any text')],
  ['Current Exists', custom({ observedGeneration: 'abc', conditions: { Ready: false } })],
  ['Current Exists', of('networking.istio.io/v1', 'Gateway')()],
  ['Current Complete', pod({ phase: 'Succeeded' })],
  ['Failed PodFailed', pod({ phase: 'Failed' })],
  ['Current Ready', pod({ phase: 'Running', ...conditions('Ready=True') })],
  ['InProgress NotReady', pod({ phase: 'Running' })],
  ['Failed CrashLoopBackOff', pod({ phase: 'Running', containerStatuses: crashing })],
  ['InProgress Pending', pod()],
  ['InProgress NotComplete', job({ active: 1 })],
  ['Current Suspended', job({}, { suspend: true })],
  ['Failed JobFailed', job(conditions('Failed=True'), { suspend: true })],
  ['Current Complete', job(conditions('Complete=True'))],
  ['InProgress TooFewReplicas', deployment(ONE, { replicas: 2 })],
  ['InProgress TooFewUpdated', deployment({ ...ONE, updatedReplicas: 0 })],
  ['InProgress TooManyReplicas', deployment({ ...ONE, replicas: 2 })],
  ['InProgress TooFewAvailable', deployment({ ...ONE, availableReplicas: 0 })],
  ['InProgress NotAvailable', deployment(ONE)],
  [
    'InProgress RollingOut',
    deployment({ ...ONE, ...conditions('Available=True') }, { progressDeadlineSeconds: 9 }),
  ],
  ['Failed ProgressDeadlineExceeded', deployment(conditions('Progressing=False/ProgressDeadlineExceeded'))],
  ['Current Ready', deployment(conditions('Available=True'), { replicas: 0 })],
  ['Current OnDelete', statefulSet({}, { updateStrategy: { type: 'OnDelete' } })],
  ['InProgress RollingOut', statefulSet({ ...ONE, currentRevision: 'a', updateRevision: 'b' })],
  ['InProgress TooFewUpdated', statefulSet({ ...ONE, updatedReplicas: 0 }, partition(0))],
  ['Current Ready', statefulSet({ ...ONE, updatedReplicas: 0 }, partition(1))],
  ['InProgress GenerationNotObserved', daemonSet({ desiredNumberScheduled: 0 })],
  ['InProgress TooFewUpdated', daemonSet(NODES)],
  ['Current Ready', daemonSet({ ...NODES, updatedNumberScheduled: 1, numberAvailable: 1, numberReady: 1 })],
  ['InProgress ReplicaFailure', replicaSet(conditions('ReplicaFailure=True'))],
  ['Current Ready', replicaSet({ ...ONE, fullyLabeledReplicas: 1 })],
  ['InProgress NoAddress', of('v1', 'Service')({}, { type: 'LoadBalancer' })],
  [
    'Current Ready',
    of('v1', 'Service')({ loadBalancer: { ingress: [{ hostname: 'a' }] } }, { type: 'LoadBalancer' }),
  ],
  ['InProgress NotBound', of('v1', 'PersistentVolumeClaim')({ phase: 'Lost' })],
  ['Failed NamesNotAccepted', definition(conditions('NamesAccepted=False'))],
  ['Failed NotEstablished', definition(conditions('Established=False/NotAccepted'))],
  ['InProgress NotEstablished', definition(conditions('Established=False/Installing'))],
  ['InProgress NotAvailable', of('apiregistration.k8s.io/v1', 'APIService')(conditions('Available=False'))],
  ['InProgress NotAccepted', gateway(conditions('Accepted=False/Pending'))],
  ['Failed NotAccepted', gateway(conditions('Accepted=False/Invalid@2'))],
  ['InProgress GenerationNotObserved', gateway(conditions('Accepted=False/Invalid@1'))],
  ['InProgress NotProgrammed', of(GATEWAY_API, 'ListenerSet')(conditions('Accepted=True'))],
  ['Current Ready', of(GATEWAY_API, 'GatewayClass')(conditions('Accepted=True'))],
  ['Current Exists', of(GATEWAY_API, 'ReferenceGrant')()],
  ['Failed NotAccepted', of(GATEWAY_API, 'BackendTLSPolicy')({ ancestors: [conditions('Accepted=False')] })],
  ['InProgress NotAccepted', route([], 'a')],
  ['InProgress NotAccepted', route([fine('a')], 'a', 'b')],
  ['InProgress NotResolvedRefs', route([parent('a', 'Accepted=True', 'ResolvedRefs=False')], 'a')],
  ['Failed NotAccepted', route([parent('a'), parent('b', 'Accepted=False')], 'a', 'b')],
  ['InProgress NotAccepted', twoParents({ sectionName: 'http' }, { sectionName: 'https' })],
  ['InProgress NotAccepted', twoParents({ port: 80 }, { port: 443 })],
  ['InProgress NotAccepted', twoParents({ kind: 'ListenerSet' }, {})],
  ['InProgress NotAccepted', twoParents({}, { namespace: 'edge' })],
  ['Current Ready', twoParents({ kind: 'Gateway', namespace: 'shop' }, {})],
  [
    'Failed NotAccepted',
    of('gateway.networking.x-k8s.io/v1alpha1', 'XListenerSet')(conditions('Accepted=False')),
  ],
  ['InProgress TooFewReplicas', of('extensions/v1beta1', 'Deployment')({})],
  ['InProgress GenerationNotObserved', custom(conditions('Available=True@1'))],
  ['Current Exists', custom(conditions('Installed=True@1', 'Available=True@2'))],
  ['Current Exists', custom({ observedGeneration: 2, ...conditions('Installed=True@1') })],
  ['Current Ready', route([fine('a'), parent('dropped', 'Accepted=True@1')], 'a')],
])('%s (%#)', (expected, live) => {
  const { status, reason, message } = checkReadiness(deepFreeze(live));
  expect(`${status} ${reason}`).toBe(expected);
  expect(message).not.toMatch(/^$|undefined/);
});

function partition(from: number) {
  return { updateStrategy: { rollingUpdate: { partition: from } } };
}

test.each([
  [undefined, 'InProgress'],
  ['2026-01-01T00:00:14Z', 'InProgress'],
  [new Date('2026-01-01T00:00:15Z'), 'Failed'],
])('an unschedulable Pod at %s is %s', (now, status) => {
  expect(checkReadiness(unschedulable, { now })).toMatchObject({ status, reason: 'Unschedulable' });
});

test.each([
  [{ metadata: { name: 'a' } }, { code: 'missing-kind' }],
  [{ apiVersion: 'v1', kind: 'Status', code: 404 }, { code: 'wrapper' }],
  [{ kind: 'Status', status: 'Failure' }, { code: 'wrapper' }],
  [{ apiVersion: 'apps/v1', kind: 'DeploymentList', items: [] }, { code: 'wrapper' }],
  [{ apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata' }, { code: 'wrapper' }],
  [deployment({ replicas: '1' }), { object: 'Deployment/shop/a', path: 'status.replicas' }],
])('refuses %j', (live, problem) => {
  expect(problemsOf(() => checkReadiness(live))).toMatchObject([problem]);
});
