import { type AddressSet, holdsAddress, rangesOf } from '../../ip/internal.js';
import { entityEndpoint, type OutsideEndpoint, outsideEndpoint } from '../model/endpoints.js';
import { upperBoundOf } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { intersectPorts, type PortSet, portRange, uniteAllPorts } from '../model/port-set.js';
import { firstAddressOf } from './covering.js';
import { commonPodRange, DNS_PORT, type DnsServers, linkLocal, privateRanges } from './dns-servers.js';
import { allowsPort, singlesOutUdpPorts } from './rule-ports.js';

/** What an egress rule suggests about the DNS servers, whose addresses are not known. */
export interface DnsHints {
  /** Whether it allows a DNS port to a block. */
  readonly hasBlock: boolean;
  readonly hasIpv4Block: boolean;
  readonly mayHoldServer: boolean;
  /** A rule for DNS on a node, or on a link-local address, shows a node-local cache there. */
  readonly nodes: readonly OutsideEndpoint[];
  readonly linkLocal: OutsideEndpoint | undefined;
}

/** Every UDP port on which a DNS server may listen. */
export function dnsPortsOf({ pods }: DnsServers): PortSet {
  const numbers = [DNS_PORT, ...pods.flatMap(({ ports }) => ports)];
  return uniteAllPorts(numbers.map((port) => portRange('UDP', port, port)));
}

export function dnsHintsOf(rule: Rule, dnsPorts: PortSet, servers: DnsServers): DnsHints {
  const peers = rule.action === 'allow' && intersectPorts(rule.ports, dnsPorts).length > 0 ? rule.peers : [];
  const blocks = peers
    .flatMap(upperBoundOf)
    .flatMap((peer) => (peer.type === 'ipBlock' || peer.type === 'networks' ? [peer.addresses] : []));
  const allowsDns = allowsPort(rule, { name: '', protocol: 'UDP', port: DNS_PORT });
  const cache = allowsDns ? blocks.find((block) => linkLocal().contains(block)) : undefined;
  const address = cache && firstAddressOf(cache);
  const nodes = (['host', 'remote-node'] as const).filter((entity) =>
    peers.some((peer) => peer.type === 'entity' && peer.entity === entity),
  );
  return {
    hasBlock: blocks.length > 0,
    hasIpv4Block: blocks.some((block) => rangesOf(block, 'ipv4').length > 0),
    mayHoldServer: blocks.some((block) => mayHoldServer(rule, block, servers)),
    nodes: allowsDns && singlesOutUdpPorts(rule) ? nodes.map(entityEndpoint) : [],
    linkLocal: cache && outsideEndpoint(address?.text ?? '', address),
  };
}

/**
 * Whether a block probably holds a DNS server: it is where clusters usually are, or its rule singles out some
 * UDP ports. The common rule "the internet, but no private range" is neither.
 */
function mayHoldServer(rule: Rule, addresses: AddressSet, { hasNodeCache, clusterIps }: DnsServers): boolean {
  if (addresses.overlaps(commonPodRange()) || privateRanges().contains(addresses)) return true;
  if (hasNodeCache)
    return addresses.overlaps(linkLocal()) || clusterIps.some((one) => holdsAddress(addresses, one));
  return singlesOutUdpPorts(rule);
}
