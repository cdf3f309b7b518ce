// Statuses as a real kube-controller-manager writes them. There is no kubelet, so the tests set pods' statuses.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkReadiness } from '../../src/update/index.js';
import { type ApiServer, startApiServer, until } from '../support/api-server.js';
import { claim, definition, namespace, object } from '../support/bundle-objects.js';
import { startControllers } from '../support/controller-manager.js';
import { accepted } from '../support/update-server.js';

const CONTROLLERS =
  'deployment replicaset statefulset daemonset job disruption namespace persistentvolume-binder';
const READY = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
const MERGE = 'application/merge-patch+json';

let server: ApiServer;
let stopControllers: () => Promise<void>;

beforeAll(async () => {
  server = await startApiServer();
  stopControllers = startControllers(server, CONTROLLERS.split(' '));
  await create(object('v1', 'ServiceAccount', 'default'));
  await create(object('v1', 'Node', 'n1'));
  accepted(await server.send('PATCH', '/api/v1/nodes/n1', { spec: { taints: null } }, MERGE));
});
afterAll(async () => {
  await stopControllers?.();
  await server?.stop();
});

const create = async (given) => accepted(await server.create(given));

function workload(kind, name, spec = {}) {
  const labels = { name };
  const restartPolicy = kind === 'Job' ? 'Never' : 'Always';
  const containers = [{ name: 'a', image: 'a:1' }];
  const template = { metadata: { labels }, spec: { restartPolicy, containers } };
  return kind === 'Job'
    ? object('batch/v1', kind, name, { spec: { template, ...spec } })
    : object('apps/v1', kind, name, { spec: { selector: { matchLabels: labels }, template, ...spec } });
}

/** Waits for a readiness. Meanwhile it gives the object's pods `podStatus`, if there is one. */
async function reaches(given, expected: string, podStatus?) {
  let last = '';
  await until(`${given.kind} to be ${expected}`, async () => {
    const path = '/api/v1/namespaces/default/pods';
    const pods = podStatus
      ? (await server.send('GET', `${path}?labelSelector=name=${given.metadata.name}`)).body.items
      : [];
    for (const { metadata } of pods) {
      await server.send('PATCH', `${path}/${metadata.name}/status`, { status: podStatus }, MERGE);
    }
    const reply = await server.read(given);
    const { status, reason } = checkReadiness(reply.status === 404 ? undefined : accepted(reply));
    last = `${status} ${reason}`;
    return last === expected;
  }).catch(() => undefined);
  expect(last).toBe(expected);
}

test.concurrent.each([
  ['Deployment', 'TooFewAvailable', { replicas: 2 }],
  ['ReplicaSet', 'TooFewAvailable', { replicas: 2 }],
  ['StatefulSet', 'TooFewReady', { replicas: 2, serviceName: 'a', podManagementPolicy: 'Parallel' }],
  ['DaemonSet', 'TooFewAvailable', {}],
])('a %s is Current only once its pods are ready, and again after a rollout', async (kind, reason, spec) => {
  const given = workload(kind, kind.toLowerCase(), spec);
  expect(checkReadiness(await create(given)).status).toBe('InProgress');
  await reaches(given, `InProgress ${reason}`);
  await reaches(given, 'Current Ready', READY);
  const patch = { spec: { template: { metadata: { annotations: { release: '2' } } } } };
  const edited = accepted(await server.send('PATCH', await server.pathOf(given), patch, MERGE));
  expect(checkReadiness(edited)).toMatchObject({ status: 'InProgress', reason: 'GenerationNotObserved' });
  await reaches(given, 'Current Ready', READY);
  if (kind === 'ReplicaSet') return;
  const { items } = (await server.send('GET', `/api/v1/pods?labelSelector=name=${given.metadata.name}`)).body;
  expect(new Set(items.map(({ metadata }) => metadata.annotations?.release))).toEqual(new Set(['2']));
});

test.concurrent.each([
  ['Failed ProgressDeadlineExceeded', workload('Deployment', 'late', { progressDeadlineSeconds: 1 })],
  ['Current Ready', workload('Deployment', 'none', { replicas: 0 })],
  ['Current Complete', workload('Job', 'done'), { phase: 'Succeeded' }],
  ['Failed JobFailed', workload('Job', 'broken', { backoffLimit: 0 }), { phase: 'Failed' }],
  ['Current Suspended', workload('Job', 'held', { suspend: true })],
  ['Current Ready', definition()],
])('%s (%#)', async (expected, given, podStatus) => {
  await create(given);
  await reaches(given, expected, podStatus);
});

test.concurrent('a claim is Current once it is bound', async () => {
  const given = claim('default/a');
  expect(checkReadiness(await create(given)).reason).toBe('NotBound');
  const { accessModes, storageClassName } = given.spec;
  const spec = { accessModes, storageClassName, capacity: { storage: '1Gi' }, hostPath: { path: '/data' } };
  await create(object('v1', 'PersistentVolume', 'a', { spec }));
  await reaches(given, 'Current Ready');
});

test.concurrent('a Namespace is Terminating, then NotFound', async () => {
  expect(checkReadiness(await create(namespace())).status).toBe('Current');
  expect(checkReadiness(accepted(await server.remove(namespace()))).status).toBe('Terminating');
  await reaches(namespace(), 'NotFound NotFound');
});
