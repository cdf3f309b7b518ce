import type { PortMap } from '../matrix/port-map.js';
import type { Namespace, OutsideEndpoint, ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import type { Service } from '../model/services.js';
import type { Layout, Place } from './layout.js';

/** A `ConnectionFilter` that has been checked and resolved. */
export interface ResolvedConnectionFilter {
  readonly namespace: string | undefined;
  readonly ends: OneEnd | BothEnds | undefined;
  readonly ports: PortSet;
}

export interface OneEnd {
  readonly endpoint: ResolvedEndpoint | FilteredService;
  /** `egress` for the rows in which it is the source, and `ingress` for the others. */
  readonly directions: readonly Direction[];
  /** Set if its description gives other labels to its namespace. */
  readonly relabelled: Namespace | undefined;
}

export interface BothEnds {
  readonly from: ResolvedEndpoint;
  readonly to: ResolvedEndpoint | FilteredService;
}

export interface FilteredService {
  readonly type: 'service';
  readonly name: string;
  readonly service: Service;
  /** The address or host name by which the filter names it. */
  readonly outside: OutsideEndpoint | undefined;
  /** Set if the source's description gives other labels to its namespace. */
  readonly namespace?: Namespace | undefined;
  /** The ports of the Service that a source can reach. */
  readonly portsFrom: (source: ResolvedEndpoint) => PortSet;
  /** Returns a function that gives the same, for each of many sources. */
  readonly portsFromEach: (sources: Layout) => (source: Place) => PortSet;
}

/** Whether an end is in the filter's namespace. A row needs one such end. */
export function isWanted(
  end: ResolvedEndpoint | FilteredService,
  { namespace }: ResolvedConnectionFilter,
): boolean {
  return (
    namespace === undefined ||
    namespace === (end.type === 'service' ? end.service.namespace : end.template?.namespace.name)
  );
}

/** Returns a function that gives the destinations and ports that a filter keeps for a source. */
export function portsToAsk(
  { list, maps }: Layout,
  filter: ResolvedConnectionFilter,
): (from: ResolvedEndpoint) => PortMap {
  const { namespace, ports } = filter;
  const anywhere = maps.everywhere(ports);
  const wanted = namespace === undefined ? anywhere : maps.at(list.pods.inNamespace(namespace), ports);
  return (from) => (isWanted(from, filter) ? anywhere : wanted);
}
