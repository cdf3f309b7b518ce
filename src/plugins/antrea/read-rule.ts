import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readRenamed } from '../../internal/read/renamed-fields.js';
import {
  type Action,
  type Direction,
  isOmitted,
  peersField,
  type UnmodelledList,
} from '../../policy/internal.js';
import { readAndCheck } from '../shared/read-and-check.js';
import { fieldsIn, INVALID_MEMBERS, type Members } from './members.js';
import { type AntreaPeerContext, readPeers } from './read-peers.js';
import { type AntreaPorts, readPorts } from './read-ports.js';

/** A rule as it is written, with the members of its groups. */
export interface AntreaRule {
  readonly name: string | undefined;
  /** `deny` if it is invalid. */
  readonly action: Action;
  /** One item for each entry of `from` or `to`, or `undefined` for every peer. */
  readonly peers: readonly Members[] | undefined;
  readonly ports: AntreaPorts;
  readonly hasLayer7: boolean;
  readonly hasServices: boolean;
  /** Whether its action, `l7Protocols` and `toServices` are valid. Peers and ports say so themselves. */
  readonly isValid: boolean;
}

/** What the rules of one policy need. */
export interface AntreaRuleContext extends AntreaPeerContext {
  readonly isInBaseline: boolean;
  /** The names of the policy's rules so far. */
  readonly names: Set<string>;
}

const ACTIONS = { Allow: 'allow', Drop: 'deny', Reject: 'deny', Pass: 'pass' } as const;
const ACTION_NAMES = ['Allow', 'Drop', 'Reject', 'Pass'] as const;
const COMMON_FIELDS = [
  'action',
  'name',
  'appliedTo',
  'ports',
  'protocols',
  'l7Protocols',
  'enableLogging',
  'logLabel',
];
const RULE_FIELDS = {
  ingress: /* @__PURE__ */ COMMON_FIELDS.concat('from', '_from'),
  egress: /* @__PURE__ */ COMMON_FIELDS.concat('to', 'toServices'),
};

/** Reads all of a rule but its `appliedTo`. */
export function readRule(
  fields: Fields,
  direction: Direction,
  context: AntreaRuleContext,
  at: FieldPath,
): AntreaRule {
  const { unmodelled } = context;
  at.noteUnknownFields(fields, RULE_FIELDS[direction]);
  const name = readName(fields.name, context.names, at.in('name'));
  const [effect, isValid] = readAndCheck(at, () => {
    const action = readAction(fields.action, context, at.in('action'));
    return {
      action: action ?? 'deny',
      hasLayer7: readLayer7(fields.l7Protocols, action, unmodelled, at.in('l7Protocols')),
      hasServices: direction === 'egress' && readServices(fields, unmodelled, at.in('toServices')),
    };
  });
  const peers = readRulePeers(fields, direction, context, at);
  return { name, ...effect, peers, ports: readPorts(fields, unmodelled, at), isValid };
}

function readName(value: unknown, names: Set<string>, at: FieldPath): string | undefined {
  const name = at.string(value) || undefined;
  if (name === undefined) return undefined;
  if (names.has(name)) at.invalid('a name that no other rule of the policy has', name);
  names.add(name);
  return name;
}

function readAction(value: unknown, { isInBaseline }: AntreaRuleContext, at: FieldPath): Action | undefined {
  const name = at.oneOf(at.required(value), undefined, ACTION_NAMES);
  if (name === 'Pass' && isInBaseline)
    return at.report('invalid-value', 'cannot be Pass in the baseline tier');
  return name && ACTIONS[name];
}

/** Gives whether the rule has `l7Protocols`. */
function readLayer7(
  value: unknown,
  action: Action | undefined,
  unmodelled: UnmodelledList,
  at: FieldPath,
): boolean {
  if (at.list(value).length === 0) return false;
  const message = 'is not read; the rule is taken to allow every request';
  if (action === 'allow') unmodelled.add('unmodelled-field', at, message, { value });
  else if (action) at.report('invalid-value', 'needs the action Allow');
  return true;
}

/** Gives whether the rule has `toServices`. */
function readServices(rule: Fields, unmodelled: UnmodelledList, at: FieldPath): boolean {
  if (at.list(rule.toServices).length === 0) return false;
  const [other] = fieldsIn(rule, ['to', 'ports', 'protocols', 'l7Protocols']);
  const message = "is not read: it matches only connections to a Service's own address";
  if (other) at.report('invalid-value', `cannot be set beside ${other}`);
  else unmodelled.add('unmodelled-field', at, message, { value: rule.toServices });
  return true;
}

function readRulePeers(
  rule: Fields,
  direction: Direction,
  context: AntreaPeerContext,
  at: FieldPath,
): Members[] | undefined {
  const [given, isValid] = readAndCheck(at, () =>
    direction === 'ingress' ? readRenamed(rule, 'from', '_from', at) : rule.to,
  );
  if (!isValid) return [INVALID_MEMBERS];
  return isOmitted(given) ? undefined : readPeers(given, direction, context, at.in(peersField(direction)));
}
