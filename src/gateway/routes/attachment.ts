import { quote } from '../../internal/data/describe.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { MEANINGLESS_SELECTOR } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { LabelledNamespace } from '../read/namespaces.js';
import type { ParentRef } from '../read/read-reference.js';
import { type RouteSpec, readRoute } from '../read/read-route.js';
import type { GatewayDecision } from './decision.js';
import type { ListenerGroup } from './listener-group.js';

/** Where one route attaches. */
export interface RouteState {
  readonly spec: RouteSpec;
  /** One for each parentRef that names, or may name, an object of this controller. */
  readonly parents: readonly ParentAttachment[];
  /** The listeners that it attaches to, each once. */
  readonly listeners: readonly ListenerState[];
}

/** The outcome of one parentRef. */
export interface ParentAttachment {
  readonly ref: ParentRef;
  /** Why the route is not accepted there. */
  readonly refusal: ConditionFailure | undefined;
  /** False if the parent is too malformed to evaluate. The stored status entry for it is then kept. */
  readonly known: boolean;
}

/** Reads a route and finds its listeners. Gives `undefined` if the route's name or namespace is invalid. */
export function attachRoute(object: InputObject, decision: GatewayDecision): RouteState | undefined {
  const hasValidMetadata = object.isValid;
  const spec = readRoute(object);
  if (!hasValidMetadata) return undefined;
  const namespace = decision.cluster.namespaceOf(object.namespace);
  const parents: ParentAttachment[] = [];
  let listeners: readonly ListenerState[] = NO_ITEMS;
  for (const ref of spec.parentRefs) {
    const parent = decision.findParent(ref, object.namespace);
    if (parent === undefined) continue;
    const found = parent.listeners ? findListeners(parent.listeners, ref, spec, namespace) : [];
    if (Array.isArray(found))
      listeners = listeners.length === 0 ? found : [...new Set([...listeners, ...found])];
    parents.push({ ref, refusal: Array.isArray(found) ? undefined : found, known: parent.known });
  }
  return { spec, parents, listeners };
}

const MALFORMED_HOSTNAMES: ConditionFailure = {
  reason: 'UnsupportedValue',
  message: 'spec.hostnames is malformed',
};
const NO_SHARED_HOST: ConditionFailure = {
  reason: 'NoMatchingListenerHostname',
  message: 'no listener that admits the route has a hostname that intersects one of spec.hostnames',
};

/** The listeners that take the route, or which of the API's three steps left none. */
function findListeners(
  all: ListenerGroup,
  ref: ParentRef,
  { hostnames, object }: RouteSpec,
  namespace: LabelledNamespace,
): ListenerState[] | ConditionFailure {
  if (hostnames === undefined) return MALFORMED_HOSTNAMES;
  const named = all.narrow(ref.sectionName, ref.port);
  if (named === undefined) return { reason: 'NoMatchingParent', message: explainNoMatch(all, ref) };
  const route = { kind: object.kind, namespace, hostnames };
  const listeners = named.matching(route);
  if (listeners.length > 0) return listeners;
  if (named.admitsAny(route)) return NO_SHARED_HOST;
  const hint = named.hasMeaninglessSelector() ? `; one ${MEANINGLESS_SELECTOR}` : '';
  const message = `no matching listener admits kind ${object.kind} from namespace "${object.namespace}"${hint}`;
  return { reason: 'NotAllowedByListeners', message };
}

function explainNoMatch(all: ListenerGroup, { kind, sectionName, port }: ParentRef): string {
  if (all.narrow(undefined, undefined) === undefined) return `the ${kind} is not allowed by its Gateway`;
  const named = sectionName === undefined ? '' : ` named ${quote(sectionName)}`;
  return `the ${kind} has no listener${named}${port === undefined ? '' : ` on port ${port}`}`;
}
