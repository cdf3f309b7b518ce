import type { FieldPath } from '../../../internal/read/field-path.js';
import type { RulePorts } from '../../model/policy.js';
import { intersectPorts, NO_PORTS, type PortSet, portRange, uniteAllPorts } from '../../model/port-set.js';
import type { Service, ServicePort } from '../../model/services.js';
import { printPorts } from '../../print/format-ports.js';
import { any, type ConnectionCondition, onPorts } from '../space/conditions.js';

/** The ports on its pods to which the asked ports of a Service lead. */
export function targetPortsOf({ ports }: Service, asked: RulePorts): ConnectionCondition {
  return any(
    ports
      .filter((port) => isAsked(port, asked))
      .map(({ protocol, target }) =>
        typeof target === 'number'
          ? onPorts({ ports: portRange(protocol, target, target), portNames: [] })
          : onPorts({ ports: NO_PORTS, portNames: [{ name: target, protocol, index: 0 }] }),
      ),
  );
}

/**
 * Reports a Service that has none of the asked ports. If the Services are the only destinations, also reports
 * a port that none of them has, such as a target port.
 */
export function refuseUnknownPorts(
  services: readonly Service[],
  asked: RulePorts,
  areOnlyDestinations: boolean,
  at: FieldPath,
): void {
  const has = (some: RulePorts) => (service: Service) => service.ports.some((port) => isAsked(port, some));
  const isUnused = areOnlyDestinations && entriesOf(asked).some((entry) => !services.some(has(entry)));
  for (const { key, ports } of services.filter((service) => isUnused || !has(asked)(service))) {
    const own = printPorts(uniteAllPorts(ports.map(numberOf)));
    at.report(
      'unknown-port',
      `has a port that ${key} lacks; it has ${own}. Give the Service's port, not its targetPort`,
    );
  }
}

function entriesOf({ ports, portNames }: RulePorts): RulePorts[] {
  const ranges = ports.flatMap((_, index) => (index % 2 === 0 ? [ports.slice(index, index + 2)] : []));
  return [
    ...ranges.map((range) => ({ ports: range, portNames: [] })),
    ...portNames.map((name) => ({ ports: NO_PORTS, portNames: [name] })),
  ];
}

function isAsked(port: ServicePort, { ports, portNames }: RulePorts): boolean {
  return (
    intersectPorts(numberOf(port), ports).length > 0 ||
    portNames.some(({ name, protocol }) => name === port.name && protocol === port.protocol)
  );
}

function numberOf({ protocol, port }: ServicePort): PortSet {
  return portRange(protocol, port, port);
}
