import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { readRenamed } from '../../../internal/read/renamed-fields.js';
import { readIpBlock } from '../../../ip/internal.js';
import { readSelector } from '../../../labels/internal.js';
import {
  type AddressPeer,
  ANY_PEER,
  DIRECTIONS,
  type Direction,
  type Peer,
  type PodsPeer,
  type Policy,
  peersField,
  type Rule,
} from '../../model/policy.js';
import { readNetworkPolicyPorts } from './read-ports.js';
import { isOmitted } from './read-shapes.js';
import { hasInvalidSpec, readNetworkPolicySubject } from './read-subject.js';

const SPEC_FIELDS = ['podSelector', 'policyTypes', 'ingress', 'egress'];
const RULE_FIELDS = { ingress: ['from', '_from', 'ports'], egress: ['to', 'ports'] };
const PEER_FIELDS = ['podSelector', 'namespaceSelector', 'ipBlock'];
const POLICY_TYPES = ['Ingress', 'Egress'];
const INGRESS_ONLY: readonly Direction[] = ['ingress'];

/**
 * Reads a NetworkPolicy whose `spec` is at `at`. An invalid part allows nothing, and the policy still isolates.
 */
export function readNetworkPolicy(object: InputObject, given: Fields | undefined, at: FieldPath): Policy {
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, SPEC_FIELDS);
  const subject = readNetworkPolicySubject(object, given, at);
  const { listed, complete } = readPolicyTypes(spec, at);
  const typesAreKnown = complete && !hasInvalidSpec(object, given);

  const peers = new PeerReader(object);
  const readRules = (direction: Direction): readonly Rule[] => {
    const rules = at.items(spec[direction], direction, (rule, inItem) =>
      readRule(peers, direction, rule, inItem),
    );
    if (listed.includes(direction)) return subject.exact ? rules : NO_ITEMS;
    if (typesAreKnown && rules.length > 0) {
      const type = direction === 'ingress' ? 'Ingress' : 'Egress';
      at.in(direction).note(
        'unlisted-policy-type',
        `has no effect, since policyTypes lacks ${type}; add it there`,
      );
    }
    return NO_ITEMS;
  };
  return {
    key: object.key,
    name: object.name,
    tier: 'namespace',
    priority: 0,
    subject,
    isolates: typesAreKnown ? listed : DIRECTIONS,
    ingress: readRules('ingress'),
    egress: readRules('egress'),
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

function readRule(reader: PeerReader, direction: Direction, value: unknown, at: FieldPath): Rule | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, RULE_FIELDS[direction]);
  const spellingsAgree =
    direction === 'egress' ||
    at.attempt(() => readRenamed(fields, 'from', '_from', at) ?? NO_ITEMS) !== undefined;
  const given = direction === 'ingress' ? (fields.from ?? fields._from) : fields.to;
  const peers = isOmitted(given) ? ANY_PEER : reader.readList(given, at.in(peersField(direction)));
  const { ports, portNames } = readNetworkPolicyPorts(fields.ports, at);
  if (!spellingsAgree || peers.length === 0 || ports.length + portNames.length === 0) return undefined;
  return { path: at.path, name: undefined, action: 'allow', peers, ports, portNames, failedClosed: false };
}

const PEERS_BEFORE_REMEMBERING = 1000;

/** Reads the peers of one policy. YAML aliases can repeat a peer a million times, so repeats are read once. */
class PeerReader {
  private count = 0;
  private known: Map<unknown, PodsPeer | AddressPeer> | undefined = undefined;

  constructor(private readonly object: InputObject) {}

  readList(value: unknown, at: FieldPath): readonly Peer[] {
    let index = 0;
    return at.items(value, undefined, (item, inItem) => this.read(item, index++, inItem));
  }

  private read(value: unknown, index: number, at: FieldPath): Peer | undefined {
    const known = this.known?.get(value);
    if (known) return known.index === index ? known : { ...known, index };
    const peer = readPeer(this.object, value, index, at);
    if (++this.count > PEERS_BEFORE_REMEMBERING) this.known ??= new Map();
    if (peer) this.known?.set(value, peer);
    return peer;
  }
}

function readPeer(
  object: InputObject,
  value: unknown,
  index: number,
  at: FieldPath,
): PodsPeer | AddressPeer | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, PEER_FIELDS);
  const { podSelector, namespaceSelector, ipBlock } = fields;
  const addresses = isAbsent(ipBlock) ? undefined : readIpBlock(ipBlock, at.in('ipBlock'));
  if (isAbsent(podSelector) && isAbsent(namespaceSelector)) {
    if (isAbsent(ipBlock)) at.report('required', 'needs a podSelector, a namespaceSelector or an ipBlock');
    return addresses && { type: 'ipBlock', index, addresses };
  }
  const pods = readSelector(podSelector, at.in('podSelector'), 'built-in');
  const namespaces = isAbsent(namespaceSelector)
    ? object.namespace
    : readSelector(namespaceSelector, at.in('namespaceSelector'), 'built-in');
  if (!isAbsent(ipBlock)) {
    return at.report('invalid-value', 'has an ipBlock beside a selector; give each an entry of its own');
  }
  return pods && namespaces !== undefined ? { type: 'pods', index, namespaces, pods } : undefined;
}
