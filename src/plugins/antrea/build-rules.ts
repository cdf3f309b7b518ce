import { NO_ITEMS } from '../../internal/data/values.js';
import { EVERYTHING } from '../../labels/internal.js';
import {
  ANY_PEER,
  type Direction,
  EVERY_PORT,
  makeRule,
  type Peer,
  peersField,
  type Rule,
  type RuleContent,
  type RulePorts,
  type RuleScope,
  type Subject,
} from '../../policy/internal.js';
import type { AntreaRule } from './read-rule.js';

/** Where a rule is written, which pods it applies to, and where it comes in the order of evaluation. */
export interface RulePlacement {
  readonly path: string;
  readonly scope: RuleScope;
  /** Whether the policy's tier and priority, and the rule's subjects, are valid. If not, only denials are kept. */
  readonly isValid: boolean;
  /** Every pod that the policy could select, if a group in the rule's `appliedTo` is not given. */
  readonly possibleSubjects: readonly Subject[] | undefined;
}

/** Every end that is neither a pod nor a node of this cluster. */
const OUTSIDE: Peer = {
  type: 'not',
  peer: {
    type: 'anyOf',
    peers: [
      { type: 'pods', namespaces: EVERYTHING, pods: EVERYTHING },
      { type: 'nodes', selector: EVERYTHING },
    ],
  },
};

/**
 * The rules of the common form for one written rule: what it certainly matches, and uncertain rules for what is not
 * modelled. `written` is `undefined` if the rule cannot be read at all.
 */
export function buildRules(written: AntreaRule | undefined, placement: RulePlacement): Rule[] {
  const { path, scope, possibleSubjects } = placement;
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  const denial = { action: 'deny', failedClosed: true } as const;
  if (written === undefined) return [makeRule(scope, { path, peers: ANY_PEER, ...denial })];
  const { name, action, ports, hasLayer7, hasServices } = written;
  const ruleOf = (
    peers: readonly Peer[],
    { ports, portNames }: RulePorts,
    effect: Omit<RuleContent, 'path' | 'peers'>,
    subjects = scope.subjects,
  ): Rule[] => {
    if (peers.length === 0 || ports.length + portNames.length === 0) return [];
    return [makeRule({ ...scope, subjects }, { path, name, peers, ports, portNames, ...effect })];
  };

  const entries = written.peers ?? NO_ITEMS;
  const hasExternal = entries.some((members) => members.hasExternal);
  const couldBeAnyone = hasServices || entries.some(({ missing }) => missing.length > 0);
  const known = hasServices ? NO_ITEMS : peersOf(written, scope.direction);
  const withOutside = hasExternal ? known.concat(OUTSIDE) : known;
  const widest = couldBeAnyone ? ANY_PEER : withOutside;

  const isValid = written.isValid && placement.isValid;
  if (action === 'allow' && !isValid) return [];
  if (action !== 'allow' && !(isValid && ports.isValid && entries.every((members) => members.isValid))) {
    return ruleOf(widest, ports.isValid ? ports.all : EVERY_PORT, denial);
  }
  const possible = { action, certainty: 'possible' } as const;
  const unread = { action, certainty: action === 'allow' ? 'possible' : 'assumed' } as const;
  return [
    // A request that `l7Protocols` does not match is dropped, and no later rule is tried.
    hasLayer7 ? ruleOf(widest, ports.all, { ...possible, action: 'deny' }, possibleSubjects) : [],
    ruleOf(known, ports.certain, { action }),
    hasExternal || ports.all !== ports.certain ? ruleOf(withOutside, ports.all, unread) : [],
    couldBeAnyone ? ruleOf(widest, ports.all, possible) : [],
    possibleSubjects ? ruleOf(widest, ports.all, possible, possibleSubjects) : [],
  ].flat();
}

/** An invalid entry matches nothing in a rule that allows. */
function peersOf({ peers, action }: AntreaRule, direction: Direction): readonly Peer[] {
  if (peers === undefined) return ANY_PEER;
  return peers.flatMap(({ pods, others, isValid }, index): Peer[] => {
    if (!isValid && action === 'allow') return [];
    const field = isValid ? `${peersField(direction)}[${index}]` : undefined;
    const selected = pods.map(
      ({ namespaces, pods, where }): Peer => ({ type: 'pods', field, namespaces, pods, where }),
    );
    return selected.concat(others.map((peer) => ({ ...peer, field })));
  });
}
