import { labelValue } from '../../internal/read/label-list.js';
import { type Address, holdsAddress, holdsFamily, type IpFamily } from '../../ip/internal.js';
import { matchesHost } from '../model/domain-names.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import type {
  AddressPeer,
  CompoundPeer,
  DomainNamesPeer,
  EntityPeer,
  NodesPeer,
  Peer,
  SameLabelsPeer,
} from '../model/peers.js';
import { selectsPod } from '../model/pod-selection.js';
import type { Rule, RulePorts } from '../model/policy.js';
import {
  intersectPorts,
  NO_PORTS,
  type PortSet,
  portRange,
  subtractPorts,
  uniteAllPorts,
} from '../model/port-set.js';
import { isNode, isOwnNode, isWorld, podOf, type Side } from './side.js';

/** Those of the asked ports on which a rule matches. */
export function matchRule(rule: Rule, side: Side, asked: PortSet): PortSet {
  const ports = intersectPorts(asked, portsOf(rule, side));
  return ports.length > 0 && matchesAnyPeer(rule, side) ? ports : NO_PORTS;
}

/** A rule's ports, with its names resolved on the destination pod. */
export function portsOf(rule: Rule, side: Side): PortSet {
  const ports = resolvePorts(rule, side);
  return rule.exceptPorts ? subtractPorts(ports, resolvePorts(rule.exceptPorts, side)) : ports;
}

/** Numbers, and names as the destination pod resolves them. */
export function resolvePorts({ ports, portNames }: RulePorts, side: Side): PortSet {
  if (portNames.length === 0) return ports;
  const { behaviour } = side;
  const pod = podOf(side.direction === 'ingress' ? side.subject : side.peer, behaviour);
  if (pod === undefined) return ports;
  const sets = [ports];
  for (const { name, protocol } of portNames) {
    // The admin CRDs accept an empty name, which must not match the ports that have none.
    if (name === '') continue;
    for (const port of side.cluster.portsToSearch(pod, name)) {
      if (port.name !== name || (protocol !== undefined && protocol !== port.protocol)) continue;
      if (port.sidecar && behaviour.portNames === 'no-sidecars') continue;
      sets.push(portRange(port.protocol, port.port, port.port));
      if (behaviour.portNames !== 'every') break;
    }
  }
  return uniteAllPorts(sets);
}

const FEW_PEERS = 8;

export function matchesAnyPeer(rule: Rule, side: Side): boolean {
  // An allowlist may have thousands of blocks. For a known address, one look-up in their union is enough.
  const isLong = rule.peers.length > FEW_PEERS && side.peer.addresses.length > 0;
  for (const peer of isLong ? side.cluster.unitedPeersOf(rule) : rule.peers) {
    if (matchesPeer(peer, rule, side)) return true;
  }
  return false;
}

export function matchesPeer(peer: Peer, rule: Rule, side: Side): boolean {
  switch (peer.type) {
    case 'pods': {
      const pod = podOf(side.peer, side.behaviour);
      // Admin and baseline rules never select a host-network pod.
      if (pod === undefined || (pod.hostNetwork && rule.tier.stage !== 'namespace')) return false;
      return selectsPod(peer, pod);
    }
    case 'any':
      return true;
    case 'ipBlock':
    case 'networks':
    case 'nodes':
      return matchesAddresses(peer, rule, side);
    case 'domainNames':
      return matchesDomainNames(peer, side);
    case 'entity':
      return matchesEntity(peer, side);
    case 'sameLabels':
      return hasSameLabels(peer, side);
    default:
      return matchesCompound(peer, rule, side);
  }
}

function matchesCompound(peer: CompoundPeer, rule: Rule, side: Side): boolean {
  switch (peer.type) {
    case 'allOf':
      return peer.peers.every((part) => matchesPeer(part, rule, side));
    case 'anyOf':
      return peer.peers.some((part) => matchesPeer(part, rule, side));
    case 'not':
      return !matchesPeer(peer.peer, rule, side);
    case 'ownPod':
      return matchesPeer(peer.peer, rule, { ...side, peer: side.subject });
  }
}

function matchesDomainNames(names: DomainNamesPeer, { peer, behaviour }: Side): boolean {
  if (peer.type !== 'outside' || peer.entity !== undefined) return false;
  if (peer.host === undefined) return behaviour.addressHasName;
  return behaviour.domainNames !== 'nothing' && matchesHost(names, peer.host);
}

function matchesEntity({ entity }: EntityPeer, side: Side): boolean {
  const { peer } = side;
  if (entity === 'world') return isWorld(side, peer);
  if (entity === 'cluster') return !isWorld(side, peer);
  if (entity === 'host') return isOwnNode(side);
  if (entity === 'remote-node') return isNode(side, peer) && !isOwnNode(side);
  return peer.type === 'outside' && peer.entity === entity;
}

function hasSameLabels({ keys }: SameLabelsPeer, { subject, peer, behaviour }: Side): boolean {
  const own = subject.template?.namespace.labels;
  const other = podOf(peer, behaviour)?.namespace.labels;
  if (own === undefined || other === undefined) return false;
  return keys.every(
    (key) => labelValue(own, key) !== undefined && labelValue(own, key) === labelValue(other, key),
  );
}

function matchesAddresses(peer: AddressPeer | NodesPeer, { action }: Rule, side: Side): boolean {
  const { cluster, behaviour, peer: endpoint, family } = side;
  if (peer.type === 'ipBlock') {
    if (behaviour.ipBlocks === 'outside-only' && podOf(endpoint, behaviour)) return false;
    if (behaviour.ipBlocks === 'world-only' && !isWorld(side, endpoint)) return false;
  }
  if (peer.type === 'nodes' && (endpoint.type !== 'outside' || endpoint.entity !== undefined)) {
    if (!(endpoint.template?.hostNetwork ?? isNode(side, endpoint))) return false;
    if (peer.selector.requirements.length === 0) return true;
  }
  const addresses = cluster.addressesOf(peer);
  const address = addressIn(endpoint, family);
  if (address) return holdsAddress(addresses, address);
  if (holdsFamily(addresses, family)) return true;
  // A block that is all of the other family, such as `::/0` for IPv4, cannot hold the unknown address.
  return (
    behaviour.unknownAddressIn.includes(action) &&
    !holdsFamily(addresses, family === 'ipv4' ? 'ipv6' : 'ipv4')
  );
}

/** Ends that share no family are each evaluated by the address that they have. */
export function addressIn({ addresses }: ResolvedEndpoint, family: IpFamily): Address | undefined {
  for (const address of addresses) if (address.family === family) return address;
  return addresses[0];
}
