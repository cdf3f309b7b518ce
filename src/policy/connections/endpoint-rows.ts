import { Replicas } from '../cluster/replicas.js';
import type { EvaluationContext } from '../evaluate/side.js';
import {
  inNamespace,
  type Namespace,
  nameOf,
  type PodOrWorkload,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts } from '../model/port-set.js';
import type { Compiled } from './compiled.js';
import {
  type BothEnds,
  type FilteredService,
  isWanted,
  type OneEnd,
  portsToAsk,
  type ResolvedConnectionFilter,
} from './filter.js';
import { Graph } from './graph.js';
import { type Layout, layOutOne, type Place } from './layout.js';
import { OutsideGraph } from './outside-graph.js';
import { portsBetween } from './pair-ports.js';
import { type Row, rowsWithOutside } from './rows.js';

/** The rows of one endpoint. It need not be a listed one: it may be an address, a described pod or a Service. */
export function* rowsOf(compiled: Compiled, end: OneEnd, filter: ResolvedConnectionFilter): Generator<Row> {
  const { endpoint: given, directions, relabelled } = end;
  const others = relabelled ? relabelledLayout(compiled, relabelled) : compiled.layout();
  if (given.type === 'service') return yield* rowsToService(others, given, filter);
  const endpoint = given.type === 'pod' || given.type === 'workload' ? asListed(compiled, given) : given;
  const name = nameOf(endpoint);
  const own =
    compiled.endpoints.get(name) === endpoint ? others : layOutOne(compiled, new Map([[name, endpoint]]));
  const place = own.places.find((one) => one.name === name) as Place;
  // A listed endpoint uses the model's own graphs, which are built once.
  const graphOf = (sources: Layout, destinations: Layout): Graph =>
    own === others ? compiled.graph() : new Graph(sources, destinations);
  const outsideRowsOf = (direction: Direction): Row[] => {
    if (endpoint.type === 'outside') return [];
    const graph =
      own === others
        ? compiled.outsideGraph(direction)
        : new OutsideGraph(own, compiled.outsideEnds(), direction);
    return rowsWithOutside(graph, place, filter);
  };

  if (endpoint.type === 'workload') yield* rowsInto(graphOf(own, own), [place], place, filter);
  if (directions.includes('egress')) {
    yield* rowsFrom(graphOf(own, others), place, filter);
    yield* outsideRowsOf('egress');
  }
  if (directions.includes('ingress')) {
    const sources = others.places.filter((one) => one !== place);
    yield* rowsInto(graphOf(others, own), sources, place, filter);
    yield* outsideRowsOf('ingress');
  }
}

/** The one row of a pair, if it has an open port and passes the filter. */
export function rowsBetween(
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

/** The listed endpoint that stands for a pod or workload. A finished pod has none, and stands for itself. */
function asListed({ cluster, endpoints }: Compiled, given: PodOrWorkload): PodOrWorkload {
  if (given.type === 'pod' && given.finished) return given;
  return endpoints.get(nameOf(given)) ?? cluster.index(Replicas).controllerOf(given) ?? given;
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
    .map(({ place, ports }) => ({ from, to: destinations.endpointOf(place), ports }));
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

/** A host name can only be a destination. */
function isHost(endpoint: ResolvedEndpoint): boolean {
  return endpoint.type === 'outside' && endpoint.host !== undefined;
}
