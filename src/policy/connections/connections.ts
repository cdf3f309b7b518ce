import { Replicas } from '../cluster/replicas.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { PortMap } from '../matrix/port-map.js';
import {
  inNamespace,
  type Namespace,
  nameOf,
  type OutsideEndpoint,
  type PodOrWorkload,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts, type PortSet, toPortRanges } from '../model/port-set.js';
import type { Service } from '../model/services.js';
import type { Connection } from '../model/types.js';
import { memoize } from '../print/memoize.js';
import type { Compiled } from './compiled.js';
import { Graph, type Reached } from './graph.js';
import { type Layout, layOutOne, type Place } from './layout.js';
import { OutsideGraph } from './outside-graph.js';
import { outsideRows } from './outside-rows.js';
import { portsBetween } from './pair-ports.js';

/** A `ConnectionFilter` that has been checked and resolved. */
export interface ResolvedConnectionFilter {
  readonly namespace: string | undefined;
  readonly ends: OneEnd | BothEnds | undefined;
  readonly ports: PortSet;
}

interface OneEnd {
  readonly endpoint: ResolvedEndpoint | FilteredService;
  /** `egress` for the rows in which it is the source, and `ingress` for the others. */
  readonly directions: readonly Direction[];
  /** Set if its description gives other labels to its namespace. */
  readonly relabelled: Namespace | undefined;
}

interface BothEnds {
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

/** A `Connection` with its ends resolved. An end that is only text is a range of outside addresses. */
export interface Row {
  readonly from: ResolvedEndpoint | string;
  readonly to: ResolvedEndpoint | FilteredService | string;
  readonly ports: PortSet;
}

export function* listConnections(
  compiled: Compiled,
  filter: ResolvedConnectionFilter,
): Generator<Connection> {
  const nameOfEnd = memoize(nameOfRowEnd);
  for (const { from, to, ports } of listRows(compiled, filter)) {
    yield { from: nameOfEnd(from), to: nameOfEnd(to), ports: toPortRanges(ports) };
  }
}

export function nameOfRowEnd(end: Row['to']): string {
  return typeof end === 'string' ? end : end.type === 'service' ? end.name : nameOf(end);
}

/** The open pairs that pass a filter: by source in the order of keys, and then those from outside. */
export function listRows(compiled: Compiled, filter: ResolvedConnectionFilter): Iterable<Row> {
  const { ends } = filter;
  if (ends === undefined) return allRows(compiled, filter);
  return 'endpoint' in ends ? rowsOf(compiled, ends, filter) : rowsBetween(compiled, ends, filter);
}

function* allRows(compiled: Compiled, filter: ResolvedConnectionFilter): Generator<Row> {
  const graph = compiled.graph();
  const { sources } = graph;
  const askedOf = portsToAsk(sources, filter);
  // Consecutive sources often reach the same.
  let latest: { open: PortMap; reached: Reached[] } | undefined;
  for (const source of sources.places) {
    const from = sources.endpointOf(source);
    const open = graph.openFrom(source, askedOf(from));
    if (latest?.open !== open) latest = { open, reached: graph.reachedIn(open) };
    for (const { place, a: ports } of latest.reached) {
      if (place !== source || from.type !== 'pod') yield { from, to: sources.endpointOf(place), ports };
    }
    yield* rowsWithOutside(compiled.outsideGraph('egress'), source, filter);
  }
  for (const place of sources.places) yield* rowsWithOutside(compiled.outsideGraph('ingress'), place, filter);
}

/** Returns a function that gives the destinations and ports that a filter keeps for a source. */
function portsToAsk(
  { list, maps }: Layout,
  filter: ResolvedConnectionFilter,
): (from: ResolvedEndpoint) => PortMap {
  const { namespace, ports } = filter;
  const anywhere = maps.everywhere(ports);
  const wanted = namespace === undefined ? anywhere : maps.at(list.pods.inNamespace(namespace), ports);
  return (from) => (isWanted(from, filter) ? anywhere : wanted);
}

/** The rows of one endpoint. It need not be a listed one: it may be an address, a described pod or a Service. */
function* rowsOf(compiled: Compiled, end: OneEnd, filter: ResolvedConnectionFilter): Generator<Row> {
  const { endpoint: given, directions, relabelled } = end;
  const others = relabelled ? relabelledLayout(compiled, relabelled) : compiled.layout();
  if (given.type === 'service') return yield* rowsToService(others, given, filter);
  const endpoint = given.type === 'pod' || given.type === 'workload' ? asListed(compiled, given) : given;
  const name = nameOf(endpoint);
  const isListed = compiled.endpoints.get(name) === endpoint;
  const own = isListed ? others : layOutOne(compiled, new Map([[name, endpoint]]));
  const place = own.places.find((one) => one.name === name) as Place;

  if (endpoint.type === 'workload') {
    const graph = isListed ? compiled.graph() : new Graph(own, own);
    yield* rowsInto(graph, [place], place, filter);
  }
  for (const direction of ['egress', 'ingress'] as const) {
    if (!directions.includes(direction)) continue;
    const [sources, destinations] = direction === 'egress' ? [own, others] : [others, own];
    const graph = isListed ? compiled.graph() : new Graph(sources, destinations);
    if (direction === 'egress') yield* rowsFrom(graph, place, filter);
    else
      yield* rowsInto(
        graph,
        others.places.filter((one) => one !== place),
        place,
        filter,
      );
    if (endpoint.type === 'outside') continue;
    const outside = isListed
      ? compiled.outsideGraph(direction)
      : new OutsideGraph(own, compiled.outsideEnds(), direction);
    yield* rowsWithOutside(outside, place, filter);
  }
}

function relabelledLayout(compiled: Compiled, namespace: Namespace): Layout {
  const entries = [...compiled.endpoints].map(([key, one]) => [key, inNamespace(one, namespace)] as const);
  return layOutOne(compiled, new Map(entries));
}

/** The rows from one source to the other endpoints. */
function rowsFrom(graph: Graph, source: Place, filter: ResolvedConnectionFilter): Row[] {
  const { sources, destinations } = graph;
  const from = sources.endpointOf(source);
  if (isHost(from)) return [];
  return graph
    .reachedIn(graph.openFrom(source, portsToAsk(destinations, filter)(from)))
    .filter(({ place }) => place !== source)
    .map(({ place, a: ports }) => ({ from, to: destinations.endpointOf(place), ports }));
}

/** The rows from some sources to one destination. */
function* rowsInto(
  graph: Graph,
  sources: readonly Place[],
  destination: Place,
  filter: ResolvedConnectionFilter,
): Generator<Row> {
  const { maps, positionsOf } = graph.destinations;
  const to = graph.destinations.endpointOf(destination);
  const asked = maps.intersect(positionsOf(destination), maps.everywhere(filter.ports));
  for (const source of sources) {
    const from = graph.sources.endpointOf(source);
    if (!isWanted(from, filter) && !isWanted(to, filter)) continue;
    const ports = maps.portsOf(graph.openFrom(source, asked));
    if (ports.length > 0) yield { from, to, ports };
  }
}

function* rowsToService(
  sources: Layout,
  to: FilteredService,
  filter: ResolvedConnectionFilter,
): Generator<Row> {
  const portsFrom = to.portsFromEach(sources);
  for (const source of sources.places) {
    const from = sources.endpointOf(source);
    if (!isWanted(from, filter) && !isWanted(to, filter)) continue;
    const ports = intersectPorts(portsFrom(source), filter.ports);
    if (ports.length > 0) yield { from, to, ports };
  }
}

function rowsWithOutside(graph: OutsideGraph, place: Place, filter: ResolvedConnectionFilter): Row[] {
  const subject = graph.subjects.endpointOf(place);
  if (!isWanted(subject, filter)) return [];
  const { maps } = graph.ends;
  const open = graph.openFor(place, maps.everywhere(filter.ports));
  return outsideRows([graph], place, open, maps.none).map(({ end, a: ports }) =>
    graph.direction === 'egress' ? { from: subject, to: end, ports } : { from: end, to: subject, ports },
  );
}

/** The listed endpoint that stands for a pod or workload. A finished pod has none, and stands for itself. */
function asListed({ cluster, endpoints }: Compiled, given: PodOrWorkload): PodOrWorkload {
  if (given.type === 'pod' && given.finished) return given;
  return endpoints.get(nameOf(given)) ?? cluster.index(Replicas).controllerOf(given) ?? given;
}

/** The one row of a pair, if it has an open port and passes the filter. */
function rowsBetween(
  context: EvaluationContext,
  { from, to }: BothEnds,
  filter: ResolvedConnectionFilter,
): Row[] {
  if (isHost(from) || (!isWanted(from, filter) && !isWanted(to, filter))) return [];
  const ports =
    to.type === 'service'
      ? intersectPorts(to.portsFrom(from), filter.ports)
      : portsBetween(context, from, to, filter.ports);
  return ports.length > 0 ? [{ from, to, ports }] : [];
}

function isWanted(end: ResolvedEndpoint | FilteredService, { namespace }: ResolvedConnectionFilter): boolean {
  return (
    namespace === undefined ||
    namespace === (end.type === 'service' ? end.service.namespace : end.template?.namespace.name)
  );
}

/** A host name can only be a destination. */
function isHost(endpoint: ResolvedEndpoint): boolean {
  return endpoint.type === 'outside' && endpoint.host !== undefined;
}
