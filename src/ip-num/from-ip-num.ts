import type { AbstractIPNum, IPv4, IPv4CidrRange, IPv6, IPv6CidrRange, Pool, RangedSet } from 'ip-num';
import { isFields } from '../internal/data/values.js';
import { readArgument, readEach, requireIterable } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import {
  type AddressSet,
  addWrittenRange,
  fromBigInt,
  newRangeLists,
  type PerFamily,
  type RangeList,
  setOfEdges,
  uniteRangeLists,
  type Words,
} from '../ip/internal.js';

/** One of ip-num's objects that stands for addresses. */
export type IpNumValue =
  | IPv4
  | IPv6
  | IPv4CidrRange
  | IPv6CidrRange
  | RangedSet<AbstractIPNum>
  | Pool<RangedSet<IPv4> | RangedSet<IPv6>>;

const EXPECTED = "one of ip-num's addresses, CIDR ranges, RangedSets or Pools";
const WIDTHS_BY_TYPE = /* @__PURE__ */ new Map<unknown, number>([
  ['IPv4', 1],
  ['IPv6', 4],
]);

/**
 * The union of ip-num's addresses, CIDR ranges, `RangedSet`s and `Pool`s, read by their numbers. As in
 * `AddressSet.from`, host bits are dropped and an IPv4-mapped address is IPv4.
 *
 * @example fromIpNum(RangedSet.fromRangeString('10.0.0.1-10.0.0.3')).toCidrs() // ['10.0.0.1/32', '10.0.0.2/31']
 */
export function fromIpNum(values: IpNumValue | Iterable<IpNumValue>): AddressSet {
  const lists = newRangeLists();
  readArgument(values, 'values', (at) => {
    // A range is itself iterable, address by address, so it must be recognised first.
    if (readValue(values, at, lists)) return;
    requireIterable(values, 'values', `${EXPECTED}, or a list of them`);
    readEach(values as Iterable<unknown>, at, (value, index) => {
      if (!readValue(value, at.in(index), lists)) at.in(index).wrongType(EXPECTED, value);
    });
  });
  return setOfEdges(uniteRangeLists(lists));
}

/** Adds a value if it is ip-num's. It is known by its shape, since it may be from another copy of ip-num. */
function readValue(value: unknown, at: FieldPath, lists: PerFamily<RangeList>): boolean {
  const ranges = call(value, 'getRanges');
  if (Array.isArray(ranges)) return ranges.every((range) => readRange(range, at, lists));
  return readRange(value, at, lists);
}

function readRange(value: unknown, at: FieldPath, lists: PerFamily<RangeList>): boolean {
  const first = wordsOf(call(value, 'getFirst') ?? value);
  const last = wordsOf(call(value, 'getLast') ?? value);
  if (first === undefined || last === undefined) return false;
  const expected = addWrittenRange(lists, first, last);
  if (expected) at.report('invalid-value', `expected ${expected}`);
  return true;
}

/** An address's words. An AS number has the same shape, but another `type`. */
function wordsOf(address: unknown): Words | undefined {
  const width = isFields(address) ? WIDTHS_BY_TYPE.get(address.type) : undefined;
  const value = call(address, 'getValue');
  if (width === undefined || typeof value !== 'bigint') return undefined;
  return BigInt.asUintN(width * 32, value) === value ? fromBigInt(value, width) : undefined;
}

function call(value: unknown, name: string): unknown {
  const method = isFields(value) ? value[name] : undefined;
  return typeof method === 'function' ? method.call(value) : undefined;
}
