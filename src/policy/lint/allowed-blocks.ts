import { groupsOf } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import type { AddressSet, NumericRange } from '../../ip/internal.js';
import { AddressIndex, RangeSetIndex } from '../cluster/range-index.js';
import type { Rule } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';

/** An ipBlock in force. */
export interface Block {
  readonly rule: Rule;
  readonly addresses: AddressSet;
}

/** Where fewer rules' port lists than this overlap the given ports, only those rules' blocks are searched. */
const MANY_PORT_SETS = 8;

/** The ipBlocks of some rules, by address and by port. */
export class AllowedBlocks {
  private readonly byAddress: AddressIndex<Block>;
  private readonly byPort = lazy(() => indexByPort(this.rules));

  constructor(private readonly rules: readonly Rule[]) {
    this.byAddress = indexByAddress(rules);
  }

  /** At most `most` blocks that share an address with a set. */
  overlapping(set: AddressSet, most: number): Block[] {
    return this.byAddress.overlapping(set, most);
  }

  /**
   * Whether some block may allow a range of addresses on one of these ports. `false` is certain, and `true` is not.
   * If `ports` is empty, the blocks' ports are ignored.
   */
  mayContain(range: NumericRange, ports: PortSet): boolean {
    const onPorts = this.byPort().overlapping(ports, [], MANY_PORT_SETS);
    const isNarrow = ports.length > 0 && onPorts.length < MANY_PORT_SETS;
    const indexes = isNarrow ? onPorts.map((index) => index()) : [this.byAddress];
    return indexes.some((index) => index.containing(range, 1).length > 0);
  }
}

function indexByAddress(rules: readonly Rule[]): AddressIndex<Block> {
  const blocks = rules.flatMap((rule) => {
    const sets = new Set(rule.peers.flatMap((peer) => (peer.type === 'ipBlock' ? [peer.addresses] : [])));
    return [...sets].map((addresses) => [addresses, { rule, addresses }] as const);
  });
  return new AddressIndex(blocks);
}

function indexByPort(rules: readonly Rule[]): RangeSetIndex<() => AddressIndex<Block>> {
  const groups = groupsOf(rules, ({ ports }) => `${ports}`);
  return new RangeSetIndex(
    groups.map((alike) => [(alike[0] as Rule).ports, lazy(() => indexByAddress(alike))]),
  );
}
