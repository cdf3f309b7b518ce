import { append, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { AddressSet } from '../../ip/internal.js';
import {
  EVERY_PORT,
  joinPortEntries,
  type Peer,
  type PluginInput,
  portRange,
  type ResolvedPod,
  type RulePorts,
  type Service,
  selectsPod,
  targetPortOn,
} from '../../policy/internal.js';
import { ServiceTable } from '../shared/services.js';

/** Ends behind a Service, and the ports on which they serve it. */
export interface Backend extends RulePorts {
  readonly peer: Peer;
}

export interface ServiceBackends {
  readonly backends: readonly Backend[];
  /** False if the Service or its endpoints are not given, so that it may have other backends. */
  readonly isComplete: boolean;
}

/** Finds what a rule's `services` matches. */
export class BackendFinder {
  private readonly services: ServiceTable;
  private readonly found = new Map<string, ServiceBackends>();
  private hostNetworkPods: Map<string, ResolvedPod[]> | undefined = undefined;

  constructor(private readonly input: PluginInput) {
    this.services = new ServiceTable(input);
  }

  of(namespace: string, name: string): ServiceBackends {
    return getOrCreate(this.found, `${namespace}/${name}`, () => {
      const given = this.selectedBy(this.services.named(namespace, name)) ?? this.listedFor(namespace, name);
      const backends = given ?? NO_ITEMS;
      if (namespace !== 'default' || name !== 'kubernetes')
        return { backends, isComplete: given !== undefined };
      const { ports } = given ? joinPortEntries(given.map(({ ports }) => ports)) : EVERY_PORT;
      const apiServer: Backend = {
        peer: { type: 'entity', entity: 'kube-apiserver' },
        ports,
        portNames: NO_ITEMS,
      };
      return { backends: [...backends, apiServer], isComplete: given !== undefined };
    });
  }

  /** The pods of a Service that has a selector, on its target ports. */
  private selectedBy(service: Service | undefined): Backend[] | undefined {
    if (service?.selector === undefined) return undefined;
    const selection = { namespaces: service.namespace, pods: service.selector };
    const ports = joinPortEntries(
      service.ports.map(({ protocol, target }, index) =>
        typeof target === 'string' ? { name: target, protocol, index } : portRange(protocol, target, target),
      ),
    );
    const onNodes = this.hostNetworkPodsIn(service.namespace).filter(({ template }) =>
      selectsPod(selection, template),
    );
    return [{ peer: { type: 'pods', ...selection }, ...ports }, ...backendsOnNodes(service, onNodes)];
  }

  private listedFor(namespace: string, name: string): Backend[] | undefined {
    return this.services.endpointsOf(namespace, name)?.map(({ addresses, ports }) => ({
      peer: { type: 'networks', addresses },
      ports,
      portNames: NO_ITEMS,
    }));
  }

  private hostNetworkPodsIn(namespace: string): readonly ResolvedPod[] {
    if (this.hostNetworkPods === undefined) {
      this.hostNetworkPods = new Map();
      for (const pod of this.input.pods) {
        const { hostNetwork, namespace } = pod.template;
        if (hostNetwork && pod.addresses.length > 0) append(this.hostNetworkPods, namespace.name, pod);
      }
    }
    return this.hostNetworkPods.get(namespace) ?? NO_ITEMS;
  }
}

/** A host-network pod is a backend by its node's address. Replicas share a template, and so their ports. */
function backendsOnNodes(service: Service, pods: readonly ResolvedPod[]): Backend[] {
  const addressesByTemplate = new Map<ResolvedPod['template'], string[]>();
  for (const { template, addresses } of pods)
    for (const { text } of addresses) append(addressesByTemplate, template, text);
  return Array.from(addressesByTemplate, ([template, addresses]) => ({
    peer: { type: 'networks', addresses: AddressSet.from(addresses) },
    ...joinPortEntries(
      service.ports.flatMap((port) => {
        const target = targetPortOn(port, template.ports);
        return target === undefined ? [] : [portRange(port.protocol, target, target)];
      }),
    ),
  }));
}
