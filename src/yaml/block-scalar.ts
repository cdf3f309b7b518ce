// Scalars that start with `|` or `>`, and hold the indented lines below.

import { Char, isSpaceOrTab } from './characters.js';
import type { Cursor } from './cursor.js';
import { foldBreaks } from './plain-scalar.js';

/** `|` or `>`, then the chomping sign and the stated indentation in either order. */
const HEADER = /[|>](?:([-+])([1-9])?|([1-9])([-+])?)?/y;

/**
 * Reads the scalar whose header is at the cursor, within a collection at column `parentIndent`. Leaves the
 * cursor at the end of its last line. Returns `undefined` if text follows the header.
 */
export function readBlockScalar(cursor: Cursor, parentIndent: number): string | undefined {
  const { text } = cursor;
  const isFolded = cursor.code === Char.Greater;
  HEADER.lastIndex = cursor.offset;
  const header = HEADER.exec(text);
  cursor.offset = HEADER.lastIndex;
  if (header === null || !cursor.reachesLineEnd()) return undefined;
  const chomping = header[1] ?? header[4];
  const stated = header[2] ?? header[3];

  let lineEnd = text.indexOf('\n', cursor.offset);
  const indent = stated
    ? Math.max(parentIndent, 0) + Number(stated)
    : detectIndent(text, lineEnd + 1, parentIndent + 1);
  const parts: string[] = [];
  /** Line breaks since the last line that had text. */
  let breaks = 0;
  let canFold = false;
  for (;;) {
    const start = skipIndent(text, lineEnd + 1, indent);
    const code = text.charCodeAt(start);
    if (code === Char.Newline) {
      breaks++;
      lineEnd = start;
      continue;
    }
    if (code === Char.End || start - lineEnd - 1 < indent) break;
    // A line with extra indentation keeps the breaks on both its sides.
    const isFoldable = isFolded && !isSpaceOrTab(code);
    lineEnd = text.indexOf('\n', start);
    parts.push(canFold && isFoldable ? foldBreaks(breaks) : newlines(breaks), text.slice(start, lineEnd));
    breaks = 1;
    canFold = isFoldable;
  }
  if (chomping === '+') parts.push(newlines(breaks));
  else if (chomping === undefined && parts.length > 0) parts.push('\n');
  cursor.offset = lineEnd;
  return parts.join('');
}

/** The indentation of the first line that has text, or of a longer blank line before it. */
function detectIndent(text: string, firstLine: number, least: number): number {
  let indent = least;
  for (let lineStart = firstLine; ; ) {
    const end = skipIndent(text, lineStart, text.length);
    indent = Math.max(indent, end - lineStart);
    if (text.charCodeAt(end) !== Char.Newline) return indent;
    lineStart = end + 1;
  }
}

function skipIndent(text: string, lineStart: number, indent: number): number {
  let offset = lineStart;
  while (offset - lineStart < indent && text.charCodeAt(offset) === Char.Space) offset++;
  return offset;
}

function newlines(count: number): string {
  return count === 1 ? '\n' : '\n'.repeat(count);
}
