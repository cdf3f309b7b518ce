import { openPorts } from '../evaluate/evaluate.js';
import { type Namespace, nameOf, type PodOrWorkload, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { type PortSet, samePorts, toPortRanges } from '../model/port-set.js';
import type { Connection } from '../model/types.js';
import type { Compiled } from './compiled.js';
import { surveyOutside } from './outside.js';

/** The open pairs that pass a filter: by source in the order of keys, and then those from outside. */
export function listConnections(compiled: Compiled, filter: Filter): Iterator<Connection> {
  return filter.end ? connectionsOf(compiled, filter.end, filter) : allConnections(compiled, filter);
}

function* allConnections(compiled: Compiled, { namespace, ports }: Filter): Generator<Connection> {
  const { graph, endpoints } = compiled;
  const isWanted = (end: PodOrWorkload): boolean =>
    namespace === undefined || end.template.namespace === namespace;
  const wanted = namespace ? graph.scopeOf(isWanted) : graph.everyone;
  for (const [from, end] of endpoints.listed) {
    for (const reached of graph.reachedFrom(end, isWanted(end) ? graph.everyone : wanted, ports)) {
      yield { from, to: reached.key, ports: toPortRanges(reached.ports) };
    }
    if (isWanted(end)) yield* outsideConnections(compiled, end, 'egress', ports);
  }
  for (const end of endpoints.listed.values()) {
    if (isWanted(end)) yield* outsideConnections(compiled, end, 'ingress', ports);
  }
}

/**
 * One end against each listed one. It need not be listed itself: it may be an address, or a described pod.
 */
function* connectionsOf(
  compiled: Compiled,
  given: ResolvedEndpoint,
  { namespace, ports }: Filter,
): Generator<Connection> {
  const { listed, standIns } = compiled.endpoints;
  const end = standIns.get(nameOf(given)) ?? listed.get(nameOf(given)) ?? given;
  const isWanted = ({ template }: ResolvedEndpoint): boolean =>
    namespace === undefined || template?.namespace === namespace;
  const others = [...listed.values()].filter((other) => other !== end && (isWanted(end) || isWanted(other)));
  const facesOutside = end.template !== undefined && isWanted(end);
  function* between(from: ResolvedEndpoint, to: ResolvedEndpoint): Generator<Connection> {
    const open = openPorts(compiled, from, to, ports);
    if (open.length > 0) yield { from: nameOf(from), to: nameOf(to), ports: toPortRanges(open) };
  }

  if (end.kind !== '' && end.kind !== 'Pod' && isWanted(end)) yield* between(end, end);
  // A host's name is known only of a destination.
  if (end.host === undefined) for (const other of others) yield* between(end, other);
  if (facesOutside) yield* outsideConnections(compiled, end, 'egress', ports);
  for (const other of others) yield* between(other, end);
  if (facesOutside) yield* outsideConnections(compiled, end, 'ingress', ports);
}

function outsideConnections(
  compiled: Compiled,
  end: ResolvedEndpoint,
  direction: Direction,
  asked: PortSet,
): Connection[] {
  const isEgress = direction === 'egress';
  const judge = (outside: ResolvedEndpoint): PortSet =>
    openPorts(compiled, isEgress ? end : outside, isEgress ? outside : end, asked);
  const own = nameOf(end);
  return surveyOutside([{ cluster: compiled.cluster, end }], direction, judge, samePorts)
    .filter(({ value }) => value.length > 0)
    .map(({ name, value }) => ({
      from: isEgress ? own : name,
      to: isEgress ? name : own,
      ports: toPortRanges(value),
    }));
}

/** A `ConnectionFilter`, read. */
export interface Filter {
  readonly namespace: Namespace | undefined;
  readonly end: ResolvedEndpoint | undefined;
  readonly ports: PortSet;
}
