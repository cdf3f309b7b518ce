// Checks a set's shape. What its names mean in a model is for `resolve-set.ts`.
import { findExcess } from '../../../internal/data/limits.js';
import { type Fields, isAbsent, isFields } from '../../../internal/data/values.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, LABEL_KEY } from '../../../internal/kube/formats.js';
import { refuseUnknownFields } from '../../../internal/read/arguments.js';
import { InvalidInputError } from '../../../internal/read/errors.js';
import { type FieldPath, Input } from '../../../internal/read/field-path.js';
import { Problems } from '../../../internal/read/problems.js';
import { AddressSet, isAddressText, isCidr, readCidr, uniteSets } from '../../../ip/internal.js';
import { type ParsedSelector, readSelector, readSelectorText } from '../../../labels/internal.js';
import { readNetworkPolicyPorts } from '../../kinds/kubernetes/read-ports.js';
import { HOST_NAME, normalizeHost } from '../../model/domain-names.js';
import { ENTITIES } from '../../model/endpoints.js';
import type { Entity } from '../../model/peers.js';
import type { RulePorts } from '../../model/policy.js';

/** A `ConnectionSet`, read. */
export interface SetInput {
  readonly from: readonly EndInput[] | undefined;
  readonly to: readonly EndInput[] | undefined;
  readonly ports: RulePorts | undefined;
  readonly sameNamespaceLabels: readonly string[] | undefined;
  readonly except: readonly SetInput[];
  readonly at: FieldPath;
}

/** An `EndpointSet`, read. `name` is for text that is no CIDR. */
export interface EndInput {
  readonly name?: string;
  readonly namespace?: string | undefined;
  readonly namespaces?: ParsedSelector | undefined;
  readonly pods?: ParsedSelector | undefined;
  readonly cidrs?: AddressSet | undefined;
  readonly outside?: boolean | undefined;
  readonly hosts?: readonly string[] | undefined;
  readonly hostPatterns?: readonly string[] | undefined;
  readonly serviceAccounts?: readonly string[] | undefined;
  readonly podLabelPatterns?: readonly LabelPattern[] | undefined;
  readonly namespaceLabelPatterns?: readonly LabelPattern[] | undefined;
  readonly entities?: readonly Entity[] | undefined;
  readonly at: FieldPath;
}

export type LabelPattern = readonly [key: string, pattern: string];

const SET_FIELDS = ['from', 'to', 'ports', 'sameNamespaceLabels', 'except'];
const END_FIELDS = [
  'namespace',
  'namespaces',
  'pods',
  'cidrs',
  'outside',
  'hosts',
  'hostPatterns',
  'serviceAccounts',
  'podLabelPatterns',
  'namespaceLabelPatterns',
  'entities',
];

const HOST: Format = {
  expected: 'a host name, which may start with "*."',
  accepts: (text) => HOST_NAME.accepts(text) || (text.startsWith('*.') && HOST_NAME.accepts(text.slice(2))),
};
const PATTERN: Format = {
  expected: 'at most 1,024 letters, digits, "-", "_", "." and "*"',
  accepts: (text) => /^[\w.*-]{0,1024}$/.test(text),
};
const ACCOUNT: Format = {
  expected: 'the name of a service account, in which "*" is any text',
  accepts: (text) => (text.includes('*') ? PATTERN : DNS_SUBDOMAIN).accepts(text),
};

/** Reads an argument that holds sets. Unknown fields are problems at any depth: one would widen a set. */
export function readStrictly<T>(value: unknown, name: string, read: (at: FieldPath) => T): T {
  const problems = new Problems({ keepNotes: true });
  const at = new Input(problems, value).at.in(name);
  const excess = findExcess(value);
  if (excess) at.report(excess.code, excess.message);
  const result = excess ? undefined : read(at);
  const refused = (problems.notes ?? []).map((note) => ({
    ...note,
    message: note.message.replace(', so it is ignored', ''),
  }));
  const found = problems.found.concat(refused);
  if (found.length > 0) throw new InvalidInputError(found);
  return result as T;
}

export function readSet(value: unknown, at: FieldPath): SetInput {
  const fields = at.fields(at.required(value)) ?? {};
  // A row is a valid set, so the fields that only rows have are ignored.
  const { side, tier, policy, rule, witness, change, action, ...own } = fields;
  refuseUnknownFields(own, SET_FIELDS, at);
  refuseEmptyList(fields.ports, at.in('ports'));
  return {
    from: readEnds(fields.from, at.in('from')),
    to: readEnds(fields.to, at.in('to')),
    ports: isAbsent(fields.ports) ? undefined : readNetworkPolicyPorts(fields.ports, at),
    sameNamespaceLabels: readTexts(fields, 'sameNamespaceLabels', LABEL_KEY, at),
    except: at.items(fields.except, 'except', readSet),
    at,
  };
}

/** Reads one `EndpointSet` or a list of them. */
export function readEnds(value: unknown, at: FieldPath): EndInput[] | undefined {
  if (isAbsent(value)) return undefined;
  refuseEmptyList(value, at);
  return Array.isArray(value) ? at.items(value, undefined, readEnd) : [readEnd(value, at)];
}

function readEnd(value: unknown, at: FieldPath): EndInput {
  if (typeof value === 'string')
    return isCidr(value) ? { cidrs: readCidr(value, at, 'sloppy'), at } : { name: value, at };
  if (!isFields(value)) {
    at.wrongType('a key, an address, a CIDR, or an object such as { namespace, pods }', value);
    return { at };
  }
  refuseUnknownFields(value, END_FIELDS, at);
  const cidrs = readList(value, 'cidrs', at, readCidrOrAddress);
  return {
    namespace: at.string(value.namespace, 'namespace', DNS_LABEL),
    namespaces: readAnySelector(value.namespaces, at.in('namespaces')),
    pods: readAnySelector(value.pods, at.in('pods')),
    cidrs: cidrs && uniteSets(cidrs),
    outside: at.boolean(value.outside, 'outside'),
    hosts: readTexts(value, 'hosts', HOST, at)?.map(normalizeHost),
    hostPatterns: readTexts(value, 'hostPatterns', PATTERN, at)?.map(normalizeHost),
    serviceAccounts: readTexts(value, 'serviceAccounts', ACCOUNT, at),
    podLabelPatterns: readLabelPatterns(value.podLabelPatterns, at.in('podLabelPatterns')),
    namespaceLabelPatterns: readLabelPatterns(value.namespaceLabelPatterns, at.in('namespaceLabelPatterns')),
    entities: readList(value, 'entities', at, (item, inItem) =>
      inItem.oneOf(inItem.required(item), undefined, ENTITIES),
    ),
    at,
  };
}

function readAnySelector(value: unknown, at: FieldPath): ParsedSelector | undefined {
  if (isAbsent(value)) return undefined;
  return typeof value === 'string' ? readSelectorText(value, at) : readSelector(value, at, 'built-in');
}

function readCidrOrAddress(value: unknown, at: FieldPath): AddressSet | undefined {
  return typeof value === 'string' && isAddressText(value)
    ? AddressSet.from(value)
    : readCidr(value, at, 'sloppy');
}

function readLabelPatterns(value: unknown, at: FieldPath): LabelPattern[] | undefined {
  return isAbsent(value)
    ? undefined
    : Object.entries(at.fields(value) ?? {}).map(([key, pattern]) => [
        at.string(key, key, LABEL_KEY) ?? '',
        at.string(at.required(pattern, key), key, PATTERN) ?? '',
      ]);
}

function readTexts(fields: Fields, field: string, format: Format, at: FieldPath): string[] | undefined {
  return readList(fields, field, at, (item, inItem) =>
    inItem.string(inItem.required(item), undefined, format),
  );
}

function readList<T>(
  fields: Fields,
  field: string,
  at: FieldPath,
  read: (item: unknown, at: FieldPath) => T | undefined,
): T[] | undefined {
  refuseEmptyList(fields[field], at.in(field));
  return isAbsent(fields[field]) ? undefined : at.items(fields[field], field, read);
}

/**
 * In a NetworkPolicy an empty list means anything. Here it would mean nothing, and so prove whatever is
 * asked.
 */
function refuseEmptyList(value: unknown, at: FieldPath): void {
  if (Array.isArray(value) && value.length === 0)
    at.report('empty-set', 'is an empty list, which matches nothing; for anything, leave it out');
}
