import { type Fields, isFields, NO_ITEMS } from '../internal/data/values.js';
import { LAST_PORT } from '../internal/kube/network.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { parseAddress } from '../ip/internal.js';
import type { GroupMember } from '../span/internal.js';
import { type Message, PROTOCOLS } from './model.js';
import { readNodePolicy } from './read-policy.js';
import { readRequiredItems, readText } from './read-required.js';

const TYPES = ['addGroup', 'patchGroup', 'setPolicy', 'removePolicy', 'removeGroup'] as const;

/** Validates and copies one message. The result is of no use if a problem was reported. */
export function readMessage(fields: Fields, at: FieldPath): Message | undefined {
  const type = at.oneOf(at.required(fields.type, 'type'), 'type', TYPES);
  if (type === undefined) return undefined;
  if (type === 'removePolicy') return { type, policy: readText(fields.policy, 'policy', at) };
  if (type === 'setPolicy') {
    const policy = readNodePolicy(fields.policy, at.in('policy'));
    return policy && { type, policy };
  }
  const group = readText(fields.group, 'group', at);
  if (type === 'removeGroup') return { type, group };
  if (type === 'addGroup') return { type, group, members: readMembers(fields.members, 'members', at) };
  return {
    type,
    group,
    set: readMembers(fields.set, 'set', at),
    remove: readRequiredItems(fields.remove, 'remove', at, (key, atKey) => readText(key, undefined, atKey)),
  };
}

/**
 * Replicas are adjacent and have equal ports, so they share one validated list. Without that, the whole
 * script takes up to 1.2 times as long.
 */
function readMembers(list: unknown, field: string, atMessage: FieldPath): GroupMember[] {
  let ports: GroupMember['ports'] = NO_ITEMS;
  return readRequiredItems(list, field, atMessage, (value, at) => {
    const fields = at.fields(at.required(value));
    if (fields === undefined) return undefined;
    const key = readText(fields.key, 'key', at);
    const addresses = readRequiredItems(fields.addresses, 'addresses', at, readMemberAddress);
    if (!isSamePortList(fields.ports, ports))
      ports = readRequiredItems(fields.ports, 'ports', at, readNamedPort);
    return { key, addresses, ports };
  });
}

function isSamePortList(value: unknown, ports: GroupMember['ports']): boolean {
  if (!Array.isArray(value) || value.length !== ports.length) return false;
  return ports.every(({ name, protocol, port }, index) => {
    const given: unknown = value[index];
    return isFields(given) && given.name === name && given.protocol === protocol && given.port === port;
  });
}

/** nft reads `192.0.2.010` as octal and Kubernetes as decimal, so an IPv4 address must be canonical. */
function readMemberAddress(value: unknown, at: FieldPath): string | undefined {
  const text = at.string(at.required(value));
  if (text === undefined) return undefined;
  const address = parseAddress(text);
  if (address === undefined || (address.family === 'ipv4' && address.text !== text))
    return at.invalid('an address in canonical form, such as "192.0.2.1" or "2001:db8::1"', text);
  return address.text;
}

function readNamedPort(value: unknown, at: FieldPath): GroupMember['ports'][number] | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const name = readText(fields.name, 'name', at);
  const protocol = at.oneOf(at.required(fields.protocol, 'protocol'), 'protocol', PROTOCOLS);
  const port = at.integer(at.required(fields.port, 'port'), 'port', 1, LAST_PORT);
  return protocol && port ? { name, protocol, port } : undefined;
}
