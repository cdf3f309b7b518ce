import { append } from '../../internal/data/collections.js';
import { NameMap } from '../model/name-map.js';
import { compareAge } from '../read/metadata.js';
import { admitsNamespace, isInDoubt, type NamespaceFinder } from '../read/namespaces.js';
import type { GatewaySpec, ListenerOwner, ListenerSetSpec } from '../read/read-owner.js';
import { GATEWAY, isKind } from '../read/read-reference.js';

/** A Gateway, or a ListenerSet whose Gateway exists. */
export interface DataPlaneMember {
  readonly owner: ListenerOwner;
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
  owners: readonly ListenerOwner[],
  namespaceOf: NamespaceFinder,
  options: { readonly mergeGateways: boolean },
): DataPlaneMember[][] {
  const planes = new Map<string | GatewaySpec, DataPlaneMember[]>();
  const join = (member: DataPlaneMember): void => {
    const { gateway } = member;
    append(planes, options.mergeGateways ? (gateway.className ?? gateway) : gateway, member);
  };
  const oldestFirst = [...owners].sort(compareAge);
  const gateways = new NameMap<GatewaySpec>();
  for (const owner of oldestFirst) {
    if (owner.kind !== 'Gateway') continue;
    gateways.set(owner.object.namespace, owner.object.name, owner);
    join({ owner, gateway: owner, standing: 'allowed' });
  }
  for (const owner of oldestFirst) {
    if (owner.kind !== 'ListenerSet' || !owner.parentRef || !isKind(owner.parentRef, GATEWAY)) continue;
    const gateway = gateways.get(owner.parentRef.namespace ?? owner.object.namespace, owner.parentRef.name);
    if (gateway) join({ owner, gateway, standing: findStanding(owner, gateway, namespaceOf) });
  }
  return [...planes.values()];
}

function findStanding(
  set: ListenerSetSpec,
  gateway: GatewaySpec,
  namespaceOf: NamespaceFinder,
): DataPlaneMember['standing'] {
  const namespace = namespaceOf(set.object.namespace);
  if (isInDoubt(gateway.allowedListeners, namespace)) return 'unknown';
  return admitsNamespace(gateway.allowedListeners, namespace) ? 'allowed' : 'not-allowed';
}
