import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { Problems } from '../../internal/read/problems.js';
import type { Protocol } from '../model/protocols.js';
import type { ListenerResolution } from '../model/types.js';
import { wasServing } from '../options/history.js';
import type { Settings } from '../options/settings.js';
import { type NamespaceFinder, readNamespaces } from '../read/namespaces.js';
import type { ListenerSpec } from '../read/read-listener.js';
import { type ListenerOwner, readOwners } from '../read/read-owner.js';
import {
  type Authorities,
  type AuthorityFinder,
  NO_AUTHORITIES,
  readAuthorities,
} from '../references/client-validation.js';
import { References } from '../references/references.js';
import { type Conflict, type PortRequest, settleClaims } from './conflicts.js';
import { type DataPlaneMember, findDataPlanes } from './topology.js';

/** What the resolution of listeners needs of `Resources`, read. */
export interface Cluster {
  readonly owners: readonly ListenerOwner[];
  readonly namespaceOf: NamespaceFinder;
  readonly references: References;
  readonly authoritiesOf: AuthorityFinder;
}

/** The verdict on one listener. Every public function starts from these, so that no two can disagree. */
export interface ResolvedListener {
  readonly spec: ListenerSpec;
  readonly member: DataPlaneMember;
  /** Absent if the controller does not support it. */
  readonly protocol: Protocol | undefined;
  readonly authorities: Authorities;
  /** Absent if it is accepted. */
  refusal: ListenerResolution['reason'] | 'NotAllowed';
  conflict: Conflict<ResolvedListener> | undefined;
}

/** A Gateway or ListenerSet, with a verdict for each of `spec.listeners`. */
export interface ResolvedMember extends DataPlaneMember {
  readonly verdicts: readonly ResolvedListener[];
}

export function readCluster(resources: Resources, settings: Settings, problems: Problems): Cluster {
  const references = new References(resources, settings, problems);
  return {
    owners: readOwners(resources, problems),
    namespaceOf: readNamespaces(resources, problems),
    references,
    authoritiesOf: readAuthorities(references),
  };
}

/** The members of each data plane, in the order of their precedence. */
export function resolve(cluster: Cluster, settings: Settings): ResolvedMember[][] {
  const planes = findDataPlanes(cluster.owners, cluster.namespaceOf, settings);
  return planes.map((plane) => resolveDataPlane(plane, cluster, settings));
}

export function resolveDataPlane(
  plane: readonly DataPlaneMember[],
  cluster: Cluster,
  settings: Settings,
): ResolvedMember[] {
  const claims: PortRequest<ResolvedListener>[] = [];
  const members = plane.map((member, position): ResolvedMember => {
    const { owner, gateway, standing } = member;
    // The specification forbids a winner among merged Gateways.
    const rank = owner === gateway && !settings.keepServing ? 0 : position;
    const verdicts = owner.listeners.map((spec) => startVerdict(spec, member, cluster, settings));
    enterClaims(verdicts, rank, settings, claims);
    return { owner, gateway, standing, verdicts };
  });
  settleClaims(claims, settings);
  for (const { listener, conflict, canServe } of claims) {
    listener.conflict = conflict;
    listener.refusal = conflict?.reason ?? (canServe ? undefined : 'NoValidCACertificate');
  }
  return members;
}

/** The verdict that stands unless the listener gets to make a claim. */
function startVerdict(
  spec: ListenerSpec,
  member: DataPlaneMember,
  cluster: Cluster,
  settings: Settings,
): ResolvedListener {
  const protocol = settings.protocols.get(spec.protocol);
  const validatesClients = protocol?.validatesClients && member.standing !== 'not-allowed';
  const authorities = validatesClients ? cluster.authoritiesOf(member.gateway, spec.port) : NO_AUTHORITIES;
  const isUnsupported = protocol === undefined && spec.malformed !== 'identity';
  const refusal =
    member.standing !== 'allowed' ? 'NotAllowed' : isUnsupported ? 'UnsupportedProtocol' : 'Invalid';
  return { spec, member, protocol, authorities, refusal, conflict: undefined };
}

/** Adds the claims of one object's listeners, by name, so that their position in it never shows. */
function enterClaims(
  verdicts: readonly ResolvedListener[],
  rank: number,
  { history }: Settings,
  claims: PortRequest<ResolvedListener>[],
): void {
  let claimedName: string | undefined;
  for (const listener of [...verdicts].sort((a, b) => compareText(a.spec.name, b.spec.name))) {
    const { spec, member, protocol } = listener;
    if (protocol === undefined || spec.malformed === 'identity' || member.standing === 'not-allowed')
      continue;
    const served = history !== undefined && wasServing(history, spec, member.owner, member.gateway);
    // Malformed input wins nothing, and so evicts nobody; but it does not cost a serving listener its place.
    if (spec.name === claimedName || !(served || isSound(listener))) continue;
    claimedName = spec.name;
    const canServe = listener.authorities.state !== 'none-valid';
    claims.push({
      listener,
      port: spec.port,
      protocol,
      hostname: protocol.hasHostnames ? (spec.hostname ?? '') : '',
      rank,
      isGateways: member.owner.kind === 'Gateway',
      canServe,
      incumbent: served && canServe,
      conflict: undefined,
    });
  }
}

function isSound({ spec, member, authorities }: ResolvedListener): boolean {
  return (
    !spec.malformed &&
    member.owner.sound &&
    member.standing === 'allowed' &&
    authorities.state !== 'malformed'
  );
}

/** The verdicts that users see: by their owner's key, then as in `spec.listeners`. */
export function listVerdicts(planes: readonly (readonly ResolvedMember[])[]): ResolvedListener[] {
  const members = planes.flat().sort((a, b) => compareText(a.owner.key, b.owner.key));
  return members.flatMap(({ verdicts }) => verdicts.filter(takesPart));
}

/** A ListenerSet that is not allowed has no listeners, for routes or for anyone else. */
export function takesPart(verdict: ResolvedListener): boolean {
  return verdict.refusal !== 'NotAllowed';
}
