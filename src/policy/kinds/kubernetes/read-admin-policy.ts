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
} from '../../model/policy.js';
import type { AdminSchema } from './admin-schemas.js';
import { type AdminPeers, hasRetiredShape, readAdminPeers } from './read-admin-peers.js';
import { joinPortEntries } from './read-ports.js';
import { readBoundedItems } from './read-shapes.js';
import { readAdminSubject } from './read-subject.js';

const ACTIONS = { Allow: 'allow', Accept: 'allow', Deny: 'deny', Pass: 'pass' } as const;

const RULE_NAME: Format = {
  expected: 'at most 100 characters',
  accepts: (text) => text.length <= 200 && [...text].length <= 100,
};

/** What the rules of one policy have in common. */
interface RuleContext {
  readonly schema: AdminSchema;
  /** Whether the policy's subject, tier and priority are valid. If not, only its denials are kept. */
  readonly isPolicyValid: boolean;
}

/** Reads an AdminNetworkPolicy, BaselineAdminNetworkPolicy or ClusterNetworkPolicy whose `spec` is at `at`. */
export function readAdminPolicy(
  schema: AdminSchema,
  object: InputObject,
  given: Fields | undefined,
  at: FieldPath,
): Policy {
  const { key, name } = object;
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, schema.specFields);
  const { tier, priority } = schema.readOrder(object, spec, at);
  let subject = readAdminSubject(schema, object, given, at);
  if (hasRetiredShape(spec.subject, at.in('subject'))) subject = { ...subject, exact: false };
  const context = { schema, isPolicyValid: subject.exact && tier !== undefined && priority !== undefined };
  return {
    key,
    name,
    // With an invalid tier or priority, its denials come before every rule that could allow.
    tier: tier ?? 'admin',
    priority: tier === undefined ? -1 : (priority ?? -1),
    subject,
    isolates: NO_ITEMS,
    ingress: readRules(context, 'ingress', spec.ingress, at.in('ingress')),
    egress: readRules(context, 'egress', spec.egress, at.in('egress')),
  };
}

function readRules(
  context: RuleContext,
  direction: Direction,
  value: unknown,
  at: FieldPath,
): readonly Rule[] {
  const items = at.attempt(() => at.list(value));
  if (items === undefined) return [denyAll(at)];
  const { maxItems } = context.schema;
  const rules = Array.from(items.slice(0, maxItems)).flatMap(
    (item, index) => readRule(context, direction, item, at.in(index)) ?? [],
  );
  if (items.length <= maxItems) return rules;
  at.report('invalid-value', `expected at most ${maxItems} rules; got ${items.length}`);
  return rules.concat(denyAll(at));
}

function readRule(
  context: RuleContext,
  direction: Direction,
  value: unknown,
  at: FieldPath,
): Rule | undefined {
  const { schema, isPolicyValid } = context;
  const fields = at.fields(at.required(value));
  if (fields === undefined) return denyAll(at);
  const field = peersField(direction);
  at.noteUnknownFields(fields, ['name', 'action', field, schema.portsField]);
  const name = at.string(fields.name, 'name', RULE_NAME) || undefined;
  const written = at.oneOf(at.required(fields.action, 'action'), 'action', schema.actions);
  const action: Action = written ? ACTIONS[written] : 'deny';
  const peers = readAdminPeers(schema, direction, fields[field], at.in(field));
  const ports = readPorts(schema, fields[schema.portsField], at.in(schema.portsField));
  checkCombination(action, peers, ports, at);

  const { path } = at;
  const rule = (
    does: Action,
    to: readonly Peer[],
    { ports, portNames }: RulePorts,
    failedClosed: boolean,
  ): Rule => {
    return { path, name, action: does, peers: to, ports, portNames, failedClosed };
  };
  if (action === 'allow') {
    const matchesNothing = peers.valid.length === 0 || ports.ports.length + ports.portNames.length === 0;
    return !isPolicyValid || peers.hasUnknown || matchesNothing
      ? undefined
      : rule(action, peers.valid, ports, false);
  }
  if (peers.hasUnknown) return denyAll(at);
  if (isPolicyValid && written && ports.complete && peers.widened.length === 0) {
    return rule(action, peers.valid, ports, false);
  }
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  return rule('deny', peers.valid.concat(peers.widened), ports.complete ? ports : EVERY_PORT, true);
}

/** The valid entries of a rule's ports, and whether they are all of them. */
function readPorts(schema: AdminSchema, value: unknown, at: FieldPath): RulePorts & { complete: boolean } {
  if (isAbsent(value)) return { ...EVERY_PORT, complete: true };
  const entries = readBoundedItems(value, schema.maxItems, at, schema.readPort);
  const complete = Array.isArray(value) && value.length > 0 && entries.length === value.length;
  return { ...joinPortEntries(entries), complete };
}

function checkCombination(
  action: Action,
  { valid }: AdminPeers,
  { portNames }: RulePorts,
  at: FieldPath,
): void {
  if (portNames.length > 0 && valid.some((peer) => peer.type !== 'pods')) {
    at.report('invalid-value', 'has a named port beside nodes, networks or domainNames, which have none');
  }
  if (action !== 'allow' && valid.some((peer) => peer.type === 'domainNames')) {
    at.note(
      'domain-names-outside-allow',
      'has domainNames, which plugins need support only in rules that allow',
    );
  }
}

/** Replaces a rule whose peers cannot be read at all. */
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
