import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../../../internal/data/values.js';
import type { Format } from '../../../internal/kube/formats.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import {
  type Action,
  type Direction,
  denyAll,
  EVERY_PORT,
  KUBERNETES_TIERS,
  type KubernetesPolicy,
  makeRule,
  peersField,
  type Rule,
  type RulePorts,
  type RuleScope,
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

/** What the rules of one policy and direction have in common. */
interface RuleContext {
  readonly schema: AdminSchema;
  readonly scope: RuleScope;
  /** Whether the policy's subject, tier and priority are valid. If not, only its denials are kept. */
  readonly isPolicyValid: boolean;
}

/**
 * Reads an AdminNetworkPolicy, BaselineAdminNetworkPolicy or ClusterNetworkPolicy whose `spec` is at `at`.
 */
export function readAdminPolicy(
  schema: AdminSchema,
  object: InputObject,
  given: Fields | undefined,
  at: FieldPath,
): KubernetesPolicy {
  const { key, name } = object;
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, schema.specFields);
  const order = schema.readOrder(object, spec, at);
  let subject = readAdminSubject(schema, object, given, at);
  if (hasRetiredShape(spec.subject, at.in('subject'))) subject = { ...subject, valid: false };
  const isPolicyValid = subject.valid && order.tier !== undefined && order.priority !== undefined;
  // With an invalid tier or priority, its denials come before every rule that could allow.
  const tier = order.tier ?? 'admin';
  const priority = order.tier === undefined ? -1 : (order.priority ?? -1);
  const subjects = [subject];
  const rulesFor = (direction: Direction): readonly Rule[] => {
    const scope = {
      policy: key,
      direction,
      subjects,
      tier: KUBERNETES_TIERS[tier],
      priority: [priority],
      tieBreak: name,
    };
    return readRules({ schema, scope, isPolicyValid }, spec[direction], at.in(direction));
  };
  const ingress = rulesFor('ingress');
  const egress = rulesFor('egress');
  return {
    key,
    name,
    subjects,
    ingress,
    egress,
    isolators: NO_ITEMS,
    tieGroup: priority < 0 ? undefined : { tier, priority },
    subject,
    tier,
    priority,
    isolates: NO_ITEMS,
  };
}

function readRules(context: RuleContext, value: unknown, at: FieldPath): readonly Rule[] {
  const items = at.attempt(() => at.list(value));
  if (items === undefined) return [denyAll(context.scope, at.path)];
  const { maxItems } = context.schema;
  const rules = Array.from(items.slice(0, maxItems)).flatMap(
    (item, index) => readRule(context, item, at.in(index)) ?? [],
  );
  if (items.length <= maxItems) return rules;
  at.report('invalid-value', `expected at most ${maxItems} rules; got ${items.length}`);
  return rules.concat(denyAll(context.scope, at.path));
}

function readRule(context: RuleContext, value: unknown, at: FieldPath): Rule | undefined {
  const { schema, scope, isPolicyValid } = context;
  const { direction } = scope;
  const fields = at.fields(at.required(value));
  if (fields === undefined) return denyAll(scope, at.path);
  const field = peersField(direction);
  at.noteUnknownFields(fields, ['name', 'action', field, schema.portsField]);
  const name = at.string(fields.name, 'name', RULE_NAME) || undefined;
  const written = at.oneOf(at.required(fields.action, 'action'), 'action', schema.actions);
  const action: Action = written ? ACTIONS[written] : 'deny';
  const peers = readAdminPeers(schema, direction, fields[field], at.in(field));
  const ports = readPorts(schema, fields[schema.portsField], at.in(schema.portsField));
  checkCombination(action, peers, ports, at);

  const content = {
    path: at.path,
    name,
    portsField: schema.portsField,
    action,
    peers: peers.valid,
    ...ports,
  };
  if (action === 'allow') {
    const matchesNothing = peers.valid.length === 0 || ports.ports.length + ports.portNames.length === 0;
    return !isPolicyValid || peers.hasUnknown || matchesNothing ? undefined : makeRule(scope, content);
  }
  if (peers.hasUnknown) return denyAll(scope, at.path);
  if (isPolicyValid && written && ports.complete && peers.widened.length === 0)
    return makeRule(scope, content);
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  return makeRule(scope, {
    ...content,
    ...(ports.complete ? ports : EVERY_PORT),
    action: 'deny',
    peers: peers.valid.concat(peers.widened),
    failedClosed: true,
  });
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
