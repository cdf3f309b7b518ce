import { NO_ITEMS } from '../../internal/data/values.js';
import type { PortRanges, Protocol } from './types.js';

/**
 * Ports of all three protocols, on one number line: TCP 80 is 80, and UDP 80 is 65536 + 80. The list is
 * `[first, last, first, last, …]`, ascending and merged. There is no port 0, so no range joins two protocols.
 */
export type PortSet = readonly number[];

export const PROTOCOLS: readonly Protocol[] = ['TCP', 'UDP', 'SCTP'];
const STRIDE = 65_536;

export const NO_PORTS: PortSet = NO_ITEMS;
export const ALL_PORTS: PortSet = [1, 65_535, 65_537, 131_071, 131_073, 196_607];

export function portRange(protocol: Protocol, first: number, last: number): PortSet {
  const offset = protocol === 'TCP' ? 0 : protocol === 'UDP' ? STRIDE : 2 * STRIDE;
  return [offset + first, offset + last];
}

/** The ports that are in either set. */
export function unitePorts(a: PortSet, b: PortSet): PortSet {
  if (a.length === 0) return b;
  if (b.length === 0) return a;
  const united: number[] = [];
  let end = -1;
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const takeA = j === b.length || (i < a.length && (a[i] as number) <= (b[j] as number));
    const first = (takeA ? a[i++] : b[j++]) as number;
    const last = (takeA ? a[i++] : b[j++]) as number;
    if (first > end + 1) united.push(first, last);
    else if (last > end) united[united.length - 1] = last;
    end = Math.max(end, last);
  }
  return united;
}

/**
 * The ports that are in any of the sets. Uniting by halves takes O(n log n), where one by one takes O(n²).
 */
export function uniteAllPorts(sets: readonly PortSet[]): PortSet {
  if (sets.length < 2) return sets[0] ?? NO_PORTS;
  const half = sets.length >> 1;
  return unitePorts(uniteAllPorts(sets.slice(0, half)), uniteAllPorts(sets.slice(half)));
}

/** The ports that are in both sets. */
export function intersectPorts(a: PortSet, b: PortSet): PortSet {
  if (b === ALL_PORTS || a === b) return a;
  if (a === ALL_PORTS) return b;
  let common: number[] | undefined;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const lastOfA = a[i + 1] as number;
    const lastOfB = b[j + 1] as number;
    const first = Math.max(a[i] as number, b[j] as number);
    const last = Math.min(lastOfA, lastOfB);
    if (first <= last) {
      if (common) common.push(first, last);
      else common = [first, last];
    }
    if (lastOfA < lastOfB) i = firstRangeReaching(a, b[j] as number, i + 2);
    else j = firstRangeReaching(b, a[i] as number, j + 2);
  }
  return common ?? NO_PORTS;
}

/** The position of the first range from `start` on that ends at `port` or later, by binary search. */
function firstRangeReaching(ports: PortSet, port: number, start: number): number {
  if (start === ports.length || (ports[start + 1] as number) >= port) return start;
  let low = start / 2;
  let high = ports.length / 2;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ports[2 * middle + 1] as number) < port) low = middle + 1;
    else high = middle;
  }
  return 2 * low;
}

/** The ports of `a` that are not in `b`. */
export function subtractPorts(a: PortSet, b: PortSet): PortSet {
  if (a === b || b === ALL_PORTS) return NO_PORTS;
  if (b.length === 0) return a;
  const rest: number[] = [];
  let j = 0;
  for (let i = 0; i < a.length; i += 2) {
    let first = a[i] as number;
    const last = a[i + 1] as number;
    while (j < b.length && (b[j + 1] as number) < first) j += 2;
    for (let k = j; k < b.length && (b[k] as number) <= last; k += 2) {
      if ((b[k] as number) > first) rest.push(first, (b[k] as number) - 1);
      first = (b[k + 1] as number) + 1;
    }
    if (first <= last) rest.push(first, last);
  }
  return rest;
}

export function countPorts(ports: PortSet): number {
  return ports.reduce((count, bound, index) => (index % 2 === 0 ? count - bound : count + bound + 1), 0);
}

export function samePorts(a: PortSet, b: PortSet): boolean {
  return a === b || (a.length === b.length && a.every((bound, index) => bound === b[index]));
}

/** The public form, fresh on each call. */
export function toPortRanges(ports: PortSet): PortRanges {
  const ranges: Record<Protocol, [number, number][]> = { TCP: [], UDP: [], SCTP: [] };
  for (let index = 0; index < ports.length; index += 2) {
    const first = ports[index] as number;
    const list = first < STRIDE ? ranges.TCP : first < 2 * STRIDE ? ranges.UDP : ranges.SCTP;
    list.push([first % STRIDE, (ports[index + 1] as number) % STRIDE]);
  }
  return ranges;
}
