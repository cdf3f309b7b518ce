// A `PortMap` has a set of ports for each position of a list. It is a binary tree that halves the positions until
// all in a part have the same ports, and then halves the ports until a part has all of them or none.
//
//            ┌──────┴──────┐
//         ┌──┴──┐        none         positions 0 and 1 have TCP 80, position 3 has all ports,
//     (TCP 80) ┌┴─┐                   and positions 2 and 4 to 7 have none
//            none all
//
// Maps share their equal subtrees, and results are remembered. So combining a long map with a short one, or with
// one much like the last, visits only where they differ.

import { combineByHalves, getOrCreate } from '../../internal/data/collections.js';
import { ALL_PORTS, type PortSet } from '../model/port-set.js';
import {
  firstRangeReaching,
  groupIntoRanges,
  intersectRanges,
  numbersIn,
  pushRange,
  type Ranges,
} from '../model/ranges.js';
import { PairCache } from './pair-cache.js';

type Axis = 'positions' | 'ports';

/** Only `PortMaps` makes and reads these. */
export class PortMap {
  /** A leaf is both of its own halves. */
  readonly low: PortMap;
  readonly high: PortMap;
  /** The ports that any position has, as a map that has them everywhere. Set on first use. */
  anywhere: PortMap | undefined = undefined;
  /** Set on first use, if it is the same everywhere. */
  ports: PortSet | undefined = undefined;

  constructor(
    readonly id: number,
    /** What it halves. A leaf halves nothing. */
    readonly axis: Axis | undefined,
    low?: PortMap,
    high?: PortMap,
  ) {
    this.low = low ?? this;
    this.high = high ?? this;
  }
}

/** Is told of consecutive positions, and of the ports that they have in each of two maps. */
type VisitRun = (first: number, last: number, ports: PortSet, otherPorts: PortSet) => void;

/** What one position has in each of two maps. In a diff, those are the ports that open and those that close. */
export interface PortsInTwoMaps {
  readonly ports: PortSet;
  readonly otherPorts: PortSet;
}

type Operation = 'unite' | 'intersect' | 'subtract';

/** A power of two that is above every number of a `PortSet`. */
const PORT_SPACE = 2 ** 18;

/** Makes and combines the maps for lists of one length. */
export class PortMaps {
  /** No port anywhere. Every empty map is this one. */
  readonly none = new PortMap(0, undefined);
  readonly all = new PortMap(1, undefined);
  private nextId = 2;
  private readonly byPorts = new Map<string, PortMap>([[ALL_PORTS.join(), this.all]]);
  private readonly caches: Readonly<Record<Axis | Operation, PairCache<PortMap>>>;

  constructor(private readonly length: number) {
    // Each cache can hold the work on several whole maps.
    const cache = () => new PairCache<PortMap>(4 * length + 1024);
    this.caches = {
      positions: cache(),
      ports: cache(),
      unite: cache(),
      intersect: cache(),
      subtract: cache(),
    };
  }

  /** The same ports at every position. */
  everywhere(ports: PortSet): PortMap {
    return getOrCreate(this.byPorts, ports.join(), () =>
      this.build('ports', padded(ports), PORT_SPACE, this.all),
    );
  }

  /** The same ports at some positions, and none at the others. */
  at(positions: Ranges, ports: PortSet = ALL_PORTS): PortMap {
    return this.build('positions', positions, this.length, this.everywhere(ports));
  }

  /** The ports that a function gives for each of some positions, and none at the others. */
  byPosition(positions: Ranges, portsAt: (position: number) => PortSet): PortMap {
    const alike = groupIntoRanges(numbersIn(positions), (position) => this.everywhere(portsAt(position)));
    return this.uniteAll([...alike].map(([ports, set]) => this.build('positions', set, this.length, ports)));
  }

  unite(a: PortMap, b: PortMap): PortMap {
    if (a === b || a === this.all || b === this.none) return a;
    return b === this.all || a === this.none ? b : this.combine('unite', a, b);
  }

  uniteAll(maps: readonly PortMap[]): PortMap {
    const unite = (a: PortMap, b: PortMap): PortMap => this.unite(a, b);
    return combineByHalves(maps, (map) => map, unite) ?? this.none;
  }

  intersect(a: PortMap, b: PortMap): PortMap {
    if (a === b || a === this.none || b === this.all) return a;
    if (b === this.none || a === this.all) return b;
    return this.shareNoPort(a, b) ? this.none : this.combine('intersect', a, b);
  }

  /** At each position, the ports of `a` that are not in `b`. */
  subtract(a: PortMap, b: PortMap): PortMap {
    if (a === b || b === this.all) return this.none;
    return a === this.none || b === this.none || this.shareNoPort(a, b) ? a : this.combine('subtract', a, b);
  }

  /** The ports that any position has. */
  portsOf(map: PortMap): PortSet {
    const uniform = this.anywhere(map);
    uniform.ports ??= this.listPorts(uniform);
    return uniform.ports;
  }

  /** Visits the positions that have a port in either map, ascending. Adjacent runs may have the same ports. */
  forEachRun(one: PortMap, other: PortMap, visit: VisitRun): void {
    const walk = (a: PortMap, b: PortMap, start: number, end: number): void => {
      if (start === end || (a === this.none && b === this.none)) return;
      if (axisOf(a, b) === 'ports') visit(start, end - 1, this.portsOf(a), this.portsOf(b));
      else {
        const middle = (start + end) >>> 1;
        walk(lowOf(a, 'positions'), lowOf(b, 'positions'), start, middle);
        walk(highOf(a, 'positions'), highOf(b, 'positions'), middle, end);
      }
    };
    walk(one, other, 0, this.length);
  }

  /** The lowest or the highest position that has a port. */
  outermost(map: PortMap, side: 'low' | 'high'): number | undefined {
    if (map === this.none || this.length === 0) return undefined;
    let [node, start, end] = [map, 0, this.length];
    while (node.axis === 'positions') {
      const middle = (start + end) >>> 1;
      const goesLow = side === 'low' ? node.low !== this.none : node.high === this.none;
      [node, start, end] = goesLow ? [node.low, start, middle] : [node.high, middle, end];
    }
    return side === 'low' ? start : end - 1;
  }

  private combine(operation: Operation, a: PortMap, b: PortMap): PortMap {
    const cache = this.caches[operation];
    const known = cache.get(a, b);
    if (known) return known;
    const axis = axisOf(a, b);
    const low = this[operation](lowOf(a, axis), lowOf(b, axis));
    const high = this[operation](highOf(a, axis), highOf(b, axis));
    // Reusing an operand keeps the results that are remembered for it.
    const same = hasHalves(a, axis, low, high) ? a : hasHalves(b, axis, low, high) ? b : undefined;
    return cache.set(a, b, same ?? this.branch(axis, low, high));
  }

  /** Tested only if one of them is the same everywhere. A search for one port then skips the positions that lack it. */
  private shareNoPort(a: PortMap, b: PortMap): boolean {
    if ((a.axis === 'positions') === (b.axis === 'positions') || a === this.all) return false;
    return this.intersect(this.anywhere(a), this.anywhere(b)) === this.none;
  }

  private anywhere(map: PortMap): PortMap {
    if (map.axis !== 'positions') return map;
    map.anywhere ??= this.unite(this.anywhere(map.low), this.anywhere(map.high));
    return map.anywhere;
  }

  /** A tree over the numbers below `size`, which has `inside` for those in a set. */
  private build(axis: Axis, set: Ranges, size: number, inside: PortMap): PortMap {
    const ofPart = (start: number, end: number, from: number): PortMap => {
      const index = firstRangeReaching(set, start, from);
      if (index === set.length || (set[index] as number) >= end) return this.none;
      if ((set[index] as number) <= start && (set[index + 1] as number) >= end - 1) return inside;
      const middle = (start + end) >>> 1;
      return this.branch(axis, ofPart(start, middle, index), ofPart(middle, end, index));
    };
    return ofPart(0, size, 0);
  }

  private branch(axis: Axis, low: PortMap, high: PortMap): PortMap {
    if (low === high && low.axis !== axis) return low;
    const cache = this.caches[axis];
    return cache.get(low, high) ?? cache.set(low, high, new PortMap(this.nextId++, axis, low, high));
  }

  private listPorts(uniform: PortMap): PortSet {
    const numbers: number[] = [];
    const walk = (node: PortMap, start: number, end: number): void => {
      if (node === this.all) pushRange(numbers, start, end - 1);
      if (node.axis === undefined) return;
      walk(node.low, start, (start + end) / 2);
      walk(node.high, (start + end) / 2, end);
    };
    walk(uniform, 0, PORT_SPACE);
    return intersectRanges(numbers, ALL_PORTS);
  }
}

/** Each number that is no port goes with the port beside it, so that a set of all ports is a single leaf. */
function padded(ports: PortSet): Ranges {
  const numbers: number[] = [];
  for (let index = 0; index < ports.length; index += 2) {
    const [first, last] = [ports[index] as number, ports[index + 1] as number];
    const startsProtocol = ALL_PORTS.indexOf(first) % 2 === 0;
    pushRange(numbers, startsProtocol ? first - 1 : first, last === ALL_PORTS.at(-1) ? PORT_SPACE - 1 : last);
  }
  return numbers;
}

function axisOf(a: PortMap, b: PortMap): Axis {
  return a.axis === 'positions' || b.axis === 'positions' ? 'positions' : 'ports';
}

/** A map that does not halve an axis is the same in both halves of it. */
function lowOf(map: PortMap, axis: Axis): PortMap {
  return map.axis === axis ? map.low : map;
}

function highOf(map: PortMap, axis: Axis): PortMap {
  return map.axis === axis ? map.high : map;
}

function hasHalves(map: PortMap, axis: Axis, low: PortMap, high: PortMap): boolean {
  return lowOf(map, axis) === low && highOf(map, axis) === high;
}
