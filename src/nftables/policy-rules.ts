import { NO_ITEMS } from '../internal/data/values.js';
import { LAST_PORT } from '../internal/kube/network.js';
import { FAMILIES, type IpFamily } from '../ip/internal.js';
import { DESTINATION, type SetPair, SOURCE } from './families.js';
import { afterAdminChain } from './fixed-chains.js';
import {
  type Direction,
  NFT_PROTOCOLS,
  type NodePolicy,
  type NodeRule,
  type PortName,
  PROTOCOLS,
} from './model.js';

export interface RuleContext {
  readonly policy: NodePolicy;
  readonly direction: Direction;
  /** Gives a group's sets for these port names, or with none its sets of addresses. */
  readonly useSets: (group: string, portNames: readonly PortName[]) => SetPair;
}

/** The match of every packet. Each other match ends in a space, so that matches can be joined as they are. */
const ANY = '';

/** The kernel's rules for one rule of a policy. A packet matches the rule if it matches any of them. */
export function kernelRules(rule: NodeRule, comment: string, context: RuleContext): string[] {
  const ending = `counter ${verdictOf(rule, context)} comment "${comment}"`;
  return [...matchesByNumber(rule, context), ...matchesByName(rule, context)].map((match) => match + ending);
}

/** Nothing follows the baseline tier, so Pass allows there. */
function verdictOf({ action }: NodeRule, { policy, direction }: RuleContext): string {
  if (action === 'deny') return 'drop';
  return action === 'pass' && policy.tier === 'admin' ? `goto ${afterAdminChain(direction)}` : 'accept';
}

function matchesByNumber(rule: NodeRule, context: RuleContext): string[] {
  const ports = portMatches(rule);
  if (ports.length === 0) return [];
  const peers = rule.anyPeer ? [ANY] : FAMILIES.flatMap((family) => peerMatches(rule, family, context));
  return peers.flatMap((peer) => ports.map((port) => peer + port));
}

/** A name means a port of the destination pod: the policy's own pod for ingress, and the peer for egress. */
function matchesByName(rule: NodeRule, context: RuleContext): string[] {
  const { portNames, portNameGroup, addressGroups, anyPeer } = rule;
  if (portNames.length === 0) return [];
  return FAMILIES.flatMap((family) => {
    const portIn = (group: string): string =>
      `${DESTINATION[family]} . meta l4proto . th dport @${context.useSets(group, portNames)[family].name} `;
    if (context.direction === 'ingress') {
      const peers = anyPeer ? [ANY] : peerMatches(rule, family, context);
      return peers.map((peer) => peer + portIn(context.policy.appliedTo));
    }
    const ofGroups = addressGroups.map(portIn);
    if (portNameGroup === undefined) return ofGroups;
    const peers = anyPeer ? [ANY] : rangeMatches(rule, family, context);
    return ofGroups.concat(peers.map((peer) => peer + portIn(portNameGroup)));
  });
}

function peerMatches(rule: NodeRule, family: IpFamily, context: RuleContext): string[] {
  const address = peerAddress(family, context);
  return rule.addressGroups
    .map((group) => `${address} @${context.useSets(group, NO_ITEMS)[family].name} `)
    .concat(rangeMatches(rule, family, context));
}

function rangeMatches({ ranges }: NodeRule, family: IpFamily, context: RuleContext): string[] {
  return ranges[family].length === 0 ? [] : [`${peerAddress(family, context)} ${oneOf(ranges[family])} `];
}

function peerAddress(family: IpFamily, { direction }: RuleContext): string {
  return (direction === 'ingress' ? SOURCE : DESTINATION)[family];
}

/**
 * A rule with every port of all three protocols also matches ICMP and any other protocol. Otherwise each
 * protocol has its own match, since nft 1.0.6 cannot put `meta l4proto` and port ranges in one set.
 */
function portMatches({ ports }: NodeRule): string[] {
  const hasEveryPort = (protocol: keyof typeof ports): boolean =>
    ports[protocol][0]?.[0] === 1 && ports[protocol][0]?.[1] === LAST_PORT;
  if (PROTOCOLS.every(hasEveryPort)) return [ANY];
  return PROTOCOLS.filter((protocol) => ports[protocol].length > 0).map((protocol) => {
    if (hasEveryPort(protocol)) return `meta l4proto ${NFT_PROTOCOLS[protocol]} `;
    const ranges = ports[protocol].map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
    return `${NFT_PROTOCOLS[protocol]} dport ${oneOf(ranges)} `;
  });
}

function oneOf(values: readonly string[]): string {
  return values.length === 1 ? (values[0] as string) : `{ ${values.join(', ')} }`;
}
