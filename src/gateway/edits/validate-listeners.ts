import { isAbsent, isFields } from '../../internal/data/values.js';
import type { Gateway, ListenerSet } from '../../internal/kube/gateway-types.js';
import type { Resources } from '../../internal/kube/resources.js';
import { badArgument, readOptions } from '../../internal/read/arguments.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { Input } from '../../internal/read/field-path.js';
import { readInputObject, readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { readKind } from '../../internal/read/read-kind.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { Conflict } from '../listeners/conflicts.js';
import { explainConflict, explainRefusal, nameRival } from '../listeners/explain.js';
import { withHistory, withRecoveredHistory } from '../listeners/recover-listeners.js';
import {
  type GatewayCluster,
  listResolved,
  type ResolvedListener,
  readCluster,
  resolve,
  resolveDataPlane,
} from '../listeners/resolution.js';
import { toResolution } from '../listeners/resolve-listeners.js';
import type { ListenerOptions } from '../model/types.js';
import { forEveryGateway } from '../options/controller.js';
import { type ListenerSettings, readSettings } from '../options/settings.js';
import { NO_GATEWAY_TLS } from '../read/read-gateway-tls.js';
import type { ListenerSpec } from '../read/read-listener.js';
import { asEditOf, type GatewaySpec, type ListenerOwner, readOwner } from '../read/read-owner.js';
import { checkLength } from '../read/schema.js';
import { NO_AUTHORITIES } from '../references/client-validation.js';
import { decide } from '../routes/decision.js';
import { type EditSide, findLostHosts, readSide } from './served-hosts.js';

/** Options of `validateListeners`. */
export interface ValidateListenersOptions extends ListenerOptions {
  /** What the cluster holds. The candidate takes the place of the object with its key. */
  readonly existing?: Resources | undefined;
  /**
   * Also refuses a listener that, by being more specific, would take a host from a route that another object's
   * listener serves. `existing` must then have the routes. If it has no `secrets`, every certificate counts as valid.
   */
  readonly protectHostnames?: boolean | undefined;
}

/**
 * What an admission webhook should refuse in a Gateway or ListenerSet: fields that the API server would
 * refuse, listeners that would lose a conflict, and listeners that would take an accepted one offline.
 * None means "admit". Hostnames that merely overlap are no problem, except as `protectHostnames` says.
 *
 * The candidate's problems are returned. Those of `existing` throw, or go to `onInvalid`.
 *
 * @example validateListeners({ kind: 'Gateway', metadata: { name: 'main' }, spec: { gatewayClassName: 'ours', listeners: [{ name: 'a', port: 80, protocol: 'HTTP' }, { name: 'b', port: 80, protocol: 'HTTP' }] } })[1]?.path
 * // 'spec.listeners[1].hostname'
 */
export function validateListeners(
  candidate: Gateway | ListenerSet,
  options?: ValidateListenersOptions,
): InputProblem[] {
  const { protectHostnames, ...settings } = readOptions(options, (fields, at) => ({
    ...readSettings(fields, at),
    protectHostnames: at.boolean(fields.protectHostnames, 'protectHostnames'),
  }));
  const existing = options?.existing ?? {};
  requireResources(existing, 'options.existing');
  const findings = new Problems();
  const owner = readCandidate(candidate, findings);

  const problems = new Problems();
  const cluster = readExisting(existing, settings, problems);
  const current = withRecoveredHistory(cluster, settings);
  const before = protectHostnames
    ? readSide(decide(existing, cluster, forEveryGateway(current), problems))
    : undefined;
  problems.settle(options);
  if (owner === undefined) return findings.found;

  const { own, victims, edited } = tryCandidate(owner, cluster, current);
  // The problems of `existing` were reported above, so the second reading discards them.
  const after =
    before && readSide(decide(existing, edited.cluster, forEveryGateway(edited.settings), new Problems()));
  const takenFrom = before && after && findTakenHosts(before, after);
  for (const resolved of own) {
    const victim = victims.get(resolved);
    const losing = takenFrom?.get(resolved.spec);
    if (resolved.conflict) reportConflict(resolved, resolved.conflict);
    else if (victim) reportEviction(resolved, victim);
    else if (losing) reportTakenHost(resolved, losing);
    else if (!isAbsent(options?.supportedProtocols)) reportProtocol(resolved, settings);
  }
  return findings.found;
}

function readExisting(existing: Resources, settings: ListenerSettings, problems: Problems): GatewayCluster {
  const unchecked = new Set(settings.unchecked);
  // A webhook seldom reads Secrets. Without them no HTTPS listener would serve, and so none would be protected.
  if (!existing.secrets?.length) unchecked.add('secrets');
  // CA references are not checked: they belong to the Gateway, and the ConfigMap may be created next.
  return {
    ...readCluster(existing, { ...settings, unchecked }, problems),
    authoritiesOf: () => NO_AUTHORITIES,
  };
}

function readCandidate(candidate: unknown, problems: Problems): ListenerOwner | undefined {
  if (!isFields(candidate)) throw badArgument('candidate', 'a Gateway or a ListenerSet', candidate);
  const at = new Input(problems, candidate).at;
  if (readObject(candidate, at) === undefined) return undefined;
  const { spec } = candidate;
  const info = readKind(
    candidate,
    isFields(spec) && !isAbsent(spec.parentRef) ? 'ListenerSet' : 'Gateway',
    at,
  );
  if (info?.kind !== 'Gateway' && info?.kind !== 'ListenerSet') {
    if (problems.found.length > 0) return undefined;
    return at
      .in('kind')
      .report('wrong-kind', 'expected a Gateway or ListenerSet of gateway.networking.k8s.io');
  }
  const object = readInputObject(candidate, info, at);
  const owner = object && readOwner(object);
  if (owner && isFields(spec) && Array.isArray(spec.listeners)) {
    checkLength(spec.listeners, 'listeners', 64, owner.object.at.in('spec'));
  }
  return owner;
}

interface Trial {
  /** The outcomes for the candidate's listeners. */
  readonly own: readonly ResolvedListener[];
  /** Maps a listener of the candidate to a listener of another object that it would take offline. */
  readonly victims: ReadonlyMap<ResolvedListener, ResolvedListener>;
  /** The cluster with the candidate in it, and the history to resolve it by. */
  readonly edited: { readonly cluster: GatewayCluster; readonly settings: ListenerSettings };
}

function tryCandidate(given: ListenerOwner, cluster: GatewayCluster, settings: ListenerSettings): Trial {
  const candidate = asEditOf(
    cluster.owners.find(({ key }) => key === given.key),
    given,
  );
  const before = listResolved(resolve(cluster, settings)).filter(({ refusal }) => refusal === undefined);
  const owners = [...cluster.owners.filter(({ key }) => key !== candidate.key), candidate];
  const previous = settings.keepServing ? before.map((resolved) => toResolution(resolved, settings)) : [];
  const edited = { cluster: { ...cluster, owners }, settings: withHistory(settings, previous) };
  const after = listResolved(resolve(edited.cluster, edited.settings));

  const wasAccepted = new Set(before.map(({ spec }) => spec));
  const victims = new Map<ResolvedListener, ResolvedListener>();
  for (const resolved of after) {
    if (!wasAccepted.has(resolved.spec)) continue;
    for (const rival of resolved.conflict?.rivals ?? [])
      if (!victims.has(rival)) victims.set(rival, resolved);
  }

  const alone = resolveAlone(candidate, cluster, settings);
  const own = after.filter(({ member }) => member.owner === candidate);
  if (own.length < alone.length) return { own: alone, victims, edited };
  if (!settings.keepServing) return { own, victims, edited };
  // Report both sides of a conflict within the candidate, even if one is an incumbent: its author can change
  // either.
  return {
    own: own.map((resolved, index) => (resolved.conflict ? resolved : (alone[index] ?? resolved))),
    victims,
    edited,
  };
}

/** Resolves the candidate's listeners as if there were no other object and no history. */
function resolveAlone(
  owner: ListenerOwner,
  cluster: GatewayCluster,
  settings: ListenerSettings,
): readonly ResolvedListener[] {
  const gateway: GatewaySpec = {
    ...owner,
    kind: 'Gateway',
    className: undefined,
    allowedListeners: { from: 'None' },
    tls: NO_GATEWAY_TLS,
  };
  const plane = resolveDataPlane([{ owner, gateway, permission: 'allowed' }], cluster, {
    ...settings,
    history: undefined,
  });
  return plane.flatMap(({ listeners }) => listeners);
}

/** Maps each listener that takes a host from a route of another object's listener to that listener. */
function findTakenHosts(before: EditSide, after: EditSide): Map<ListenerSpec, ResolvedListener> {
  const takenFrom = new Map<ListenerSpec, ResolvedListener>();
  for (const { listener, takers } of findLostHosts(before, after)) {
    for (const { resolved } of takers) {
      if (resolved.member.owner.key !== listener.resolved.member.owner.key)
        takenFrom.set(resolved.spec, listener.resolved);
    }
  }
  return takenFrom;
}

function reportConflict(resolved: ResolvedListener, conflict: Conflict<ResolvedListener>): void {
  const isHostname = conflict.reason === 'HostnameConflict';
  const code = isHostname ? 'hostname-conflict' : 'protocol-conflict';
  report(resolved, isHostname ? 'hostname' : 'port', code, explainConflict(resolved, conflict, 'owner'));
}

function reportEviction(resolved: ResolvedListener, victim: ResolvedListener): void {
  const isHostname = victim.protocol?.hasHostnames && victim.protocol.family === resolved.protocol?.family;
  const fix = isHostname ? 'use another hostname or port' : 'use another port';
  const message = `would take ${nameRival(resolved, victim, 'owner')} on port ${victim.spec.port} offline; ${fix}`;
  report(resolved, isHostname ? 'hostname' : 'port', 'displaces-listener', message);
}

function reportTakenHost(resolved: ResolvedListener, losing: ResolvedListener): void {
  const { hostname, port } = resolved.spec;
  const message = `would take "${hostname}" on port ${port} from a route that ${nameRival(resolved, losing, 'owner')} serves; use another hostname, or first attach that route here too`;
  report(resolved, 'hostname', 'takes-hostname', message);
}

function reportProtocol(resolved: ResolvedListener, settings: ListenerSettings): void {
  const failure = explainRefusal(resolved, 'owner', settings);
  if (failure?.reason === 'UnsupportedProtocol')
    report(resolved, 'protocol', 'unsupported-protocol', failure.message);
}

function report({ member, spec }: ResolvedListener, field: string, code: string, message: string): void {
  member.owner.object.at.in('spec').in('listeners').in(spec.index).in(field).report(code, message);
}
