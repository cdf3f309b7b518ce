import { append, compareText, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { type AddressSet, FAMILIES, holdsAddress, holdsFamily } from '../../ip/internal.js';
import { openPorts } from '../evaluate/evaluate.js';
import { type EvaluationContext, podOf } from '../evaluate/side.js';
import { type DescribedPod, describedPod, type PodOrWorkload, type Workload } from '../model/endpoints.js';
import { isAddressPeer, type SimplePeer } from '../model/peers.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts, type PortSet } from '../model/port-set.js';
import type { ListedEndpoints } from './listed-endpoints.js';
import { type Opening, openingsOf, WIDE_OPEN } from './openings.js';
import type { PodClasses } from './pod-classes.js';

/** Listed endpoints that no policy can tell apart. */
interface Group {
  /** Stands for any one of them. At both ends of a connection it means two different pods. */
  readonly sample: Workload | DescribedPod;
  /** The classes of peer that it is in. */
  readonly classes: PeerClass[];
}

/**
 * All peers that match in the same way: a selection's number, the text of a set of addresses, or `ANYONE`.
 */
type PeerClass = number | string;
const ANYONE: PeerClass = -1;

/** The groups whose ingress rules allow one class of peer on the same ports. */
interface IngressEntry {
  readonly ports: PortSet;
  readonly groups: Group[];
}

/** With this few candidates, it is cheaper to evaluate them than to look for a shorter list. */
const FEW_GROUPS = 4;

/** Some of the listed endpoints, by group. */
export type Scope = ReadonlyMap<Group, readonly Target[]>;

interface Target {
  readonly key: string;
  readonly endpoint: PodOrWorkload;
}

/** A listed endpoint that a source can reach. */
export interface Reached extends Target {
  readonly ports: PortSet;
}

/**
 * Finds whom a listed endpoint can reach, without trying every other.
 *
 *     a peer of an egress rule → the groups in its class
 *     the source's own classes → the groups whose ingress rules name them, on a port of that egress rule
 *
 * For each peer, both look-ups give a superset of the destinations. The shorter list goes to the evaluator.
 */
export class Graph {
  readonly everyone: Scope;
  private readonly groupsByEndpoint = new Map<PodOrWorkload, Group>();
  private readonly groupsInClass = new Map<PeerClass, Group[]>();
  /** By class, and then by the text of the ports. */
  private readonly ingressEntries = new Map<PeerClass, Map<string, IngressEntry>>();
  /** Always tried, since a host-network pod can match as a pod or as its node. */
  private readonly hostNetworkGroups: Group[] = [];
  private readonly classesByBlock = new Map<AddressSet, PeerClass>();
  /** The latest result. Consecutive sources are often in the same group. */
  private last: { group: Group; scope: Scope; asked: PortSet; reached: readonly Reached[] } | undefined;

  constructor(
    private readonly context: EvaluationContext,
    private readonly podClasses: PodClasses,
    private readonly endpoints: ListedEndpoints,
  ) {
    const listed = [...endpoints.listed.values()];
    const nodesMatter = listed.some(({ kind, template }) => kind === 'Pod' && template.hostNetwork);
    const groupsByText = new Map<string, Group>();
    for (const endpoint of listed) {
      const text = `${podClasses.templateText(endpoint.template)} ${this.locationText(endpoint, nodesMatter)}`;
      this.groupsByEndpoint.set(
        endpoint,
        getOrCreate(groupsByText, text, () => this.addGroup(endpoint)),
      );
    }
    this.everyone = this.scopeOf(() => true);
    for (const group of groupsByText.values()) this.addIngressEntries(group);
  }

  scopeOf(includes: (endpoint: PodOrWorkload, key: string) => boolean): Scope {
    const scope = new Map<Group, Target[]>();
    for (const [key, endpoint] of this.endpoints.listed) {
      if (includes(endpoint, key)) append(scope, this.groupOf(endpoint), { key, endpoint });
    }
    return scope;
  }

  /** The endpoints in `scope` that `source` can reach on any of the asked ports, sorted by key. */
  reachedFrom(source: PodOrWorkload, scope: Scope, asked: PortSet): readonly Reached[] {
    const group = this.groupOf(source);
    if (this.last?.group !== group || this.last.scope !== scope || this.last.asked !== asked) {
      this.last = { group, scope, asked, reached: this.reachedFromGroup(group, scope, asked) };
    }
    const { reached } = this.last;
    return source.type === 'pod' ? reached.filter(({ endpoint }) => endpoint !== source) : reached;
  }

  private reachedFromGroup(source: Group, scope: Scope, asked: PortSet): Reached[] {
    const reached: Reached[] = [];
    for (const group of this.candidatesOf(source, scope, asked)) {
      const targets = scope.get(group);
      if (targets === undefined) continue;
      const ports = openPorts(this.context, source.sample, group.sample, asked);
      if (ports.length > 0) for (const { key, endpoint } of targets) reached.push({ key, endpoint, ports });
    }
    return reached.sort((a, b) => compareText(a.key, b.key));
  }

  private candidatesOf(source: Group, scope: Scope, asked: PortSet): Iterable<Group> {
    if (source.sample.template.hostNetwork || scope.size <= FEW_GROUPS) return scope.keys();
    const lists = new Set<readonly Group[]>([this.hostNetworkGroups]);
    for (const opening of this.openingsOf(source, 'egress')) {
      const ports = intersectPorts(opening.ports, asked);
      if (ports.length === 0) continue;
      let allowing: (readonly Group[])[] | undefined;
      for (const peer of opening.peers) {
        const named = this.groupsInClass.get(this.classOf(peer)) ?? NO_ITEMS;
        if (named.length > FEW_GROUPS) allowing ??= this.groupsAllowing(source, ports);
        for (const list of allowing && totalLength(allowing) < named.length ? allowing : [named])
          lists.add(list);
      }
    }
    return totalLength(lists) >= scope.size ? scope.keys() : new Set([...lists].flat());
  }

  private groupsAllowing(source: Group, ports: PortSet): (readonly Group[])[] {
    const lists: Group[][] = [];
    for (const peers of source.classes) {
      for (const entry of this.ingressEntries.get(peers)?.values() ?? NO_ITEMS) {
        if (intersectPorts(entry.ports, ports).length > 0) lists.push(entry.groups);
      }
    }
    return lists;
  }

  private addIngressEntries(group: Group): void {
    for (const { peers, ports } of this.openingsOf(group, 'ingress')) {
      const text = ports.join();
      for (const peer of peers) {
        const byPorts = getOrCreate(
          this.ingressEntries,
          this.classOf(peer),
          () => new Map<string, IngressEntry>(),
        );
        const { groups } = getOrCreate(byPorts, text, (): IngressEntry => ({ ports, groups: [] }));
        if (groups.at(-1) !== group) groups.push(group);
      }
    }
  }

  private openingsOf({ sample }: Group, direction: Direction): readonly Opening[] {
    const { cluster, behaviour } = this.context;
    return podOf(sample, behaviour) ? openingsOf(cluster.stackOf(sample, direction)) : WIDE_OPEN;
  }

  private classOf(peer: SimplePeer): PeerClass {
    if (peer.type === 'any') return ANYONE;
    if (peer.type === 'pods') return this.podClasses.numberOf(peer);
    // No group is in the class of domain names.
    if (peer.type === 'domainNames') return peer.type;
    return isAddressPeer(peer) ? this.classOfBlock(this.context.cluster.addressesOf(peer)) : ANYONE;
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

  private addGroup(endpoint: PodOrWorkload): Group {
    const { name, template, addresses, node } = endpoint;
    const sample = endpoint.type === 'pod' ? { ...describedPod(name, template), addresses, node } : endpoint;
    const group = { sample, classes: [ANYONE].concat(this.podClasses.selectionsOf(template)) };
    for (const peers of group.classes) append(this.groupsInClass, peers, group);
    if (template.hostNetwork) this.hostNetworkGroups.push(group);
    return group;
  }

  /**
   * The parts of an endpoint's addresses and node that can change a verdict. The node can only if there are
   * host-network pods.
   */
  private locationText(endpoint: PodOrWorkload, nodesMatter: boolean): string {
    const { kind, template, addresses, node } = endpoint;
    const blocks = this.podClasses.addressesMatter
      ? `${addresses.length > 0} ${this.podClasses.addressText(endpoint)}`
      : '';
    if (!nodesMatter || kind !== 'Pod') return blocks;
    const own = template.hostNetwork ? addresses : [];
    return `${blocks} ${node?.name} ${node?.addresses.map(({ text }) => text)} ${own.map(({ text }) => text)}`;
  }

  private groupOf(endpoint: PodOrWorkload): Group {
    return this.groupsByEndpoint.get(endpoint) as Group;
  }
}

function totalLength(lists: Iterable<readonly Group[]>): number {
  let total = 0;
  for (const list of lists) total += list.length;
  return total;
}
