import { quote } from '../../internal/data/describe.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type AddressSet, parseStrictNet, uniteSets } from '../../ip/internal.js';
import type { Findings } from './findings.js';

/**
 * Reads a list of CIDRs and bare addresses. The API server accepts any text in it, so an entry that is neither
 * is a finding and not a problem. Gives `undefined` unless every entry could be read.
 */
export function readNets(value: unknown, at: FieldPath, findings: Findings): AddressSet | undefined {
  const sets = at.items(value, undefined, (item, inItem) => {
    const text = inItem.string(item ?? '');
    if (text === undefined) return undefined;
    const expected = 'expected an address or a CIDR with no leading zeros, such as "10.0.0.0/8"';
    return (
      parseStrictNet(text) ?? findings.addUnread(inItem, `is not read: ${expected}; got ${quote(text)}`, text)
    );
  });
  return Array.isArray(value) && sets.length === value.length ? uniteSets(sets) : undefined;
}

/** Only Calico Enterprise has lists of domain names, so one that has entries is added to the unread fields. */
export function checkDomains(value: unknown, at: FieldPath, findings: Findings): void {
  if (at.list(value).length > 0)
    findings.addUnread(at, 'is not read: only Calico Enterprise has this field', value);
}
