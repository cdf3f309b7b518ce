import { getOrCreate } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { assessDataPlane, type HealthContext, type OwnerState } from '../listeners/health.js';
import { type GatewayCluster, type ResolvedMember, resolve, takesPart } from '../listeners/resolution.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import { type Controller, readOwnership } from '../options/controller.js';
import type { ListenerOwner } from '../read/read-owner.js';
import type { ParentRef } from '../read/read-reference.js';
import { ListenerGroup } from './listener-group.js';

/** What one controller decides about listeners. Status, routing and the preview all start from it. */
export interface GatewayDecision {
  readonly cluster: GatewayCluster;
  /** Every data plane, other controllers' too. */
  readonly planes: readonly (readonly ResolvedMember[])[];
  /** The controller's Gateways and ListenerSets, by data plane. */
  readonly states: readonly (readonly OwnerState[])[];
  readonly health: HealthContext;
  /** The routes, not yet read. Pass each to `attachRoute`. */
  readonly routes: readonly InputObject[];
  /** What a parentRef of a route in `namespace` names; `undefined` if it is missing or another controller's. */
  readonly findParent: (ref: ParentRef, namespace: string) => RouteParent | undefined;
}

/** A Gateway or ListenerSet that is, or may be, this controller's. */
export interface RouteParent {
  /** Absent if the object is not known to be this controller's. */
  readonly listeners: ListenerGroup | undefined;
  /** False if malformed input keeps us from writing status about it. */
  readonly known: boolean;
}

const UNKNOWN: RouteParent = { listeners: undefined, known: false };

export function decide(
  resources: Resources,
  cluster: GatewayCluster,
  controller: Controller,
  problems: Problems,
): GatewayDecision {
  const { references } = cluster;
  const reason = 'InvalidCertificateRef';
  const certificates = { targets: [references.secrets()], wrongKind: reason, unusable: reason };
  const health: HealthContext = { controller, references, certificates };
  const ownershipOf = readOwnership(resources, controller, problems);
  const planes = resolve(cluster, controller);
  const states: OwnerState[][] = [];
  const parents = new Map<ListenerOwner, RouteParent | undefined>();
  for (const owner of cluster.owners) {
    if (owner.kind === 'ListenerSet' && !owner.parentRef) parents.set(owner, UNKNOWN);
  }
  for (const plane of planes) {
    // The Gateways of a data plane are of one class.
    const ownership = plane[0] && ownershipOf(plane[0].gateway);
    if (ownership === 'ours') states.push(assessDataPlane(plane, health));
    else for (const { owner } of plane) parents.set(owner, ownership === 'foreign' ? undefined : UNKNOWN);
  }
  for (const state of states.flat()) {
    const listeners = new ListenerGroup(state.listeners.filter(({ resolved }) => takesPart(resolved)));
    parents.set(state.owner, { listeners, known: isKnown(state) });
  }
  const routes = readInputObjects(resources, 'routes', problems);
  return { cluster, planes, states, health, routes, findParent: parentFinder(parents, cluster) };
}

/** Whether we know enough of an object to write its status. */
export function isKnown({ owner, permission }: OwnerState): boolean {
  return owner.isValid && permission !== 'unknown';
}

function parentFinder(
  parents: ReadonlyMap<ListenerOwner, RouteParent | undefined>,
  { mayHaveLost }: GatewayCluster,
): GatewayDecision['findParent'] {
  // By namespace and then name, so that no key has to be built for each route.
  type ByNamespace = Map<string, Map<string, RouteParent | undefined>>;
  const byKind: Record<ListenerOwner['kind'], ByNamespace> = { Gateway: new Map(), ListenerSet: new Map() };
  for (const [{ kind, object }, parent] of parents)
    getOrCreate(byKind[kind], object.namespace, () => new Map()).set(object.name, parent);
  return (ref, namespace) => {
    const { group, kind } = ref;
    if (group !== GATEWAY_GROUP || (kind !== 'Gateway' && kind !== 'ListenerSet')) return undefined;
    const byName = byKind[kind].get(ref.namespace ?? namespace);
    if (byName?.has(ref.name)) return byName.get(ref.name);
    // A ListenerSet is also absent from the map if its Gateway was lost.
    return mayHaveLost.Gateway || mayHaveLost[kind] ? UNKNOWN : undefined;
  };
}
