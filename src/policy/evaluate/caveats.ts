import { FAMILIES } from '../../ip/internal.js';
import type { PortSet } from '../model/port-set.js';
import { EMPTY_STACK, type Stack } from '../model/stack.js';
import type { PolicyCaveat } from '../model/types.js';
import { allowedBySide, familiesOf, type Match } from './evaluate.js';
import { matchRule, type PluginBehaviour, type Side } from './side.js';

/** A caveat that holds if one of its readings changes a side's answer. */
interface CaveatRule {
  readonly caveat: PolicyCaveat;
  /** A quick test that rules it out for most sides. */
  readonly arises: (side: Side, stack: Stack) => boolean;
  readonly readings: readonly Partial<PluginBehaviour>[];
}

const CAVEAT_RULES: readonly CaveatRule[] = [
  {
    caveat: 'domain-name',
    arises: ({ peer }, stack) => stack.usesAddresses && peer.template === undefined,
    readings: [{ domainNames: 'nothing' }, { domainNames: 'any-outside' }],
  },
  {
    caveat: 'duplicate-port-name',
    arises: (_, stack) => stack.usesPortNames,
    readings: [{ portNames: 'every' }],
  },
  {
    caveat: 'host-network',
    arises: ({ subject, peer }) =>
      subject.template?.hostNetwork === true || peer.template?.hostNetwork === true,
    readings: [
      { hostNetwork: 'node' },
      { hostNetwork: 'pod' },
      { hostNetwork: 'pod', ipBlocks: 'outside-only' },
    ],
  },
  {
    caveat: 'ip-block-on-pod',
    arises: ({ peer }, stack) => stack.usesAddresses && peer.template !== undefined,
    readings: [{ ipBlocks: 'any-address' }, { ipBlocks: 'outside-only' }],
  },
  {
    caveat: 'own-node',
    arises: ({ direction, subject }, stack) =>
      direction === 'egress' && subject.node !== undefined && stack.namespace.length > 0,
    readings: [{ ownNodeEgress: true }],
  },
  {
    caveat: 'sidecar-port',
    arises: (_, stack) => stack.usesPortNames,
    readings: [{ portNames: 'no-sidecars' }],
  },
  {
    caveat: 'unknown-address',
    arises: ({ peer }, stack) => stack.usesAddresses && peer.addresses.length === 0,
    readings: [
      { unknownAddressIn: ['allow'] },
      { unknownAddressIn: ['allow', 'pass'] },
      { unknownAddressIn: ['deny'] },
      { unknownAddressIn: ['deny', 'pass'] },
    ],
  },
];

/** The sorted caveats of a side's answer for one port. `matches` are the rules that led to it. */
export function caveatsOf(
  side: Side,
  port: PortSet,
  allowed: boolean,
  matches: readonly Match[],
): PolicyCaveat[] {
  const stack = side.cluster.stackOf(side.subject, side.direction);
  const caveats: PolicyCaveat[] = [];
  if (stack === EMPTY_STACK) return caveats;
  const differs = (other: Side): boolean => allowedBySide(other, port).length > 0 !== allowed;
  if (stack.usesAddresses && possibleFamilies(side).some((family) => differs({ ...side, family }))) {
    caveats.push('address-family');
  }
  for (const { caveat, arises, readings } of CAVEAT_RULES) {
    if (!arises(side, stack)) continue;
    if (readings.some((other) => differs({ ...side, behaviour: { ...side.behaviour, ...other } })))
      caveats.push(caveat);
  }
  if (matches.some(({ rule }) => rule.failedClosed)) caveats.push('failed-closed');
  if (matches.some((match) => isTied(match, side, stack, port))) caveats.push('priority-tie');
  return caveats.length > 1 ? caveats.sort() : caveats;
}

/** Where nothing at all has an address, IPv4 was only assumed. */
function possibleFamilies(side: Side) {
  const { cluster, direction, subject, peer } = side;
  if (subject.addresses.length + peer.addresses.length + cluster.podFamilies().length === 0) return FAMILIES;
  return direction === 'egress' ? familiesOf(side, subject, peer) : familiesOf(side, peer, subject);
}

/** Whether another policy of the same priority would have done something else, had it come first. */
function isTied({ policy, rule }: Match, side: Side, stack: Stack, port: PortSet): boolean {
  if (policy.tier === 'namespace') return false;
  return stack[policy.tier].some((rival) => {
    if (rival === policy || rival.priority !== policy.priority) return false;
    const rules = rival[side.direction];
    if (rules.every(({ action }) => action === rule.action)) return false;
    const first = rules.find((other) => matchRule(other, true, side, port).length > 0);
    return first !== undefined && first.action !== rule.action;
  });
}
