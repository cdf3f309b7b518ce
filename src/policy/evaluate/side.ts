import type { IpFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import type { PluginBehaviour } from '../model/behaviour.js';
import { includesAddress, type PodTemplate, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction } from '../model/policy.js';
import type { Tier } from '../model/stack.js';

/** A cluster, and the choices under which it is evaluated. */
export interface EvaluationContext {
  readonly cluster: Cluster;
  readonly behaviour: PluginBehaviour;
  /** Gives the tiers to evaluate in place of the subject's own, such as a copy with fewer rules. */
  readonly tiersOf?: ((side: Side) => readonly Tier[]) | undefined;
}

/** One side of a connection: the end whose policies are evaluated, and the other end. */
export interface Side extends EvaluationContext {
  readonly direction: Direction;
  readonly subject: ResolvedEndpoint;
  readonly peer: ResolvedEndpoint;
  readonly family: IpFamily;
}

export function sideOf(
  { cluster, behaviour, tiersOf }: EvaluationContext,
  direction: Direction,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  family: IpFamily,
): Side {
  const isEgress = direction === 'egress';
  return {
    cluster,
    behaviour,
    tiersOf,
    direction,
    subject: isEgress ? from : to,
    peer: isEgress ? to : from,
    family,
  };
}

/** An endpoint's template, if policies treat it as a pod. By default a host-network pod is only its node. */
export function podOf({ template }: ResolvedEndpoint, behaviour: PluginBehaviour): PodTemplate | undefined {
  return template?.hostNetwork && behaviour.hostNetwork === 'node' ? undefined : template;
}

/** Whether an endpoint is a node: by its address, as a host-network pod, or as an entity. */
export function isNode({ cluster, behaviour }: EvaluationContext, endpoint: ResolvedEndpoint): boolean {
  if (endpoint.type !== 'outside') return podOf(endpoint, behaviour) === undefined;
  const { entity, addresses } = endpoint;
  if (entity !== undefined) return entity !== 'ingress' && entity !== 'health';
  return addresses.some(({ text }) => cluster.nodeAddresses().has(text));
}

/** Whether an endpoint is outside the cluster: no pod, node or entity. */
export function isWorld(context: EvaluationContext, endpoint: ResolvedEndpoint): boolean {
  return endpoint.type === 'outside' && endpoint.entity === undefined && !isNode(context, endpoint);
}

/** Whether the peer is the subject's own node: an address of it, or a host-network pod on it. */
export function isOwnNode(side: Side): boolean {
  const {
    subject: { node },
    peer,
    behaviour,
  } = side;
  if (peer.type === 'outside' && peer.entity !== undefined) return peer.entity === 'host';
  if (podOf(peer, behaviour)) return false;
  // A workload is on no node in particular.
  if (node === undefined || peer.type === 'workload')
    return behaviour.unknownNode === 'same' && isNode(side, peer);
  if (node.name !== '' && peer.node?.name === node.name) return true;
  return peer.addresses.some((address) => includesAddress(node.addresses, address));
}
