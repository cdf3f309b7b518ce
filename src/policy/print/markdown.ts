import type { PortSet } from '../model/port-set.js';
import type { Connection, ConnectionChange } from '../model/types.js';
import { printPorts } from './format-ports.js';
import { type Link, type LinkEndpoint, printLinkEndpoint, readLinks } from './links.js';
import { memoize } from './memoize.js';
import { printCode, printTable, readMaxLength, unlessIndex } from './table.js';

/** Options of `connectionsToMarkdown` and `diffToMarkdown`. */
export interface MarkdownOptions {
  /**
   * The most characters to return, 40 or more. Rows that do not fit are left out, and a last line counts
   * them. A comment on GitHub may have 65,536. By default there is no limit.
   */
  readonly maxLength?: number | undefined;
}

/**
 * Connections as a Markdown table. Outside addresses with the same ports share a row, and no name can
 * break out of its cell.
 *
 * @example connectionsToMarkdown([], { maxLength: 65536 }) // 'No connections.\n'
 */
export function connectionsToMarkdown(connections: Iterable<Connection>, options?: MarkdownOptions): string;
/** With one argument, so that it can be passed to `map`. */
export function connectionsToMarkdown(connections: Iterable<Connection>): string;
export function connectionsToMarkdown(connections: Iterable<Connection>, options?: MarkdownOptions): string {
  const maxLength = readMaxLength(unlessIndex(options));
  const rows = readLinks(connections, 'connections', ['ports']);
  if (rows.length === 0) return 'No connections.\n';
  return printTable({ headings: ['From', 'To', 'Ports'], rows, cellsOf: cellPrinter() }, maxLength);
}

/**
 * The result of `diffPolicies` as a Markdown table, for a pull request. Outside addresses with the same
 * change share a row, and no name can break out of its cell. If not all rows fit in `maxLength`, those that
 * open a port come first.
 *
 * @example diffToMarkdown([], { maxLength: 65536 }) // 'No connection changes.\n'
 */
export function diffToMarkdown(changes: Iterable<ConnectionChange>, options?: MarkdownOptions): string;
/** With one argument, so that it can be passed to `map`. */
export function diffToMarkdown(changes: Iterable<ConnectionChange>): string;
export function diffToMarkdown(changes: Iterable<ConnectionChange>, options?: MarkdownOptions): string {
  const maxLength = readMaxLength(unlessIndex(options));
  const rows = readLinks(changes, 'changes', ['opened', 'closed']);
  if (rows.length === 0) return 'No connection changes.\n';
  const headings = ['From', 'To', 'Opened', 'Closed'];
  return printTable({ headings, rows, cellsOf: cellPrinter(), isImportant: opensPorts }, maxLength);
}

function opensPorts({ ports: [opened] }: Link): boolean {
  return opened !== undefined && opened.length > 0;
}

/** Returns a function that gives a link's cells. It prints each endpoint and each set of ports once. */
function cellPrinter(): (link: Link) => string[] {
  const endpointCell = memoize(printEndpoint);
  const portsCell = memoize((ports: PortSet) => (ports.length === 0 ? '' : printPorts(ports)));
  return ({ from, to, ports }) => [endpointCell(from), endpointCell(to), ...ports.map(portsCell)];
}

function printEndpoint(endpoint: LinkEndpoint): string {
  if (typeof endpoint === 'string') return printCode(endpoint);
  return printLinkEndpoint(endpoint, Number.POSITIVE_INFINITY).replace(/[\da-f.:]+\/\d+/g, '`$&`');
}
