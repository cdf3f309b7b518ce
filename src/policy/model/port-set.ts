import { NO_ITEMS } from '../../internal/data/values.js';
import { intersectRanges, type Ranges, subtractRanges } from './ranges.js';
import type { PortRanges, Protocol } from './types.js';

/**
 * Ports of all three protocols, on one number line: TCP 80 is 80, and UDP 80 is 65536 + 80. There is no port 0, so
 * no range joins two protocols.
 */
export type PortSet = Ranges;

export const PROTOCOLS: readonly Protocol[] = ['TCP', 'UDP', 'SCTP'];
const STRIDE = 65_536;

export const NO_PORTS: PortSet = NO_ITEMS;
export const ALL_PORTS: PortSet = [1, 65_535, 65_537, 131_071, 131_073, 196_607];

export function portRange(protocol: Protocol, first: number, last: number): PortSet {
  const offset = protocol === 'TCP' ? 0 : protocol === 'UDP' ? STRIDE : 2 * STRIDE;
  return [offset + first, offset + last];
}

export {
  countInRanges as countPorts,
  sameRanges as samePorts,
  uniteAllRanges as uniteAllPorts,
  uniteRanges as unitePorts,
} from './ranges.js';

/** The ports that are in both sets. */
export function intersectPorts(a: PortSet, b: PortSet): PortSet {
  return b === ALL_PORTS ? a : a === ALL_PORTS ? b : intersectRanges(a, b);
}

/** The ports of `a` that are not in `b`. */
export function subtractPorts(a: PortSet, b: PortSet): PortSet {
  return b === ALL_PORTS ? NO_PORTS : subtractRanges(a, b);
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
