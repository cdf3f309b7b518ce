import { FAMILIES } from '../ip/internal.js';
import { addSetPair, DESTINATION, deleteSetPair, type SetPair, SOURCE } from './families.js';
import type { FeedDirection, NodePolicy, TierName, UseChange } from './model.js';
import type { NftTable } from './table.js';

/**
 * The chain that sends a packet through its pod's policies of one tier and direction, and no others. It is
 * a row of verdict maps keyed by the pod's address, and the n-th map holds each pod's n-th policy:
 *
 *                 map 0     map 1     map 2
 *     192.0.2.1   jump a    jump b    goto c
 *     192.0.2.2   goto b
 *
 * A pod's last policy is reached by `goto`, so the packet does not come back for the rest of the row. Pods
 * come and go by changing elements only, so the row is as long as the most policies that could select one.
 */
export class PolicyRow {
  readonly chain: string;
  /** The addresses that have any policy in this row. */
  readonly pods: SetPair;
  readonly maps: SetPair[] = [];
  private rules: readonly string[] = [];
  private readonly policiesByNamespace = new Map<string, number>();
  /** The number of policies that can select pods of any namespace. */
  private clusterPolicies = 0;

  constructor(
    private readonly table: NftTable,
    readonly direction: FeedDirection,
    readonly tier: TierName,
  ) {
    this.chain = `${direction}_${tier}`;
    this.pods = addSetPair(table, 'set', `${this.chain}_pods`, (address) => `type ${address};`);
    table.setChain(this.chain, this.rules);
  }

  /** One rule for each family, which applies `verdict` to the packets of pods that have a policy here. */
  rulesForPods(verdict: string): string[] {
    return FAMILIES.map((family) => `${this.podAddress[family]} @${this.pods[family].name} ${verdict}`);
  }

  countPolicy(change: UseChange, { namespace }: NodePolicy): void {
    const step = change === 'add' ? 1 : -1;
    if (namespace === undefined) {
      this.clusterPolicies += step;
      return;
    }
    const count = (this.policiesByNamespace.get(namespace) ?? 0) + step;
    if (count > 0) this.policiesByNamespace.set(namespace, count);
    else this.policiesByNamespace.delete(namespace);
  }

  /** Adds or deletes maps at the end of the row, to fit the policies that are counted. */
  resize(): void {
    let most = 0;
    for (const count of this.policiesByNamespace.values()) most = Math.max(most, count);
    const length = this.clusterPolicies + most;
    if (length === this.maps.length) return;
    for (const maps of this.maps.splice(length)) deleteSetPair(this.table, maps);
    const rules = this.rules.slice(0, length * FAMILIES.length);
    while (this.maps.length < length) {
      const name = `${this.chain}_${this.maps.length}`;
      const maps = addSetPair(this.table, 'map', name, (address) => `type ${address} : verdict;`);
      this.maps.push(maps);
      for (const family of FAMILIES) rules.push(`${this.podAddress[family]} vmap @${maps[family].name}`);
    }
    this.rules = rules;
    this.table.setChain(this.chain, rules);
  }

  private get podAddress() {
    return this.direction === 'ingress' ? DESTINATION : SOURCE;
  }
}
