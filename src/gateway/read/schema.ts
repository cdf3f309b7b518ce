// What the Gateway API's CRDs demand of the strings and lists that we read.

import { quote } from '../../internal/data/describe.js';
import { type Fields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN, type Format } from '../../internal/kube/formats.js';
import { isWildcard } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';

const KIND_PATTERN = /^[a-zA-Z](?:[-a-zA-Z0-9]*[a-zA-Z0-9])?$/;
// The CRD's pattern has no `^` before its second half, so the server takes any text that ends like this.
const PROTOCOL_PATTERN = /^[a-zA-Z0-9](?:[-a-zA-Z0-9]*[a-zA-Z0-9])?$|[a-z0-9]\/[A-Za-z0-9]+$/;
const CONTROLLER_PATH_PATTERN = /^[\w/\-.~%!$&'()*+,;=:]+$/;
const REASON_PATTERN = /^[A-Za-z](?:[\w,:]*\w)?$/;

export const LARGEST_INT32 = 2 ** 31 - 1;

export const HOSTNAME: Format = {
  expected: 'a lower-case hostname with no port or final dot, such as "a.example.com" or "*.example.com"',
  accepts: (text) => text.length <= 253 && DNS_SUBDOMAIN.accepts(isWildcard(text) ? text.slice(2) : text),
};

export const GROUP: Format = {
  expected: 'an API group with no version, such as "gateway.networking.k8s.io", or "" for the core group',
  accepts: (text) => text === '' || DNS_SUBDOMAIN.accepts(text),
};

export const KIND: Format = {
  expected: 'a kind, such as "Service"',
  accepts: (text) => text.length <= 63 && KIND_PATTERN.test(text),
};

export const OBJECT_NAME: Format = {
  expected: 'a name of 1 to 253 characters',
  accepts: (text) => text !== '' && hasAtMost(253, text),
};

export const PROTOCOL: Format = {
  expected: 'a protocol, such as "HTTPS" or "example.com/quic"',
  accepts: (text) => hasAtMost(255, text) && PROTOCOL_PATTERN.test(text),
};

export const CONTROLLER_NAME: Format = {
  expected: 'a domain and a path, such as "example.com/gateway"',
  accepts(text) {
    const slash = text.indexOf('/');
    if (slash < 0 || text.length > 253) return false;
    return DNS_SUBDOMAIN.accepts(text.slice(0, slash)) && CONTROLLER_PATH_PATTERN.test(text.slice(slash + 1));
  },
};

export const REASON: Format = {
  expected: 'a reason in CamelCase, such as "AddressNotAssigned"',
  accepts: (text) => text.length <= 1024 && REASON_PATTERN.test(text),
};

/** The server counts code points, each of which is one or two of JavaScript's code units. */
export function hasAtMost(characters: number, text: string): boolean {
  return text.length <= characters || (text.length <= 2 * characters && [...text].length <= characters);
}

/** A list's items; none if it has more than its CRD allows. */
export function readBoundedList(
  value: unknown,
  step: string | undefined,
  most: number,
  at: FieldPath,
): readonly unknown[] {
  const list = at.list(value, step);
  return checkLength(list, step, most, at) ? list : NO_ITEMS;
}

/** Reports a list that has more items than its CRD allows, and returns false for it. */
export function checkLength(
  list: readonly unknown[],
  step: string | undefined,
  most: number,
  at: FieldPath,
): boolean {
  if (list.length <= most) return true;
  at.in(step).report('invalid-value', `expected at most ${most} items; got ${list.length}`);
  return false;
}

/** As `readBoundedList`, for a list that needs one item or more. */
export function readFilledList(
  value: unknown,
  step: string,
  most: number,
  at: FieldPath,
): readonly unknown[] {
  if (Array.isArray(value) && value.length === 0) at.in(step).report('required', 'needs one item or more');
  return readBoundedList(at.required(value, step), step, most, at);
}

/** Like `at.attempt`, for a caller that still needs the valid parts of a result that had a problem. */
export function readPartly<T>(at: FieldPath, read: () => T): { value: T; isValid: boolean } {
  let value!: T;
  const finished = at.attempt(() => {
    value = read();
    return true;
  });
  return { value, isValid: finished === true };
}

/** Reads each object of a bounded list, and leaves out those that give `undefined`. `null` reads as `{}`. */
export function readItems<T>(
  value: unknown,
  step: string,
  most: number,
  at: FieldPath,
  read: (item: Fields, at: FieldPath) => T | undefined,
): T[] {
  const items = readBoundedList(value, step, most, at);
  // `push` would reserve room for 17 items, and most lists have one.
  const results = new Array<T>(items.length);
  let count = 0;
  for (let index = 0; index < items.length; index++) {
    const itemAt = at.in(step).in(index);
    const fields = itemAt.fields(items[index] ?? NO_FIELDS);
    const result = fields && read(fields, itemAt);
    if (result !== undefined) results[count++] = result;
  }
  return count === results.length ? results : results.slice(0, count);
}

/** Reports each item of a list whose text an earlier one has. The CRD declares such a list a set or a map. */
export function reportRepeats(texts: readonly string[], at: FieldPath): void {
  for (const [index, text] of texts.entries()) {
    if (texts.indexOf(text) < index) at.report('duplicate', `has ${quote(text)} more than once; keep one`);
  }
}
