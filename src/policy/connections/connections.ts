import type { PortMap } from '../matrix/port-map.js';
import { toPortRanges } from '../model/port-set.js';
import type { Connection } from '../model/types.js';
import { memoize } from '../print/memoize.js';
import type { Compiled } from './compiled.js';
import { rowsBetween, rowsOf } from './endpoint-rows.js';
import { portsToAsk, type ResolvedConnectionFilter } from './filter.js';
import type { Reached } from './graph.js';
import { nameOfRowEnd, type Row, rowsWithOutside } from './rows.js';

export function* listConnections(
  compiled: Compiled,
  filter: ResolvedConnectionFilter,
): Generator<Connection> {
  const nameOfEnd = memoize(nameOfRowEnd);
  for (const { from, to, ports } of listRows(compiled, filter)) {
    yield { from: nameOfEnd(from), to: nameOfEnd(to), ports: toPortRanges(ports) };
  }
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
    for (const { place, ports } of latest.reached) {
      if (place !== source || from.type !== 'pod') yield { from, to: sources.endpointOf(place), ports };
    }
    yield* rowsWithOutside(compiled.outsideGraph('egress'), source, filter);
  }
  for (const place of sources.places) yield* rowsWithOutside(compiled.outsideGraph('ingress'), place, filter);
}
