import { NO_ITEMS } from '../internal/data/values.js';
import { LAST_PORT } from '../internal/kube/network.js';
import { FAMILIES, type IpFamily } from '../ip/internal.js';
import type { FeedPortName } from '../span/internal.js';
import { DESTINATION, type SetPair, SOURCE } from './families.js';
import { afterAdminChain } from './fixed-chains.js';
import { type FeedDirection, NFT_PROTOCOLS, type NodePolicy, type NodeRule, PROTOCOLS } from './model.js';

export interface KernelRuleContext {
  readonly policy: NodePolicy;
  readonly direction: FeedDirection;
  /** Gives a group's sets for these port names, or with none its sets of addresses. */
  readonly useSets: (group: string, portNames: readonly FeedPortName[]) => SetPair;
}

/** Adds a kernel rule for each pair of a peer's match and a port's match. */
type AddRules = (peers: readonly string[], ports: readonly string[]) => void;

/** The match of every packet. Each other match ends in a space, so that matches can be joined as they are. */
const ANY = '';

/** The kernel's rules for one rule of a policy. A packet matches the rule if it matches any of them. */
export function kernelRules(rule: NodeRule, comment: string, context: KernelRuleContext): string[] {
  const ending = `counter ${verdictOf(rule, context)} comment "${comment}"`;
  const rules: string[] = [];
  const addEachPair: AddRules = (peers, ports) => {
    for (const peer of peers) for (const port of ports) rules.push(peer + port + ending);
  };
  addRulesByNumber(rule, context, addEachPair);
  if (rule.portNames.length > 0)
    for (const family of FAMILIES) addRulesByName(rule, family, context, addEachPair);
  return rules;
}

/** Nothing follows the baseline tier, so Pass allows there. */
function verdictOf({ action }: NodeRule, { policy, direction }: KernelRuleContext): string {
  if (action === 'deny') return 'drop';
  return action === 'pass' && policy.tier === 'admin' ? `goto ${afterAdminChain(direction)}` : 'accept';
}

function addRulesByNumber(rule: NodeRule, context: KernelRuleContext, add: AddRules): void {
  const ports = portMatches(rule);
  if (ports.length === 0) return;
  if (rule.anyPeer) add([ANY], ports);
  else for (const family of FAMILIES) add(peerMatches(rule, family, context), ports);
}

/** A name means a port of the destination pod: the policy's own pod for ingress, and the peer for egress. */
function addRulesByName(rule: NodeRule, family: IpFamily, context: KernelRuleContext, add: AddRules): void {
  const { portNames, portNameGroup, addressGroups, anyPeer } = rule;
  const addForPortsOf = (group: string, peers: readonly string[]): void => {
    if (peers.length === 0) return;
    const { name } = context.useSets(group, portNames)[family];
    add(peers, [`${DESTINATION[family]} . meta l4proto . th dport @${name} `]);
  };
  if (context.direction === 'ingress') {
    addForPortsOf(context.policy.appliedTo, anyPeer ? [ANY] : peerMatches(rule, family, context));
    return;
  }
  // A group's set of ports has only its members' addresses, so it also matches the peer.
  for (const group of addressGroups) addForPortsOf(group, [ANY]);
  if (portNameGroup !== undefined)
    addForPortsOf(portNameGroup, anyPeer ? [ANY] : rangeMatches(rule, family, context));
}

function peerMatches(rule: NodeRule, family: IpFamily, context: KernelRuleContext): string[] {
  const address = peerAddress(family, context);
  return rule.addressGroups
    .map((group) => `${address} @${context.useSets(group, NO_ITEMS)[family].name} `)
    .concat(rangeMatches(rule, family, context));
}

function rangeMatches({ ranges }: NodeRule, family: IpFamily, context: KernelRuleContext): string[] {
  return ranges[family].length === 0 ? [] : [`${peerAddress(family, context)} ${oneOf(ranges[family])} `];
}

function peerAddress(family: IpFamily, { direction }: KernelRuleContext): string {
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
