import { append, sortBy } from '../../internal/data/collections.js';
import type { Cluster } from '../cluster/cluster.js';
import type { OutsideEndpoint } from '../model/endpoints.js';
import { DIRECTIONS } from '../model/policy.js';
import { intersectPorts } from '../model/port-set.js';
import type { Service } from '../model/services.js';
import { type Answer, withCaveat } from './answer.js';
import { ownPortsOf, type ServiceAnswer } from './answer-service.js';

/**
 * The answer for an outside address, with a caveat if a Service has that address and port. A node may send such
 * a connection straight to the Service's pods, or a load balancer may get it first.
 */
export function withExternalService(cluster: Cluster, to: OutsideEndpoint, answer: Answer): ServiceAnswer {
  const { byAddress } = cluster.index(ExternalServices);
  const service = to.addresses
    .flatMap(({ text }) => byAddress.get(text) ?? [])
    .find((one) => intersectPorts(ownPortsOf(one), answer.port).length > 0);
  if (service === undefined) return answer;
  const route = `This is an external address of ${service.key}, and was evaluated as a destination outside the cluster.`;
  return { ...withCaveat(answer, 'service', DIRECTIONS), route };
}

class ExternalServices {
  readonly byAddress = new Map<string, Service[]>();

  constructor({ content }: Cluster) {
    for (const service of sortBy([...content.services], ({ key }) => key)) {
      for (const { text } of service.externalIps) append(this.byAddress, text, service);
    }
  }
}
