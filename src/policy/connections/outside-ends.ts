import { NO_ITEMS } from '../../internal/data/values.js';
import { type Address, AddressSet, findAddress, type NumericRange } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import type { EvaluationContext } from '../evaluate/side.js';
import { type PortMap, PortMaps } from '../matrix/port-map.js';
import { ENTITIES, entityEndpoint, type OutsideEndpoint, outsideEndpoint } from '../model/endpoints.js';
import { isAddressPeer, type SimplePeer } from '../model/peers.js';
import { rangeBelow } from '../model/ranges.js';
import { AddressPieces } from './address-pieces.js';

/**
 * All that is not a pod, as the columns of a matrix: one address of each piece that the policies or nodes of
 * some clusters tell apart, then the domain names in their rules, then the entities.
 */
export class OutsideEnds {
  readonly pieces: AddressPieces;
  /** For each column that is an address, the number of its piece. A piece that has only pods is no column. */
  readonly piecesByColumn: number[] = [];
  readonly endpoints: OutsideEndpoint[] = [];
  readonly maps: PortMaps;
  /** All ports in the columns that are addresses. */
  readonly addresses: PortMap;
  /** For maps over the pieces. */
  readonly pieceMaps: PortMaps;

  constructor(clusters: readonly Cluster[]) {
    const parts = clusters.map((cluster) => cluster.index(PolicyParts));
    const nodes = clusters.flatMap((cluster) =>
      [...cluster.nodeAddresses()].map((one) => AddressSet.from(one)),
    );
    this.pieces = new AddressPieces(parts.flatMap(({ blocks }) => blocks).concat(nodes));
    for (const [number, piece] of this.pieces.all.entries()) {
      const sample = sampleOutside(clusters, piece);
      if (sample === undefined) continue;
      this.piecesByColumn.push(number);
      this.endpoints.push(sample);
    }
    const hosts = parts.flatMap(({ peers }) => peers.flatMap(hostsOf));
    for (const host of [...new Set(hosts)].sort())
      this.endpoints.push(outsideEndpoint(host, undefined, host));
    this.endpoints.push(...ENTITIES.map(entityEndpoint));
    this.maps = new PortMaps(this.endpoints.length);
    this.addresses = this.maps.at(rangeBelow(this.piecesByColumn.length));
    this.pieceMaps = new PortMaps(this.pieces.all.length);
  }
}

/** One address of a range that is outside in some cluster. A range such as a pod's /32 has none. */
export function sampleOutside(
  clusters: readonly Cluster[],
  range: NumericRange,
): OutsideEndpoint | undefined {
  const address = findAddress(range, (one) => clusters.some((cluster) => !leadsToPods(cluster, one)));
  return address && outsideEndpoint(address.text, address);
}

function leadsToPods(cluster: Cluster, { text }: Address): boolean {
  return cluster.podsAt(text).length > 0 || cluster.servicesAt(text).some(({ selector }) => selector);
}

export function hostsOf(peer: SimplePeer): readonly string[] {
  return peer.type === 'domainNames' ? peer.names : NO_ITEMS;
}

/** The sets of addresses that some peers tell from the rest. */
export function addressSetsOf(
  { cluster, behaviour }: EvaluationContext,
  peers: readonly SimplePeer[],
): AddressSet[] {
  const sets = peers.filter(isAddressPeer).map((peer) => cluster.addressesOf(peer));
  const tellsNodesApart = peers.some(
    ({ type }) => type === 'entity' || (type === 'ipBlock' && behaviour.ipBlocks === 'world-only'),
  );
  return tellsNodesApart ? sets.concat(cluster.index(NodeAddresses).set) : sets;
}

class NodeAddresses {
  readonly set: AddressSet;

  constructor(cluster: Cluster) {
    this.set = AddressSet.from(cluster.nodeAddresses());
  }
}
