import { append, compareText, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { type AddressSet, FAMILIES, holdsAddress, holdsFamily } from '../../ip/internal.js';
import { openPorts } from '../evaluate/evaluate.js';
import { type EvaluationContext, podOf } from '../evaluate/side.js';
import type { PodOrWorkload } from '../model/endpoints.js';
import type { Direction, Peer } from '../model/policy.js';
import { intersectPorts, type PortSet } from '../model/port-set.js';
import type { ListedEndpoints } from './listed-endpoints.js';
import { type Opening, openingsOf, WIDE_OPEN } from './openings.js';
import type { PodClasses } from './pod-classes.js';

/** Listed ends that no policy can tell apart. */
interface Group {
  /** Any one of them. */
  readonly sample: PodOrWorkload;
  /** The classes of peer that it is in. */
  readonly classes: PeerClass[];
}

/**
 * All peers that match in the same way: a selection's number, the text of a set of addresses, or `ANYONE`.
 */
type PeerClass = number | string;
const ANYONE: PeerClass = -1;

/** The groups that admit one class of peer on the same ports. */
interface Admission {
  readonly ports: PortSet;
  readonly groups: Group[];
}

/** A list this short is tried as it is, without a look for a shorter one. */
const FEW_GROUPS = 4;

/** Some of the listed ends, by group. */
export type Scope = ReadonlyMap<Group, readonly Target[]>;

interface Target {
  readonly key: string;
  readonly end: PodOrWorkload;
}

/** A listed end that a source can reach. */
export interface Reached extends Target {
  readonly ports: PortSet;
}

/**
 * Finds whom a listed end can reach, without trying every other.
 *
 *     a peer of an egress rule → the groups in its class
 *     the source's own classes → the groups whose ingress rules name them, on a port of that egress rule
 *
 * For each peer, either path gives every destination and some more. The shorter is taken, and the
 * evaluation decides.
 */
export class Graph {
  readonly everyone: Scope;
  private readonly groupsByEnd = new Map<PodOrWorkload, Group>();
  private readonly groupsInClass = new Map<PeerClass, Group[]>();
  /** By class, and then by the text of the ports. */
  private readonly admissions = new Map<PeerClass, Map<string, Admission>>();
  /** These match as pods or as nodes, and their own node's pods admit them. They are always tried. */
  private readonly hostNetworkGroups: Group[] = [];
  private readonly classesByBlock = new Map<AddressSet, PeerClass>();
  /** The sources of one group mostly come in a row. */
  private last: { group: Group; scope: Scope; asked: PortSet; reached: readonly Reached[] } | undefined;

  constructor(
    private readonly context: EvaluationContext,
    private readonly podClasses: PodClasses,
    private readonly endpoints: ListedEndpoints,
  ) {
    const ends = [...endpoints.listed.values()];
    const nodesMatter = ends.some(({ kind, template }) => kind === 'Pod' && template.hostNetwork);
    const groupsByText = new Map<string, Group>();
    for (const end of ends) {
      const text = `${podClasses.profileText(end.template)} ${this.whereaboutsOf(end, nodesMatter)}`;
      this.groupsByEnd.set(
        end,
        getOrCreate(groupsByText, text, () => this.addGroup(end)),
      );
    }
    this.everyone = this.scopeOf(() => true);
    for (const group of groupsByText.values()) this.addAdmissions(group);
  }

  scopeOf(includes: (end: PodOrWorkload, key: string) => boolean): Scope {
    const scope = new Map<Group, Target[]>();
    for (const [key, end] of this.endpoints.listed) {
      if (includes(end, key)) append(scope, this.groupOf(end), { key, end });
    }
    return scope;
  }

  /**
   * The ends in a scope on which a listed end has one of the asked ports open, in the order of their keys.
   */
  reachedFrom(source: PodOrWorkload, scope: Scope, asked: PortSet): readonly Reached[] {
    const group = this.groupOf(source);
    if (this.last?.group !== group || this.last.scope !== scope || this.last.asked !== asked) {
      this.last = { group, scope, asked, reached: this.reachedFromGroup(group, scope, asked) };
    }
    const { reached } = this.last;
    return source.kind === 'Pod' ? reached.filter(({ end }) => end !== source) : reached;
  }

  private reachedFromGroup(source: Group, scope: Scope, asked: PortSet): Reached[] {
    const reached: Reached[] = [];
    for (const group of this.candidatesOf(source, scope, asked)) {
      const targets = scope.get(group);
      if (targets === undefined) continue;
      const ports = openPorts(this.context, source.sample, group.sample, asked);
      if (ports.length > 0) for (const { key, end } of targets) reached.push({ key, end, ports });
    }
    return reached.sort((a, b) => compareText(a.key, b.key));
  }

  private candidatesOf(source: Group, scope: Scope, asked: PortSet): Iterable<Group> {
    if (source.sample.template.hostNetwork || scope.size <= FEW_GROUPS) return scope.keys();
    const lists = new Set<readonly Group[]>([this.hostNetworkGroups]);
    for (const opening of this.openingsOf(source, 'egress')) {
      const ports = intersectPorts(opening.ports, asked);
      if (ports.length === 0) continue;
      let admitting: (readonly Group[])[] | undefined;
      for (const peer of opening.peers) {
        const named = this.groupsInClass.get(this.classOf(peer)) ?? NO_ITEMS;
        if (named.length > FEW_GROUPS) admitting ??= this.groupsAdmitting(source, ports);
        for (const list of admitting && totalLength(admitting) < named.length ? admitting : [named])
          lists.add(list);
      }
    }
    return totalLength(lists) >= scope.size ? scope.keys() : new Set([...lists].flat());
  }

  private groupsAdmitting(source: Group, ports: PortSet): (readonly Group[])[] {
    const lists: Group[][] = [];
    for (const peers of source.classes) {
      for (const admission of this.admissions.get(peers)?.values() ?? NO_ITEMS) {
        if (intersectPorts(admission.ports, ports).length > 0) lists.push(admission.groups);
      }
    }
    return lists;
  }

  private addAdmissions(group: Group): void {
    for (const { peers, ports } of this.openingsOf(group, 'ingress')) {
      const text = ports.join();
      for (const peer of peers) {
        const byPorts = getOrCreate(this.admissions, this.classOf(peer), () => new Map<string, Admission>());
        const { groups } = getOrCreate(byPorts, text, (): Admission => ({ ports, groups: [] }));
        if (groups.at(-1) !== group) groups.push(group);
      }
    }
  }

  private openingsOf({ sample }: Group, direction: Direction): readonly Opening[] {
    const { cluster, behaviour } = this.context;
    return podOf(sample, behaviour) ? openingsOf(cluster.stackOf(sample, direction), direction) : WIDE_OPEN;
  }

  private classOf(peer: Peer): PeerClass {
    if (peer.type === 'any') return ANYONE;
    if (peer.type === 'pods') return this.podClasses.numberOf(peer);
    // No group is in the class of domain names.
    return peer.type === 'domainNames'
      ? peer.type
      : this.classOfBlock(this.context.cluster.addressesOf(peer));
  }

  private classOfBlock(block: AddressSet): PeerClass {
    return getOrCreate(this.classesByBlock, block, () => {
      const text = block.toString();
      getOrCreate(this.groupsInClass, text, () => {
        const holdsUnknown = FAMILIES.some((family) => holdsFamily(block, family));
        const groups = [...this.everyone.keys()].filter(({ sample: { addresses } }) =>
          addresses.length === 0 ? holdsUnknown : addresses.some((address) => holdsAddress(block, address)),
        );
        for (const group of groups) group.classes.push(text);
        return groups;
      });
      return text;
    });
  }

  private addGroup(end: PodOrWorkload): Group {
    // With no name, the sample is not the same pod as itself, and so stands for two of the group.
    const sample = { ...end, name: '' };
    const group = { sample, classes: [ANYONE].concat(this.podClasses.selectionsOf(end.template)) };
    for (const peers of group.classes) append(this.groupsInClass, peers, group);
    if (end.template.hostNetwork) this.hostNetworkGroups.push(group);
    return group;
  }

  /** What counts of where an end is. Its node does only if a host-network pod could share it. */
  private whereaboutsOf(end: PodOrWorkload, nodesMatter: boolean): string {
    const { kind, template, addresses, node } = end;
    const blocks = this.podClasses.addressesMatter
      ? `${addresses.length > 0} ${this.podClasses.addressText(end)}`
      : '';
    if (!nodesMatter || kind !== 'Pod') return blocks;
    const own = template.hostNetwork ? addresses : [];
    return `${blocks} ${node?.name} ${node?.addresses.map(({ text }) => text)} ${own.map(({ text }) => text)}`;
  }

  private groupOf(end: PodOrWorkload): Group {
    return this.groupsByEnd.get(end) as Group;
  }
}

function totalLength(lists: Iterable<readonly Group[]>): number {
  let total = 0;
  for (const list of lists) total += list.length;
  return total;
}
