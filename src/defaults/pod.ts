import type { OwnFields } from '../internal/copy.js';
import { getOwn } from '../internal/values.js';
import { type Amount, addAmounts, compareAmounts, formatAmount, readAmount } from './amount.js';
import { fillMap, objectAt, objectsAt, valueAt } from './reach.js';

/** The defaults that a Pod gets and a pod template does not. */
export function adjustPod(pod: OwnFields): void {
  const spec = objectAt(pod, 'spec') ?? {};
  for (const container of objectsAt(spec, 'containers').concat(objectsAt(spec, 'initContainers'))) {
    const resources = objectAt(container, 'resources') ?? {};
    fillMap(resources, 'requests', resources.limits);
    if (!spec.hostNetwork) continue;
    for (const port of objectsAt(container, 'ports')) {
      if (port.containerPort) port.hostPort ??= port.containerPort;
    }
  }
  const resources = objectAt(spec, 'resources');
  if (resources) defaultPodResources(resources, spec);
}

/** A pod with limits of its own requests what its containers need, or else its limit. */
function defaultPodResources(resources: OwnFields, spec: OwnFields): void {
  const limits = objectAt(resources, 'limits');
  if (limits === undefined) return;
  const requests: OwnFields = {};
  for (const name of ['cpu', 'memory']) {
    const total = totalRequest(spec, name);
    if (total) requests[name] = formatAmount(total);
  }
  for (const name of Object.keys(limits)) {
    if (name === 'cpu' || name === 'memory' || name.startsWith('hugepages-')) {
      requests[name] ??= getOwn(limits, name);
    }
  }
  if (Object.keys(requests).length > 0) fillMap(resources, 'requests', requests);
}

/** The most that the containers ask for at one time. A sidecar runs on; another init container ends. */
function totalRequest(spec: OwnFields, name: string): Amount | undefined {
  const requestOf = (container: OwnFields): Amount | undefined => {
    const text = valueAt(container, 'resources', 'requests', name);
    return typeof text === 'string' ? readAmount(text) : undefined;
  };
  let running = objectsAt(spec, 'containers').map(requestOf).reduce(sum, undefined);
  let sidecars: Amount | undefined;
  let peak: Amount | undefined;
  for (const container of objectsAt(spec, 'initContainers')) {
    const request = requestOf(container);
    if (container.restartPolicy === 'Always') {
      running = sum(running, request);
      sidecars = sum(sidecars, request);
      peak = larger(peak, sidecars);
    } else peak = larger(peak, sum(request, sidecars));
  }
  return larger(running, peak);
}

function sum(a: Amount | undefined, b: Amount | undefined): Amount | undefined {
  return (a && b && addAmounts(a, b)) ?? larger(a, b);
}

function larger(a: Amount | undefined, b: Amount | undefined): Amount | undefined {
  return a && b ? (compareAmounts(b, a) > 0 ? b : a) : (a ?? b);
}
