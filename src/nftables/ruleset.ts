import { readOptions, refuseUnknownFields, requireString } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { NFT_NAME } from '../ip/internal.js';
import type { FeedMessage } from '../span/internal.js';
import { NodeState } from './node-state.js';
import { readBatch } from './read-batch.js';
import { NftTable } from './table.js';

/** How `createNftRuleset` writes its table. */
export interface NftRulesetOptions {
  /** The name of the `inet` table, which the ruleset owns whole. The default is `kube_policy`. */
  readonly table?: string | undefined;
  /**
   * What a change of policy does to open connections. `keep`, the default, leaves them open. `recheck`
   * evaluates every packet that a client sends, so a connection stops once it is no longer allowed.
   */
  readonly established?: 'keep' | 'recheck' | undefined;
}

/** One node's policies as an nftables table. Each text that it returns is one transaction for `nft -f`. */
export interface NftRuleset {
  /** Replaces the whole table, whatever it holds. Load it at the start, and after a transaction has failed. */
  script(): string;
  /**
   * Applies one batch of the feed's messages, and returns what the kernel must change, or `""` if nothing.
   * An invalid message, or one that names an unknown group, throws and leaves the ruleset as it was.
   */
  apply(messages: Iterable<FeedMessage>): string;
  /** The policy's key and the rule's path for a comment in `nft list`; `undefined` if no current rule has it. */
  sourceOf(comment: string): { readonly policy: string; readonly rule: string } | undefined;
}

/**
 * Makes the ruleset that enforces a node's policies, from the node feed's snapshot for that node. An agent
 * that connects, or misses an update, makes a new one and loads its `script()`.
 *
 * @example createNftRuleset([], { table: 'pods' }).script().startsWith('add table inet pods\n') // true
 */
export function createNftRuleset(snapshot: Iterable<FeedMessage>, options?: NftRulesetOptions): NftRuleset {
  const { name, established } = readOptions(options, (fields, at) => {
    refuseUnknownFields(fields, ['table', 'established'], at);
    return {
      name: readTableName(fields.table, at.in('table')) ?? 'kube_policy',
      established: at.oneOf(fields.established, 'established', ['keep', 'recheck'] as const) ?? 'keep',
    };
  });
  const table = new NftTable(name);
  const state = new NodeState(table, established);
  state.apply(readBatch(snapshot, 'snapshot', state));
  table.forgetChanges();
  return rulesetOf(table, state);
}

/** Separate from `createNftRuleset`, so that these closures do not keep the snapshot in memory. */
function rulesetOf(table: NftTable, state: NodeState): NftRuleset {
  return {
    script: () => table.script(),
    apply(messages) {
      state.apply(readBatch(messages, 'messages', state));
      return table.takeTransaction();
    },
    sourceOf: (comment) => state.sourceOf(requireString(comment, 'comment')),
  };
}

/** Keywords of nft 1.1.3 that 1.0.6 accepts as names. */
const NEWER_KEYWORDS = ['destroy', 'geneve', 'gre', 'gretap', 'vni', 'vxlan'];

function readTableName(value: unknown, at: FieldPath): string | undefined {
  const name = at.string(value, undefined, NFT_NAME);
  return name && NEWER_KEYWORDS.includes(name) ? at.invalid(NFT_NAME.expected, name) : name;
}
