import type { FieldPath } from '../../internal/read/field-path.js';
import type { Peer } from '../../policy/internal.js';
import type { CiliumPolicyContext } from './context.js';
import type { CiliumReferences } from './references.js';

/** What the peers of a rule are read with. */
export interface CiliumPeerContext {
  readonly context: CiliumPolicyContext;
  readonly references: CiliumReferences;
  readonly action: 'allow' | 'deny';
}

/** What one entry of a peer field matches. It is `undefined` for an entry with a mistake. */
export type EntryPeers =
  | {
      readonly peers: readonly Peer[];
      /** Whether it refers to something that is not given, and so could match anything. */
      readonly isUnresolved?: boolean;
    }
  | undefined;

/** `missing` is what the entry at `at` refers to, such as "the Service shop/db". */
export function unresolved(
  { context }: CiliumPeerContext,
  entry: unknown,
  missing: string,
  at: FieldPath,
): EntryPeers {
  const message = `is taken to match nothing, since the resources do not have ${missing}`;
  context.unmodelled.add('unresolved-reference', at, message, { value: entry });
  return { peers: [], isUnresolved: true };
}
