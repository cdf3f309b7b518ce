import { fillMap, objectAt, objectsAt, valueAt } from '../internal/data/reach.js';
import type { OwnFields } from '../internal/data/values.js';
import { type Amount, addAmounts, compareAmounts, formatAmount, readAmount } from './amount.js';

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
  if (resources?.limits || resources?.requests) defaultPodLimits(resources, spec);
  if (resources) defaultPodRequests(resources, spec);
}

/** A pod with pod-level resources gets its containers' total as its limit for huge pages. */
function defaultPodLimits(resources: OwnFields, spec: OwnFields): void {
  const limits: OwnFields = {};
  for (const [name, total] of totals(spec, 'limits')) {
    if (isHugePages(name) && valueAt(resources, 'requests', name) === undefined)
      limits[name] = formatAmount(total);
  }
  if (Object.keys(limits).length > 0) fillMap(resources, 'limits', limits);
}

/** A pod with limits of its own requests what its containers need, or else its limit. */
function defaultPodRequests(resources: OwnFields, spec: OwnFields): void {
  const limits = objectAt(resources, 'limits');
  if (limits === undefined) return;
  const requests: OwnFields = {};
  for (const [name, total] of totals(spec, 'requests')) {
    if (name === 'cpu' || name === 'memory') requests[name] = formatAmount(total);
  }
  for (const name of Object.keys(limits)) {
    if (name === 'cpu' || name === 'memory' || isHugePages(name)) requests[name] ??= limits[name];
  }
  if (Object.keys(requests).length > 0) fillMap(resources, 'requests', requests);
}

function isHugePages(name: string): boolean {
  return name.startsWith('hugepages-');
}

/** The most of each resource that the containers hold at one time. Sidecars keep running; other init containers do not. */
function totals(spec: OwnFields, list: 'limits' | 'requests'): Map<string, Amount> {
  const running = new Map<string, Amount>();
  const sidecars = new Map<string, Amount>();
  const peaks = new Map<string, Amount>();
  const amountsOf = (container: OwnFields): [string, Amount][] =>
    Object.entries(objectAt(container, 'resources', list) ?? {}).flatMap(([name, text]) => {
      const amount = readAmount(String(text));
      return amount ? [[name, amount]] : [];
    });
  for (const [name, amount] of objectsAt(spec, 'containers').flatMap(amountsOf)) {
    running.set(name, sum(running.get(name), amount));
  }
  for (const container of objectsAt(spec, 'initContainers')) {
    for (const [name, amount] of amountsOf(container)) {
      if (container.restartPolicy === 'Always') {
        running.set(name, sum(running.get(name), amount));
        sidecars.set(name, sum(sidecars.get(name), amount));
      } else peaks.set(name, larger(peaks.get(name), sum(sidecars.get(name), amount)));
    }
  }
  for (const [name, peak] of peaks) running.set(name, larger(running.get(name), peak));
  return running;
}

function sum(a: Amount | undefined, b: Amount): Amount {
  return (a && addAmounts(a, b)) ?? larger(a, b);
}

function larger(a: Amount | undefined, b: Amount): Amount {
  return a === undefined || compareAmounts(b, a) > 0 ? b : a;
}
