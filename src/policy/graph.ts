import { append, compareText, getOrCreate } from '../internal/collections.js';
import type { AddressSet } from '../ip/address-set.js';
import { FAMILIES } from '../ip/family.js';
import { holdsAddress, holdsFamily } from '../ip/read-ip.js';
import type { Member } from './ends.js';
import { openPorts } from './evaluate.js';
import type { Likeness } from './likeness.js';
import type { Direction } from './policy.js';
import type { PortSet } from './port-set.js';
import { possiblePeers } from './possible-peers.js';
import type { Roster } from './roster.js';
import { podOf, type World } from './side.js';

/** Listed ends that no policy can tell apart. */
interface Group {
  /** Any one of them. */
  readonly sample: Member;
  /** The classes of peer that it is in. */
  readonly classes: PeerClass[];
}

/** All peers that match in the same way: a selection's number, or the text of a set of addresses. */
type PeerClass = number | string;

/** Some of the listed ends, by group. */
export type Scope = ReadonlyMap<Group, readonly Target[]>;

interface Target {
  readonly key: string;
  readonly end: Member;
}

/** A listed end that a source can reach. */
export interface Reached extends Target {
  readonly ports: PortSet;
}

/**
 * Finds whom a listed end can reach, without trying every other.
 *
 *     source → classes that its egress rules name → groups in them
 *     source → classes that it is in              → groups whose ingress rules name them
 *
 * Either path gives every destination and some more. The shorter is taken, and the evaluation decides.
 */
export class Graph {
  readonly everyone: Scope;
  private readonly groupsByEnd = new Map<Member, Group>();
  private readonly groupsInClass = new Map<PeerClass, Group[]>();
  private readonly groupsAdmittingClass = new Map<PeerClass, Group[]>();
  private readonly groupsAdmittingAll: Group[] = [];
  /** These match as pods or as nodes, and their own node's pods admit them. They are always tried. */
  private readonly hostNetworkGroups: Group[] = [];
  private readonly classesByBlock = new Map<AddressSet, PeerClass>();
  /** The sources of one group mostly come in a row. */
  private last: { group: Group; scope: Scope; asked: PortSet; reached: readonly Reached[] } | undefined;

  constructor(
    private readonly world: World,
    private readonly likeness: Likeness,
    private readonly roster: Roster,
  ) {
    const ends = [...roster.listed.values()];
    const nodesMatter = ends.some(({ kind, profile }) => kind === 'Pod' && profile.hostNetwork);
    const groupsByText = new Map<string, Group>();
    for (const end of ends) {
      const text = `${likeness.profileText(end.profile)} ${this.whereaboutsOf(end, nodesMatter)}`;
      this.groupsByEnd.set(
        end,
        getOrCreate(groupsByText, text, () => this.addGroup(end)),
      );
    }
    this.everyone = this.scopeOf(() => true);
    for (const group of groupsByText.values()) {
      const admitted = this.classesAllowedBy(group, 'ingress');
      if (admitted === undefined) this.groupsAdmittingAll.push(group);
      else for (const peers of admitted) append(this.groupsAdmittingClass, peers, group);
      // This also files the groups under each block that an egress rule names.
      if (likeness.addressesMatter) this.classesAllowedBy(group, 'egress');
    }
  }

  scopeOf(includes: (end: Member, key: string) => boolean): Scope {
    const scope = new Map<Group, Target[]>();
    for (const [key, end] of this.roster.listed) {
      if (includes(end, key)) append(scope, this.groupOf(end), { key, end });
    }
    return scope;
  }

  /** The ends in a scope on which a listed end has one of the asked ports open, in the order of their keys. */
  reachedFrom(source: Member, scope: Scope, asked: PortSet): readonly Reached[] {
    const group = this.groupOf(source);
    if (this.last?.group !== group || this.last.scope !== scope || this.last.asked !== asked) {
      this.last = { group, scope, asked, reached: this.reachedFromGroup(group, scope, asked) };
    }
    const { reached } = this.last;
    return source.kind === 'Pod' ? reached.filter(({ end }) => end !== source) : reached;
  }

  private reachedFromGroup(source: Group, scope: Scope, asked: PortSet): Reached[] {
    const reached: Reached[] = [];
    for (const group of this.candidatesOf(source, scope)) {
      const targets = scope.get(group);
      if (targets === undefined) continue;
      const ports = openPorts(this.world, source.sample, group.sample, asked);
      if (ports.length > 0) for (const { key, end } of targets) reached.push({ key, end, ports });
    }
    return reached.sort((a, b) => compareText(a.key, b.key));
  }

  private candidatesOf(source: Group, scope: Scope): Iterable<Group> {
    if (source.sample.profile.hostNetwork) return scope.keys();
    const admitting = source.classes.map((peers) => this.groupsAdmittingClass.get(peers) ?? []);
    let lists = admitting.concat([this.groupsAdmittingAll]);
    const named = this.classesAllowedBy(source, 'egress')?.map(
      (peers) => this.groupsInClass.get(peers) ?? [],
    );
    if (named && totalLength(named) < totalLength(lists)) lists = named.concat([this.hostNetworkGroups]);
    if (totalLength(lists) >= scope.size) return scope.keys();
    const candidates = new Set<Group>();
    for (const list of lists) for (const group of list) candidates.add(group);
    return candidates;
  }

  /** The classes of peer that a group's side may allow, or `undefined` if it may allow any pod. */
  private classesAllowedBy({ sample }: Group, direction: Direction): PeerClass[] | undefined {
    if (podOf(sample, this.world.reading) === undefined) return undefined;
    const peers = possiblePeers(this.world.cluster.stackOf(sample, direction), direction);
    const classes = new Set<PeerClass>();
    for (const peer of peers) {
      if (peer.type === 'any') return undefined;
      if (peer.type === 'pods') classes.add(this.likeness.numberOf(peer));
      else if (peer.type !== 'domainNames')
        classes.add(this.classOfBlock(this.world.cluster.addressesOf(peer)));
    }
    return [...classes];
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

  private addGroup(end: Member): Group {
    // With no name, the sample is not the same pod as itself, and so stands for two of the group.
    const sample = { ...end, name: '' };
    const group = { sample, classes: [...this.likeness.selectionsOf(end.profile)] };
    for (const peers of group.classes) append(this.groupsInClass, peers, group);
    if (end.profile.hostNetwork) this.hostNetworkGroups.push(group);
    return group;
  }

  /** What counts of where an end is. Its node does only if a host-network pod could share it. */
  private whereaboutsOf(end: Member, nodesMatter: boolean): string {
    const { kind, profile, addresses, node } = end;
    const blocks = this.likeness.addressesMatter
      ? `${addresses.length > 0} ${this.likeness.addressText(end)}`
      : '';
    if (!nodesMatter || kind !== 'Pod') return blocks;
    const own = profile.hostNetwork ? addresses : [];
    return `${blocks} ${node?.name} ${node?.addresses.map(({ text }) => text)} ${own.map(({ text }) => text)}`;
  }

  private groupOf(end: Member): Group {
    return this.groupsByEnd.get(end) as Group;
  }
}

function totalLength(lists: readonly (readonly unknown[])[]): number {
  return lists.reduce((total, list) => total + list.length, 0);
}
