import { firstIndexWhere } from '../../internal/data/collections.js';
import { type NumericRange, printRange } from '../../ip/internal.js';
import type { PortMap, PortsInTwoMaps } from '../matrix/port-map.js';
import type { OutsideEndpoint } from '../model/endpoints.js';
import { type PortSet, samePorts } from '../model/port-set.js';
import type { Place } from './layout.js';
import type { OutsideEnds } from './outside-ends.js';
import type { OutsideGraph } from './outside-graph.js';

/** A range of addresses, a domain name or an entity. */
export interface OutsideRow extends PortsInTwoMaps {
  /** A range is only its text. */
  readonly end: OutsideEndpoint | string;
}

/** Consecutive columns with the same ports. */
interface Run extends PortsInTwoMaps {
  readonly first: number;
  last: number;
}

/**
 * The outside ends that have a port in either of two maps: the ranges of addresses, then the domain names and
 * entities that the subject's rules name. `graphs` has one graph for each model, all with the same `ends`.
 */
export function outsideRows(
  graphs: readonly OutsideGraph[],
  subject: Place,
  one: PortMap,
  other: PortMap,
): OutsideRow[] {
  const { ends } = graphs[0] as OutsideGraph;
  const { maps, addresses, endpoints } = ends;
  if (one === maps.none && other === maps.none) return [];
  const rows: OutsideRow[] = addressRuns(
    ends,
    maps.intersect(one, addresses),
    maps.intersect(other, addresses),
  ).map((run) => ({
    end: printRange(rangeOf(graphs, subject, run)),
    ports: run.ports,
    otherPorts: run.otherPorts,
  }));
  const open = maps.subtract(maps.unite(one, other), addresses);
  const named = maps.uniteAll(graphs.map((graph) => graph.namedBy(subject, open)));
  maps.forEachRun(
    maps.intersect(one, named),
    maps.intersect(other, named),
    (first, last, ports, otherPorts) => {
      for (const end of endpoints.slice(first, last + 1)) rows.push({ end, ports, otherPorts });
    },
  );
  return rows;
}

/** The longest runs that stay within one family. */
function addressRuns({ maps, endpoints }: OutsideEnds, one: PortMap, other: PortMap): Run[] {
  const firstIpv6 = firstIndexWhere(endpoints, ({ addresses }) => addresses[0]?.family !== 'ipv4');
  const runs: Run[] = [];
  const add = (first: number, last: number, ports: PortSet, otherPorts: PortSet): void => {
    const run = first === firstIpv6 ? undefined : runs.at(-1);
    if (run?.last === first - 1 && samePorts(run.ports, ports) && samePorts(run.otherPorts, otherPorts))
      run.last = last;
    else runs.push({ first, last, ports, otherPorts });
  };
  maps.forEachRun(one, other, (first, last, ports, otherPorts) => {
    if (first < firstIpv6) add(first, Math.min(last, firstIpv6 - 1), ports, otherPorts);
    if (last >= firstIpv6) add(Math.max(first, firstIpv6), last, ports, otherPorts);
  });
  return runs;
}

/**
 * The addresses of a run. Pods' addresses beside it are included as far as the subject's own blocks include
 * them, so that another pod's policy does not change the text.
 */
function rangeOf(graphs: readonly OutsideGraph[], subject: Place, run: Run): NumericRange {
  const { pieces, piecesByColumn, pieceMaps } = (graphs[0] as OutsideGraph).ends;
  const pieceOf = (column: number): number => piecesByColumn[column] ?? (column < 0 ? -1 : pieces.all.length);
  const cutAmong = (first: number, last: number, side: 'low' | 'high'): number | undefined => {
    if (first === last) return first;
    const among = pieceMaps.at([first, last]);
    const family = pieces.pieceAt('ipv6', 0n);
    const cuts = graphs.map((graph) => graph.cutsOf(subject, among));
    return pieceMaps.outermost(
      pieceMaps.uniteAll([...cuts, pieceMaps.intersect(among, pieceMaps.at([family, family]))]),
      side,
    );
  };
  const earliest = pieceOf(run.first - 1) + 1;
  const latest = pieceOf(run.last + 1);
  const start = cutAmong(earliest, pieceOf(run.first), 'high') ?? earliest;
  const end = cutAmong(pieceOf(run.last) + 1, latest, 'low') ?? latest;
  return { ...(pieces.all[start] as NumericRange), last: (pieces.all[end - 1] as NumericRange).last };
}
