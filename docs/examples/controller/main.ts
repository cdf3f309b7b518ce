// A controller on client-node: KUBECONFIG=… npx tsx main.ts
// It keeps the objects of desired.yaml as one bundle, follows spans, and writes Gateway status.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as k8s from '@kubernetes/client-node';
import * as kp from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';

const config = new k8s.KubeConfig();
config.loadFromDefault();
const api = k8s.KubernetesObjectApi.makeApiClient(config);
const customApi = config.makeApiClient(k8s.CustomObjectsApi);
const desired = parseManifests(readFileSync(new URL('desired.yaml', import.meta.url), 'utf8'));

const fieldManager = 'example-controller';
const inventoryRef = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'agent-inventory', namespace: 'default' },
};
const onInvalid = (problem: kp.InputProblem) => console.log(`invalid: ${kp.formatProblem(problem)}`);
const tracker = kp.createSpanTracker({}, { onInvalid });
let previous: kp.ListenerResolution[] | undefined;
let needsPass = true;

await Promise.all([
  watch('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'customresourcedefinitions'),
  watch('apps/v1', 'DaemonSet', 'daemonsets'),
  watch('gateway.networking.k8s.io/v1', 'Gateway', 'gateways'),
  watch('gateway.networking.k8s.io/v1', 'GatewayClass', 'gatewayclasses'),
  watch('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'),
  ...['Namespace', 'Pod', 'Service', 'ServiceAccount'].map((kind) =>
    watch('v1', kind, `${kind.toLowerCase()}s`),
  ),
]);
console.log('started');

// One pass at a time, on fresh reads: a plan made from a cache could repeat a write that the cache has not seen.
for (; ; await sleep(200)) {
  if (!needsPass) continue;
  needsPass = false;
  for (const reconcile of [keepBundle, writeGatewayStatus]) await reconcile().catch(retryLater);
}

async function keepBundle(): Promise<void> {
  const stored = await read<k8s.V1ConfigMap>(inventoryRef);
  const last: kp.ObjectRef[] = JSON.parse(stored?.data?.inventory ?? '[]');
  const options = { name: 'agent', fieldManager, inventory: last };
  // A plan against nothing gives the address of each desired object.
  const refs = [...kp.planBundle(desired, [], options).inventory, ...last];
  const { steps, inventory } = kp.planBundle(desired, await Promise.all(refs.map(read)), options);

  const store = kp.planUpdate(
    { ...inventoryRef, data: { inventory: JSON.stringify(inventory) } },
    stored,
    options,
  );
  if (store.action === 'create' || store.action === 'update') await send(store.action, store.object);
  for (const step of steps) {
    // A step that waits or is blocked sends nothing, so this line is the only sign of it.
    console.log(
      `${kp.objectKey(step.ref)}: ${'reason' in step ? `${step.action}, ${step.reason}` : kp.formatPlan(step)}`,
    );
    if ('object' in step) await send(step.action, step.object as k8s.KubernetesObject);
    if (step.action !== 'delete') continue;
    const body = { preconditions: { uid: step.uid }, propagationPolicy: 'Background' };
    await api.delete(step.ref, undefined, undefined, undefined, undefined, undefined, body);
  }
}

async function writeGatewayStatus(): Promise<void> {
  const lists = ['GatewayClass', 'Gateway'].map((kind) => api.list('gateway.networking.k8s.io/v1', kind));
  const resources = kp.collectResources(await Promise.all(lists), { onInvalid });
  previous ??= kp.recoverListeners(resources, { onInvalid });
  const options = {
    strategy: 'keep-serving',
    previous,
    onInvalid,
    controllerName: 'example.com/gateway',
    now: new Date(),
  } as const;
  previous = kp.resolveListeners(resources, options);
  for (const { changed, object: body } of kp.computeGatewayStatus(resources, options)) {
    const { name, namespace = 'default' } = body.metadata;
    const target = { group: 'gateway.networking.k8s.io', version: 'v1', plural: 'gateways', namespace, name };
    if (changed) await customApi.replaceNamespacedCustomObjectStatus({ ...target, body, fieldManager });
  }
}

function watch(apiVersion: string, kind: string, plural: string): Promise<void> {
  const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${plural}`;
  const informer = k8s.makeInformer(config, path, () => api.list(apiVersion, kind));
  const handle = (type: string) => (object: k8s.KubernetesObject) => {
    // Listed objects have no kind, so the event names it.
    for (const { policy, added, removed } of tracker.apply([{ type, kind, object }])) {
      console.log(`span of ${policy}: +[${added}] -[${removed}]`);
    }
    if (kind !== 'Pod') needsPass = true;
  };
  informer.on('add', handle('ADDED'));
  informer.on('update', handle('MODIFIED'));
  informer.on('delete', handle('DELETED'));
  informer.on('error', (error) => retryLater(error).then(() => informer.start()));
  return informer.start();
}

function read<T extends k8s.KubernetesObject>(ref: kp.ObjectRef): Promise<T | undefined> {
  return api.read<T>(ref).catch((error) => {
    // The second is a custom resource whose definition is not there yet.
    if (error.code === 404 || error.message.startsWith('Unrecognized API version')) return undefined;
    throw error;
  });
}

function send(action: 'create' | 'update', object: k8s.KubernetesObject): Promise<unknown> {
  return api[action === 'create' ? 'create' : 'replace'](object, undefined, undefined, fieldManager);
}

async function retryLater(error: unknown): Promise<void> {
  console.error(String(error));
  await sleep(1000);
  needsPass = true;
}
