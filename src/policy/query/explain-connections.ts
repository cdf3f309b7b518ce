import { getOrCreate } from '../../internal/data/collections.js';
import {
  AddressSet,
  FAMILIES,
  holdsAddress,
  type NumericRange,
  printRange,
  splitAddressSpace,
} from '../../ip/internal.js';
import { assumedBackend, Backends } from '../cluster/backends.js';
import type { Cluster } from '../cluster/cluster.js';
import { compiledOf } from '../connections/compiled.js';
import { listRows } from '../connections/connections.js';
import { addressSetsOf, sampleOutside } from '../connections/outside-ends.js';
import { nameOfRowEnd, type Row } from '../connections/rows.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { simplePeersOf } from '../model/peers.js';
import type { Direction, Rule } from '../model/policy.js';
import {
  intersectPorts,
  NO_PORTS,
  type PortSet,
  portRange,
  toPortRanges,
  uniteAllPorts,
} from '../model/port-set.js';
import type { Stack } from '../model/stack.js';
import type {
  Connection,
  ConnectionFilter,
  PolicyDecision,
  PolicyModel,
  PolicyVerdict,
} from '../model/types.js';
import { answerQuery } from './answer-query.js';
import { readFilter } from './read-filter.js';
import type { Destination } from './resolve-service.js';

/** A part of a connection in which one decision holds on each side. */
export interface ExplainedConnection extends Connection {
  /** The source's side, as `check` gives it. */
  readonly egress: PolicyDecision;
  /** The destination's side, as `check` gives it. */
  readonly ingress: PolicyDecision;
}

/** Ports that get the same verdict. `from` or `to` is set if it is only a part of the row's addresses. */
interface Part {
  readonly ports: PortSet;
  readonly verdict: PolicyVerdict;
  readonly from?: string;
  readonly to?: string;
}

/**
 * The rows of `model.connections(filter)`, with the rules that allow them. A row can join ports and outside
 * addresses that different rules allow, so it comes as one part or more, sorted by their first port. Each port
 * and address of the row is in one part. Parts are made as you iterate.
 *
 * @example [...explainConnections(compilePolicies({ pods: [{ metadata: { name: 'web' } }] }))][0]?.egress.tier // 'default'
 */
export function explainConnections(
  model: PolicyModel,
  filter?: ConnectionFilter,
): Iterable<ExplainedConnection> {
  const compiled = compiledOf(model, 'model');
  // Read now, so that a typo throws here and not at the first step of some later loop.
  const read = readFilter(compiled, filter);
  return {
    *[Symbol.iterator]() {
      for (const row of listRows(compiled, read)) {
        const parts = explainRow(compiled, row).sort(
          (a, b) => (a.ports[0] as number) - (b.ports[0] as number),
        );
        for (const { from = nameOfRowEnd(row.from), to = nameOfRowEnd(row.to), ports, verdict } of parts) {
          yield { from, to, ports: toPortRanges(ports), egress: verdict.egress, ingress: verdict.ingress };
        }
      }
    },
  };
}

function explainRow(context: EvaluationContext, { from, to, ports }: Row): Part[] {
  // Only a pod or workload has rows with ranges, so the other end of one is never a range or a Service.
  if (typeof from === 'string') return explainRange(context, to as ResolvedEndpoint, 'ingress', from, ports);
  if (typeof to === 'string') return explainRange(context, from, 'egress', to, ports);
  return explainPorts(context, from, to, ports);
}

/** Adjacent pieces of the range are joined where a part goes on unchanged. */
function explainRange(
  context: EvaluationContext,
  endpoint: ResolvedEndpoint,
  direction: Direction,
  text: string,
  ports: PortSet,
): Part[] {
  const addresses = AddressSet.from(text);
  const peers = allRulesOf(context.cluster.stackOf(endpoint, direction)).flatMap((rule) =>
    rule.peers.flatMap(simplePeersOf),
  );
  const sets = [addresses, ...addressSetsOf(context, peers)];
  const ownNode = endpoint.node?.addresses ?? [];
  const runs: { range: NumericRange; part: Part }[] = [];
  let open = new Map<string, (typeof runs)[number]>();
  for (const range of FAMILIES.flatMap((family) => splitAddressSpace(family, sets, ownNode))) {
    const sample = sampleOutside([context.cluster], range);
    if (!sample?.addresses.every((address) => holdsAddress(addresses, address))) continue;
    const [from, to] = direction === 'egress' ? [endpoint, sample] : [sample, endpoint];
    const previous = open;
    open = new Map();
    for (const part of explainPorts(context, from, to, ports)) {
      const key = JSON.stringify(part);
      const run = previous.get(key) ?? { range, part };
      if (!previous.has(key)) runs.push(run);
      run.range = { ...run.range, last: range.last };
      open.set(key, run);
    }
  }
  return runs.map(({ range, part }) => ({
    ...part,
    [direction === 'egress' ? 'to' : 'from']: printRange(range),
  }));
}

/** The ports are cut wherever a rule's or a pod's start or end, and one of each piece is checked. */
function explainPorts(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: Destination,
  ports: PortSet,
): Part[] {
  const byVerdict = new Map<string, { verdict: PolicyVerdict; pieces: PortSet[] }>();
  for (const piece of cutPorts(ports, namedPortsOf(context.cluster, from, to))) {
    const first = piece[0] as number;
    const { verdict } = answerQuery(context, { from, to, port: [first, first] });
    getOrCreate(byVerdict, JSON.stringify(verdict), () => ({ verdict, pieces: [] as PortSet[] })).pieces.push(
      piece,
    );
  }
  return [...byVerdict.values()].map(({ verdict, pieces }) => ({ ports: uniteAllPorts(pieces), verdict }));
}

/** Every set of ports that could be treated differently from its neighbours. */
function namedPortsOf(cluster: Cluster, from: ResolvedEndpoint, to: Destination): PortSet[] {
  const service = to.type === 'service' ? to.service : undefined;
  const backends = service ? [...cluster.index(Backends).of(service), assumedBackend(cluster, service)] : [];
  const destinations = to.type === 'service' ? backends : [to];
  const stacks = new Set([
    cluster.stackOf(from, 'egress'),
    ...destinations.map((one) => cluster.stackOf(one, 'ingress')),
  ]);
  const single = [
    ...(service?.ports ?? []),
    ...destinations.flatMap(({ template }) => template?.ports ?? []),
  ];
  return [
    ...[...stacks].flatMap(allRulesOf).flatMap((rule) => [rule.ports, rule.exceptPorts?.ports ?? NO_PORTS]),
    ...single.map(({ protocol, port }) => portRange(protocol, port, port)),
  ];
}

/** The rules in force, and those that might be. */
function allRulesOf({ tiers }: Stack): readonly Rule[] {
  return tiers.flatMap(({ rules, uncertainRules = rules }) => uncertainRules);
}

/** `ports` as ascending ranges, none of which has a start or an end of one of the sets within it. */
function cutPorts(ports: PortSet, sets: readonly PortSet[]): PortSet[] {
  const edges = [ports, ...sets].flatMap((set) => set.map((bound, index) => bound + (index % 2)));
  const starts = [...new Set(edges)].sort((a, b) => a - b);
  // A piece may be the port 0 between two protocols. `intersectPorts` would not drop that from `ALL_PORTS` itself.
  const copy = ports.slice();
  return starts
    .slice(1)
    .map((next, index) => intersectPorts(copy, [starts[index] as number, next - 1]))
    .filter(({ length }) => length > 0);
}
