import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { Replicas } from '../cluster/replicas.js';
import {
  inNamespace,
  type Namespace,
  nameOf,
  type OutsideEndpoint,
  type PodOrWorkload,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts, type PortSet, samePorts, toPortRanges } from '../model/port-set.js';
import type { Connection } from '../model/types.js';
import type { Compiled } from './compiled.js';
import { Fingerprints } from './fingerprint.js';
import type { Graph } from './graph.js';
import type { Group } from './groups.js';
import { newNumbering } from './numbering.js';
import { type EndpointInModel, evaluateOutside, type NamedResult, portsWithOutside } from './outside.js';
import { portsBetween } from './pair-ports.js';

/** A `ConnectionFilter` that has been checked and resolved. */
export interface Filter {
  readonly namespace: string | undefined;
  readonly endpoint: ResolvedEndpoint | FilteredService | undefined;
  /** Set if the endpoint's description gives other labels to its namespace. */
  readonly relabelled: Namespace | undefined;
  readonly ports: PortSet;
}

export interface FilteredService {
  readonly type: 'service';
  readonly name: string;
  readonly namespace: string;
  /** The ports of the Service that a source can reach. */
  readonly portsFrom: (source: PodOrWorkload) => PortSet;
}

/** The open pairs that pass a filter: by source in the order of keys, and then those from outside. */
export function listConnections({ graph }: Compiled, filter: Filter): Iterator<Connection> {
  const { endpoint } = filter;
  if (endpoint === undefined) return allConnections(graph, filter);
  return endpoint.type === 'service'
    ? connectionsTo(graph, endpoint, filter)
    : connectionsOf(graph, endpoint, filter);
}

function* allConnections(graph: Graph, filter: Filter): Generator<Connection> {
  const { endpoints, context } = graph;
  const wanted = [...endpoints].filter(([, endpoint]) => isWanted(endpoint, filter));
  const reachesAny = reachWithin(graph, endpoints, filter.ports);
  const reachesWanted =
    filter.namespace === undefined ? reachesAny : reachWithin(graph, wanted, filter.ports);
  const fingerprints = new Fingerprints(graph, newNumbering());
  const known = new Map<string, NamedResult<PortSet>[]>();
  const outsideOf = (endpoint: PodOrWorkload, direction: Direction) => {
    const find = () => openOutside({ context, endpoint }, direction, filter.ports);
    const { usesAddresses } = context.cluster.stackOf(endpoint, direction);
    return usesAddresses ? getOrCreate(known, fingerprints.forOutside(endpoint, direction), find) : find();
  };

  for (const [from, source] of endpoints) {
    const isInFilter = isWanted(source, filter);
    for (const { key, ports } of (isInFilter ? reachesAny : reachesWanted)(source)) {
      if (key !== from || source.type !== 'pod') yield makeConnection(from, key, ports);
    }
    if (isInFilter)
      for (const { name, value } of outsideOf(source, 'egress')) yield makeConnection(from, name, value);
  }
  for (const [to, endpoint] of wanted) {
    for (const { name, value } of outsideOf(endpoint, 'ingress')) yield makeConnection(name, to, value);
  }
}

/** Returns a function that gives those of `targets` that a source can reach, in the order of their keys. */
function reachWithin(graph: Graph, targets: Iterable<readonly [string, PodOrWorkload]>, asked: PortSet) {
  const { groups } = graph;
  const keysByGroup = new Map<Group, string[]>();
  for (const [key, endpoint] of targets) append(keysByGroup, groups.of(endpoint), key);
  const scope = keysByGroup.size === groups.all.length ? groups.all : [...keysByGroup.keys()];
  // Consecutive sources are often in the same group.
  let latest: { source: Group; reached: { key: string; ports: PortSet }[] } | undefined;
  return (endpoint: PodOrWorkload) => {
    const source = groups.of(endpoint);
    if (latest?.source !== source) {
      const reached = [...graph.reachedFrom(source, scope, asked)].flatMap(([group, ports]) =>
        (keysByGroup.get(group) ?? []).map((key) => ({ key, ports })),
      );
      latest = { source, reached: sortBy(reached, ({ key }) => key) };
    }
    return latest.reached;
  };
}

/** The connections of one endpoint. It need not be a listed one: it may be an address or a described pod. */
function* connectionsOf(
  { context, endpoints }: Graph,
  given: ResolvedEndpoint,
  filter: Filter,
): Generator<Connection> {
  const isListable = given.type === 'pod' || given.type === 'workload';
  const isFinished = given.type === 'pod' && given.finished;
  const standIn = isListable && !isFinished ? context.cluster.index(Replicas).controllerOf(given) : undefined;
  const endpoint = (isListable ? endpoints.get(nameOf(given)) : undefined) ?? standIn ?? given;
  const own = nameOf(endpoint);
  const isInFilter = isWanted(endpoint, filter);
  const others = [...endpoints.values()]
    .filter((other) => other !== endpoint && (isInFilter || isWanted(other, filter)))
    .map((other) => inNamespace(other, filter.relabelled));
  function* between(from: ResolvedEndpoint, to: ResolvedEndpoint): Generator<Connection> {
    const open = portsBetween(context, from, to, filter.ports);
    if (open.length > 0) yield makeConnection(nameOf(from), nameOf(to), open);
  }
  const outsideOf = (direction: Direction) =>
    endpoint.template && isInFilter ? openOutside({ context, endpoint }, direction, filter.ports) : [];

  if (endpoint.type === 'workload' && isInFilter) yield* between(endpoint, endpoint);
  // A host name can only be a destination.
  if (endpoint.type !== 'outside' || endpoint.host === undefined) {
    for (const other of others) yield* between(endpoint, other);
  }
  for (const { name, value } of outsideOf('egress')) yield makeConnection(own, name, value);
  for (const other of others) yield* between(other, endpoint);
  for (const { name, value } of outsideOf('ingress')) yield makeConnection(name, own, value);
}

function* connectionsTo(
  { endpoints }: Graph,
  service: FilteredService,
  filter: Filter,
): Generator<Connection> {
  for (const [from, source] of endpoints) {
    if (service.namespace !== filter.namespace && !isWanted(source, filter)) continue;
    const open = intersectPorts(service.portsFrom(source), filter.ports);
    if (open.length > 0) yield makeConnection(from, service.name, open);
  }
}

function isWanted({ template }: ResolvedEndpoint, { namespace }: Filter): boolean {
  return namespace === undefined || template?.namespace.name === namespace;
}

function openOutside(subject: EndpointInModel, direction: Direction, asked: PortSet): NamedResult<PortSet>[] {
  const portsOf = (outside: OutsideEndpoint): PortSet => portsWithOutside(subject, direction, outside, asked);
  return evaluateOutside([subject], direction, portsOf, samePorts).filter(({ value }) => value.length > 0);
}

function makeConnection(from: string, to: string, ports: PortSet): Connection {
  return { from, to, ports: toPortRanges(ports) };
}
