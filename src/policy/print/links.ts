import { getOrCreate } from '../../internal/data/collections.js';
import { shorten } from '../../internal/data/describe.js';
import type { Fields } from '../../internal/data/values.js';
import { type KeyParts, KINDS_BY_NAME } from '../../internal/kube/kinds.js';
import { requireIterable } from '../../internal/read/arguments.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import { AddressSet, isAddressText } from '../../ip/internal.js';
import type { PortSet } from '../model/port-set.js';
import { readPortRanges } from './format-ports.js';
import { memoize } from './memoize.js';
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
 * link, since `0.0.0.0/0` less a few holes is many rows. Links with equal ports share one `ports` array.
 */
export function readLinks(rows: Iterable<unknown>, argument: string, portFields: readonly string[]): Link[] {
  requireIterable(rows, argument, `a list of ${argument}`);
  const problems = new Problems();
  // A generator could change an object between two rows.
  const readPorts = portsReader(portFields, { remembers: Array.isArray(rows) });
  const isOutside = memoize(isAddressText);
  const links: Link[] = [];
  const outsideLinks = new Map<string, OutsideLink>();
  let index = 0;
  for (const row of rows) {
    const at = new Input(problems, row).at.in(argument).in(index++);
    const fields = at.fields(at.required(row));
    if (fields === undefined) continue;
    const from = readText(fields.from, 'from', at);
    const to = readText(fields.to, 'to', at);
    const link = { from, to, ports: readPorts(fields, at) };
    const side = isOutside(to) ? 'to' : isOutside(from) ? 'from' : undefined;
    if (side === undefined) {
      links.push(link);
      continue;
    }
    const key = `${side} ${link.ports.join('/')} ${side === 'to' ? from : to}`;
    const add = (): OutsideLink => ({ position: links.push(link) - 1, side, addresses: [] });
    getOrCreate(outsideLinks, key, add).addresses.push(link[side]);
  }
  problems.settle();
  for (const { position, side, addresses } of outsideLinks.values()) {
    links[position] = { ...(links[position] as Link), [side]: AddressSet.from(addresses) };
  }
  return links;
}

/** A link being read: its position, which side is outside, and the addresses of its rows so far. */
interface OutsideLink {
  readonly position: number;
  readonly side: 'from' | 'to';
  readonly addresses: string[];
}

/** How many objects of ports are remembered. A diff's rows share a few, and other rows each have their own. */
const MOST_REMEMBERED = 1000;

/**
 * Returns a function that reads a row's ports. Equal ports give the same array, since rows can be millions.
 * With `remembers`, an object that was read before is not read again, which makes a large diff's Markdown 2.5
 * times as fast.
 */
function portsReader(portFields: readonly string[], { remembers }: { remembers: boolean }) {
  const byObject = new Map<unknown, { ports: PortSet; text: string }>();
  const byText = new Map<string, readonly PortSet[]>();
  const read = (value: unknown, at: FieldPath) => {
    const ports = readPortRanges(value, at);
    const result = { ports, text: ports.join() };
    if (remembers && at.input.isValid && byObject.size < MOST_REMEMBERED) byObject.set(value, result);
    return result;
  };
  return (row: Fields, at: FieldPath): readonly PortSet[] => {
    const columns = portFields.map((field) => byObject.get(row[field]) ?? read(row[field], at.in(field)));
    return getOrCreate(byText, columns.map(({ text }) => text).join('/'), () =>
      columns.map(({ ports }) => ports),
    );
  };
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
