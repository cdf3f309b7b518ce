// The chains that are the same for any policies. A packet takes this path once for each direction:
//
//     hook → start → admin row ─ no match, or Pass → after_admin ─┬─ isolated → namespace row → drop
//                                                                 └─ otherwise → baseline row → accept

import { FAMILIES } from '../ip/internal.js';
import { DESTINATION, type SetPair, SOURCE } from './families.js';
import type { FeedDirection, TierName } from './model.js';
import type { PolicyRow } from './policy-row.js';
import type { NftTable } from './table.js';

export type Established = 'keep' | 'recheck';

/**
 * `accept` ends only its own base chain, so with separate hooks a packet between two local pods meets both
 * sides. A pod's packets to its node pass `input` and not `forward`. `postrouting` also sees the node's own
 * packets. At priority 0, destination NAT has happened and source NAT has not, so both addresses are real.
 */
const HOOKS: Record<FeedDirection, readonly string[]> = {
  egress: ['forward', 'input'],
  ingress: ['postrouting'],
};

const OPEN_CONNECTIONS: Record<Established, readonly string[]> = {
  keep: ['ct state established,related accept'],
  recheck: ['ct direction reply accept', 'ct state related accept'],
};

/** Conntrack does not track it, and IPv6 fails without it. A routed packet never has a hop limit of 255. */
const NEIGHBOUR_DISCOVERY = 'icmpv6 type 133-136 ip6 hoplimit 255 accept';

/** Where a packet goes after the admin tier. It always ends in `accept` or `drop`, so it never returns. */
export function afterAdminChain(direction: FeedDirection): string {
  return `${direction}_after_admin`;
}

/** `self` has the element `address . address` for each pod: a pod can reach itself, as through a Service. */
export function addFixedChains(
  table: NftTable,
  rows: Readonly<Record<TierName, PolicyRow>>,
  self: SetPair,
  established: Established,
): void {
  const { admin, namespace, baseline } = rows;
  const { direction } = admin;
  const [start, isolated] = [`${direction}_start`, `${direction}_isolated`];
  for (const hook of HOOKS[direction]) table.setChain(`${direction}_${hook}`, [`goto ${start}`], hook);
  table.setChain(start, [
    ...OPEN_CONNECTIONS[established],
    NEIGHBOUR_DISCOVERY,
    ...FAMILIES.map((family) => `${SOURCE[family]} . ${DESTINATION[family]} @${self[family].name} accept`),
    ...admin.rulesForPods(`jump ${admin.chain}`),
    `goto ${afterAdminChain(direction)}`,
  ]);
  table.setChain(afterAdminChain(direction), [
    ...namespace.rulesForPods(`goto ${isolated}`),
    ...baseline.rulesForPods(`jump ${baseline.chain}`),
    'accept',
  ]);
  // No NetworkPolicy keeps a node from reaching its own pods.
  const ownNode = direction === 'ingress' ? ['fib saddr type local accept'] : [];
  table.setChain(isolated, [...ownNode, `jump ${namespace.chain}`, 'counter drop']);
}
