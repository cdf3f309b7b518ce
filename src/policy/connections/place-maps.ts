import type { PairMatrix } from '../matrix/pair-matrix.js';
import type { PortMap, PortMaps } from '../matrix/port-map.js';
import type { Place } from './layout.js';

/** The open ports of each row of one endpoint. */
export interface PlaceMaps {
  /** That of its `position`. */
  readonly main: PortMap;
  readonly variants: readonly PortMap[];
}

export function evaluatePlace(matrix: PairMatrix, { position, variants }: Place, asked: PortMap): PlaceMaps {
  return { main: matrix.open(position, asked), variants: variants.map((row) => matrix.open(row, asked)) };
}

/** What `agreedPorts` gives, for each column. */
export function agreedMap(maps: PortMaps, { main, variants }: PlaceMaps): PortMap {
  if (variants.length === 0) return main;
  const any = maps.uniteAll(variants);
  const disputed = maps.uniteAll(variants.map((variant) => maps.subtract(any, variant)));
  return maps.subtract(any, maps.subtract(disputed, main));
}
