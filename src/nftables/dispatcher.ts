import { compareText, getOrCreate } from '../internal/data/collections.js';
import type { GroupMember } from '../span/internal.js';
import type { ElementSet } from './element-set.js';
import { addSetPair, familyOfAddress, type SetPair } from './families.js';
import { addFixedChains, type Established } from './fixed-chains.js';
import {
  DIRECTIONS,
  type FeedDirection,
  type NodePolicy,
  TIERS,
  type TierName,
  type UseChange,
} from './model.js';
import { PolicyRow } from './policy-row.js';
import type { NftTable } from './table.js';

/** A policy, and the name of its chain in each direction. */
export interface LoadedPolicy {
  readonly spec: NodePolicy;
  readonly chains: Readonly<Record<FeedDirection, string>>;
}

/** An address of a local pod that some policy selects. */
interface PodAddress {
  readonly text: string;
  /** For each policy, how many of the pods that it selects have this address. */
  readonly usesByPolicy: Map<LoadedPolicy, number>;
  /** What the table holds for it. */
  elements: readonly (readonly [ElementSet, string])[];
}

/** Keeps the maps that send each local pod's packets to its policies. */
export class Dispatcher {
  private readonly rows: Record<FeedDirection, Record<TierName, PolicyRow>>;
  private readonly self: SetPair;
  private readonly addressesByText = new Map<string, PodAddress>();
  private readonly staleAddresses = new Set<PodAddress>();
  private readonly staleRows = new Set<PolicyRow>();

  constructor(table: NftTable, established: Established) {
    const rowsOf = (direction: FeedDirection) => ({
      admin: new PolicyRow(table, direction, 'admin'),
      namespace: new PolicyRow(table, direction, 'namespace'),
      baseline: new PolicyRow(table, direction, 'baseline'),
    });
    this.rows = { ingress: rowsOf('ingress'), egress: rowsOf('egress') };
    this.self = addSetPair(table, 'set', 'self', (address) => `type ${address} . ${address};`);
    for (const direction of DIRECTIONS) addFixedChains(table, this.rows[direction], this.self, established);
  }

  /** Makes or frees room for a policy in its rows. */
  editPolicy(change: UseChange, policy: NodePolicy): void {
    for (const direction of policy.directions) {
      const row = this.rows[direction][policy.tier];
      row.countPolicy(change, policy);
      this.staleRows.add(row);
    }
  }

  /** Records that a policy starts or stops selecting a pod. */
  editPod(change: UseChange, { addresses }: GroupMember, policy: LoadedPolicy): void {
    for (const text of addresses) {
      const address = getOrCreate(this.addressesByText, text, () => {
        return { text, usesByPolicy: new Map(), elements: [] };
      });
      const uses = (address.usesByPolicy.get(policy) ?? 0) + (change === 'add' ? 1 : -1);
      if (uses > 0) address.usesByPolicy.set(policy, uses);
      else address.usesByPolicy.delete(policy);
      this.staleAddresses.add(address);
    }
  }

  /** Writes the edits of a batch to the table. */
  finishBatch(): void {
    for (const row of this.staleRows) {
      row.resize();
      this.staleRows.delete(row);
    }
    for (const address of this.staleAddresses) {
      const policies = [...address.usesByPolicy.keys()].sort(comparePolicies);
      const elements = this.elementsOf(address.text, policies);
      for (const [set, element] of elements) set.add(element);
      for (const [set, element] of address.elements) set.remove(element);
      address.elements = elements;
      if (policies.length === 0) this.addressesByText.delete(address.text);
      // An address that pods of two namespaces share stays stale, since what fits depends on the row's length.
      if (!spansNamespaces(policies)) this.staleAddresses.delete(address);
    }
  }

  /**
   * While pods of two namespaces share an address, their NetworkPolicies may not all fit in the row. The
   * last ones are then left out, which can only deny more.
   */
  private elementsOf(text: string, policies: readonly LoadedPolicy[]): [ElementSet, string][] {
    if (policies.length === 0) return [];
    const family = familyOfAddress(text);
    const elements: [ElementSet, string][] = [[this.self[family], `${text} . ${text}`]];
    for (const direction of DIRECTIONS) {
      for (const tier of TIERS) {
        const { pods, maps } = this.rows[direction][tier];
        const chains = policies
          .filter(({ spec }) => spec.tier === tier && spec.directions.includes(direction))
          .slice(0, maps.length)
          .map((policy) => policy.chains[direction]);
        if (chains.length > 0) elements.push([pods[family], text]);
        chains.forEach((chain, index) => {
          const verb = index < chains.length - 1 ? 'jump' : 'goto';
          elements.push([(maps[index] as SetPair)[family], `${text} : ${verb} ${chain}`]);
        });
      }
    }
    return elements;
  }
}

/** The order within a tier, which is that of `check`. */
function comparePolicies({ spec: a }: LoadedPolicy, { spec: b }: LoadedPolicy): number {
  return a.priority - b.priority || compareText(a.name, b.name) || compareText(a.key, b.key);
}

function spansNamespaces(policies: readonly LoadedPolicy[]): boolean {
  const first = policies.find(({ spec }) => spec.namespace !== undefined)?.spec.namespace;
  return policies.some(({ spec }) => (spec.namespace ?? first) !== first);
}
