import { getOrCreate } from '../../internal/data/collections.js';
import { AddressSet, FAMILIES, type IpFamily, uniteSets } from '../../ip/internal.js';
import { selects } from '../../labels/internal.js';
import type {
  LabelledNode,
  Namespace,
  Pod,
  PodOrWorkload,
  PodTemplate,
  ResolvedEndpoint,
  Workload,
} from '../model/endpoints.js';
import type { AddressPeer, Direction, NodesPeer, Peer, Policy, Rule } from '../model/policy.js';
import { SelectionIndex } from '../model/selection-index.js';
import { comparePolicies, EMPTY_STACK, makeStack, type Stack } from '../model/stack.js';
import { Directory } from './directory.js';

/** What was read of `Resources`. The lists are in no fixed order. */
export interface ClusterContent {
  /** Every namespace that has an object, a pod, a workload or a NetworkPolicy. */
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly nodes: readonly LabelledNode[];
  readonly pods: readonly Pod[];
  readonly workloads: readonly Workload[];
  readonly templates: readonly PodTemplate[];
  readonly policies: readonly Policy[];
}

/** A cluster's content, and the look-ups on it. */
export class Cluster {
  private readonly subjects = new SelectionIndex<Policy>();
  private readonly nodeAddressesBySelector = new Map<string, AddressSet>();
  private readonly unitedPeersByRule = new Map<Rule, readonly Peer[]>();
  private readonly byName: Directory<PodOrWorkload>;
  private readonly podsByAddress: Directory<Pod>;
  private anyReplica: boolean | undefined = undefined;
  private families: readonly IpFamily[] | undefined = undefined;

  constructor(readonly content: ClusterContent) {
    for (const policy of content.policies) this.subjects.add(policy.subject, policy);
    const { pods, workloads } = content;
    this.byName = new Directory(pods.length + workloads.length);
    this.podsByAddress = new Directory(pods.reduce((count, pod) => count + pod.addresses.length, 0));
    for (const one of [...pods, ...workloads]) {
      // `join` gives one flat string. A template literal gives a rope, which is slower to compare.
      this.byName.add([one.template.namespace.name, one.name].join('/'), one);
    }
    for (const pod of pods) {
      if (!pod.template.hostNetwork) for (const { text } of pod.addresses) this.podsByAddress.add(text, pod);
    }
  }

  /** The policies that select an endpoint. Only NetworkPolicies select a host-network pod. */
  stackOf({ template }: Pick<ResolvedEndpoint, 'template'>, direction: Direction): Stack {
    if (template === undefined) return EMPTY_STACK;
    const known = direction === 'ingress' ? template.ingress : template.egress;
    if (known) return known;
    const selecting = this.subjects.matching(template).sort(comparePolicies);
    const policies = template.hostNetwork ? selecting.filter(({ tier }) => tier === 'namespace') : selecting;
    template.ingress = makeStack(policies, 'ingress', EMPTY_STACK);
    template.egress = makeStack(policies, 'egress', EMPTY_STACK);
    return template[direction] ?? EMPTY_STACK;
  }

  addressesOf(peer: AddressPeer | NodesPeer): AddressSet {
    if (peer.type !== 'nodes') return peer.addresses;
    const { selector } = peer;
    return getOrCreate(this.nodeAddressesBySelector, selector.text, () => {
      const nodes = this.content.nodes.filter(({ labels }) => selects(selector, labels));
      return AddressSet.from(nodes.flatMap(({ addresses }) => addresses.map(({ text }) => text)));
    });
  }

  /** A rule's peers, with all its ipBlocks merged into one. */
  unitedPeersOf(rule: Rule): readonly Peer[] {
    return getOrCreate(this.unitedPeersByRule, rule, ({ peers }) => {
      const addresses = uniteSets(peers.flatMap((peer) => (peer.type === 'ipBlock' ? [peer.addresses] : [])));
      return [{ type: 'ipBlock', index: 0, addresses }, ...peers.filter(({ type }) => type !== 'ipBlock')];
    });
  }

  /** The pods and workloads called `namespace/name`. Objects of several kinds may share a name. */
  named(name: string): readonly PodOrWorkload[] {
    return this.byName.get(name);
  }

  /** The pods that own an address, given in canonical form. A finished or host-network pod owns none. */
  podsAt(address: string): readonly Pod[] {
    return this.podsByAddress.get(address);
  }

  /** Whether a workload controls any pod. */
  hasReplicas(): boolean {
    this.anyReplica ??= this.content.pods.some(({ owner }) => owner !== undefined);
    return this.anyReplica;
  }

  /**
   * The address families that pods use, possibly none. A pod with no known address is assumed to use these.
   */
  podFamilies(): readonly IpFamily[] {
    this.families ??= FAMILIES.filter((family) =>
      this.content.pods.some(
        ({ template, addresses }) => !template.hostNetwork && addresses.some((one) => one.family === family),
      ),
    );
    return this.families;
  }
}
