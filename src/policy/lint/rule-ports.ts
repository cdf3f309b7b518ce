// What the lints on ports share.

import { LAST_PORT } from '../../internal/kube/network.js';
import { EVERYTHING } from '../../labels/internal.js';
import { upperBoundOf } from '../model/peers.js';
import type { PodPort } from '../model/pod-ports.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { intersectPorts, PROTOCOLS, portRange, subtractPorts, toPortRanges } from '../model/port-set.js';
import type { Protocol } from '../model/types.js';

const ALL_PODS: PodSelection = { namespaces: EVERYTHING, pods: EVERYTHING };

/** Selections that together have a rule's destination pods. */
export function destinationsOf(rule: Rule): readonly PodSelection[] {
  if (rule.direction === 'ingress') return rule.subjects;
  return rule.peers.flatMap(upperBoundOf).flatMap((peer): PodSelection[] => {
    if (peer.type === 'pods') return [peer];
    return peer.type === 'any' || (peer.type === 'entity' && peer.entity === 'cluster') ? [ALL_PODS] : [];
  });
}

export function portsPath({ path, portsField }: Rule): string {
  return `${path}.${portsField}`;
}

/** Neighbouring numbers are merged into ranges. A range longer than this names no port in particular. */
const LONGEST_RUN = 8;

/** The ports that a rule names one by one. */
export function listedPortsOf(rule: Rule): { protocol: Protocol; port: number }[] {
  const ranges = toPortRanges(rule.ports);
  return PROTOCOLS.flatMap((protocol) =>
    ranges[protocol].flatMap(([first, last]) =>
      last - first < LONGEST_RUN
        ? Array.from({ length: last - first + 1 }, (_, step) => ({ protocol, port: first + step }))
        : [],
    ),
  );
}

/** Whether a rule leaves out some UDP ports. If it has the DNS port, it was probably written for DNS. */
export function singlesOutUdpPorts({ ports }: Rule): boolean {
  return subtractPorts(portRange('UDP', 1, LAST_PORT), ports).length > 0;
}

/** A pod's port. Its name is `""` if it has none. */
export type NamedPort = Omit<PodPort, 'sidecar'>;

/** Whether a rule allows a pod's port to some peer, by its number or by its name. */
export function allowsPort({ action, ports, portNames }: Rule, { name, protocol, port }: NamedPort): boolean {
  if (action !== 'allow') return false;
  if (intersectPorts(ports, portRange(protocol, port, port)).length > 0) return true;
  return portNames.some((one) => one.name === name && (one.protocol ?? protocol) === protocol);
}
