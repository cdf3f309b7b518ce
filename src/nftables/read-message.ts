import type { Fields } from '../internal/data/values.js';
import { LAST_PORT } from '../internal/kube/network.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { parseAddress } from '../ip/internal.js';
import type { GroupMember } from '../span/internal.js';
import { type Member, type MemberAddress, type Message, PROTOCOLS } from './model.js';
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
  if (type === 'addGroup')
    return { type, group, members: readRequiredItems(fields.members, 'members', at, readMember) };
  return {
    type,
    group,
    set: readRequiredItems(fields.set, 'set', at, readMember),
    remove: readRequiredItems(fields.remove, 'remove', at, (key, atKey) => readText(key, undefined, atKey)),
  };
}

function readMember(value: unknown, at: FieldPath): Member | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const key = readText(fields.key, 'key', at);
  const addresses = readRequiredItems(fields.addresses, 'addresses', at, readMemberAddress);
  const ports = readRequiredItems(fields.ports, 'ports', at, readNamedPort);
  return { key, addresses, ports };
}

/** nft reads `192.0.2.010` as octal and Kubernetes as decimal, so an IPv4 address must be canonical. */
function readMemberAddress(value: unknown, at: FieldPath): MemberAddress | undefined {
  const text = at.string(at.required(value));
  if (text === undefined) return undefined;
  const address = parseAddress(text);
  if (address === undefined || (address.family === 'ipv4' && address.text !== text))
    return at.invalid('an address in canonical form, such as "192.0.2.1" or "2001:db8::1"', text);
  return { family: address.family, text: address.text };
}

function readNamedPort(value: unknown, at: FieldPath): GroupMember['ports'][number] | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  const name = readText(fields.name, 'name', at);
  const protocol = at.oneOf(at.required(fields.protocol, 'protocol'), 'protocol', PROTOCOLS);
  const port = at.integer(at.required(fields.port, 'port'), 'port', 1, LAST_PORT);
  return protocol && port ? { name, protocol, port } : undefined;
}
