// The feed's messages after validation. Addresses and ports are in canonical form, and safe to print.
// Keys, group names, paths and port names may be any text, and reach the kernel only through names.ts.

import type { PerFamily } from '../ip/internal.js';
import type { FeedMessage, FeedPolicy, FeedRule } from '../span/internal.js';

export type FeedDirection = FeedPolicy['isolates'][number];
export type TierName = FeedPolicy['tier'];

export const DIRECTIONS: readonly FeedDirection[] = ['ingress', 'egress'];
export const TIERS: readonly TierName[] = ['admin', 'namespace', 'baseline'];

/** How nft writes each protocol. */
export const NFT_PROTOCOLS = { TCP: 'tcp', UDP: 'udp', SCTP: 'sctp' } as const;
export const PROTOCOLS = ['TCP', 'UDP', 'SCTP'] as const;

export type Message =
  Exclude<FeedMessage, { type: 'setPolicy' }> | { readonly type: 'setPolicy'; readonly policy: NodePolicy };

export interface NodePolicy {
  readonly key: string;
  /** The key without its kind and namespace. It orders policies of equal priority. */
  readonly name: string;
  readonly tier: TierName;
  readonly priority: number;
  readonly appliedTo: string;
  /** The one namespace whose pods it can select, if the name of its applied-to group shows that. */
  readonly namespace: string | undefined;
  /** The directions in which it has any effect: those that it isolates, or in which an admin policy has rules. */
  readonly directions: readonly FeedDirection[];
  readonly ingress: readonly NodeRule[];
  readonly egress: readonly NodeRule[];
  /** Every group that it names, once each. */
  readonly groups: readonly string[];
}

/** It has no domain names, since they match no packet. */
export interface NodeRule extends Omit<FeedRule, 'cidrs' | 'domainNames' | 'portNameGroup'> {
  /** Its CIDRs as nft's elements, which never overlap. */
  readonly ranges: PerFamily<readonly string[]>;
  readonly portNameGroup: string | undefined;
}

/** Whether one use of something starts or ends. */
export type UseChange = 'add' | 'remove';
