import { coversHost } from '../../internal/kube/network.js';
import { type Address, holdsAddress, holdsFamily, type IpFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import type { PodTemplate, ResolvedEndpoint } from '../model/endpoints.js';
import type {
  Action,
  AddressPeer,
  Direction,
  DomainNamesPeer,
  NodesPeer,
  Peer,
  Rule,
} from '../model/policy.js';
import { intersectPorts, NO_PORTS, type PortSet, portRange, uniteAllPorts } from '../model/port-set.js';
import { selectsPod } from '../model/selection-index.js';

/** How the points that Kubernetes leaves open are read. Caveats come from trying the other readings. */
export interface PluginBehaviour {
  readonly hostNetwork: 'node' | 'pod';
  readonly ipBlocks: 'any-address' | 'outside-only';
  /** Whether a pod may always reach its own node, as the node may always reach the pod. */
  readonly ownNodeEgress: boolean;
  /** Which of a pod's ports a name stands for. */
  readonly portNames: 'first' | 'every' | 'no-sidecars';
  /** What `domainNames` match: a host that the query names, nothing, or also any address outside. */
  readonly domainNames: 'named-host' | 'nothing' | 'any-outside';
  /** The actions of the rules in whose blocks an unknown address is taken to lie. */
  readonly unknownAddressIn: readonly Action[];
}

export const DEFAULT_BEHAVIOUR: PluginBehaviour = {
  hostNetwork: 'node',
  ipBlocks: 'any-address',
  ownNodeEgress: false,
  portNames: 'first',
  domainNames: 'named-host',
  unknownAddressIn: [],
};

/** A cluster, read in one way. */
export interface EvaluationContext {
  readonly cluster: Cluster;
  readonly behaviour: PluginBehaviour;
}

/** One side of a connection: the end whose policies are asked, and the other end. */
export interface Side extends EvaluationContext {
  readonly direction: Direction;
  readonly subject: ResolvedEndpoint;
  readonly peer: ResolvedEndpoint;
  readonly family: IpFamily;
}

export function sideOf(
  { cluster, behaviour }: EvaluationContext,
  direction: Direction,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  family: IpFamily,
): Side {
  const isEgress = direction === 'egress';
  return { cluster, behaviour, direction, subject: isEgress ? from : to, peer: isEgress ? to : from, family };
}

/** What a NetworkPolicy sees of an end: nothing, unless it counts as a pod. */
export function podOf({ template }: ResolvedEndpoint, behaviour: PluginBehaviour): PodTemplate | undefined {
  return template?.hostNetwork && behaviour.hostNetwork === 'node' ? undefined : template;
}

/** Those of the asked ports on which a rule matches. `isAdmin` is for a rule of either admin tier. */
export function matchRule(rule: Rule, isAdmin: boolean, side: Side, asked: PortSet): PortSet {
  const ports = intersectPorts(asked, portsOf(rule, side));
  return ports.length > 0 && matchesAnyPeer(rule, isAdmin, side) ? ports : NO_PORTS;
}

/** A rule's ports, with its names resolved on the destination pod. */
export function portsOf({ ports, portNames }: Rule, side: Side): PortSet {
  if (portNames.length === 0) return ports;
  const { behaviour } = side;
  const declared = podOf(side.direction === 'ingress' ? side.subject : side.peer, behaviour)?.ports;
  if (declared === undefined) return ports;
  const sets = [ports];
  for (const { name, protocol } of portNames) {
    for (const port of declared) {
      if (port.name !== name || (protocol !== undefined && protocol !== port.protocol)) continue;
      if (port.sidecar && behaviour.portNames === 'no-sidecars') continue;
      sets.push(portRange(port.protocol, port.port, port.port));
      if (behaviour.portNames !== 'every') break;
    }
  }
  return uniteAllPorts(sets);
}

const FEW_PEERS = 8;

export function matchesAnyPeer(rule: Rule, isAdmin: boolean, side: Side): boolean {
  // An allowlist may have thousands of blocks. A known address is in one of them just if it is in their
  // union.
  const isLong = rule.peers.length > FEW_PEERS && side.peer.addresses.length > 0;
  for (const peer of isLong ? side.cluster.unitedPeersOf(rule) : rule.peers) {
    if (matchesPeer(peer, rule.action, isAdmin, side)) return true;
  }
  return false;
}

function matchesPeer(peer: Peer, action: Action, isAdmin: boolean, side: Side): boolean {
  switch (peer.type) {
    case 'any':
      return true;
    case 'pods': {
      const pod = podOf(side.peer, side.behaviour);
      return pod !== undefined && !(isAdmin && pod.hostNetwork) && selectsPod(peer, pod);
    }
    case 'domainNames':
      return matchesDomainNames(peer, side);
    default:
      return matchesAddresses(peer, action, side);
  }
}

function matchesDomainNames({ names }: DomainNamesPeer, { peer, behaviour }: Side): boolean {
  if (peer.type !== 'outside') return false;
  const { host } = peer;
  if (host === undefined) return behaviour.domainNames === 'any-outside';
  return behaviour.domainNames !== 'nothing' && names.some((pattern) => coversHost(pattern, host));
}

function matchesAddresses(peer: AddressPeer | NodesPeer, action: Action, side: Side): boolean {
  const { cluster, behaviour, peer: end, family } = side;
  if (peer.type === 'ipBlock' && behaviour.ipBlocks === 'outside-only' && podOf(end, behaviour)) return false;
  if (peer.type === 'nodes' && end.template) {
    if (!end.template.hostNetwork) return false;
    if (peer.selector.requirements.length === 0) return true;
  }
  const addresses = cluster.addressesOf(peer);
  const address = addressIn(end, family);
  if (address) return holdsAddress(addresses, address);
  if (holdsFamily(addresses, family)) return true;
  // A block that is the whole of the other family has been decided: the address is not in it.
  return (
    behaviour.unknownAddressIn.includes(action) &&
    !holdsFamily(addresses, family === 'ipv4' ? 'ipv6' : 'ipv4')
  );
}

/** Ends that share no family are each evaluated by the address that they have. */
function addressIn({ addresses }: ResolvedEndpoint, family: IpFamily): Address | undefined {
  for (const address of addresses) if (address.family === family) return address;
  return addresses[0];
}
