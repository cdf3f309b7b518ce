import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../../../internal/data/values.js';
import type { Format } from '../../../internal/kube/formats.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import {
  type Action,
  ANY_PEER,
  type Direction,
  EVERY_PORT,
  type Peer,
  type Policy,
  peersField,
  type Rule,
  type RulePorts,
  type Tier,
  trim,
} from '../../model/policy.js';
import { type AdminPeers, hasRetiredShape, type PeerField, readAdminPeers } from './read-admin-peers.js';
import { readBoundedItems } from './read-forms.js';
import { joinPortEntries, readAdminPort, readClusterProtocol } from './read-ports.js';
import { readSubject } from './read-subject.js';

/** How one of the three admin kinds is written. */
interface Dialect {
  readonly specFields: readonly string[];
  readonly actions: readonly (keyof typeof ACTIONS)[];
  readonly egressPeers: readonly PeerField[];
  readonly portsField: 'ports' | 'protocols';
  /** The most rules in a direction, and the most peers or ports in a rule. */
  readonly most: number;
}

const ACTIONS = { Allow: 'allow', Accept: 'allow', Deny: 'deny', Pass: 'pass' } as const;

const ADMIN: Dialect = {
  specFields: ['priority', 'subject', 'ingress', 'egress'],
  actions: ['Allow', 'Deny', 'Pass'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks', 'domainNames'],
  portsField: 'ports',
  most: 100,
};
const BASELINE: Dialect = {
  specFields: ['subject', 'ingress', 'egress'],
  actions: ['Allow', 'Deny'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks'],
  portsField: 'ports',
  most: 100,
};
const CLUSTER: Dialect = {
  specFields: ['tier', 'priority', 'subject', 'ingress', 'egress'],
  actions: ['Accept', 'Deny', 'Pass'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks', 'domainNames'],
  portsField: 'protocols',
  most: 25,
};

const LAST_PRIORITY = 1000;
const RULE_NAME: Format = {
  expected: 'at most 100 characters',
  accepts: (text) => text.length <= 200 && [...text].length <= 100,
};

/** What the rules of one policy have in common. */
interface Context {
  readonly object: InputObject;
  readonly dialect: Dialect;
  /** Whether we know to whom and when the policy applies. If not, it may deny and do nothing else. */
  readonly placed: boolean;
}

/**
 * Reads an AdminNetworkPolicy, BaselineAdminNetworkPolicy or ClusterNetworkPolicy whose `spec` is at `at`.
 */
export function readAdminPolicy(object: InputObject, given: Fields | undefined, at: FieldPath): Policy {
  const { kind, key, name } = object;
  const dialect =
    kind === 'ClusterNetworkPolicy' ? CLUSTER : kind === 'AdminNetworkPolicy' ? ADMIN : BASELINE;
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, dialect.specFields);
  const { tier, priority } = readRank(object, dialect, spec, at);
  let subject = readSubject(object, given, at);
  if (hasRetiredShape(spec.subject, at.in('subject'))) subject = { ...subject, exact: false };
  const context = { object, dialect, placed: subject.exact && tier !== undefined && priority !== undefined };
  return {
    key,
    name,
    // With no known rank, its denials come before everything that could allow.
    tier: tier ?? 'admin',
    priority: tier === undefined ? -1 : (priority ?? -1),
    subject,
    isolates: NO_ITEMS,
    ingress: readRules(context, 'ingress', spec.ingress, at.in('ingress')),
    egress: readRules(context, 'egress', spec.egress, at.in('egress')),
  };
}

function readRank(
  object: InputObject,
  dialect: Dialect,
  spec: Fields,
  at: FieldPath,
): { tier: Tier | undefined; priority: number | undefined } {
  if (dialect === BASELINE) {
    if (object.name === 'default') return { tier: 'baseline', priority: LAST_PRIORITY + 1 };
    object.at.in('metadata').in('name').invalid('"default", since a cluster has only one', object.name);
    return { tier: 'baseline', priority: undefined };
  }
  const tier =
    dialect === ADMIN ? 'Admin' : at.oneOf(at.required(spec.tier, 'tier'), 'tier', ['Admin', 'Baseline']);
  const priority = at.integer(at.required(spec.priority, 'priority'), 'priority', 0, LAST_PRIORITY);
  return { tier: tier && (tier === 'Admin' ? 'admin' : 'baseline'), priority };
}

function readRules(context: Context, direction: Direction, value: unknown, at: FieldPath): readonly Rule[] {
  const faults = context.object.faults;
  const items = at.list(value);
  if (context.object.faults > faults) return [denyAll(at)];
  const { most } = context.dialect;
  const rules = Array.from(items.slice(0, most)).flatMap(
    (item, index) => readRule(context, direction, item, at.in(index)) ?? [],
  );
  if (items.length <= most) return rules;
  at.report('invalid-value', `expected at most ${most} rules; got ${items.length}`);
  return rules.concat(denyAll(at));
}

function readRule(context: Context, direction: Direction, value: unknown, at: FieldPath): Rule | undefined {
  const { object, dialect } = context;
  const fields = at.fields(at.required(value));
  if (fields === undefined) return denyAll(at);
  const field = peersField(direction);
  at.noteUnknownFields(fields, ['name', 'action', field, dialect.portsField]);
  const name = at.string(fields.name, 'name', RULE_NAME) || undefined;
  const written = at.oneOf(at.required(fields.action, 'action'), 'action', dialect.actions);
  const action: Action = written ? ACTIONS[written] : 'deny';
  const choices: readonly PeerField[] =
    direction === 'ingress' ? ['namespaces', 'pods'] : dialect.egressPeers;
  const peers = readAdminPeers(object, fields[field], { choices, most: dialect.most }, at.in(field));
  const ports = readPorts(dialect, fields[dialect.portsField], at.in(dialect.portsField));
  checkCombination(action, peers, ports, at);

  const { path } = at;
  const rule = (
    does: Action,
    to: readonly Peer[],
    { ports, portNames }: RulePorts,
    failedClosed: boolean,
  ): Rule => {
    return { path, name, action: does, peers: trim(to), ports, portNames, failedClosed };
  };
  if (action === 'allow') {
    const matchesNothing = peers.sound.length === 0 || ports.ports.length + ports.portNames.length === 0;
    return !context.placed || peers.hasUnknown || matchesNothing
      ? undefined
      : rule(action, peers.sound, ports, false);
  }
  if (peers.hasUnknown) return denyAll(at);
  if (context.placed && written && ports.complete && peers.widened.length === 0) {
    return rule(action, peers.sound, ports, false);
  }
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  return rule('deny', peers.sound.concat(peers.widened), ports.complete ? ports : EVERY_PORT, true);
}

/** The sound entries of a rule's ports, and whether they are all of them. */
function readPorts(dialect: Dialect, value: unknown, at: FieldPath): RulePorts & { complete: boolean } {
  if (isAbsent(value)) return { ...EVERY_PORT, complete: true };
  const read = dialect.portsField === 'ports' ? readAdminPort : readClusterProtocol;
  const entries = readBoundedItems(value, dialect.most, at, read);
  const complete = Array.isArray(value) && value.length > 0 && entries.length === value.length;
  return { ...joinPortEntries(entries), complete };
}

function checkCombination(
  action: Action,
  { sound }: AdminPeers,
  { portNames }: RulePorts,
  at: FieldPath,
): void {
  if (portNames.length > 0 && sound.some((peer) => peer.type !== 'pods')) {
    at.report('invalid-value', 'has a named port beside nodes, networks or domainNames, which have none');
  }
  if (action !== 'allow' && sound.some((peer) => peer.type === 'domainNames')) {
    at.note(
      'domain-names-outside-allow',
      'has domainNames, which plugins need support only in rules that allow',
    );
  }
}

/** What stands in for a rule that cannot be understood at all. */
function denyAll(at: FieldPath): Rule {
  return {
    path: at.path,
    name: undefined,
    action: 'deny',
    peers: ANY_PEER,
    ...EVERY_PORT,
    failedClosed: true,
  };
}
