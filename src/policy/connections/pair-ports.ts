// A workload has no address, but its live pods do. On each port it gets the answer that all their addresses
// give. Where they disagree, it gets the answer for an unknown address. So only the rules of the two ends count.

import { openPorts } from '../evaluate/evaluate.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { intersectPorts, type PortSet, samePorts, uniteAllPorts, unitePorts } from '../model/port-set.js';
import { AddressClasses } from './address-classes.js';

/** Those of the asked ports that are open between two endpoints. */
export function portsBetween(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  asked: PortSet,
): PortSet {
  const variants = addressVariants(context, from, to);
  if (variants === undefined) return openPorts(context, from, to, asked);
  return agreedPorts(variants.from, from, (source) =>
    agreedPorts(variants.to, to, (destination) => openPorts(context, source, destination, asked)),
  );
}

/** The ports that all variants have, and of those that only some have, the ones that `unknown` has. */
export function agreedPorts<T>(
  variants: readonly T[],
  unknown: T,
  portsOf: (variant: T) => PortSet,
): PortSet {
  const sets = variants.map(portsOf);
  const common = sets.reduce(intersectPorts);
  const any = uniteAllPorts(sets);
  return samePorts(common, any) ? common : unitePorts(common, intersectPorts(any, portsOf(unknown)));
}

/**
 * Each end as a list of copies, one for each address of its pods that could get another answer. `undefined`
 * if both can be evaluated as they are.
 */
export function addressVariants(
  { cluster }: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
): Record<'from' | 'to', readonly ResolvedEndpoint[]> | undefined {
  if (!hasPods(from) && !hasPods(to)) return undefined;
  const stacks = [cluster.stackOf(from, 'egress'), cluster.stackOf(to, 'ingress')];
  if (!stacks.some(({ usesAddresses }) => usesAddresses)) return undefined;
  const variantsOf = (endpoint: ResolvedEndpoint): ResolvedEndpoint[] => {
    const pods =
      endpoint.type === 'workload' ? cluster.index(AddressClasses).samplesFor(endpoint, stacks) : [];
    return pods.length === 0 ? [endpoint] : pods.map(({ addresses }) => ({ ...endpoint, addresses }));
  };
  return { from: variantsOf(from), to: variantsOf(to) };
}

function hasPods(endpoint: ResolvedEndpoint): boolean {
  return endpoint.type === 'workload' && endpoint.pods.length > 0;
}
