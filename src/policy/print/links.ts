import { getOrCreate } from '../../internal/data/collections.js';
import { shorten } from '../../internal/data/describe.js';
import { type KeyParts, KINDS_BY_NAME } from '../../internal/kube/kinds.js';
import { requireIterable } from '../../internal/read/arguments.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import { AddressSet, isAddressText } from '../../ip/internal.js';
import type { PortSet } from '../model/port-set.js';
import { readPortRanges } from './format-ports.js';
import { printAddresses } from './print-peer.js';

/** A connection or a change, as the renderers show it. */
export interface Link {
  readonly from: LinkEndpoint;
  readonly to: LinkEndpoint;
  /** One set for each of the fields that were asked for. */
  readonly ports: readonly PortSet[];
}

/** Outside addresses, or the text of any other endpoint. */
export type LinkEndpoint = AddressSet | string;

/**
 * Reads the rows that a user hands back to us. Those that differ only in their outside addresses become one
 * link, since `0.0.0.0/0` less a few holes is many rows.
 */
export function readLinks(rows: Iterable<unknown>, argument: string, portFields: readonly string[]): Link[] {
  requireIterable(rows, argument, `a list of ${argument}`);
  const problems = new Problems();
  const drafts = new Map<string | number, Draft>();
  let index = 0;
  for (const row of rows) {
    const at = new Input(problems, row).at.in(argument).in(index++);
    const fields = at.fields(at.required(row));
    if (fields === undefined) continue;
    const from = readText(fields.from, 'from', at);
    const to = readText(fields.to, 'to', at);
    const ports = portFields.map((field) => readPortRanges(fields[field], at.in(field)));
    const outside = isAddressText(to) ? 'to' : isAddressText(from) ? 'from' : undefined;
    const key = outside ? `${outside} ${ports.join('/')} ${outside === 'to' ? from : to}` : index;
    const draft = getOrCreate(
      drafts,
      key,
      (): Draft => ({ link: { from, to, ports }, outside, addresses: [] }),
    );
    if (outside) draft.addresses.push(outside === 'to' ? to : from);
  }
  problems.settle();
  return [...drafts.values()].map(({ link, outside, addresses }) =>
    outside ? { ...link, [outside]: AddressSet.from(addresses) } : link,
  );
}

/** A link being read: its first row, which side is outside, and the addresses of all its rows so far. */
interface Draft {
  readonly link: Link;
  readonly outside: 'from' | 'to' | undefined;
  readonly addresses: string[];
}

function readText(value: unknown, field: string, at: FieldPath): string {
  return shorten(at.string(at.required(value, field), field) ?? '', LONGEST_ENDPOINT);
}

/** Longer than any key. */
const LONGEST_ENDPOINT = 400;

/** An endpoint in words. At most `most` CIDRs of each family are written out. */
export function printLinkEndpoint(endpoint: LinkEndpoint, most: number): string {
  if (typeof endpoint === 'string') return endpoint;
  return endpoint.complement().isEmpty() ? 'any outside address' : printAddresses(endpoint, most);
}

/** The parts of an endpoint that is the key of a pod or workload. */
export function keyPartsOf(endpoint: LinkEndpoint): Required<KeyParts> | undefined {
  const [kind = '', namespace, name, extra] = typeof endpoint === 'string' ? endpoint.split('/', 4) : [];
  return KINDS_BY_NAME.has(kind) && namespace && name && extra === undefined
    ? { kind, namespace, name }
    : undefined;
}
