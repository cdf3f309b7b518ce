import { LAST_PORT } from '../../internal/kube/network.js';
import { readArgument } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  ALL_PORTS,
  countPorts,
  NO_PORTS,
  type PortSet,
  PROTOCOLS,
  portRange,
  samePorts,
  subtractPorts,
  toPortRanges,
  uniteAllPorts,
} from '../model/port-set.js';
import type { PortRanges } from '../model/types.js';

/**
 * Ports as short text for people. Nearly all of them are written as what is missing.
 *
 * @example formatPorts({ TCP: [[80, 80], [8000, 8099]], UDP: [[1, 65535]], SCTP: [] }) // 'TCP 80, 8000-8099; all UDP'
 */
export function formatPorts(ports: PortRanges): string {
  return printPorts(readArgument(ports, 'ports', (at) => readPortRanges(ports, at)));
}

export function printPorts(ports: PortSet): string {
  if (ports.length === 0) return 'no ports';
  if (samePorts(ports, ALL_PORTS)) return 'all ports';
  const missing = subtractPorts(ALL_PORTS, ports);
  const isNearlyAll = countPorts(missing) < LAST_PORT / 2;
  return isNearlyAll ? `all ports except ${printByProtocol(missing)}` : printByProtocol(ports);
}

function printByProtocol(ports: PortSet): string {
  const ranges = toPortRanges(ports);
  const parts = PROTOCOLS.filter((protocol) => ranges[protocol].length > 0).map((protocol) => {
    const list = ranges[protocol]
      .map(([first, last]) => (first === last ? first : `${first}-${last}`))
      .join(', ');
    return list === `1-${LAST_PORT}` ? `all ${protocol}` : `${protocol} ${list}`;
  });
  return parts.join('; ');
}

/** Reads `PortRanges` that a user hands back to us. */
export function readPortRanges(value: unknown, at: FieldPath): PortSet {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return NO_PORTS;
  const ranges = PROTOCOLS.flatMap((protocol) =>
    at.items(fields[protocol], protocol, (range, inItem) => {
      if (!Array.isArray(range) || range.length !== 2) return inItem.wrongType('[first, last]', range);
      const first = inItem.integer(inItem.required(range[0], 0), 0, 1, LAST_PORT);
      const last = inItem.integer(inItem.required(range[1], 1), 1, first ?? 1, LAST_PORT);
      return first && last ? portRange(protocol, first, last) : undefined;
    }),
  );
  return uniteAllPorts(ranges);
}
