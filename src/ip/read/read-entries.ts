import { readArgument, readEach, requireIterable } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { SetEdges } from '../ranges/edges.js';
import { ofFamily, type PerFamily } from '../ranges/family.js';
import { familyOf, parsePrefix, scanAddress, unmap } from '../ranges/parse.js';
import { addPrefix, addRange, newRangeLists, type RangeList, uniteRangeLists } from '../ranges/range-list.js';
import { compare, type Words } from '../ranges/words.js';

const ENTRY = 'an address, a CIDR or a range, such as "10.0.0.1", "10.0.0.0/8" or "10.0.0.1-10.0.0.9"';

/** The union of an argument's addresses, CIDRs and ranges. */
export function requireEntries(entries: string | Iterable<unknown>): SetEdges {
  if (typeof entries !== 'string') requireIterable(entries, 'entries', 'a string, or a list of strings');
  const lists = newRangeLists();
  readArgument(entries, 'entries', (at) => {
    if (typeof entries === 'string') readEntry(entries, at, undefined, lists);
    else readEach(entries, at, (entry, index) => readEntry(entry, at, index, lists));
  });
  return uniteRangeLists(lists);
}

function readEntry(
  entry: unknown,
  at: FieldPath,
  index: number | undefined,
  lists: PerFamily<RangeList>,
): void {
  if (typeof entry !== 'string') {
    at.in(index).wrongType(ENTRY, entry);
    return;
  }
  const prefix = parsePrefix(entry);
  if (prefix) {
    addPrefix(ofFamily(lists, prefix.family), prefix);
    return;
  }
  const dash = entry.indexOf('-');
  const first = scanAddress(entry, 0, dash < 0 ? entry.length : dash);
  const last = dash < 0 ? first : scanAddress(entry, dash + 1, entry.length);
  const expected = first && last ? addWrittenRange(lists, first, last) : ENTRY;
  if (expected) at.in(index).invalid(expected, entry);
}

/** Adds a range whose ends may be IPv4-mapped. If they make no range, returns what was expected. */
export function addWrittenRange(lists: PerFamily<RangeList>, from: Words, to: Words): string | undefined {
  // A range is IPv4 only if both ends are: the IPv6 range `::/80` ends on a mapped address.
  const isIpv4 = unmap(from).length === 1 && unmap(to).length === 1;
  const first = isIpv4 ? unmap(from) : from;
  const last = isIpv4 ? unmap(to) : to;
  if (first.length !== last.length) return 'a range whose ends are of one address family';
  if (compare(first, 0, last, 0, first.length) > 0) return 'a range with its lower address first';
  addRange(ofFamily(lists, familyOf(first)), first, last);
  return undefined;
}
