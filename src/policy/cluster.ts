import { append, getOrCreate } from '../internal/collections.js';
import { AddressSet } from '../ip/address-set.js';
import { FAMILIES, type IpFamily } from '../ip/family.js';
import type { Address } from '../ip/read-ip.js';
import { selects } from '../labels/selector.js';
import type { End, LabelledNode, Member, Namespace, Profile } from './ends.js';
import type { AddressPeer, Direction, NodesPeer, Policy } from './policy.js';
import { SelectionIndex } from './selection-index.js';
import { comparePolicies, EMPTY_STACK, makeStack, type Stack } from './stack.js';

/** What was read of `Resources`. The lists are in no promised order. */
export interface ClusterContent {
  /** Every namespace that has an object, a pod, a workload or a NetworkPolicy. */
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly nodes: readonly LabelledNode[];
  readonly pods: readonly Member[];
  readonly workloads: readonly Member[];
  readonly profiles: readonly Profile[];
  readonly policies: readonly Policy[];
}

/** A cluster's content, and the look-ups on it. Each is worked out on first use, since most are never needed. */
export class Cluster {
  private readonly subjects = new SelectionIndex<Policy>();
  private readonly nodeAddressesBySelector = new Map<string, AddressSet>();
  private podsByAddress: Map<string, Member[]> | undefined = undefined;
  private anyReplica: boolean | undefined = undefined;
  private families: readonly IpFamily[] | undefined = undefined;

  constructor(readonly content: ClusterContent) {
    for (const policy of content.policies) this.subjects.add(policy.subject, policy);
  }

  /** The policies that select an end. For a host-network pod those are NetworkPolicies alone. */
  stackOf({ profile }: Pick<End, 'profile'>, direction: Direction): Stack {
    if (profile === undefined) return EMPTY_STACK;
    const known = direction === 'ingress' ? profile.ingress : profile.egress;
    if (known) return known;
    const selecting = this.subjects.matching(profile).sort(comparePolicies);
    const policies = profile.hostNetwork ? selecting.filter(({ tier }) => tier === 'namespace') : selecting;
    profile.ingress = makeStack(policies, 'ingress');
    profile.egress = makeStack(policies, 'egress');
    return direction === 'ingress' ? profile.ingress : profile.egress;
  }

  addressesOf(peer: AddressPeer | NodesPeer): AddressSet {
    if (peer.type !== 'nodes') return peer.addresses;
    const { selector } = peer;
    return getOrCreate(this.nodeAddressesBySelector, selector.text, () => {
      const nodes = this.content.nodes.filter(({ labels }) => selects(selector, labels));
      return AddressSet.from(nodes.flatMap(({ addresses }) => addresses.map(({ text }) => text)));
    });
  }

  /** The pods that own an address. Neither a finished pod nor a host-network one owns any. */
  podsAt({ text }: Address): readonly Member[] {
    if (this.podsByAddress === undefined) {
      this.podsByAddress = new Map();
      for (const pod of this.content.pods) {
        if (pod.profile.hostNetwork) continue;
        for (const text of new Set(pod.addresses.map(({ text }) => text)))
          append(this.podsByAddress, text, pod);
      }
    }
    return this.podsByAddress.get(text) ?? [];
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
        ({ profile, addresses }) => !profile.hostNetwork && addresses.some((one) => one.family === family),
      ),
    );
    return this.families;
  }
}
