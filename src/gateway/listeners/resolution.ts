import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { Problems } from '../../internal/read/problems.js';
import type { ListenerProtocol } from '../model/protocols.js';
import type { ListenerResolution } from '../model/types.js';
import { wasServing } from '../options/history.js';
import type { ListenerSettings } from '../options/settings.js';
import { type NamespaceFinder, readNamespaces } from '../read/namespaces.js';
import type { ListenerSpec } from '../read/read-listener.js';
import { type OwnerList, readOwners } from '../read/read-owner.js';
import {
  type Authorities,
  type AuthorityFinder,
  NO_AUTHORITIES,
  readAuthorities,
} from '../references/client-validation.js';
import { ReferenceChecker } from '../references/references.js';
import { type Conflict, findConflicts, type PortRequest } from './conflicts.js';
import { type DataPlaneMember, findDataPlanes } from './topology.js';

/** The parts of `Resources` that are needed to resolve listeners. */
export interface GatewayCluster extends OwnerList {
  readonly namespaceOf: NamespaceFinder;
  readonly references: ReferenceChecker;
  readonly authoritiesOf: AuthorityFinder;
}

/** The outcome for one listener. Every public function starts from these, so that no two can disagree. */
export interface ResolvedListener {
  readonly spec: ListenerSpec;
  readonly member: DataPlaneMember;
  /** Absent if the controller does not support it. */
  readonly protocol: ListenerProtocol | undefined;
  readonly authorities: Authorities;
  /** Absent if it is accepted. */
  refusal: ListenerResolution['reason'] | 'NotAllowed';
  conflict: Conflict<ResolvedListener> | undefined;
}

/** A Gateway or ListenerSet, with the outcome for each of `spec.listeners`. */
export interface ResolvedMember extends DataPlaneMember {
  readonly listeners: readonly ResolvedListener[];
}

export function readCluster(
  resources: Resources,
  settings: ListenerSettings,
  problems: Problems,
): GatewayCluster {
  const references = new ReferenceChecker(resources, settings, problems);
  return {
    ...readOwners(resources, problems),
    namespaceOf: readNamespaces(resources, problems),
    references,
    authoritiesOf: readAuthorities(references),
  };
}

/** The members of each data plane, in the order of their precedence. */
export function resolve(cluster: GatewayCluster, settings: ListenerSettings): ResolvedMember[][] {
  const planes = findDataPlanes(cluster.owners, cluster.namespaceOf, settings);
  return planes.map((plane) => resolveDataPlane(plane, cluster, settings));
}

export function resolveDataPlane(
  plane: readonly DataPlaneMember[],
  cluster: GatewayCluster,
  settings: ListenerSettings,
): ResolvedMember[] {
  const requests: PortRequest<ResolvedListener>[] = [];
  const members = plane.map((member, position): ResolvedMember => {
    const { owner, gateway, permission } = member;
    // The specification forbids a winner among merged Gateways.
    const rank = owner === gateway && !settings.keepServing ? 0 : position;
    const listeners = owner.listeners.map((spec) => startResolution(spec, member, cluster, settings));
    addPortRequests(listeners, rank, settings, requests);
    return { owner, gateway, permission, listeners };
  });
  findConflicts(requests, settings);
  for (const { listener, conflict, canServe } of requests) {
    listener.conflict = conflict;
    listener.refusal = conflict?.reason ?? (canServe ? undefined : 'NoValidCACertificate');
  }
  return members;
}

/**
 * A listener's outcome before conflicts are resolved: refused. If it makes a port request, that result
 * replaces it.
 */
function startResolution(
  spec: ListenerSpec,
  member: DataPlaneMember,
  cluster: GatewayCluster,
  settings: ListenerSettings,
): ResolvedListener {
  const protocol = settings.protocols.get(spec.protocol);
  const validatesClients = protocol?.validatesClients && member.permission !== 'not-allowed';
  const authorities = validatesClients ? cluster.authoritiesOf(member.gateway, spec.port) : NO_AUTHORITIES;
  const isUnsupported = protocol === undefined && spec.malformed !== 'identity';
  const refusal =
    member.permission !== 'allowed' ? 'NotAllowed' : isUnsupported ? 'UnsupportedProtocol' : 'Invalid';
  return { spec, member, protocol, authorities, refusal, conflict: undefined };
}

/**
 * Adds the port requests of one object's listeners. They are sorted by name, so their order in the spec has
 * no effect.
 */
function addPortRequests(
  listeners: readonly ResolvedListener[],
  rank: number,
  { history }: ListenerSettings,
  requests: PortRequest<ResolvedListener>[],
): void {
  let lastName: string | undefined;
  for (const listener of [...listeners].sort((a, b) => compareText(a.spec.name, b.spec.name))) {
    const { spec, member, protocol } = listener;
    if (protocol === undefined || spec.malformed === 'identity' || member.permission === 'not-allowed')
      continue;
    const served = history !== undefined && wasServing(history, spec, member.owner, member.gateway);
    // A malformed listener requests no port, so it displaces nobody, unless it was serving and so keeps its
    // port.
    if (spec.name === lastName || !(served || isWellFormed(listener))) continue;
    lastName = spec.name;
    const canServe = listener.authorities.state !== 'none-valid';
    requests.push({
      listener,
      port: spec.port,
      protocol,
      hostname: protocol.hasHostnames ? (spec.hostname ?? '') : '',
      rank,
      isOfGateway: member.owner.kind === 'Gateway',
      canServe,
      incumbent: served && canServe,
      conflict: undefined,
    });
  }
}

function isWellFormed({ spec, member, authorities }: ResolvedListener): boolean {
  return (
    !spec.malformed &&
    member.owner.isValid &&
    member.permission === 'allowed' &&
    authorities.state !== 'malformed'
  );
}

/** The listeners that users see, sorted by their owner's key and then as in `spec.listeners`. */
export function listResolved(planes: readonly (readonly ResolvedMember[])[]): ResolvedListener[] {
  const members = planes.flat().sort((a, b) => compareText(a.owner.key, b.owner.key));
  return members.flatMap(({ listeners }) => listeners.filter(takesPart));
}

/** False for the listeners of a ListenerSet that its Gateway does not allow. They are treated as absent. */
export function takesPart(resolved: ResolvedListener): boolean {
  return resolved.refusal !== 'NotAllowed';
}
