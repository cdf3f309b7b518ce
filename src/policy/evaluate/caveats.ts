import { FAMILIES } from '../../ip/internal.js';
import type { PluginBehaviour } from '../model/behaviour.js';
import { comparePriorities, compareTiers, type Rule } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import { EMPTY_STACK, hasUncertainRules, type Stack } from '../model/stack.js';
import type { PolicyCaveat } from '../model/types.js';
import { allowedBySide, familiesOf } from './evaluate.js';
import { matchRule } from './match.js';
import { isNode, type Side } from './side.js';
import { rulesThatCouldGive, UNCERTAIN_RULES } from './uncertain-matches.js';
import { dependsOnUnmodelled } from './unmodelled.js';

/** A side has this caveat if evaluating it again with one of the `readings` gives the other answer. */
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
    readings: [{ domainNames: 'nothing' }, { addressHasName: true }],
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
      direction === 'egress' && subject.node !== undefined && stack.isolatedBy.length > 0,
    readings: [{ ownNodeEgress: true }],
  },
  {
    caveat: 'own-node',
    // Only under a plugin: it settles how the own node is treated, but the pod's node may be unknown.
    arises: (side) => side.behaviour.settled.includes('ownNode') && isNode(side, side.peer),
    readings: [{ unknownNode: 'same' }],
  },
  {
    caveat: 'sidecar-port',
    arises: (_, stack) => stack.usesPortNames,
    readings: [{ portNames: 'no-sidecars' }],
  },
];

/** The sorted caveats of a side's answer for one port. `matches` are the rules that led to it. */
export function caveatsOf(
  side: Side,
  port: PortSet,
  allowed: boolean,
  matches: readonly Rule[],
): PolicyCaveat[] {
  const stack = side.cluster.stackOf(side.subject, side.direction);
  const caveats: PolicyCaveat[] = dependsOnUnmodelled(side, port, allowed) ? ['unmodelled'] : [];
  if (stack === EMPTY_STACK) return caveats;
  // Uncertain rules that change nothing by themselves may do so together with another assumption.
  const triesRules = caveats.length === 0 && hasUncertainRules(stack);
  const differs = (other: Side): boolean =>
    allowedBySide(other, port).length > 0 !== allowed ||
    (triesRules && rulesThatCouldGive(!allowed, other, port, UNCERTAIN_RULES).length > 0);
  const { behaviour } = side;
  const changesAnswer = (reading: Partial<PluginBehaviour>): boolean =>
    !behaviour.settled.some((field) => field in reading) &&
    differs({ ...side, behaviour: { ...behaviour, ...reading } });
  if (
    stack.usesAddresses &&
    possibleFamilies(side).some((family) => family !== side.family && differs({ ...side, family }))
  ) {
    caveats.push('address-family');
  }
  for (const { caveat, arises, readings } of CAVEAT_RULES) {
    if (!arises(side, stack)) continue;
    if (readings.some(changesAnswer)) caveats.push(caveat);
  }
  if (
    stack.usesAddresses &&
    (side.peer.addresses.length === 0 || side.subject.addresses.length === 0) &&
    rulesThatCouldGive(!allowed, side, port, { rules: triesRules, addresses: true }).length > 0
  ) {
    caveats.push('unknown-address');
  }
  if (matches.some((rule) => rule.failedClosed)) caveats.push('failed-closed');
  if (matches.some((rule) => isTied(rule, side, stack, port))) caveats.push('priority-tie');
  return caveats.length > 1 ? [...new Set(caveats)].sort() : caveats;
}

/** If neither end and no pod has an address, either family is possible. */
function possibleFamilies(side: Side) {
  const { cluster, direction, subject, peer } = side;
  if (subject.addresses.length + peer.addresses.length + cluster.podFamilies().length === 0) return FAMILIES;
  return direction === 'egress' ? familiesOf(side, subject, peer) : familiesOf(side, peer, subject);
}

/** Whether another policy of the same priority would have done something else, had it come first. */
function isTied(rule: Rule, side: Side, stack: Stack, port: PortSet): boolean {
  if (!rule.tier.hasUndefinedTies) return false;
  const tier = stack.tiers.find((one) => compareTiers(one, rule.tier) === 0);
  // Each other policy is represented by its rules up to the first that certainly matches.
  let decided = rule.policy;
  for (const other of tier?.uncertainRules ?? tier?.rules ?? []) {
    const order = comparePriorities(other, rule);
    if (order > 0) break;
    if (order < 0 || other.policy === rule.policy || other.policy === decided) continue;
    if (matchRule(other, side, port).length === 0) continue;
    if (other.action !== rule.action) return true;
    if (other.certainty === 'certain') decided = other.policy;
  }
  return false;
}
