import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { readRenamed } from '../../../internal/read/renamed-fields.js';
import { readIpBlock } from '../../../ip/internal.js';
import { readSelector } from '../../../labels/internal.js';
import { type AddressPeer, ANY_PEER, type Peer, type PodsPeer } from '../../model/peers.js';
import {
  DIRECTIONS,
  type Direction,
  KUBERNETES_TIERS,
  type KubernetesPolicy,
  makeRule,
  peersField,
  type Rule,
  type RuleScope,
} from '../../model/policy.js';
import { readNetworkPolicyPorts } from './read-ports.js';
import { isOmitted } from './read-shapes.js';
import { hasInvalidSpec, readNetworkPolicySubject } from './read-subject.js';

const SPEC_FIELDS = ['podSelector', 'policyTypes', 'ingress', 'egress'];
const RULE_FIELDS = { ingress: ['from', '_from', 'ports'], egress: ['to', 'ports'] };
const PEER_FIELDS = ['podSelector', 'namespaceSelector', 'ipBlock'];
const POLICY_TYPES = ['Ingress', 'Egress'];
const PRIORITY = [0];
const INGRESS_ONLY: readonly Direction[] = ['ingress'];

/**
 * Reads a NetworkPolicy whose `spec` is at `at`. An invalid part allows nothing, and the policy still
 * isolates.
 */
export function readNetworkPolicy(
  object: InputObject,
  given: Fields | undefined,
  at: FieldPath,
): KubernetesPolicy {
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, SPEC_FIELDS);
  const subject = readNetworkPolicySubject(object, given, at);
  const { listed, complete } = readPolicyTypes(spec, at);
  const typesAreKnown = complete && !hasInvalidSpec(object, given);

  const { key, name } = object;
  const subjects = [subject];
  const tier = KUBERNETES_TIERS.namespace;
  const peers = new PeerReader(object);
  const readRules = (direction: Direction): readonly Rule[] => {
    const scope = { policy: key, direction, subjects, tier, priority: PRIORITY, tieBreak: name };
    const rules = at.items(spec[direction], direction, (rule, inItem) =>
      readRule(peers, scope, rule, inItem),
    );
    if (listed.includes(direction)) return subject.valid ? rules : NO_ITEMS;
    if (typesAreKnown && rules.length > 0) {
      const type = direction === 'ingress' ? 'Ingress' : 'Egress';
      at.in(direction).note(
        'unlisted-policy-type',
        `has no effect, since policyTypes lacks ${type}; add it there`,
      );
    }
    return NO_ITEMS;
  };
  const isolates = typesAreKnown ? listed : DIRECTIONS;
  const isolators = isolates.map((direction) => ({ policy: key, direction, subjects, tier }));
  const ingress = readRules('ingress');
  const egress = readRules('egress');
  return {
    key,
    name,
    subjects,
    ingress,
    egress,
    isolators,
    subject,
    tier: 'namespace',
    priority: 0,
    isolates,
  };
}

/** The valid entries of `policyTypes`, and whether the whole list is valid. */
function readPolicyTypes(
  { policyTypes, egress }: Fields,
  at: FieldPath,
): { listed: readonly Direction[]; complete: boolean } {
  // Without a list, the API server sets Ingress, and Egress too if there is an egress rule.
  if (isOmitted(policyTypes))
    return { listed: isOmitted(egress) ? INGRESS_ONLY : DIRECTIONS, complete: true };
  const types = at.items(policyTypes, 'policyTypes', (type, inItem) =>
    inItem.oneOf(type ?? '', undefined, POLICY_TYPES),
  );
  if (types.length > 2) at.in('policyTypes').report('invalid-value', 'expected at most two entries');
  return {
    listed: DIRECTIONS.filter((direction) => types.includes(direction === 'ingress' ? 'Ingress' : 'Egress')),
    complete: Array.isArray(policyTypes) && types.length === policyTypes.length && types.length <= 2,
  };
}

function readRule(reader: PeerReader, scope: RuleScope, value: unknown, at: FieldPath): Rule | undefined {
  const { direction } = scope;
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, RULE_FIELDS[direction]);
  const spellingsAgree =
    direction === 'egress' ||
    at.attempt(() => readRenamed(fields, 'from', '_from', at) ?? NO_ITEMS) !== undefined;
  const given = direction === 'ingress' ? (fields.from ?? fields._from) : fields.to;
  const peers = isOmitted(given) ? ANY_PEER : reader.readList(given, peersField(direction), at);
  const { ports, portNames } = readNetworkPolicyPorts(fields.ports, at);
  if (!spellingsAgree || peers.length === 0 || ports.length + portNames.length === 0) return undefined;
  return makeRule(scope, { path: at.path, action: 'allow', peers, ports, portNames });
}

const PEERS_BEFORE_REMEMBERING = 1000;

/**
 * Reads the peers of one policy. YAML aliases can repeat a peer a million times, so repeats are read once.
 */
class PeerReader {
  private count = 0;
  private known: Map<unknown, PodsPeer | AddressPeer> | undefined = undefined;

  constructor(private readonly object: InputObject) {}

  readList(value: unknown, list: string, at: FieldPath): readonly Peer[] {
    let index = 0;
    return at.items(value, list, (item, inItem) => this.read(item, `${list}[${index++}]`, inItem));
  }

  private read(value: unknown, field: string, at: FieldPath): Peer | undefined {
    const known = this.known?.get(value);
    if (known) return known.field === field ? known : { ...known, field };
    const peer = readPeer(this.object, value, field, at);
    if (++this.count > PEERS_BEFORE_REMEMBERING) this.known ??= new Map();
    if (peer) this.known?.set(value, peer);
    return peer;
  }
}

function readPeer(
  object: InputObject,
  value: unknown,
  field: string,
  at: FieldPath,
): PodsPeer | AddressPeer | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, PEER_FIELDS);
  const { podSelector, namespaceSelector, ipBlock } = fields;
  const addresses = isAbsent(ipBlock) ? undefined : readIpBlock(ipBlock, at.in('ipBlock'));
  if (isAbsent(podSelector) && isAbsent(namespaceSelector)) {
    if (isAbsent(ipBlock)) at.report('required', 'needs a podSelector, a namespaceSelector or an ipBlock');
    return addresses && { type: 'ipBlock', field, addresses };
  }
  const pods = readSelector(podSelector, at.in('podSelector'), 'built-in');
  const namespaces = isAbsent(namespaceSelector)
    ? object.namespace
    : readSelector(namespaceSelector, at.in('namespaceSelector'), 'built-in');
  if (!isAbsent(ipBlock)) {
    return at.report('invalid-value', 'has an ipBlock beside a selector; give each an entry of its own');
  }
  return pods && namespaces !== undefined ? { type: 'pods', field, namespaces, pods } : undefined;
}
