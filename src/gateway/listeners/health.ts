// Which listeners can carry traffic. An accepted listener cannot if it has no usable certificate or its
// owner is refused.

import { NO_ITEMS } from '../../internal/data/values.js';
import { type ConditionFailure, joinFailures, listSome } from '../model/condition-failure.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import type { Controller } from '../options/controller.js';
import type { NamespaceRule } from '../read/namespaces.js';
import { keyOfReference } from '../read/read-reference.js';
import { printKind, type ReferenceChecker, type ReferenceUsage } from '../references/references.js';
import { explainNotAllowed, explainRefusal } from './explain.js';
import type { ResolvedListener, ResolvedMember } from './resolution.js';
import type { DataPlaneMember } from './topology.js';

export interface ListenerState {
  readonly resolved: ResolvedListener;
  /** These two repeat the spec's, for the indexes of listeners. */
  readonly hostname: string | undefined;
  readonly namespaces: NamespaceRule;
  /** The route kinds that may attach. */
  readonly kinds: readonly string[];
  /** The keys of the Secrets that resolve. */
  readonly certificates: readonly string[];
  /** Why its certificates or `allowedRoutes.kinds` do not resolve. */
  readonly failures: readonly ConditionFailure[];
  /** Why it cannot carry traffic, in a message for its owner. Absent if it can. */
  outage: ConditionFailure | undefined;
}

export interface OwnerState extends DataPlaneMember {
  readonly listeners: readonly ListenerState[];
  /** Why it is `Accepted=False`. */
  readonly refusal: ConditionFailure | undefined;
  /** A Gateway's ListenerSets that are accepted. */
  readonly acceptedSets: OwnerState[];
}

/** What is needed to assess a listener, beside its resolution. */
export interface HealthContext {
  readonly controller: Controller;
  readonly references: ReferenceChecker;
  readonly certificates: ReferenceUsage;
}

/** The states of one data plane's members. Its Gateways come before their ListenerSets. */
export function assessDataPlane(plane: readonly ResolvedMember[], health: HealthContext): OwnerState[] {
  const parents = new Map<DataPlaneMember['gateway'], Parent>();
  return plane.map((member) => {
    const { owner, gateway, permission } = member;
    const listeners = member.listeners.map((resolved) => assessListener(resolved, health));
    const parent = parents.get(gateway);
    const imposed = parent ? refusalByParent(parent, permission) : health.controller.refusalOf(gateway);
    if (imposed) for (const listener of listeners) listener.outage ??= imposed;
    const refusal = imposed ?? (parent ? refusalOfSet(listeners) : refusalOfGateway(listeners));
    const state: OwnerState = { owner, gateway, permission, listeners, refusal, acceptedSets: [] };
    if (parent === undefined) {
      parents.set(gateway, { state, failsItsSets: imposed !== undefined || failsByListeners(state, health) });
    } else if (refusal === undefined) parent.state.acceptedSets.push(state);
    return state;
  });
}

interface Parent {
  readonly state: OwnerState;
  readonly failsItsSets: boolean;
}

/**
 * Whether a Gateway's ListenerSets stop serving because none of its own listeners is accepted. That happens
 * only under `reject-all`, and never because of malformed input.
 */
function failsByListeners({ owner, listeners, refusal }: OwnerState, { controller }: HealthContext): boolean {
  if (refusal === undefined || controller.keepServing || !owner.isValid) return false;
  return listeners.every(({ resolved }) => resolved.refusal !== 'Invalid');
}

function refusalByParent(
  { state, failsItsSets }: Parent,
  permission: DataPlaneMember['permission'],
): ConditionFailure | undefined {
  if (permission === 'not-allowed') return explainNotAllowed(state.gateway);
  return failsItsSets ? { reason: 'ParentNotAccepted', message: 'the Gateway is not accepted' } : undefined;
}

function refusalOfGateway(listeners: readonly ListenerState[]): ConditionFailure | undefined {
  if (listeners.some(({ resolved }) => resolved.refusal === undefined)) return undefined;
  return { reason: 'ListenersNotValid', message: `no listener is accepted: ${listOutages(listeners)}` };
}

function refusalOfSet(listeners: readonly ListenerState[]): ConditionFailure | undefined {
  if (listeners.some(({ outage }) => outage === undefined)) return undefined;
  return { reason: 'ListenersNotValid', message: `no listener can be used: ${listOutages(listeners)}` };
}

/** `web (HostnameConflict), tls (RefNotPermitted)`. */
export function listOutages(listeners: readonly ListenerState[]): string {
  const nameOf = ({ spec }: ResolvedListener): string => spec.name || `spec.listeners[${spec.index}]`;
  return listSome(
    listeners.map(({ resolved, outage }) => `${nameOf(resolved)} (${outage?.reason})`),
    ', ',
  );
}

const MALFORMED_TLS: ConditionFailure = { reason: 'InvalidCertificateRef', message: 'tls is malformed' };

function assessListener(resolved: ResolvedListener, health: HealthContext): ListenerState {
  const { object } = resolved.member.owner;
  const failures: ConditionFailure[] = resolved.spec.certificates ? [] : [MALFORMED_TLS];
  const certificates: string[] = [];
  for (const reference of resolved.spec.certificates ?? NO_ITEMS) {
    const failure = health.references.check(object, reference, health.certificates);
    if (failure) failures.push(failure);
    else certificates.push(keyOfReference(reference, object.namespace));
  }
  const outage =
    explainRefusal(resolved, 'owner', health.controller) ??
    // A listener serves as long as one of its certificates resolves.
    (certificates.length === 0 ? joinFailures(failures) : undefined) ??
    (resolved.authorities.state === 'malformed' ? resolved.authorities.failures[0] : undefined);
  return {
    resolved,
    hostname: resolved.spec.hostname,
    namespaces: resolved.spec.namespaces,
    kinds: narrowKinds(resolved, health.controller, failures),
    certificates,
    failures,
    outage,
  };
}

/**
 * The route kinds that the protocol, the controller and `allowedRoutes` all allow. Adds a failure if
 * `allowedRoutes` lists another.
 */
function narrowKinds(
  { spec, protocol }: ResolvedListener,
  controller: Controller,
  failures: ConditionFailure[],
): readonly string[] {
  const byProtocol = (spec.terminates && protocol?.terminatedRouteKinds) || protocol?.routeKinds || [];
  const isSupported = (kind: string): boolean => controller.routeKinds.includes(kind);
  const fitting = byProtocol.every(isSupported) ? byProtocol : byProtocol.filter(isSupported);
  if (spec.kinds.length === 0) return fitting;
  const listed = spec.kinds.filter(({ group, kind }) => group === GATEWAY_GROUP && fitting.includes(kind));
  if (listed.length < spec.kinds.length) {
    const unfit = spec.kinds.filter((kind) => !listed.includes(kind)).map(printKind);
    const message = `allowedRoutes.kinds has ${unfit.join(', ')}; this listener can take ${fitting.join(', ') || 'none'}`;
    failures.push({ reason: 'InvalidRouteKinds', message });
  }
  return fitting.filter((kind) => listed.some((entry) => entry.kind === kind));
}
