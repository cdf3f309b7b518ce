import { quote } from '../../../internal/data/describe.js';
import { isAbsent, NO_FIELDS } from '../../../internal/data/values.js';
import { LAST_PORT } from '../../../internal/kube/network.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import { PORT_NAME, readPortNumber } from '../../model/pod-ports.js';
import { EVERY_PORT, type PortName, type RulePorts } from '../../model/policy.js';
import { type PortSet, PROTOCOLS, portRange, uniteAllPorts } from '../../model/port-set.js';
import { isOmitted, readChoice } from './read-shapes.js';

/** One entry of a rule's ports. Its reader gives `undefined` if it is invalid or has no meaning. */
export type PortEntry = PortSet | PortName;
const PORT_FIELDS = ['protocol', 'port', 'endPort'];

/** Reads the `ports` of the NetworkPolicy rule at `at`, and leaves out the invalid entries. */
export function readNetworkPolicyPorts(value: unknown, at: FieldPath): RulePorts {
  if (isOmitted(value)) return EVERY_PORT;
  let index = 0;
  return joinPortEntries(
    at.items(value, 'ports', (item, inItem) => readNetworkPolicyPort(item, inItem, index++)),
  );
}

export function joinPortEntries(entries: readonly PortEntry[]): RulePorts {
  return {
    ports: uniteAllPorts(entries.filter((entry): entry is PortSet => !('name' in entry))),
    portNames: entries.filter((entry) => 'name' in entry),
  };
}

/** Reads one entry of a NetworkPolicy's `ports`. Gives `undefined` if it is invalid. */
export function readNetworkPolicyPort(value: unknown, at: FieldPath, index: number): PortEntry | undefined {
  return at.attempt(() => readPortFields(value, at, index));
}

function readPortFields(value: unknown, at: FieldPath, index: number): PortEntry | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, PORT_FIELDS);
  const protocol = at.oneOf(fields.protocol, 'protocol', PROTOCOLS) ?? 'TCP';
  const { port, endPort } = fields;
  if (isAbsent(port) || typeof port === 'string') {
    if (!isAbsent(port)) checkPortName(port, at.in('port'));
    if (!isAbsent(endPort)) at.in('endPort').report('invalid-value', 'needs a port that is a number');
    return isAbsent(port) ? portRange(protocol, 1, LAST_PORT) : { name: port, protocol, index };
  }
  if (port === 0) at.in('port').report('invalid-value', 'cannot be 0; for every port, leave it out');
  const first = (port === 0 ? undefined : at.integer(port, 'port', 1, LAST_PORT)) ?? 1;
  return portRange(protocol, first, at.integer(endPort, 'endPort', first, LAST_PORT) ?? first);
}

function checkPortName(name: string, at: FieldPath): void {
  if (/^\d{1,5}$/.test(name)) {
    at.report(
      'invalid-value',
      `expected a number or a port name; got ${quote(name)}; write it without quotes`,
    );
  } else at.string(name, undefined, PORT_NAME);
}

/** Reads an entry of `ports` in v1alpha1, whose CRDs check neither the protocol nor the order of a range. */
export function readAdminPort(value: unknown, at: FieldPath, index: number): PortEntry | undefined {
  const entry = readChoice(value, ['portNumber', 'portRange', 'namedPort'], at);
  if (entry === undefined) return undefined;
  const { choice } = entry;
  const inChoice = at.in(choice);
  if (choice === 'namedPort') return readAdminPortName(entry.fields.namedPort, inChoice, index);
  const fields = inChoice.fields(entry.fields[choice]);
  if (fields === undefined) return undefined;
  const isRange = choice === 'portRange';
  inChoice.noteUnknownFields(fields, isRange ? ['protocol', 'start', 'end'] : ['protocol', 'port']);
  const given = inChoice.string(fields.protocol ?? 'TCP', 'protocol');
  const first = readPortNumber(fields, isRange ? 'start' : 'port', inChoice);
  const last = isRange ? readPortNumber(fields, 'end', inChoice) : first;
  if (given === undefined || first === undefined || last === undefined) return undefined;
  const protocol = PROTOCOLS.find((known) => known === given);
  if (protocol === undefined)
    return noteMeaningless(`${quote(given)} is not TCP, UDP or SCTP`, inChoice.in('protocol'));
  return first <= last
    ? portRange(protocol, first, last)
    : noteMeaningless('ends before it starts', inChoice);
}

const PROTOCOL_BY_FIELD = { tcp: 'TCP', udp: 'UDP', sctp: 'SCTP' } as const;

/** Reads an entry of a ClusterNetworkPolicy's `protocols`. */
export function readClusterProtocol(value: unknown, at: FieldPath, index: number): PortEntry | undefined {
  const entry = readChoice(value, ['tcp', 'udp', 'sctp', 'destinationNamedPort'], at);
  if (entry === undefined) return undefined;
  const { fields, choice } = entry;
  const inChoice = at.in(choice);
  if (choice === 'destinationNamedPort') return readAdminPortName(fields[choice], inChoice, index);
  const match = readChoice(fields[choice], ['destinationPort'], inChoice);
  const range = match && readDestinationPort(match.fields.destinationPort, inChoice.in('destinationPort'));
  return range && portRange(PROTOCOL_BY_FIELD[choice], range.first, range.last);
}

function readDestinationPort(value: unknown, at: FieldPath): { first: number; last: number } | undefined {
  const port = readChoice(value, ['number', 'range'], at);
  if (port === undefined) return undefined;
  if (port.choice === 'number') {
    const number = readPortNumber(port.fields, 'number', at);
    return number === undefined ? undefined : { first: number, last: number };
  }
  const inRange = at.in('range');
  const range = inRange.fields(port.fields.range);
  if (range === undefined) return undefined;
  inRange.noteUnknownFields(range, ['start', 'end']);
  const first = readPortNumber(range, 'start', inRange);
  const last = readPortNumber(range, 'end', inRange);
  if (first === undefined || last === undefined) return undefined;
  return first < last
    ? { first, last }
    : inRange.report('invalid-value', 'expected start to be less than end');
}

/** The CRDs accept any text as a name. A name that no container port can have matches nothing. */
function readAdminPortName(value: unknown, at: FieldPath, index: number): PortName | undefined {
  const name = at.string(value);
  return name === undefined ? undefined : { name, protocol: undefined, index };
}

function noteMeaningless(cause: string, at: FieldPath): undefined {
  return at.note('meaningless-port', `${cause}; the API server stores this, but it has no meaning`);
}
