import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { ANY_PEER, type Direction, isOmitted, type Peer, type Rule } from '../../policy/internal.js';
import type { CiliumPeerContext, EntryPeers } from './peer-context.js';
import { readEndpointsEntry, readEntityEntry, readServiceEntry } from './read-cluster-peers.js';
import { readCidrEntry, readCidrSetEntry, readFqdnEntry } from './read-outside-peers.js';

/** A rule's peers, by how certain it is that they match. */
export type RulePeers = Readonly<Record<Rule['certainty'], readonly Peer[]>>;

/** A field that holds peers. Its name is `from` or `to`, and then `suffix`. */
interface PeerField {
  readonly suffix: string;
  readonly onlyIn?: 'egress' | 'egress-allow';
  /** Whether `[]` makes the rule match nothing. In the other fields it is the same as no list. */
  readonly emptyMatchesNothing?: boolean;
  /** How to read an entry. For a field that is not modelled, all that it could match. */
  readonly entries:
    | ((within: CiliumPeerContext, value: unknown, at: FieldPath) => EntryPeers)
    | readonly Peer[];
}

const PEER_FIELDS: readonly PeerField[] = [
  { suffix: 'Endpoints', emptyMatchesNothing: true, entries: readEndpointsEntry },
  { suffix: 'Entities', emptyMatchesNothing: true, entries: readEntityEntry },
  { suffix: 'CIDR', emptyMatchesNothing: true, entries: readCidrEntry },
  { suffix: 'CIDRSet', emptyMatchesNothing: true, entries: readCidrSetEntry },
  { suffix: 'Services', onlyIn: 'egress', entries: readServiceEntry },
  { suffix: 'FQDNs', onlyIn: 'egress-allow', entries: readFqdnEntry },
  { suffix: 'Groups', entries: [{ type: 'entity', entity: 'world' }] },
  {
    suffix: 'Nodes',
    emptyMatchesNothing: true,
    entries: [
      { type: 'entity', entity: 'host' },
      { type: 'entity', entity: 'remote-node' },
    ],
  },
];

const NO_PEERS: RulePeers = { certain: [], assumed: [], possible: [] };

/** The names of the peer fields that a rule may have. */
export function peerFieldsOf(direction: Direction, action: 'allow' | 'deny'): string[] {
  return fieldsIn(direction, action).map((field) => nameOf(field, direction));
}

/** Reads the peers of the rule at `at`. Gives `undefined` if they have a mistake. */
export function readPeers(
  within: CiliumPeerContext,
  direction: Direction,
  rule: Fields,
  at: FieldPath,
): RulePeers | undefined {
  const given = fieldsIn(direction, within.action)
    .map((field) => ({ field, name: nameOf(field, direction) }))
    .filter(({ name }) => !isAbsent(rule[name]));
  const filled = given.filter(({ name }) => !isOmitted(rule[name]));
  const results = filled.map(({ field, name }) => readField(within, field, name, rule[name], at.in(name)));
  if (filled.length > 1) {
    const names = filled.map(({ name }) => name).join(' and ');
    return within.context.drop(at, `has ${names}; give each kind of peer a rule of its own`);
  }
  if (given.some(({ field, name }) => field.emptyMatchesNothing && isOmitted(rule[name]))) return NO_PEERS;
  if (results.length > 0) return results[0];
  // With no peer field, a rule is for every peer if it has ports, and otherwise for none.
  return isOmitted(rule.toPorts) ? NO_PEERS : { ...NO_PEERS, certain: ANY_PEER };
}

function readField(
  within: CiliumPeerContext,
  { entries }: PeerField,
  name: string,
  value: unknown,
  at: FieldPath,
): RulePeers | undefined {
  const list = at.list(value);
  if (typeof entries !== 'function') {
    const isAllow = within.action === 'allow';
    const message = `is not modelled; it is taken to match ${isAllow ? 'nothing' : 'everything that it could'}`;
    within.context.unmodelled.add('unmodelled-field', at, message, { value });
    return { ...NO_PEERS, [isAllow ? 'possible' : 'assumed']: entries };
  }
  const results = Array.from(list, (item, index) => entries(within, item, at.in(index)));
  if (results.includes(undefined)) return undefined;
  const certain = results.flatMap(
    (entry, index) => entry?.peers.map((peer) => ({ ...peer, field: `${name}[${index}]` })) ?? [],
  );
  const possible = results.some((entry) => entry?.isUnresolved) ? ANY_PEER : NO_PEERS.possible;
  return { certain, assumed: NO_PEERS.assumed, possible };
}

function fieldsIn(direction: Direction, action: 'allow' | 'deny'): PeerField[] {
  return PEER_FIELDS.filter(
    ({ onlyIn }) =>
      onlyIn === undefined || (direction === 'egress' && (onlyIn === 'egress' || action === 'allow')),
  );
}

function nameOf({ suffix }: PeerField, direction: Direction): string {
  return (direction === 'ingress' ? 'from' : 'to') + suffix;
}
