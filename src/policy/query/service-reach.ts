import { NO_ITEMS } from '../../internal/data/values.js';
import { assumedBackend } from '../cluster/backends.js';
import { Graph } from '../connections/graph.js';
import { type Layout, layOutOne, type Place } from '../connections/layout.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { PortMap } from '../matrix/port-map.js';
import { inNamespace, nameOf, type ResolvedEndpoint } from '../model/endpoints.js';
import { ALL_PORTS, NO_PORTS, type PortSet, portRange, uniteAllPorts } from '../model/port-set.js';
import { type Service, type ServicePort, targetPortOn } from '../model/services.js';
import { backendsOf, isStoppedAtProxy } from './answer-service.js';
import type { ServiceDestination } from './resolve-service.js';

/**
 * Returns a function that gives the Service's own ports that a source can reach, as `portsToService` does. It
 * evaluates all backends at once.
 */
export function serviceReach(
  context: EvaluationContext,
  sources: Layout,
  to: ServiceDestination,
  service: Service,
): (source: Place) => PortSet {
  const given = backendsOf(context, to, service);
  const assumed = inNamespace(assumedBackend(context.cluster, service), to.namespace);
  const backends = layOutOne(context, new Map([...given, assumed].map((one) => [nameOf(one), one])));
  const { maps } = backends;
  const graph = new Graph(sources, backends);
  const pods = new Map(given.flatMap((one) => (one.type === 'pod' ? [[nameOf(one), one] as const] : [])));

  /** The ports that the given backends have, or else those of the assumed one. */
  const targetsOf = (portsOf: (backend: ResolvedEndpoint) => PortSet): PortMap => {
    const isAssumed = given.every((one) => portsOf(one).length === 0);
    return maps.byPosition(backends.list.all, (position) => {
      const backend = backends.endpointOf(backends.placeAt(position));
      return (backend === assumed) === isAssumed ? portsOf(backend) : NO_PORTS;
    });
  };

  if (service.headless) {
    const targets = targetsOf(() => ALL_PORTS);
    return (source) => (pods.has(source.name) ? ALL_PORTS : maps.portsOf(graph.openFrom(source, targets)));
  }
  const routes = service.ports.map((port) => ({ port, targets: targetsOf((one) => targetOf(port, one)) }));
  return (source) => {
    const self = pods.get(source.name);
    const reaches = ({ port, targets }: (typeof routes)[number]): boolean => {
      if (graph.openFrom(source, targets) !== maps.none) return true;
      const own = self ? targetOf(port, self) : NO_PORTS;
      return (
        self !== undefined &&
        own.length > 0 &&
        !isStoppedAtProxy(context, sources.endpointOf(source), self, own)
      );
    };
    return uniteAllPorts(
      routes.filter(reaches).map(({ port }) => portRange(port.protocol, port.port, port.port)),
    );
  };
}

function targetOf(port: ServicePort, { template }: ResolvedEndpoint): PortSet {
  const target = targetPortOn(port, template?.ports ?? NO_ITEMS);
  return target ? portRange(port.protocol, target, target) : NO_PORTS;
}
