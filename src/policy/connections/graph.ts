import { PairMatrix } from '../matrix/pair-matrix.js';
import type { PortMap, PortsInTwoMaps } from '../matrix/port-map.js';
import { intersectPorts, type PortSet, subtractPorts, unitePorts } from '../model/port-set.js';
import type { Layout, Place } from './layout.js';
import { agreedPorts } from './pair-ports.js';
import { agreedMap, evaluatePlace, type PlaceMaps } from './place-maps.js';

export interface Reached extends PortsInTwoMaps {
  readonly place: Place;
}

/** Finds whom each of some endpoints can reach among others, with the ports that `portsBetween` gives. */
export class Graph {
  private readonly matrix: PairMatrix;

  constructor(
    readonly sources: Layout,
    readonly destinations: Layout,
  ) {
    const { list: columns, maps } = destinations;
    this.matrix = new PairMatrix({ rows: sources.list, columns, rowsAre: 'sources', maps });
  }

  /** Those of the asked ports that a source can reach, at the `position` of each destination. */
  openFrom(source: Place, asked: PortMap): PortMap {
    const evaluated = this.evaluate(source, asked);
    return this.settle(evaluated, this.destinations.maps.uniteAll([evaluated.main, ...evaluated.variants]));
  }

  /** The ports between each position of a source and each position of the destinations. */
  evaluate(source: Place, asked: PortMap): PlaceMaps {
    return evaluatePlace(this.matrix, source, asked);
  }

  /**
   * One map for all positions of a source. Each split destination that `touched` has gets the ports that its
   * variants agree on, at its `position` alone.
   */
  settle(evaluated: PlaceMaps, touched: PortMap): PortMap {
    const { maps, split } = this.destinations;
    const agreed = agreedMap(maps, evaluated);
    const places = this.placesIn(maps.intersect(touched, split));
    if (places.length === 0) return agreed;
    const variants = evaluated.variants.length > 0 ? [...new Set(evaluated.variants)] : [evaluated.main];
    const settled = places.map((place) => {
      const ports = agreedPorts(variants, evaluated.main, (map) => this.portsOfSplit(place, map));
      return maps.at([place.position, place.position], ports);
    });
    const others = maps.subtract(agreed, maps.uniteAll(places.map(this.destinations.positionsOf)));
    return maps.unite(others, maps.uniteAll(settled));
  }

  /** The destinations that have a port in either of two settled maps, in the order of their names. */
  reachedIn(one: PortMap, other: PortMap = this.destinations.maps.none): Reached[] {
    const reached: Reached[] = [];
    this.destinations.maps.forEachRun(one, other, (first, last, ports, otherPorts) => {
      for (let at = first; at <= last; at++)
        reached.push({ place: this.destinations.placeAt(at), ports, otherPorts });
    });
    return reached.sort((a, b) => a.place.rank - b.place.rank);
  }

  private placesIn(map: PortMap): Place[] {
    const { maps, positionsOf } = this.destinations;
    const places: Place[] = [];
    for (let rest = map; rest !== maps.none; ) {
      const place = this.destinations.placeAt(maps.outermost(rest, 'low') as number);
      places.push(place);
      rest = maps.subtract(rest, positionsOf(place));
    }
    return places;
  }

  /** What `agreedPorts` gives for the variants of a destination, without a visit to each. */
  private portsOfSplit(place: Place, map: PortMap): PortSet {
    const { maps } = this.destinations;
    const variants = this.destinations.variantsOf(place);
    const any = maps.portsOf(maps.intersect(map, variants));
    const common = subtractPorts(any, maps.portsOf(maps.subtract(variants, map)));
    const unknown = maps.portsOf(maps.intersect(map, maps.at([place.position, place.position])));
    return unitePorts(common, intersectPorts(any, unknown));
  }
}
