// The peers that are outside the cluster: CIDRs and domain names.

import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN, type Format } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type AddressSet, parseAddress, readCidr, uniteSets } from '../../ip/internal.js';
import { makeSelector } from '../../labels/internal.js';
import { normalizeHost, readChoice } from '../../policy/internal.js';
import type { CiliumPolicyContext } from './context.js';
import { type CiliumPeerContext, type EntryPeers, unresolved } from './peer-context.js';
import { readCiliumSelector } from './read-selector.js';
import type { CidrGroup } from './references.js';

const CIDR_SOURCES = ['cidr', 'cidrGroupRef', 'cidrGroupSelector'];

const FQDN_FORMATS: Readonly<Record<'matchName' | 'matchPattern', Format>> = {
  matchName: {
    expected: 'a domain name; for a wildcard, use matchPattern',
    accepts: (text) => !text.includes('*') && isPattern(text),
  },
  matchPattern: { expected: 'a domain name, which may have "*"', accepts: isPattern },
};

export function readCidrEntry({ context }: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const addresses = readCiliumCidr(value, at, context);
  return addresses && { peers: [{ type: 'ipBlock', addresses }] };
}

export function readCidrSetEntry(within: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const { context } = within;
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, [...CIDR_SOURCES, 'except']);
  if (CIDR_SOURCES.filter((name) => !isAbsent(fields[name])).length !== 1) {
    return at.report('invalid-value', `expected exactly one of ${CIDR_SOURCES.join(', ')}`);
  }
  const cidr = isAbsent(fields.cidr) ? undefined : readCiliumCidr(fields.cidr, at.in('cidr'), context);
  const exceptions = at.items(fields.except, 'except', (item, inItem) => {
    const except = readCiliumCidr(item, inItem, context);
    return except && cidr?.contains(except) === false
      ? context.drop(inItem, 'is not inside its cidr')
      : except;
  });
  const sets = isAbsent(fields.cidr)
    ? findGroups(within, fields, at)?.map(({ addresses }) => addresses)
    : [cidr];
  if (sets === undefined || !sets.every((set) => set !== undefined)) return undefined;
  if (sets.length > 0)
    return { peers: [{ type: 'ipBlock', addresses: uniteSets(sets).subtract(uniteSets(exceptions)) }] };
  const wanted =
    typeof fields.cidrGroupRef === 'string' ? `named ${quote(fields.cidrGroupRef)}` : 'with these labels';
  return unresolved(within, value, `a CiliumCIDRGroup ${wanted}`, at);
}

function findGroups(
  { context, references }: CiliumPeerContext,
  fields: Fields,
  at: FieldPath,
): readonly CidrGroup[] | undefined {
  if (isAbsent(fields.cidrGroupSelector)) {
    const name = at.string(fields.cidrGroupRef, 'cidrGroupRef', DNS_SUBDOMAIN);
    return name === undefined ? undefined : references.findCidrGroups(name);
  }
  const requirements = readCiliumSelector(fields.cidrGroupSelector, at.in('cidrGroupSelector'), context);
  return requirements && references.findCidrGroups(makeSelector(requirements));
}

function readCiliumCidr(value: unknown, at: FieldPath, context: CiliumPolicyContext): AddressSet | undefined {
  if (typeof value !== 'string' || parseAddress(value) === undefined) return readCidr(value, at, 'sloppy');
  return context.drop(at, `has no prefix length; write ${value}/${value.includes(':') ? 128 : 32}`);
}

export function readFqdnEntry(_: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const entry = readChoice(value, ['matchName', 'matchPattern'], at);
  const name = entry && at.string(entry.fields[entry.choice], entry.choice, FQDN_FORMATS[entry.choice]);
  if (name === undefined) return undefined;
  return { peers: [{ type: 'domainNames', names: [normalizeHost(name)], wildcard: 'within-label' }] };
}

function isPattern(text: string): boolean {
  return (
    text.length <= 255 &&
    normalizeHost(text)
      .split('.')
      .every((label) => /^[-\w*]+$/.test(label))
  );
}
