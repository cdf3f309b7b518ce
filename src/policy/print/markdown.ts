import type { Connection, ConnectionChange } from '../model/types.js';
import { printPorts } from './format-ports.js';
import { type Link, type LinkEndpoint, printLinkEndpoint, readLinks } from './links.js';

/**
 * Connections as a Markdown table. Outside addresses with the same ports share a row, and no name can
 * break out of its cell.
 *
 * @example connectionsToMarkdown([]) // 'No connections.\n'
 */
export function connectionsToMarkdown(connections: Iterable<Connection>): string {
  const links = readLinks(connections, 'connections', ['ports']);
  return links.length === 0 ? 'No connections.\n' : printTable(['Ports'], links);
}

/**
 * The result of `diffPolicies` as a Markdown table, for a pull request. Outside addresses with the same
 * change share a row, and no name can break out of its cell.
 *
 * @example diffToMarkdown([]) // 'No connection changes.\n'
 */
export function diffToMarkdown(changes: Iterable<ConnectionChange>): string {
  const links = readLinks(changes, 'changes', ['opened', 'closed']);
  return links.length === 0 ? 'No connection changes.\n' : printTable(['Opened', 'Closed'], links);
}

function printTable(portHeadings: readonly string[], links: readonly Link[]): string {
  const headings = ['From', 'To', ...portHeadings];
  const rows = links.map(({ from, to, ports }) => [
    printCell(from),
    printCell(to),
    ...ports.map((set) => (set.length === 0 ? '' : printPorts(set))),
  ]);
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

/**
 * Prints a name as code, so that it cannot become a link or a mention. Special characters become entities.
 */
function printCell(endpoint: LinkEndpoint): string {
  const text = printLinkEndpoint(endpoint, Number.POSITIVE_INFINITY);
  if (typeof endpoint !== 'string') return text.replace(/[\da-f.:]+\/\d+/g, '`$&`');
  if (/^[\w*./:=,{}#-]+$/.test(text)) return `\`${text}\``;
  return `<code>${text.replace(/[^A-Za-z0-9 /-]/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;
}
