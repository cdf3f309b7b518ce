import { getOrCreate } from '../../internal/data/collections.js';
import { AddressSet, FAMILIES, type IpFamily, uniteSets } from '../../ip/internal.js';
import { selects } from '../../labels/internal.js';
import type {
  LabelledNode,
  Namespace,
  PodOrWorkload,
  PodTemplate,
  ResolvedEndpoint,
} from '../model/endpoints.js';
import type { AddressPeer, Direction, NodesPeer, Peer, Policy, Rule } from '../model/policy.js';
import { SelectionIndex } from '../model/selection-index.js';
import { comparePolicies, EMPTY_STACK, makeStack, type Stack } from '../model/stack.js';
import { Directory } from './directory.js';

/** What was read of `Resources`. The lists are in no promised order. */
export interface ClusterContent {
  /** Every namespace that has an object, a pod, a workload or a NetworkPolicy. */
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly nodes: readonly LabelledNode[];
  readonly pods: readonly PodOrWorkload[];
  readonly workloads: readonly PodOrWorkload[];
  readonly profiles: readonly PodTemplate[];
  readonly policies: readonly Policy[];
}

/** In the time that it takes to read one object, or to file one policy under a profile. */
const COST_OF_A_PROFILE = 4;

/** A cluster's content, and the look-ups on it. */
export class Cluster {
  /** Whether two pods have one key. The content is then not yet fit for use. */
  readonly hasRepeatedPods: boolean = false;
  private readonly subjects = new SelectionIndex<Policy>();
  private readonly nodeAddressesBySelector = new Map<string, AddressSet>();
  private readonly unitedPeersByRule = new Map<Rule, readonly Peer[]>();
  private readonly membersByName: Directory;
  private readonly podsByAddress: Directory;
  private anyReplica: boolean | undefined = undefined;
  private families: readonly IpFamily[] | undefined = undefined;

  constructor(readonly content: ClusterContent) {
    for (const policy of content.policies) this.subjects.add(policy.subject, policy);
    const members = content.pods.concat(content.workloads);
    this.membersByName = new Directory(members.length);
    this.podsByAddress = new Directory(content.pods.reduce((count, pod) => count + pod.addresses.length, 0));
    for (const member of members) {
      const { name, template, addresses } = member;
      // `join` gives one flat string. A template would give a tree of its parts, slower to compare.
      const isNew = this.membersByName.add([template.namespace.name, name].join('/'), member);
      if (!isNew && member.kind === 'Pod') this.hasRepeatedPods = true;
      if (!template.hostNetwork) for (const { text } of addresses) this.podsByAddress.add(text, member);
    }
    this.matchAhead(members.length + content.policies.length);
  }

  /**
   * Matching profiles in order is far cheaper than at each one's first query. But every policy may select
   * every pod, so it stops at about the cost of reading this many objects, and the rest wait for first use.
   */
  private matchAhead(objects: number): void {
    let budget = objects;
    let neighbour: PodTemplate | undefined;
    for (const template of this.content.profiles) {
      if (budget < 0) return;
      budget -= COST_OF_A_PROFILE + this.match(template, neighbour);
      neighbour = template;
    }
  }

  /** The policies that select an end. For a host-network pod those are NetworkPolicies alone. */
  stackOf({ template }: Pick<ResolvedEndpoint, 'template'>, direction: Direction): Stack {
    if (template === undefined) return EMPTY_STACK;
    const known = direction === 'ingress' ? template.ingress : template.egress;
    if (known) return known;
    this.match(template);
    return template[direction] ?? EMPTY_STACK;
  }

  /** Gives a profile its stacks, and says how many policies select it. */
  private match(template: PodTemplate, neighbour?: PodTemplate): number {
    const selecting = this.subjects.matching(template).sort(comparePolicies);
    const policies = template.hostNetwork ? selecting.filter(({ tier }) => tier === 'namespace') : selecting;
    template.ingress = makeStack(policies, 'ingress', neighbour?.ingress ?? EMPTY_STACK);
    template.egress = makeStack(policies, 'egress', neighbour?.egress ?? EMPTY_STACK);
    return selecting.length;
  }

  addressesOf(peer: AddressPeer | NodesPeer): AddressSet {
    if (peer.type !== 'nodes') return peer.addresses;
    const { selector } = peer;
    return getOrCreate(this.nodeAddressesBySelector, selector.text, () => {
      const nodes = this.content.nodes.filter(({ labels }) => selects(selector, labels));
      return AddressSet.from(nodes.flatMap(({ addresses }) => addresses.map(({ text }) => text)));
    });
  }

  /** A rule's peers, with its ipBlocks as one. */
  unitedPeersOf(rule: Rule): readonly Peer[] {
    return getOrCreate(this.unitedPeersByRule, rule, ({ peers }) => {
      const addresses = uniteSets(peers.flatMap((peer) => (peer.type === 'ipBlock' ? [peer.addresses] : [])));
      return [{ type: 'ipBlock', index: 0, addresses }, ...peers.filter(({ type }) => type !== 'ipBlock')];
    });
  }

  /** The pods and workloads called `namespace/name`. Objects of several kinds may share a name. */
  membersNamed(name: string): readonly PodOrWorkload[] {
    return this.membersByName.get(name);
  }

  /** The pods that own an address, given in canonical form. A finished or host-network pod owns none. */
  podsAt(address: string): readonly PodOrWorkload[] {
    return this.podsByAddress.get(address);
  }

  /** Whether a workload controls any pod. */
  hasReplicas(): boolean {
    this.anyReplica ??= this.content.pods.some(({ owner }) => owner !== undefined);
    return this.anyReplica;
  }

  /** The families in which pods have addresses, and so those of a pod whose address we lack. May be none. */
  podFamilies(): readonly IpFamily[] {
    this.families ??= FAMILIES.filter((family) =>
      this.content.pods.some(
        ({ template, addresses }) => !template.hostNetwork && addresses.some((one) => one.family === family),
      ),
    );
    return this.families;
  }
}
