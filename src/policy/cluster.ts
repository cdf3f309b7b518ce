import { getOrCreate } from '../internal/collections.js';
import { NO_ITEMS } from '../internal/values.js';
import { AddressSet } from '../ip/address-set.js';
import { FAMILIES, type IpFamily } from '../ip/family.js';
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

/** In the time that it takes to read one object, or to file one policy under a profile. */
const COST_OF_A_PROFILE = 4;

/** Nearly every text has one member, which is then stored without a list around it. */
type Directory = Map<string, Member | Member[]>;

/** A cluster's content, and the look-ups on it. */
export class Cluster {
  private readonly subjects = new SelectionIndex<Policy>();
  private readonly nodeAddressesBySelector = new Map<string, AddressSet>();
  private readonly membersByName: Directory = new Map();
  private readonly podsByAddress: Directory = new Map();
  private anyReplica: boolean | undefined = undefined;
  private families: readonly IpFamily[] | undefined = undefined;

  constructor(readonly content: ClusterContent) {
    for (const policy of content.policies) this.subjects.add(policy.subject, policy);
    const members = content.pods.concat(content.workloads);
    for (const member of members) {
      const { name, profile, addresses } = member;
      // `join` gives one flat string. A template would give a tree of its parts, slower to compare.
      enter(this.membersByName, [profile.namespace.name, name].join('/'), member);
      if (!profile.hostNetwork) for (const { text } of addresses) enter(this.podsByAddress, text, member);
    }
    // Matching in order is far cheaper than at each pod's first query. But every policy may select every
    // pod, so it stops at about the cost of having read the objects, and the rest is left to first use.
    let budget = members.length + content.policies.length;
    for (const profile of content.profiles) {
      if (budget < 0) break;
      budget -= COST_OF_A_PROFILE + this.match(profile);
    }
  }

  /** The policies that select an end. For a host-network pod those are NetworkPolicies alone. */
  stackOf({ profile }: Pick<End, 'profile'>, direction: Direction): Stack {
    if (profile === undefined) return EMPTY_STACK;
    const known = direction === 'ingress' ? profile.ingress : profile.egress;
    if (known) return known;
    this.match(profile);
    return profile[direction] ?? EMPTY_STACK;
  }

  /** Gives a profile its stacks, and says how many policies select it. */
  private match(profile: Profile): number {
    const selecting = this.subjects.matching(profile).sort(comparePolicies);
    const policies = profile.hostNetwork ? selecting.filter(({ tier }) => tier === 'namespace') : selecting;
    profile.ingress = makeStack(policies, 'ingress');
    profile.egress = makeStack(policies, 'egress');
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

  /** The pods and workloads called `namespace/name`. Objects of several kinds may share a name. */
  membersNamed(name: string): readonly Member[] {
    return lookUp(this.membersByName, name);
  }

  /** The pods that own an address, given in canonical form. A finished or host-network pod owns none. */
  podsAt(address: string): readonly Member[] {
    return lookUp(this.podsByAddress, address);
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

function enter(directory: Directory, text: string, member: Member): void {
  const earlier = directory.get(text);
  if (earlier === undefined || earlier === member) directory.set(text, member);
  else if (!Array.isArray(earlier)) directory.set(text, [earlier, member]);
  else if (earlier.at(-1) !== member) earlier.push(member);
}

function lookUp(directory: Directory, text: string): readonly Member[] {
  const found = directory.get(text);
  return found === undefined ? NO_ITEMS : Array.isArray(found) ? found : [found];
}
