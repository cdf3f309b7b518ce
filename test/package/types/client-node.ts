// What client-node gives goes in, and what comes out goes back to it.
import type * as client from '@kubernetes/client-node';
import * as kube from 'kube-primitives';

declare const networking: client.NetworkingV1Api;
declare const objects: client.KubernetesObjectApi;
declare const custom: client.CustomObjectsApi;
declare const informer: client.Informer<client.V1Pod> & client.ObjectCache<client.V1Pod>;
declare const watch: client.Watch;
declare const desired: client.V1NetworkPolicy;

const where = { name: 'web', namespace: 'shop' };
const live = await networking.readNamespacedNetworkPolicy(where);

const plan = kube.planUpdate(desired, live);
if (plan.action === 'create') await networking.createNamespacedNetworkPolicy({ ...where, body: plan.object });
if (plan.action === 'update')
  await networking.replaceNamespacedNetworkPolicy({ ...where, body: plan.object });
if (plan.action !== 'none') await objects.replace(plan.object);
await networking.createNamespacedNetworkPolicy({ ...where, body: kube.applyDefaults(desired) });

const fromLiteral = kube.planUpdate(
  { metadata: where, spec: { podSelector: {}, policyTypes: ['Ingress'] } },
  live,
);
if (fromLiteral.object)
  await networking.replaceNamespacedNetworkPolicy({ ...where, body: fromLiteral.object });

const { items } = await networking.listNetworkPolicyForAllNamespaces();
const tracker = kube.createSpanTracker({ networkPolicies: items, pods: informer.list() });
informer.on('add', (object) => tracker.apply([{ type: 'ADDED', kind: 'Pod', object }]));
await watch.watch('/api/v1/pods', {}, (type, object) => tracker.apply([{ type, object }]), console.error);

for (const result of kube.computeGatewayStatus({}, { controllerName: 'example.com/a', now: new Date() })) {
  if (result.kind !== 'Gateway') continue;
  const gateway = { ...where, group: 'gateway.networking.k8s.io', version: 'v1', plural: 'gateways' };
  await custom.replaceNamespacedCustomObjectStatus({ ...gateway, body: result.object });
  result.status.listeners satisfies readonly { name: string; attachedRoutes: number }[] | undefined;
}
