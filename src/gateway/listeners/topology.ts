import { append } from '../../internal/data/collections.js';
import { compareAge } from '../read/metadata.js';
import { admitsNamespace, isUndecidable, type NamespaceFinder } from '../read/namespaces.js';
import type { GatewaySpec, ListenerOwner, ListenerSetSpec } from '../read/read-owner.js';
import { GATEWAY, isKind, keyOfReference } from '../read/read-reference.js';

/** A Gateway, or a ListenerSet whose Gateway exists. */
export interface DataPlaneMember {
  readonly owner: ListenerOwner;
  /** The owner itself, or its parent. */
  readonly gateway: GatewaySpec;
  /** Whether the Gateway's `allowedListeners` admits it. With malformed input it is `unknown`. */
  readonly permission: 'allowed' | 'not-allowed' | 'unknown';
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
  const gateways = new Map<string, GatewaySpec>();
  for (const owner of oldestFirst) {
    if (owner.kind !== 'Gateway') continue;
    gateways.set(owner.key, owner);
    join({ owner, gateway: owner, permission: 'allowed' });
  }
  for (const owner of oldestFirst) {
    if (owner.kind !== 'ListenerSet' || !owner.parentRef || !isKind(owner.parentRef, GATEWAY)) continue;
    const gateway = gateways.get(keyOfReference(owner.parentRef, owner.object.namespace));
    if (gateway) join({ owner, gateway, permission: findPermission(owner, gateway, namespaceOf) });
  }
  return [...planes.values()];
}

function findPermission(
  set: ListenerSetSpec,
  gateway: GatewaySpec,
  namespaceOf: NamespaceFinder,
): DataPlaneMember['permission'] {
  const namespace = namespaceOf(set.object.namespace);
  if (isUndecidable(gateway.allowedListeners, namespace)) return 'unknown';
  return admitsNamespace(gateway.allowedListeners, namespace) ? 'allowed' : 'not-allowed';
}
