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
  trim,
} from '../../model/policy.js';
import { isOmitted } from './read-forms.js';
import { readNetworkPolicyPorts } from './read-ports.js';
import { readSubject } from './read-subject.js';

const SPEC_FIELDS = ['podSelector', 'policyTypes', 'ingress', 'egress'];
const RULE_FIELDS = { ingress: ['from', '_from', 'ports'], egress: ['to', 'ports'] };
const PEER_FIELDS = ['podSelector', 'namespaceSelector', 'ipBlock'];
const POLICY_TYPES = ['Ingress', 'Egress'];
const INGRESS_ONLY: readonly Direction[] = ['ingress'];

/**
 * Reads a NetworkPolicy whose `spec` is at `at`. A bad part allows nothing, and the policy still isolates.
 */
export function readNetworkPolicy(object: InputObject, given: Fields | undefined, at: FieldPath): Policy {
  const spec = given ?? NO_FIELDS;
  at.noteUnknownFields(spec, SPEC_FIELDS);
  const subject = readSubject(object, given, at);
  const faults = object.faults;
  const listed = readPolicyTypes(spec, at);
  const typesAreKnown = object.faults === faults && (given !== undefined || isAbsent(object.fields.spec));

  const peers = new PeerReader(object);
  const readRules = (direction: Direction): readonly Rule[] => {
    const rules = at.items(spec[direction], direction, (rule, place) =>
      readRule(peers, direction, rule, place),
    );
    if (listed.includes(direction)) return subject.exact ? trim(rules) : NO_ITEMS;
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

/** Without a list, the API server gives Ingress, and Egress too if there is an egress rule. */
function readPolicyTypes({ policyTypes, egress }: Fields, at: FieldPath): readonly Direction[] {
  if (isOmitted(policyTypes)) return isOmitted(egress) ? INGRESS_ONLY : DIRECTIONS;
  const types = at.items(policyTypes, 'policyTypes', (type, place) =>
    place.oneOf(type ?? '', undefined, POLICY_TYPES),
  );
  if (types.length > 2) at.in('policyTypes').report('invalid-value', 'expected at most two entries');
  return DIRECTIONS.filter((direction) => types.includes(direction === 'ingress' ? 'Ingress' : 'Egress'));
}

function readRule(reader: PeerReader, direction: Direction, value: unknown, at: FieldPath): Rule | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, RULE_FIELDS[direction]);
  const faults = at.input.faults;
  const given = direction === 'ingress' ? readRenamed(fields, 'from', '_from', at) : fields.to;
  const spellingsAgree = at.input.faults === faults;
  const peers = isOmitted(given) ? ANY_PEER : reader.readList(given, at.in(peersField(direction)));
  const { ports, portNames } = readNetworkPolicyPorts(fields.ports, at);
  if (!spellingsAgree || peers.length === 0 || ports.length + portNames.length === 0) return undefined;
  return { path: at.path, name: undefined, action: 'allow', peers, ports, portNames, failedClosed: false };
}

const PEERS_BEFORE_REMEMBERING = 1000;

/** Reads the peers of one policy. A few YAML aliases can repeat one a million times, so it is read once. */
class PeerReader {
  private count = 0;
  private known: Map<unknown, PodsPeer | AddressPeer> | undefined = undefined;

  constructor(private readonly object: InputObject) {}

  readList(value: unknown, at: FieldPath): readonly Peer[] {
    let index = 0;
    return trim(at.items(value, undefined, (item, place) => this.read(item, index++, place)));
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
