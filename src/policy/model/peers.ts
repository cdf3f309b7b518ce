import type { AddressSet } from '../../ip/internal.js';
import type { ParsedSelector } from '../../labels/internal.js';
import { type PodSelection, selectionKey } from './pod-selection.js';
import type { EntityDescription } from './types.js';

/** A test on the other end of a connection. It is plain data. */
export type Peer = SimplePeer | CompoundPeer;

export type SimplePeer =
  AnyPeer | PodsPeer | SameLabelsPeer | AddressPeer | NodesPeer | DomainNamesPeer | EntityPeer;

export type CompoundPeer = PeerList | NotPeer | OwnPodPeer;

interface Written {
  /** Its path within the rule, such as `from[1]`. Absent if no single field stands for it. */
  readonly field?: string | undefined;
}

/** Every pod and every address. */
export interface AnyPeer extends Written {
  readonly type: 'any';
}

export interface PodsPeer extends PodSelection, Written {
  readonly type: 'pods';
}

/** A pod whose namespace has the same values for these keys as the subject's. Neither may lack a key. */
export interface SameLabelsPeer extends Written {
  readonly type: 'sameLabels';
  readonly keys: readonly string[];
}

/** `networks` matches any end that has such an address. Plugins differ on which ends an `ipBlock` matches. */
export interface AddressPeer extends Written {
  readonly type: 'ipBlock' | 'networks';
  readonly addresses: AddressSet;
}

/** The addresses of the Nodes that a selector selects. */
export interface NodesPeer extends Written {
  readonly type: 'nodes';
  readonly selector: ParsedSelector;
}

export interface DomainNamesPeer extends Written {
  readonly type: 'domainNames';
  /** In lower case, with no dot at the end. */
  readonly names: readonly string[];
  /**
   * What `*` stands for. With `within-label`, a leading `**.` is one label or more, and `*` alone any name.
   */
  readonly wildcard: 'any-text' | 'within-label';
}

export type Entity = EntityDescription['entity'];

/**
 * `host` is the subject's own node, and `remote-node` any other. `world` is every end that is no pod, node or
 * entity, and `cluster` is the rest. The other three match only the end of that name.
 */
export interface EntityPeer extends Written {
  readonly type: 'entity';
  readonly entity: Entity | 'world' | 'cluster';
}

export interface PeerList extends Written {
  readonly type: 'allOf' | 'anyOf';
  readonly peers: readonly Peer[];
}

export interface NotPeer extends Written {
  readonly type: 'not';
  readonly peer: Peer;
}

/** Applies `peer` to the pod that the rule selects, in place of the other end. */
export interface OwnPodPeer extends Written {
  readonly type: 'ownPod';
  readonly peer: Peer;
}

/** The peers of a rule that names none. */
export const ANY_PEER: readonly Peer[] = [{ type: 'any' }];

/** The simple peers that a peer is made of, also those under `not` and `ownPod`. */
export function simplePeersOf(peer: Peer): readonly SimplePeer[] {
  if ('peers' in peer) return peer.peers.flatMap(simplePeersOf);
  return 'peer' in peer ? simplePeersOf(peer.peer) : [peer];
}

/** A peer, and all the peers that it is made of. */
export function partsOf(peer: Peer): readonly Peer[] {
  if ('peers' in peer) return [peer, ...peer.peers.flatMap(partsOf)];
  return 'peer' in peer ? [peer, ...partsOf(peer.peer)] : [peer];
}

/** Whether a peer or any part of it passes a test. */
export function hasPart(peer: Peer, test: (part: Peer) => boolean): boolean {
  if (test(peer)) return true;
  if ('peers' in peer) return peer.peers.some((part) => hasPart(part, test));
  return 'peer' in peer && hasPart(peer.peer, test);
}

/** Simple peers that together match every end that a peer matches, for any subject. They may match more. */
export function upperBoundOf(peer: Peer): readonly SimplePeer[] {
  switch (peer.type) {
    case 'anyOf':
      return peer.peers.flatMap(upperBoundOf);
    case 'allOf': {
      const bounds = peer.peers.map(upperBoundOf);
      return bounds.find((bound) => bound.every(({ type }) => type !== 'any')) ?? [{ type: 'any' }];
    }
    case 'not':
    case 'ownPod':
    case 'sameLabels':
      return [{ type: 'any' }];
    default:
      return [peer];
  }
}

export function isAddressPeer(peer: Peer): peer is AddressPeer | NodesPeer {
  return peer.type === 'ipBlock' || peer.type === 'networks' || peer.type === 'nodes';
}

/** Gives a peer's addresses, or a number that is equal for equal sets of them. */
export type AddressesKey = (peer: AddressPeer | NodesPeer) => AddressSet | number;

/** Equal for peers that match in the same way. */
export function peerKey(peer: Peer, addressesOf: AddressesKey): string {
  const keysOf = (parts: readonly Peer[]): string[] => parts.map((part) => peerKey(part, addressesOf));
  switch (peer.type) {
    case 'any':
      return peer.type;
    case 'pods':
      return `pods(${selectionKey(peer)})`;
    case 'sameLabels':
      return `sameLabels(${JSON.stringify(peer.keys)})`;
    case 'ipBlock':
    case 'networks':
      return `${peer.type}(${addressesOf(peer)})`;
    case 'nodes':
      return `nodes(${peer.selector.text} ${addressesOf(peer)})`;
    case 'domainNames':
      return `domainNames(${peer.wildcard} ${JSON.stringify(peer.names)})`;
    case 'entity':
      return `entity(${peer.entity})`;
    case 'allOf':
    case 'anyOf':
      return `${peer.type}(${keysOf(peer.peers)})`;
    case 'not':
    case 'ownPod':
      return `${peer.type}(${keysOf([peer.peer])})`;
  }
}
