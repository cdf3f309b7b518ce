import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type Address, parseAddress } from '../../ip/internal.js';

/** The IP addresses in a Node's status. */
export function readNodeAddresses({ at, fields }: InputObject): Address[] {
  return at.in('status').items(at.fields(fields.status, 'status')?.addresses, 'addresses', readEntry);
}

/** The list also holds host names, and the API server checks none of its entries. */
function readEntry(value: unknown, at: FieldPath): Address | undefined {
  const text = at.string(at.fields(value)?.address, 'address');
  return text === undefined ? undefined : parseAddress(text);
}
