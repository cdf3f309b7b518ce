import { append, getOrCreate } from '../../internal/data/collections.js';
import { Replicas } from '../cluster/replicas.js';
import type { EvaluationContext } from '../evaluate/side.js';
import {
  inNamespace,
  isSamePod,
  type Namespace,
  nameOf,
  type OutsideEndpoint,
  type PodOrWorkload,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts, type PortSet, samePorts, toPortRanges } from '../model/port-set.js';
import type { Service } from '../model/services.js';
import type { Connection } from '../model/types.js';
import { memoize } from '../print/memoize.js';
import type { Compiled } from './compiled.js';
import { Fingerprints } from './fingerprint.js';
import type { Graph } from './graph.js';
import type { EndpointGroup } from './groups.js';
import { newNumbering } from './numbering.js';
import { type EndpointInModel, evaluateOutside, type NamedResult, portsWithOutside } from './outside.js';
import { portsBetween } from './pair-ports.js';
import { withIndexedTiers } from './tier-index.js';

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
  if (ends === undefined) return allRows(compiled.graph, filter);
  return 'endpoint' in ends ? rowsOf(compiled, ends, filter) : rowsBetween(compiled, ends, filter);
}

function* allRows(graph: Graph, filter: ResolvedConnectionFilter): Generator<Row> {
  const { context } = graph;
  const all = [...graph.endpoints.values()];
  const wanted = all.filter((endpoint) => isWanted(endpoint, filter));
  const reachesAny = reachWithin(graph, all, filter.ports);
  const reachesWanted =
    filter.namespace === undefined ? reachesAny : reachWithin(graph, wanted, filter.ports);
  const fingerprints = new Fingerprints(graph, newNumbering());
  const known = new Map<string, NamedResult<PortSet>[]>();
  const outsideRowsOf = (endpoint: PodOrWorkload, direction: Direction): Row[] => {
    const find = () => openOutside({ context, endpoint }, direction, filter.ports);
    const { usesAddresses } = context.cluster.stackOf(endpoint, direction);
    const open = usesAddresses
      ? getOrCreate(known, fingerprints.forOutside(endpoint, direction), find)
      : find();
    return outsideRows(endpoint, direction, open);
  };

  for (const from of all) {
    const isInFilter = isWanted(from, filter);
    for (const { to, ports } of (isInFilter ? reachesAny : reachesWanted)(from)) {
      if (!isSamePod(from, to)) yield { from, to, ports };
    }
    if (isInFilter) yield* outsideRowsOf(from, 'egress');
  }
  for (const to of wanted) yield* outsideRowsOf(to, 'ingress');
}

/** Returns a function that gives those of `targets` that a source can reach, in the same order. */
function reachWithin(graph: Graph, targets: readonly PodOrWorkload[], asked: PortSet) {
  const { groups } = graph;
  const positionsByGroup = new Map<EndpointGroup, number[]>();
  for (const [position, target] of targets.entries()) append(positionsByGroup, groups.of(target), position);
  const scope = positionsByGroup.size === groups.all.length ? groups.all : [...positionsByGroup.keys()];
  // Consecutive sources are often in the same group.
  let latest: { source: EndpointGroup; reached: { to: PodOrWorkload; ports: PortSet }[] } | undefined;
  return (endpoint: PodOrWorkload) => {
    const source = groups.of(endpoint);
    if (latest?.source !== source) {
      const reached = [...graph.reachedFrom(source, scope, asked)].flatMap(([group, ports]) =>
        (positionsByGroup.get(group) ?? []).map((position) => ({
          position,
          to: targets[position] as PodOrWorkload,
          ports,
        })),
      );
      latest = { source, reached: reached.sort((a, b) => a.position - b.position) };
    }
    return latest.reached;
  };
}

/** The rows of one endpoint. It need not be a listed one: it may be an address, a described pod or a Service. */
function* rowsOf(
  compiled: Compiled,
  { endpoint: given, directions, relabelled }: OneEnd,
  filter: ResolvedConnectionFilter,
): Generator<Row> {
  const context = withIndexedTiers(compiled);
  const endpoint = given.type === 'pod' || given.type === 'workload' ? asListed(compiled, given) : given;
  const others = [...compiled.endpoints.values()]
    .filter((one) => one !== endpoint)
    .map((one) => inNamespace(one, relabelled));
  const outsideRowsOf = (subject: ResolvedEndpoint, direction: Direction): Row[] =>
    subject.template && isWanted(subject, filter)
      ? outsideRows(subject, direction, openOutside({ context, endpoint: subject }, direction, filter.ports))
      : [];

  if (endpoint.type === 'workload') yield* rowsBetween(context, { from: endpoint, to: endpoint }, filter);
  if (directions.includes('egress') && endpoint.type !== 'service') {
    for (const to of others) yield* rowsBetween(context, { from: endpoint, to }, filter);
    yield* outsideRowsOf(endpoint, 'egress');
  }
  if (directions.includes('ingress')) {
    for (const from of others) yield* rowsBetween(context, { from, to: endpoint }, filter);
    if (endpoint.type !== 'service') yield* outsideRowsOf(endpoint, 'ingress');
  }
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
  // A host name can only be a destination.
  if (
    (from.type === 'outside' && from.host !== undefined) ||
    (!isWanted(from, filter) && !isWanted(to, filter))
  )
    return [];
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

function openOutside(subject: EndpointInModel, direction: Direction, asked: PortSet): NamedResult<PortSet>[] {
  const portsOf = (outside: OutsideEndpoint): PortSet => portsWithOutside(subject, direction, outside, asked);
  return evaluateOutside([subject], direction, portsOf, samePorts).filter(({ value }) => value.length > 0);
}

function outsideRows(
  subject: ResolvedEndpoint,
  direction: Direction,
  open: readonly NamedResult<PortSet>[],
): Row[] {
  return open.map(({ name, endpoint = name, value: ports }) =>
    direction === 'egress' ? { from: subject, to: endpoint, ports } : { from: endpoint, to: subject, ports },
  );
}
