import { nameOf, type ResolvedEndpoint } from '../model/endpoints.js';
import type { PortSet } from '../model/port-set.js';
import { type FilteredService, isWanted, type ResolvedConnectionFilter } from './filter.js';
import type { Place } from './layout.js';
import type { OutsideGraph } from './outside-graph.js';
import { outsideRows } from './outside-rows.js';

/** A `Connection` with its ends resolved. An end that is only text is a range of outside addresses. */
export interface Row {
  readonly from: ResolvedEndpoint | string;
  readonly to: ResolvedEndpoint | FilteredService | string;
  readonly ports: PortSet;
}

export function nameOfRowEnd(end: Row['to']): string {
  return typeof end === 'string' ? end : end.type === 'service' ? end.name : nameOf(end);
}

/** The rows between a pod or workload and all that is not a pod, in the graph's direction. */
export function rowsWithOutside(graph: OutsideGraph, place: Place, filter: ResolvedConnectionFilter): Row[] {
  const subject = graph.subjects.endpointOf(place);
  if (!isWanted(subject, filter)) return [];
  const { maps } = graph.ends;
  const open = graph.openFor(place, maps.everywhere(filter.ports));
  return outsideRows([graph], place, open, maps.none).map(({ end, ports }) =>
    graph.direction === 'egress' ? { from: subject, to: end, ports } : { from: end, to: subject, ports },
  );
}
