import { quote } from '../../internal/data/describe.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { MEANINGLESS_SELECTOR } from '../listeners/explain.js';
import {
  assessDataPlane,
  type HealthContext,
  type ListenerState,
  type OwnerState,
} from '../listeners/health.js';
import { type Cluster, type ResolvedMember, resolve, takesPart } from '../listeners/resolution.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import { NameMap } from '../model/name-map.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import { withItem } from '../model/short-list.js';
import { type Controller, mayHaveLost, readOwnership } from '../options/controller.js';
import type { Namespace } from '../read/namespaces.js';
import type { ListenerOwner } from '../read/read-owner.js';
import type { ParentRef } from '../read/read-reference.js';
import { type RouteSpec, readRoute } from '../read/read-route.js';
import { ListenerGroup } from './listener-group.js';

/** One controller's whole decision. Status, the data plane's view and the preview are all read off it. */
export interface Decision {
  /** Every data plane, other controllers' too. */
  readonly planes: readonly (readonly ResolvedMember[])[];
  /** The controller's Gateways and ListenerSets, by data plane. */
  readonly states: readonly (readonly OwnerState[])[];
  readonly judge: HealthContext;
  /** Attaches the routes, one at a time, so that little is held of each. It can be gone through once. */
  readonly routes: Iterable<RouteState>;
}

export interface RouteState {
  readonly spec: RouteSpec;
  /** One for each parentRef that names, or may name, an object of this controller. */
  parents: readonly ParentVerdict[];
  /** The listeners that it attaches to, each once. */
  listeners: readonly ListenerState[];
}

export interface ParentVerdict {
  readonly ref: ParentRef;
  /** Why the route is not accepted there. */
  readonly refusal: ConditionFailure | undefined;
  /** False where the parent is too malformed to judge by. What status says of it then stays. */
  readonly known: boolean;
}

/** What a parentRef can lead to. `listeners` are absent where they are not known to be ours. */
interface Parent {
  readonly listeners: ListenerGroup | undefined;
  readonly known: boolean;
}

const FOREIGN: Parent = { listeners: undefined, known: true };
const UNKNOWN: Parent = { listeners: undefined, known: false };

export function decide(
  resources: Resources,
  cluster: Cluster,
  controller: Controller,
  problems: Problems,
): Decision {
  const { references } = cluster;
  const reason = 'InvalidCertificateRef';
  const certificates = { targets: [references.secrets()], wrongKind: reason, unusable: reason };
  const judge: HealthContext = { controller, references, certificates };
  const ownershipOf = readOwnership(resources, controller, problems);
  const parents = new Parents(cluster.owners, problems);
  const planes = resolve(cluster, controller);
  const states: OwnerState[][] = [];
  for (const plane of planes) {
    // The Gateways of a data plane are of one class.
    const ownership = plane[0] && ownershipOf(plane[0].gateway);
    if (ownership === 'ours') states.push(assessDataPlane(plane, judge));
    else for (const { owner } of plane) parents.set(owner, ownership === 'foreign' ? FOREIGN : UNKNOWN);
  }
  for (const state of states.flat()) {
    const listeners = new ListenerGroup(state.listeners.filter(({ verdict }) => takesPart(verdict)));
    parents.set(state.owner, { listeners, known: isKnown(state) });
  }
  const routes = attachAll(readInputObjects(resources, 'routes', problems), cluster, parents);
  return { planes, states, judge, routes };
}

/** Whether we know enough of an object to write its status. */
export function isKnown({ owner, standing }: OwnerState): boolean {
  return owner.sound && standing !== 'unknown';
}

class Parents {
  private readonly byKind = { Gateway: new NameMap<Parent>(), ListenerSet: new NameMap<Parent>() };
  private readonly ifMissing: Record<ListenerOwner['kind'], Parent>;

  constructor(owners: readonly ListenerOwner[], problems: Problems) {
    const lostGateway = mayHaveLost(problems, 'gateways');
    this.ifMissing = {
      Gateway: lostGateway ? UNKNOWN : FOREIGN,
      ListenerSet: lostGateway || mayHaveLost(problems, 'listenerSets') ? UNKNOWN : FOREIGN,
    };
    for (const owner of owners)
      if (owner.kind === 'ListenerSet' && !owner.parentRef) this.set(owner, UNKNOWN);
  }

  set({ kind, object }: ListenerOwner, parent: Parent): void {
    this.byKind[kind].set(object.namespace, object.name, parent);
  }

  find({ group, kind, namespace, name }: ParentRef, ownNamespace: string): Parent {
    if (group !== GATEWAY_GROUP || (kind !== 'Gateway' && kind !== 'ListenerSet')) return FOREIGN;
    return this.byKind[kind].get(namespace ?? ownNamespace, name) ?? this.ifMissing[kind];
  }
}

function* attachAll(
  objects: readonly InputObject[],
  cluster: Cluster,
  parents: Parents,
): Iterable<RouteState> {
  for (const object of objects) {
    const hasSoundMetadata = object.isValid;
    const route: RouteState = { spec: readRoute(object), parents: NO_ITEMS, listeners: NO_ITEMS };
    if (!hasSoundMetadata) continue;
    const namespace = cluster.namespaceOf(object.namespace);
    for (const ref of route.spec.parentRefs) {
      const parent = parents.find(ref, object.namespace);
      if (parent === FOREIGN) continue;
      const refusal = parent.listeners && attachTo(parent.listeners, ref, route, namespace);
      route.parents = withItem(route.parents, { ref, refusal, known: parent.known });
    }
    yield route;
  }
}

const MALFORMED_HOSTNAMES: ConditionFailure = {
  reason: 'UnsupportedValue',
  message: 'spec.hostnames is malformed',
};
const NO_SHARED_HOST: ConditionFailure = {
  reason: 'NoMatchingListenerHostname',
  message: 'no listener that admits the route has a hostname that intersects one of spec.hostnames',
};

/** Adds the route to the listeners that take it, or says which of the API's three steps left none. */
function attachTo(
  all: ListenerGroup,
  ref: ParentRef,
  route: RouteState,
  namespace: Namespace,
): ConditionFailure | undefined {
  const { hostnames, object } = route.spec;
  if (hostnames === undefined) return MALFORMED_HOSTNAMES;
  const named = all.narrow(ref.sectionName, ref.port);
  if (named === undefined) return { reason: 'NoMatchingParent', message: explainNoMatch(all, ref) };
  const applicant = { kind: object.kind, namespace, hostnames };
  const isAttached = named.forEachMatch(applicant, (listener) => {
    if (listener.lastRoute === object) return;
    listener.lastRoute = object;
    listener.attachedRoutes++;
    route.listeners = withItem(route.listeners, listener);
  });
  if (isAttached) return undefined;
  if (named.admitsAny(applicant)) return NO_SHARED_HOST;
  const hint = named.hasMeaninglessSelector() ? `; one ${MEANINGLESS_SELECTOR}` : '';
  const message = `no matching listener admits kind ${object.kind} from namespace "${object.namespace}"${hint}`;
  return { reason: 'NotAllowedByListeners', message };
}

function explainNoMatch(all: ListenerGroup, { kind, sectionName, port }: ParentRef): string {
  if (all.narrow(undefined, undefined) === undefined) return `the ${kind} is not allowed by its Gateway`;
  const named = sectionName === undefined ? '' : ` named ${quote(sectionName)}`;
  return `the ${kind} has no listener${named}${port === undefined ? '' : ` on port ${port}`}`;
}
