// Which listeners can carry traffic. An accepted one cannot without a certificate, or in a refused object.

import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type ConditionFailure, joinFailures, listSome } from '../model/condition-failure.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import type { Controller } from '../options/controller.js';
import type { NamespaceRule } from '../read/namespaces.js';
import { printKind, type References, type Usage } from '../references/references.js';
import { explainNotAllowed, explainRefusal } from './explain.js';
import type { ResolvedListener, ResolvedMember } from './resolution.js';
import type { DataPlaneMember } from './topology.js';

export interface ListenerState {
  readonly verdict: ResolvedListener;
  /** From its spec. Every route reads these two, so they are kept at hand. */
  readonly hostname: string | undefined;
  readonly namespaces: NamespaceRule;
  /** The route kinds that may attach. */
  readonly kinds: readonly string[];
  /** The keys of the Secrets that resolve. */
  readonly certificates: readonly string[];
  /** Its own references that do not. */
  readonly faults: readonly ConditionFailure[];
  /** Why it cannot carry traffic, in words for its owner. Absent if it can. */
  outage: ConditionFailure | undefined;
  /** How many routes have attached so far. They come one at a time, so a repeat can only be the last. */
  attachedRoutes: number;
  lastRoute: InputObject | undefined;
}

export interface OwnerState extends DataPlaneMember {
  readonly listeners: readonly ListenerState[];
  /** Why it is `Accepted=False`. */
  readonly refusal: ConditionFailure | undefined;
  /** A Gateway's ListenerSets that are accepted. */
  readonly acceptedSets: OwnerState[];
}

/** What judging a listener needs, beside its verdict. */
export interface HealthContext {
  readonly controller: Controller;
  readonly references: References;
  readonly certificates: Usage;
}

/** The states of one data plane's members. Its Gateways come before their ListenerSets. */
export function assessDataPlane(plane: readonly ResolvedMember[], judge: HealthContext): OwnerState[] {
  const parents = new Map<DataPlaneMember['gateway'], Parent>();
  return plane.map(({ owner, gateway, standing, verdicts }) => {
    const listeners = verdicts.map((verdict) => assessListener(verdict, judge));
    const parent = parents.get(gateway);
    const imposed = parent ? refusalByParent(parent, standing) : judge.controller.refusalOf(gateway);
    if (imposed) for (const listener of listeners) listener.outage ??= imposed;
    const refusal = imposed ?? (parent ? refusalOfSet(listeners) : refusalOfGateway(listeners));
    const state: OwnerState = { owner, gateway, standing, listeners, refusal, acceptedSets: [] };
    if (parent === undefined) {
      parents.set(gateway, { state, failsItsSets: imposed !== undefined || failsByListeners(state, judge) });
    } else if (refusal === undefined) parent.state.acceptedSets.push(state);
    return state;
  });
}

interface Parent {
  readonly state: OwnerState;
  readonly failsItsSets: boolean;
}

/**
 * Whether a Gateway takes its ListenerSets down because none of its own listeners is accepted. No edit may
 * do that under `keep-serving`, and malformed input never may.
 */
function failsByListeners({ owner, listeners, refusal }: OwnerState, { controller }: HealthContext): boolean {
  if (refusal === undefined || controller.keepServing || !owner.sound) return false;
  return listeners.every(({ verdict }) => verdict.refusal !== 'Invalid');
}

function refusalByParent(
  { state, failsItsSets }: Parent,
  standing: DataPlaneMember['standing'],
): ConditionFailure | undefined {
  if (standing === 'not-allowed') return explainNotAllowed(state.gateway);
  return failsItsSets ? { reason: 'ParentNotAccepted', message: 'the Gateway is not accepted' } : undefined;
}

function refusalOfGateway(listeners: readonly ListenerState[]): ConditionFailure | undefined {
  if (listeners.some(({ verdict }) => verdict.refusal === undefined)) return undefined;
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
    listeners.map(({ verdict, outage }) => `${nameOf(verdict)} (${outage?.reason})`),
    ', ',
  );
}

const MALFORMED_TLS: ConditionFailure = { reason: 'InvalidCertificateRef', message: 'tls is malformed' };

function assessListener(verdict: ResolvedListener, judge: HealthContext): ListenerState {
  const { object } = verdict.member.owner;
  const faults: ConditionFailure[] = verdict.spec.certificates ? [] : [MALFORMED_TLS];
  const certificates: string[] = [];
  for (const reference of verdict.spec.certificates ?? NO_ITEMS) {
    const fault = judge.references.check(object, reference, judge.certificates);
    if (fault) faults.push(fault);
    else certificates.push(joinKey('Secret', reference.namespace ?? object.namespace, reference.name));
  }
  const outage =
    explainRefusal(verdict, 'owner', judge.controller) ??
    // One bad certificate among several does not end a listener.
    (certificates.length === 0 ? joinFailures(faults) : undefined) ??
    (verdict.authorities.state === 'malformed' ? verdict.authorities.faults[0] : undefined);
  return {
    verdict,
    hostname: verdict.spec.hostname,
    namespaces: verdict.spec.namespaces,
    kinds: narrowKinds(verdict, judge.controller, faults),
    certificates,
    faults,
    outage,
    attachedRoutes: 0,
    lastRoute: undefined,
  };
}

/** The kinds that fit the protocol, the controller and `allowedRoutes`. Adds a fault for any other listed. */
function narrowKinds(
  { spec, protocol }: ResolvedListener,
  controller: Controller,
  faults: ConditionFailure[],
): readonly string[] {
  const byProtocol = (spec.terminates && protocol?.terminatedRouteKinds) || protocol?.routeKinds || [];
  const isSupported = (kind: string): boolean => controller.routeKinds.includes(kind);
  const fitting = byProtocol.every(isSupported) ? byProtocol : byProtocol.filter(isSupported);
  if (spec.kinds.length === 0) return fitting;
  const listed = spec.kinds.filter(({ group, kind }) => group === GATEWAY_GROUP && fitting.includes(kind));
  if (listed.length < spec.kinds.length) {
    const unfit = spec.kinds.filter((kind) => !listed.includes(kind)).map(printKind);
    const message = `allowedRoutes.kinds has ${unfit.join(', ')}; this listener can take ${fitting.join(', ') || 'none'}`;
    faults.push({ reason: 'InvalidRouteKinds', message });
  }
  return fitting.filter((kind) => listed.some((entry) => entry.kind === kind));
}
