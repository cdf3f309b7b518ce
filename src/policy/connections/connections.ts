import { openPorts } from '../evaluate/evaluate.js';
import { type Namespace, nameOf, type PodOrWorkload, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { type PortSet, samePorts, toPortRanges } from '../model/port-set.js';
import type { Connection } from '../model/types.js';
import type { Compiled } from './compiled.js';
import { evaluateOutside } from './outside.js';

/** The open pairs that pass a filter: by source in the order of keys, and then those from outside. */
export function listConnections(compiled: Compiled, filter: Filter): Iterator<Connection> {
  return filter.endpoint
    ? connectionsOf(compiled, filter.endpoint, filter)
    : allConnections(compiled, filter);
}

function* allConnections(compiled: Compiled, { namespace, ports }: Filter): Generator<Connection> {
  const { graph, endpoints } = compiled;
  const isWanted = (endpoint: PodOrWorkload): boolean =>
    namespace === undefined || endpoint.template.namespace === namespace;
  const wanted = namespace ? graph.scopeOf(isWanted) : graph.everyone;
  for (const [from, endpoint] of endpoints.listed) {
    for (const reached of graph.reachedFrom(endpoint, isWanted(endpoint) ? graph.everyone : wanted, ports)) {
      yield { from, to: reached.key, ports: toPortRanges(reached.ports) };
    }
    if (isWanted(endpoint)) yield* outsideConnections(compiled, endpoint, 'egress', ports);
  }
  for (const endpoint of endpoints.listed.values()) {
    if (isWanted(endpoint)) yield* outsideConnections(compiled, endpoint, 'ingress', ports);
  }
}

/** The connections of one endpoint. It need not be a listed one: it may be an address or a described pod. */
function* connectionsOf(
  compiled: Compiled,
  given: ResolvedEndpoint,
  { namespace, ports }: Filter,
): Generator<Connection> {
  const { listed, workloadsByReplica } = compiled.endpoints;
  const endpoint = workloadsByReplica.get(nameOf(given)) ?? listed.get(nameOf(given)) ?? given;
  const isWanted = ({ template }: ResolvedEndpoint): boolean =>
    namespace === undefined || template?.namespace === namespace;
  const others = [...listed.values()].filter(
    (other) => other !== endpoint && (isWanted(endpoint) || isWanted(other)),
  );
  const listsOutside = endpoint.template !== undefined && isWanted(endpoint);
  function* between(from: ResolvedEndpoint, to: ResolvedEndpoint): Generator<Connection> {
    const open = openPorts(compiled, from, to, ports);
    if (open.length > 0) yield { from: nameOf(from), to: nameOf(to), ports: toPortRanges(open) };
  }

  if (endpoint.type === 'workload' && isWanted(endpoint)) yield* between(endpoint, endpoint);
  // A host name can only be a destination.
  if (endpoint.type !== 'outside' || endpoint.host === undefined)
    for (const other of others) yield* between(endpoint, other);
  if (listsOutside) yield* outsideConnections(compiled, endpoint, 'egress', ports);
  for (const other of others) yield* between(other, endpoint);
  if (listsOutside) yield* outsideConnections(compiled, endpoint, 'ingress', ports);
}

function outsideConnections(
  compiled: Compiled,
  endpoint: ResolvedEndpoint,
  direction: Direction,
  asked: PortSet,
): Connection[] {
  const isEgress = direction === 'egress';
  const portsTo = (outside: ResolvedEndpoint): PortSet =>
    openPorts(compiled, isEgress ? endpoint : outside, isEgress ? outside : endpoint, asked);
  const own = nameOf(endpoint);
  return evaluateOutside([{ cluster: compiled.cluster, endpoint }], direction, portsTo, samePorts)
    .filter(({ value }) => value.length > 0)
    .map(({ name, value }) => ({
      from: isEgress ? own : name,
      to: isEgress ? name : own,
      ports: toPortRanges(value),
    }));
}

/** A `ConnectionFilter` that has been checked and resolved. */
export interface Filter {
  readonly namespace: Namespace | undefined;
  readonly endpoint: ResolvedEndpoint | undefined;
  readonly ports: PortSet;
}
