import { shorten } from '../../internal/data/describe.js';
import { requireIterable } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { DIRECTIONS, type Direction } from '../model/policy.js';
import { printCode, printTable } from '../print/table.js';
import { printEnds, printExceptions, printPortsOf } from './sets/print-set.js';
import { readSet, readStrictly, type SetInput } from './sets/read-set.js';
import type { Access } from './sets/types.js';

/** GitHub's limit for a comment. */
const MOST_CHARACTERS = 65_536;
/** What a later section needs at least: its heading, and the count of the rows left out. */
const SECTION_RESERVE = 100;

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
 * The rows of `diffAccess` or `exposureOf` as Markdown for a pull-request comment. Openings come first. It stays
 * within GitHub's 65,536 characters, and counts what it leaves out.
 *
 * @example accessToMarkdown([]) // 'No connections to show.\n'
 */
export function accessToMarkdown(rows: Iterable<Access>): string {
  requireIterable(rows, 'rows', 'the rows of diffAccess or exposureOf');
  const read = Array.from(rows, (row, index) =>
    readStrictly(row, 'rows', (at) => readRow(row, at.in(index))),
  );
  const sections = Object.entries(SECTIONS)
    .map(([name, heading]) => ({
      heading,
      rows: read.filter(({ change, side }) => (change ?? side) === name),
    }))
    .filter((section) => section.rows.length > 0);
  if (sections.length === 0) return 'No connections to show.\n';
  return sections.reduce((text, section, index) => {
    const start = `${text}${index > 0 ? '\n' : ''}### ${section.heading}\n\n`;
    const room = MOST_CHARACTERS - start.length - SECTION_RESERVE * (sections.length - index - 1);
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
  const source = [policy, rule]
    .flatMap((text) => (text === undefined ? [] : printCode(shorten(text, 600))))
    .join(' ');
  if (change === undefined) return `${side} allowed by ${source}`;
  if (action === undefined || action === 'pass')
    return `${side} ${action ? 'passed on' : 'decided'} by ${source}`;
  const when = (action === 'allow') === (change === 'opened') ? 'is now' : 'was';
  const verb = action === 'allow' ? 'allowed' : rule === undefined ? 'isolated' : 'denied';
  return `${side} ${when} ${verb} by ${source}`;
}
