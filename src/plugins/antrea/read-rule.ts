import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readRenamed } from '../../internal/read/renamed-fields.js';
import { EVERYTHING } from '../../labels/internal.js';
import {
  type Action,
  ANY_PEER,
  type Direction,
  EVERY_PORT,
  isOmitted,
  makeRule,
  type Peer,
  peersField,
  type Rule,
  type RuleContent,
  type RulePorts,
  type RuleScope,
  type Subject,
} from '../../policy/internal.js';
import { readAndCheck } from '../shared/read-and-check.js';
import { fieldsIn, INVALID_MEMBERS, type Members, NO_MEMBERS } from './members.js';
import type { RuleOutline } from './read-outline.js';
import { type PeerContext, readPeers } from './read-peers.js';
import { readPorts } from './read-ports.js';

export interface RuleContext extends PeerContext {
  readonly scope: RuleScope;
  /** Whether the policy's tier and priority, and this rule's subjects, are valid. If not, only denials are kept. */
  readonly isScopeValid: boolean;
  /** Every pod that the policy could select, if a group in this rule's `appliedTo` is not given. */
  readonly possibleSubjects: readonly Subject[] | undefined;
  /** The names of the policy's rules so far. */
  readonly names: Set<string>;
}

const ACTIONS = { Allow: 'allow', Drop: 'deny', Reject: 'deny', Pass: 'pass' } as const;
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

/** Reads one written rule. If it depends on something that is not modelled, it becomes several rules. */
export function readRule({ at, fields, direction }: RuleOutline, context: RuleContext): Rule[] {
  const { scope, possibleSubjects } = context;
  const { path } = at;
  if (fields === undefined)
    return [makeRule(scope, { path, action: 'deny', peers: ANY_PEER, failedClosed: true })];
  at.noteUnknownFields(fields, RULE_FIELDS[direction]);
  const name = readName(fields.name, context.names, at.in('name'));
  const [{ action, hasLayer7, hasServices }, isValid] = readAndCheck(at, () =>
    readEffect(fields, direction, context, at),
  );
  const members = hasServices && isValid ? [] : readMembers(fields, direction, context, at);
  const ports = readPorts(fields, context.unmodelled, at);

  const rules: Rule[] = [];
  const add = (
    peers: readonly Peer[],
    { ports, portNames }: RulePorts,
    content: Omit<RuleContent, 'path' | 'peers'>,
    subjects = scope.subjects,
  ): void => {
    if (peers.length === 0 || ports.length + portNames.length === 0) return;
    rules.push(makeRule({ ...scope, subjects }, { path, name, peers, ports, portNames, ...content }));
  };
  const canAllow = isValid && context.isScopeValid;
  if (action === 'allow' && !canAllow) return rules;
  const peers = peersOf(members, direction, action);
  const withOutside = members.some(({ hasExternal }) => hasExternal) ? peers.concat(OUTSIDE) : peers;
  const isOpenEnded = hasServices || members.some(({ missing }) => missing.length > 0);
  const widest = isOpenEnded ? ANY_PEER : withOutside;
  if (action !== 'allow' && !(canAllow && ports.isValid && members.every((one) => one.isValid))) {
    // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
    add(widest, ports.isValid ? ports.all : EVERY_PORT, { action: 'deny', failedClosed: true });
    return rules;
  }
  // A request that `l7Protocols` does not match is dropped, and no later rule is tried.
  if (hasLayer7) add(widest, ports.all, { action: 'deny', certainty: 'possible' }, possibleSubjects);
  add(peers, ports.certain, { action });
  if (withOutside !== peers || ports.all !== ports.certain) {
    add(withOutside, ports.all, { action, certainty: action === 'allow' ? 'possible' : 'assumed' });
  }
  if (isOpenEnded) add(widest, ports.all, { action, certainty: 'possible' });
  if (possibleSubjects) add(widest, ports.all, { action, certainty: 'possible' }, possibleSubjects);
  return rules;
}

function readName(value: unknown, names: Set<string>, at: FieldPath): string | undefined {
  const name = at.string(value) || undefined;
  if (name === undefined) return undefined;
  if (names.has(name)) at.invalid('a name that no other rule of the policy has', name);
  names.add(name);
  return name;
}

/** Reads the action, and the fields that are not modelled. Reports those that the webhook refuses together. */
function readEffect(
  fields: Fields,
  direction: Direction,
  { scope, unmodelled }: RuleContext,
  at: FieldPath,
): { action: Action; hasLayer7: boolean; hasServices: boolean } {
  const written = at.oneOf(at.required(fields.action, 'action'), 'action', [
    'Allow',
    'Drop',
    'Reject',
    'Pass',
  ]);
  if (written === 'Pass' && scope.tierName === 'baseline')
    at.in('action').report('invalid-value', 'cannot be Pass in the baseline tier');

  const hasLayer7 = at.list(fields.l7Protocols, 'l7Protocols').length > 0;
  if (hasLayer7 && written === 'Allow') {
    unmodelled.add(
      'unmodelled-field',
      at.in('l7Protocols'),
      'is not read; the rule is taken to allow every request',
      { value: fields.l7Protocols },
    );
  } else if (hasLayer7 && written)
    at.in('l7Protocols').report('invalid-value', `needs the action Allow; got ${written}`);

  const hasServices = direction === 'egress' && at.list(fields.toServices, 'toServices').length > 0;
  if (hasServices) {
    const inServices = at.in('toServices');
    const [other] = fieldsIn(fields, ['to', 'ports', 'protocols', 'l7Protocols']);
    if (other) inServices.report('invalid-value', `cannot be set beside ${other}`);
    else
      unmodelled.add(
        'unmodelled-field',
        inServices,
        "is not read: it matches only connections to a Service's own address",
        { value: fields.toServices },
      );
  }
  return { action: written ? ACTIONS[written] : 'deny', hasLayer7, hasServices };
}

/** One item for each entry of `from` or `to`. With no entry, that is one item of every peer. */
function readMembers(fields: Fields, direction: Direction, context: PeerContext, at: FieldPath): Members[] {
  const [given, isValid] = readAndCheck(at, () =>
    direction === 'ingress' ? readRenamed(fields, 'from', '_from', at) : fields.to,
  );
  if (!isValid) return [INVALID_MEMBERS];
  return isOmitted(given) ? [EVERYONE] : readPeers(given, direction, context, at.in(peersField(direction)));
}

const EVERYONE: Members = { ...NO_MEMBERS, others: ANY_PEER };

/** An invalid entry matches nothing in a rule that allows. */
function peersOf(members: readonly Members[], direction: Direction, action: Action): readonly Peer[] {
  if (members[0] === EVERYONE) return ANY_PEER;
  return members.flatMap(({ pods, others, isValid }, index): Peer[] => {
    if (!isValid && action === 'allow') return [];
    const field = isValid ? `${peersField(direction)}[${index}]` : undefined;
    const selected = pods.map(
      ({ namespaces, pods, where }): Peer => ({ type: 'pods', field, namespaces, pods, where }),
    );
    return selected.concat(others.map((peer) => ({ ...peer, field })));
  });
}
