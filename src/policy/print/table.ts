import { readOptions, refuseUnknownFields } from '../../internal/read/arguments.js';

/** The least `maxLength`. It leaves room for the line that counts the rows left out. */
const SHORTEST_LIMIT = 40;

/** Joining this many lines at a time keeps a table of a million rows from holding each line twice. */
const LINES_PER_CHUNK = 1024;

/** `list.map(f)` passes an index where `f` takes its options. That counts as no options. */
export function unlessIndex(options: unknown): unknown {
  return typeof options === 'number' ? undefined : options;
}

/** Reads `MarkdownOptions`. No limit is `Infinity`. */
export function readMaxLength(options: unknown): number {
  return readOptions(options, (fields, at) => {
    refuseUnknownFields(fields, ['maxLength'], at);
    if (fields.maxLength === Number.POSITIVE_INFINITY) return fields.maxLength;
    const given = at.integer(fields.maxLength, 'maxLength', SHORTEST_LIMIT, Number.MAX_SAFE_INTEGER);
    return given ?? Number.POSITIVE_INFINITY;
  });
}

export interface MarkdownTable<T> {
  readonly headings: readonly string[];
  readonly rows: readonly T[];
  /** A row's cells, already escaped. */
  readonly cellsOf: (row: T) => readonly string[];
  /** The rows to show first if not all fit. */
  readonly isImportant?: (row: T) => boolean;
}

/** A Markdown table of at most `maxLength` characters. If rows are left out, a last line counts them. */
export function printTable<T>(table: MarkdownTable<T>, maxLength: number): string {
  return printWhole(table, maxLength) ?? printPart(table, maxLength);
}

function printWhole<T>({ headings, rows, cellsOf }: MarkdownTable<T>, maxLength: number): string | undefined {
  let text = printHeader(headings);
  for (let start = 0; start < rows.length && text.length <= maxLength; start += LINES_PER_CHUNK) {
    const chunk = rows.slice(start, start + LINES_PER_CHUNK);
    text += chunk.map((row) => printLine(cellsOf(row))).join('');
  }
  return text.length <= maxLength ? text : undefined;
}

function printPart<T>({ headings, rows, cellsOf, isImportant }: MarkdownTable<T>, maxLength: number): string {
  const ordered = isImportant
    ? rows.filter(isImportant).concat(rows.filter((row) => !isImportant(row)))
    : rows;
  let text = printHeader(headings);
  let leftOut = rows.length;
  for (const row of ordered) {
    const line = printLine(cellsOf(row));
    if (text.length + line.length + printLeftOut(leftOut - 1).length < maxLength) {
      text += line;
      leftOut--;
    } else if (line.length < maxLength / 2) break; // One very long row must not hide all that follow.
  }
  return leftOut === rows.length ? printLeftOut(leftOut) : `${text}\n${printLeftOut(leftOut)}`;
}

function printHeader(headings: readonly string[]): string {
  return printLine(headings) + printLine(headings.map(() => '---'));
}

function printLine(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |\n`;
}

function printLeftOut(rows: number): string {
  return `${rows} ${rows === 1 ? 'row is' : 'rows are'} left out.\n`;
}

/** Prints a name as code, so that it cannot become a link or a mention. Special characters become entities. */
export function printCode(text: string): string {
  if (/^(?! )[\w*./:=,{}#!() -]+(?<! )$/.test(text)) return `\`${text}\``;
  return `<code>${text.replace(/[^A-Za-z0-9 /-]/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;
}
