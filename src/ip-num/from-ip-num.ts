import type { AbstractIPNum, IPv4, IPv4CidrRange, IPv6, IPv6CidrRange, Pool, RangedSet } from 'ip-num';
import { isFields } from '../internal/data/values.js';
import { readArgument, readEach, requireIterable } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { type AddressSet, AddressSetBuilder, type IpFamily, type NumericAddress } from '../ip/internal.js';

/** One of ip-num's objects that stands for addresses. */
export type IpNumValue =
  | IPv4
  | IPv6
  | IPv4CidrRange
  | IPv6CidrRange
  | RangedSet<AbstractIPNum>
  | Pool<RangedSet<IPv4> | RangedSet<IPv6>>;

const EXPECTED = "one of ip-num's addresses, CIDR ranges, RangedSets or Pools";
const FAMILIES_BY_TYPE = /* @__PURE__ */ new Map<unknown, { family: IpFamily; bits: number }>([
  ['IPv4', { family: 'ipv4', bits: 32 }],
  ['IPv6', { family: 'ipv6', bits: 128 }],
]);

/**
 * The union of ip-num's addresses, CIDR ranges, `RangedSet`s and `Pool`s, read by their numbers. As in
 * `AddressSet.from`, host bits are dropped and an IPv4-mapped address is IPv4.
 *
 * @example fromIpNum(RangedSet.fromRangeString('10.0.0.1-10.0.0.3')).toCidrs() // ['10.0.0.1/32', '10.0.0.2/31']
 */
export function fromIpNum(values: IpNumValue | Iterable<IpNumValue>): AddressSet {
  const builder = new AddressSetBuilder();
  readArgument(values, 'values', (at) => {
    // A range is itself iterable, address by address, so it must be recognised first.
    if (readValue(values, at, builder)) return;
    requireIterable(values, 'values', `${EXPECTED}, or a list of them`);
    readEach(values as Iterable<unknown>, at, (value, index) => {
      if (!readValue(value, at.in(index), builder)) at.in(index).wrongType(EXPECTED, value);
    });
  });
  return builder.build();
}

/** Adds a value if it is ip-num's. It is recognised by its methods, since it may be from another copy of ip-num. */
function readValue(value: unknown, at: FieldPath, builder: AddressSetBuilder): boolean {
  const ranges = call(value, 'getRanges');
  if (Array.isArray(ranges)) return ranges.every((range) => readRange(range, at, builder));
  return readRange(value, at, builder);
}

function readRange(value: unknown, at: FieldPath, builder: AddressSetBuilder): boolean {
  const first = readAddress(call(value, 'getFirst') ?? value);
  const last = readAddress(call(value, 'getLast') ?? value);
  if (first === undefined || last === undefined) return false;
  const expected = builder.addRange(first, last);
  if (expected) at.report('invalid-value', `expected ${expected}`);
  return true;
}

/** Reads ip-num's address. It checks `type`, since an AS number has the same methods. */
function readAddress(address: unknown): NumericAddress | undefined {
  const type = isFields(address) ? FAMILIES_BY_TYPE.get(address.type) : undefined;
  const value = call(address, 'getValue');
  if (type === undefined || typeof value !== 'bigint') return undefined;
  return BigInt.asUintN(type.bits, value) === value ? { family: type.family, value } : undefined;
}

function call(value: unknown, name: string): unknown {
  const method = isFields(value) ? value[name] : undefined;
  return typeof method === 'function' ? method.call(value) : undefined;
}
