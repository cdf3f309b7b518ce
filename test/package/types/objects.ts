// Each function must take each holder's form. A union is assignable only if every member is.
import * as kube from 'kube-primitives';
import { constants, interfaces, models } from './holders.js';

for (const held of [models, interfaces, constants]) {
  const resources = {
    namespaces: [held.namespace],
    nodes: [held.node],
    pods: [held.pod],
    workloads: [held.workload],
    services: [held.service],
    secrets: [held.secret],
    configMaps: [held.configMap],
    networkPolicies: [held.policy],
    gatewayClasses: [held.custom],
    gateways: [held.custom],
  } as const;

  kube.collectResources([held.pod, held.policy, [held.workload], null], { namespace: undefined });
  kube.objectKey(held.pod, { kind: 'Pod' });
  kube.setCondition([held.condition], { type: 'Ready', status: 'True', reason: 'Up' }, new Date());
  kube.findCondition([held.condition], 'Ready');
  kube.removeCondition([held.condition], 'Ready');
  kube.matchesSelector(held.selector, held.pod.metadata?.labels);
  kube.formatSelector(held.selector);

  kube.AddressSet.fromIpBlocks([held.block]).union(kube.AddressSet.fromIpBlocks(held.block));
  kube.ipBlockToCidrs(held.block, { splitZeroPrefix: true });
  kube.ipsetEntries([held.block]);
  kube.nftElements([held.block]);

  const model = kube.compilePolicies(resources, { onInvalid: (problem) => problem.path });
  const described = { namespace: 'shop', labels: held.pod.metadata?.labels, ports: [held.port] };
  model.check({ from: described, to: '10.0.0.1', port: 80 });
  model.allowedPorts('shop/web', described);
  kube.diffPolicies(model, model);
  kube.lintPolicies(resources);

  kube.computeSpans(resources);
  kube.createSpanTracker(resources).apply([{ type: 'ADDED', kind: 'Pod', object: held.pod }]);
  kube.createSpanTracker().replace(resources);

  kube.applyDefaults(held.workload, { crds: [held.crd] });
  kube.planUpdate(held.policy, models.policy, {
    crds: [held.crd],
    keep: { paths: ['spec.replicas'] },
  } as const);
  kube.planUpdate(held.workload, models.custom);

  const previous = kube.resolveListeners(resources, { strategy: 'keep-serving' });
  kube.validateListeners(held.custom, { existing: resources, previous });
  kube.attachRoutes(resources, { controllerName: 'example.com/a', previous });
  kube.computeGatewayStatus(resources, { controllerName: 'example.com/a', now: new Date(), previous });
}
