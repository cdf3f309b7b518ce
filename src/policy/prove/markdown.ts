import { isAbsent } from '../../internal/data/values.js';
import { requireIterable } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import type { MarkdownOptions } from '../print/markdown.js';
import { printTable, readMaxLength } from '../print/table.js';
import { printEnds, printExceptions, printPortsOf, printText } from './sets/print-set.js';
import { readSet, readStrictly, type SetInput } from './sets/read-set.js';
import type { Access } from './sets/types.js';

/** GitHub's limit for a comment. */
const MOST_CHARACTERS = 65_536;
/** What a section needs at least: its heading, and the count of the rows left out. */
const SHORTEST_SECTION = 50;

const SECTIONS = { opened: 'Opened', closed: 'Closed', ingress: 'Ingress', egress: 'Egress' };

interface Row {
  readonly set: SetInput;
  readonly side: Direction;
  readonly change: 'opened' | 'closed' | undefined;
  readonly action: 'allow' | 'deny' | 'pass' | undefined;
  readonly policy: string | undefined;
  readonly rule: string | undefined;
}

/**
 * The rows of `diffAccess` or `exposureOf` as Markdown for a pull-request comment. Openings come first. It
 * stays within `maxLength`, by default GitHub's 65,536 characters, and counts what it leaves out.
 *
 * @example accessToMarkdown([]) // 'No access changes or exposure to show.\n'
 */
export function accessToMarkdown(rows: Iterable<Access>, options?: MarkdownOptions): string {
  requireIterable(rows, 'rows', 'the rows of diffAccess or exposureOf');
  const limit = readMaxLength(options);
  const maxLength = isAbsent(options?.maxLength) ? MOST_CHARACTERS : limit;
  const read = Array.from(rows, (row, index) =>
    readStrictly(row, 'rows', (at) => readRow(row, at.in(index))),
  );
  const sections = Object.entries(SECTIONS)
    .map(([name, heading]) => ({
      heading,
      rows: read.filter(({ change, side }) => (change ?? side) === name),
    }))
    .filter((section) => section.rows.length > 0);
  if (sections.length === 0) return 'No access changes or exposure to show.\n';
  if (maxLength < SHORTEST_SECTION * sections.length) return printSection(read, maxLength);
  return sections.reduce((text, section, index) => {
    const start = `${text}${index > 0 ? '\n' : ''}### ${section.heading}\n\n`;
    const room = maxLength - start.length - SHORTEST_SECTION * (sections.length - index - 1);
    return start + printSection(section.rows, room);
  }, '');
}

function readRow(row: unknown, at: FieldPath): Row {
  const fields = at.fields(row) ?? {};
  return {
    set: readSet(fields, at),
    side: at.oneOf(at.required(fields.side, 'side'), 'side', DIRECTIONS) ?? 'ingress',
    change: at.oneOf(fields.change, 'change', ['opened', 'closed']),
    action: at.oneOf(fields.action, 'action', ['allow', 'deny', 'pass']),
    policy: at.string(fields.policy, 'policy'),
    rule: at.string(fields.rule, 'rule'),
  };
}

function printSection(rows: readonly Row[], maxLength: number): string {
  const hasExceptions = rows.some(({ set }) => set.except.length > 0);
  const headings = ['From', 'To', 'Ports', ...(hasExceptions ? ['Except'] : []), 'Why'];
  const cellsOf = (row: Row): string[] => [
    printEnds(row.set, 'from'),
    printEnds(row.set, 'to'),
    printPortsOf(row.set),
    ...(hasExceptions ? [printExceptions(row.set)] : []),
    printCause(row),
  ];
  return printTable({ headings, rows, cellsOf }, maxLength);
}

function printCause({ side, change, action, policy, rule }: Row): string {
  if (policy === undefined) return `no policy decides ${side}`;
  const source = rule === undefined ? printText(policy) : `${printText(policy)} ${printText(rule)}`;
  if (change === undefined) return `${side} allowed by ${source}`;
  if (action === undefined || action === 'pass')
    return `${side} ${action ? 'passed on' : 'decided'} by ${source}`;
  const when = (action === 'allow') === (change === 'opened') ? 'is now' : 'is no longer';
  const verb = action === 'allow' ? 'allowed' : rule === undefined ? 'isolated' : 'denied';
  return `${side} ${when} ${verb} by ${source}`;
}
