import { BlockReader } from './block-reader.js';
import { Cursor, ReadingStopped, type TextProblem } from './cursor.js';
import type { Section } from './manifest-text.js';
import { findUsualCause } from './usual-causes.js';
import { type CopyBudget, ValueBuilder } from './value-builder.js';

/** A line break in YAML 1.1, though not in JSON. */
const NEXT_LINE = '\x85';

/** Control characters, which kubectl refuses. */
const UNPRINTABLE = /[^\t\n -~\x85\xa0-\ufffd]/;

const END_MARKER = /(?:^|\n)\.\.\.(?![^ \t\n])/;

const AFTER_END = 'kubectl ignores this text, since its document has ended; put "---" on a line before it';

/** The value of one YAML document, or null if it is empty. Its problems are reported to the section. */
export function readYaml(section: Section, budget: CopyBudget): unknown {
  const unprintable = section.text.search(UNPRINTABLE);
  if (unprintable >= 0) {
    const code = section.text.charCodeAt(unprintable).toString(16).padStart(4, '0');
    section.report(
      unprintable,
      'syntax-error',
      `has a control character; remove it, or write it as "\\u${code}"`,
    );
    return null;
  }
  const text = section.text.replaceAll(NEXT_LINE, '\n');
  const marker = text.includes('\n...') || text.startsWith('...') ? END_MARKER.exec(text) : null;
  const end = marker ? marker.index + marker[0].length - 3 : text.length;
  const { value, problems } = readDocument(text.slice(0, end), budget);
  for (const { offset, code, message } of problems) section.report(offset, code, message);
  const ignored = marker && problems.length === 0 ? text.slice(end).search(TEXT_AFTER_END) : -1;
  if (ignored >= 0) section.report(end + ignored, 'syntax-error', AFTER_END);
  return value;
}

/** A line that is not blank, a comment, an end marker or a version directive. */
const TEXT_AFTER_END = /^(?!(?:\.\.\.)?[ \t]*(?:#|$)|%YAML 1\.)/m;

/** Reads a document that has no markers and no control characters. Offsets count from the start of `text`. */
export function readDocument(text: string, budget: CopyBudget): { value: unknown; problems: TextProblem[] } {
  const cursor = new Cursor(text);
  const values = new ValueBuilder(cursor, budget);
  const value = readRoot(cursor, values);
  const problems =
    cursor.errors.length > 0
      ? explainErrors(cursor)
      : [...values.problems, ...values.repeatedKeys.findJoinedObjects(value, cursor.text)];
  // The cursor's text starts with an added line break.
  return {
    value,
    problems: problems.sort(byOffset).map((problem) => ({ ...problem, offset: problem.offset - 1 })),
  };
}

function readRoot(cursor: Cursor, values: ValueBuilder): unknown {
  try {
    skipDirectives(cursor);
    const { offset } = cursor;
    const root = new BlockReader(cursor, values).readNode('item', -1, 1);
    if (cursor.column >= 0 && cursor.errors.length === 0) cursor.report(cursor.offset, AFTER_END);
    return values.toJson(root, offset + 1);
  } catch (error) {
    if (error instanceof ReadingStopped) return null;
    throw error;
  }
}

/** Leaves the cursor at the line break before the document's first line. */
function skipDirectives(cursor: Cursor): void {
  const { text } = cursor;
  for (cursor.nextLine(); cursor.column === 0 && text[cursor.offset] === '%'; cursor.nextLine()) {
    if (!text.startsWith('%YAML 1.', cursor.offset))
      cursor.report(cursor.offset, 'kubectl reads no directives; remove this line');
  }
  cursor.offset = text.lastIndexOf('\n', cursor.offset);
}

function explainErrors({ errors, text }: Cursor): TextProblem[] {
  const [first] = errors.sort(byOffset);
  const cause = first && findUsualCause(text, first);
  return cause ? [cause] : errors;
}

function byOffset(a: TextProblem, b: TextProblem): number {
  return a.offset - b.offset;
}
