// A controller on client-node's informers: KUBECONFIG=… npx tsx main.ts
// It keeps the objects of desired.yaml in place, follows spans, and writes Gateway status.
import { readFileSync } from 'node:fs';
import {
  CustomObjectsApi,
  KubeConfig,
  type KubernetesObject,
  KubernetesObjectApi,
  ListWatch,
  Watch,
} from '@kubernetes/client-node';
import {
  computeGatewayStatus,
  createSpanTracker,
  formatPlan,
  formatProblem,
  type InputProblem,
  type ListenerResolution,
  objectKey,
  planUpdate,
  recoverListeners,
  resolveListeners,
} from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';

const config = new KubeConfig();
config.loadFromDefault();
const api = KubernetesObjectApi.makeApiClient(config);
const customApi = config.makeApiClient(CustomObjectsApi);
const desired = parseManifests(
  readFileSync(new URL('desired.yaml', import.meta.url), 'utf8'),
) as KubernetesObject[];

const onInvalid = (problem: InputProblem) => console.log(`invalid: ${formatProblem(problem)}`);
const tracker = createSpanTracker({}, { onInvalid });
/** Objects whose last write has not come back through the watch. A plan made from the cache would repeat it. */
const inFlight = new Set<string>();
let previous: ListenerResolution[] | undefined;

const informers = {
  CustomResourceDefinition: watch(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'customresourcedefinitions',
  ),
  DaemonSet: watch('apps/v1', 'DaemonSet', 'daemonsets'),
  Gateway: watch('gateway.networking.k8s.io/v1', 'Gateway', 'gateways'),
  GatewayClass: watch('gateway.networking.k8s.io/v1', 'GatewayClass', 'gatewayclasses'),
  Namespace: watch('v1', 'Namespace', 'namespaces'),
  NetworkPolicy: watch('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'),
  Pod: watch('v1', 'Pod', 'pods'),
  Service: watch('v1', 'Service', 'services'),
  ServiceAccount: watch('v1', 'ServiceAccount', 'serviceaccounts'),
};
await Promise.all(Object.values(informers).map((informer) => informer.start()));
reconcile();
console.log('started');

function watch(apiVersion: string, kind: string, plural: string) {
  const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${plural}`;
  // This is what makeInformer returns, with a type that also says whether it has listed.
  const informer = new ListWatch<KubernetesObject>(
    path,
    new Watch(config),
    () => api.list(apiVersion, kind),
    false,
  );
  const handle = (type: string) => (object: KubernetesObject) => {
    // Listed objects have no kind, so the event names it.
    for (const { policy, added, removed } of tracker.apply([{ type, kind, object }])) {
      console.log(`span of ${policy}: +[${added}] -[${removed}]`);
    }
    inFlight.delete(objectKey(object, { kind }));
    if (kind !== 'Pod') setImmediate(reconcile);
  };
  informer.on('add', handle('ADDED'));
  informer.on('update', handle('MODIFIED'));
  informer.on('delete', handle('DELETED'));
  informer.on('error', (error) => {
    console.error(`watching ${plural}: ${error}`);
    setTimeout(() => informer.start(), 1000);
  });
  return informer;
}

function reconcile(): void {
  // Until its first list is in, a cache makes every object look missing.
  if (Object.values(informers).some((informer) => !informer.latestResourceVersion())) return;

  for (const object of desired) {
    const live = informers[object.kind as keyof typeof informers].get(
      object.metadata?.name ?? '',
      object.metadata?.namespace,
    );
    const plan = planUpdate(object, live);
    if (plan.action === 'none' || (plan.action === 'recreate' && plan.losesData)) continue;
    write(objectKey(object), formatPlan(plan), () => {
      // After a delete, the next pass plans a create.
      if (plan.action === 'recreate') return api.delete(plan.object);
      return plan.action === 'create' ? api.create(plan.object) : api.replace(plan.object);
    });
  }

  const resources = { gatewayClasses: informers.GatewayClass.list(), gateways: informers.Gateway.list() };
  previous ??= recoverListeners(resources, { onInvalid });
  const options = { strategy: 'keep-serving', previous, onInvalid } as const;
  const results = computeGatewayStatus(resources, {
    ...options,
    controllerName: 'example.com/gateway',
    now: new Date(),
  });
  for (const { key, changed, object: body } of results) {
    const { name, namespace = 'default' } = body.metadata;
    const target = { group: 'gateway.networking.k8s.io', version: 'v1', plural: 'gateways', namespace, name };
    if (changed)
      write(key, 'status', () => customApi.replaceNamespacedCustomObjectStatus({ ...target, body }));
  }
  previous = resolveListeners(resources, options);
}

function write(key: string, what: string, send: () => Promise<unknown>): void {
  if (inFlight.has(key)) return;
  inFlight.add(key);
  console.log(`${key}: ${what}`);
  send().catch((error) => {
    console.error(`${key}: ${error}`);
    setTimeout(() => retry(key), 1000);
  });
}

/** Plans again after a failed write, unless an event for the object has already started a pass. */
function retry(key: string): void {
  if (!inFlight.has(key)) return;
  inFlight.delete(key);
  reconcile();
}
