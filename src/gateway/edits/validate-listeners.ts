import { isAbsent, isFields } from '../../internal/data/values.js';
import type { Gateway, ListenerSet } from '../../internal/kube/gateway-types.js';
import type { Resources } from '../../internal/kube/resources.js';
import { badArgument, readOptions } from '../../internal/read/arguments.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { Input } from '../../internal/read/field-path.js';
import { readInputObject, readKind, readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { Conflict } from '../listeners/conflicts.js';
import { explainConflict, explainRefusal, nameRival } from '../listeners/explain.js';
import { withHistory, withRecoveredHistory } from '../listeners/recover-listeners.js';
import {
  type Cluster,
  listVerdicts,
  type ResolvedListener,
  readCluster,
  resolve,
  resolveDataPlane,
} from '../listeners/resolution.js';
import { toResolution } from '../listeners/resolve-listeners.js';
import type { ListenerOptions } from '../model/types.js';
import { readSettings, type Settings } from '../options/settings.js';
import { NO_GATEWAY_TLS } from '../read/read-gateway-tls.js';
import { asEditOf, type GatewaySpec, type ListenerOwner, readOwner } from '../read/read-owner.js';
import { readBoundedList } from '../read/schema.js';
import { NO_AUTHORITIES } from '../references/client-validation.js';

/** Options of `validateListeners`. */
export interface ValidateListenersOptions extends ListenerOptions {
  /** What the cluster holds. The candidate takes the place of the object with its key. */
  readonly existing?: Resources | undefined;
}

/**
 * What an admission webhook should refuse in a Gateway or ListenerSet: fields that the API server would
 * refuse, listeners that would lose a conflict, and listeners that would take an accepted one offline.
 * None means "admit". Hostnames that merely overlap are no problem.
 *
 * The candidate's faults are returned. Those of `existing` throw, or go to `onInvalid`.
 *
 * @example validateListeners({ kind: 'Gateway', metadata: { name: 'main' }, spec: { gatewayClassName: 'ours', listeners: [{ name: 'a', port: 80, protocol: 'HTTP' }, { name: 'b', port: 80, protocol: 'HTTP' }] } })[1]?.path
 * // 'spec.listeners[1].hostname'
 */
export function validateListeners(
  candidate: Gateway | ListenerSet,
  options?: ValidateListenersOptions,
): InputProblem[] {
  const settings = readOptions(options, readSettings);
  const existing = options?.existing ?? {};
  requireResources(existing, 'options.existing');
  const findings = new Problems();
  const owner = readCandidate(candidate, findings);

  const problems = new Problems();
  // A CA reference is not the listener's to mend, and the ConfigMap may well be created next.
  const cluster = { ...readCluster(existing, settings, problems), authoritiesOf: () => NO_AUTHORITIES };
  const current = withRecoveredHistory(cluster, settings);
  problems.settle(options);
  if (owner === undefined) return findings.found;

  const { own, victims } = tryCandidate(owner, cluster, current);
  for (const verdict of own) {
    const victim = victims.get(verdict);
    if (verdict.conflict) reportConflict(verdict, verdict.conflict);
    else if (victim) reportEviction(verdict, victim);
    else if (!isAbsent(options?.supportedProtocols)) reportProtocol(verdict, settings);
  }
  return findings.found;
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
    readBoundedList(spec.listeners, 'listeners', 64, owner.object.at.in('spec'));
  }
  return owner;
}

interface Trial {
  /** The verdicts on the candidate's listeners. */
  readonly own: readonly ResolvedListener[];
  /** For each of those that would, a listener of another object that it takes offline. */
  readonly victims: ReadonlyMap<ResolvedListener, ResolvedListener>;
}

function tryCandidate(given: ListenerOwner, cluster: Cluster, settings: Settings): Trial {
  const candidate = asEditOf(
    cluster.owners.find(({ key }) => key === given.key),
    given,
  );
  const before = listVerdicts(resolve(cluster, settings)).filter(({ refusal }) => refusal === undefined);
  const owners = [...cluster.owners.filter(({ key }) => key !== candidate.key), candidate];
  const previous = settings.keepServing ? before.map((verdict) => toResolution(verdict, settings)) : [];
  const after = listVerdicts(resolve({ ...cluster, owners }, withHistory(settings, previous)));

  const wasAccepted = new Set(before.map(({ spec }) => spec));
  const victims = new Map<ResolvedListener, ResolvedListener>();
  for (const verdict of after) {
    if (!wasAccepted.has(verdict.spec)) continue;
    for (const rival of verdict.conflict?.rivals ?? []) if (!victims.has(rival)) victims.set(rival, verdict);
  }

  const alone = resolveAlone(candidate, cluster, settings);
  const own = after.filter(({ member }) => member.owner === candidate);
  if (own.length < alone.length) return { own: alone, victims };
  if (!settings.keepServing) return { own, victims };
  // History would let one of two listeners of the candidate win, but its author can mend either.
  return {
    own: own.map((verdict, index) => (verdict.conflict ? verdict : (alone[index] ?? verdict))),
    victims,
  };
}

/** The candidate's listeners with no other object, and no history, around them. */
function resolveAlone(
  owner: ListenerOwner,
  cluster: Cluster,
  settings: Settings,
): readonly ResolvedListener[] {
  const gateway: GatewaySpec = {
    ...owner,
    kind: 'Gateway',
    className: undefined,
    allowedListeners: { from: 'None' },
    tls: NO_GATEWAY_TLS,
  };
  const plane = resolveDataPlane([{ owner, gateway, standing: 'allowed' }], cluster, {
    ...settings,
    history: undefined,
  });
  return plane.flatMap(({ verdicts }) => verdicts);
}

function reportConflict(verdict: ResolvedListener, conflict: Conflict<ResolvedListener>): void {
  const isHostname = conflict.reason === 'HostnameConflict';
  const code = isHostname ? 'hostname-conflict' : 'protocol-conflict';
  report(verdict, isHostname ? 'hostname' : 'port', code, explainConflict(verdict, conflict, 'owner'));
}

function reportEviction(verdict: ResolvedListener, victim: ResolvedListener): void {
  const isHostname = victim.protocol?.hasHostnames && victim.protocol.family === verdict.protocol?.family;
  const fix = isHostname ? 'use another hostname or port' : 'use another port';
  const message = `would take ${nameRival(verdict, victim, 'owner')} on port ${victim.spec.port} offline; ${fix}`;
  report(verdict, isHostname ? 'hostname' : 'port', 'displaces-listener', message);
}

function reportProtocol(verdict: ResolvedListener, settings: Settings): void {
  const fault = explainRefusal(verdict, 'owner', settings);
  if (fault?.reason === 'UnsupportedProtocol')
    report(verdict, 'protocol', 'unsupported-protocol', fault.message);
}

function report({ member, spec }: ResolvedListener, field: string, code: string, message: string): void {
  member.owner.object.at.in('spec').in('listeners').in(spec.index).in(field).report(code, message);
}
