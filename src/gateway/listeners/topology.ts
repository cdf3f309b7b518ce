import { append } from '../../internal/data/collections.js';
import { NameMap } from '../model/name-map.js';
import { compareAge } from '../read/metadata.js';
import { admitsNamespace, isInDoubt, type NamespaceFinder } from '../read/namespaces.js';
import type { GatewaySpec, ListenerSetSpec, Owner } from '../read/read-owner.js';
import { GATEWAY, isKind } from '../read/read-reference.js';

/** A Gateway, or a ListenerSet whose Gateway exists. */
export interface Member {
  readonly owner: Owner;
  /** The owner itself, or its parent. */
  readonly gateway: GatewaySpec;
  /** What the Gateway's `allowedListeners` says of it. Malformed input leaves that `unknown`. */
  readonly standing: 'allowed' | 'not-allowed' | 'unknown';
}

/**
 * The members of each data plane, in the order of their precedence: Gateways, then ListenerSets, each
 * oldest first.
 */
export function findDataPlanes(
  owners: readonly Owner[],
  namespaceOf: NamespaceFinder,
  options: { readonly mergeGateways: boolean },
): Member[][] {
  const planes = new Map<string | GatewaySpec, Member[]>();
  const join = (member: Member): void => {
    const { gateway } = member;
    append(planes, options.mergeGateways ? (gateway.className ?? gateway) : gateway, member);
  };
  const oldestFirst = [...owners].sort(compareAge);
  const gateways = new NameMap<GatewaySpec>();
  for (const owner of oldestFirst) {
    if (owner.kind !== 'Gateway') continue;
    gateways.set(owner.source.namespace, owner.source.name, owner);
    join({ owner, gateway: owner, standing: 'allowed' });
  }
  for (const owner of oldestFirst) {
    if (owner.kind !== 'ListenerSet' || !owner.parentRef || !isKind(owner.parentRef, GATEWAY)) continue;
    const gateway = gateways.get(owner.parentRef.namespace ?? owner.source.namespace, owner.parentRef.name);
    if (gateway) join({ owner, gateway, standing: findStanding(owner, gateway, namespaceOf) });
  }
  return [...planes.values()];
}

function findStanding(
  set: ListenerSetSpec,
  gateway: GatewaySpec,
  namespaceOf: NamespaceFinder,
): Member['standing'] {
  const namespace = namespaceOf(set.source.namespace);
  if (isInDoubt(gateway.allowedListeners, namespace)) return 'unknown';
  return admitsNamespace(gateway.allowedListeners, namespace) ? 'allowed' : 'not-allowed';
}
