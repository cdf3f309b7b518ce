// Scalars without quotes.

import { Char, endsFlowEntry, isBlank, isOpening, isSpaceOrTab } from './characters.js';
import type { Cursor } from './cursor.js';

const RESERVED = ',[]{}#&*!|>\'"%@`';
const INDICATORS = '-?:';

/** Whether text without quotes may start at this offset. */
export function startsPlain(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  const isLowerCaseLetter = code >= 97 && code <= 122;
  if (isLowerCaseLetter) return true;
  const character = text.charAt(offset);
  if (INDICATORS.includes(character)) return !isBlank(text.charCodeAt(offset + 1));
  return !isBlank(code) && !RESERVED.includes(character);
}

/** Why `startsPlain` is false at this offset. */
export function explainBadStart(text: string, offset: number): string {
  const character = text.charAt(offset);
  if (character === '-')
    return 'a list cannot start here; put "- " at the start of a line, or quote the text';
  return `a value cannot start with "${character}"; quote it`;
}

/** Where a line of plain text stops outside brackets: at a line break, a comment, or a colon before a blank. */
export function endOfPlainLine(text: string, start: number): number {
  for (let offset = start; ; offset++) {
    const code = text.charCodeAt(offset);
    if (code > Char.Colon) continue;
    if (code === Char.Newline) return offset;
    if (code === Char.Colon && isBlank(text.charCodeAt(offset + 1))) return offset;
    if (code === Char.Hash && isBlank(text.charCodeAt(offset - 1))) return offset;
  }
}

/** The same inside brackets, where commas and brackets stop it too. kubectl reads `[fd00::]` as text. */
function endOfFlowPlainLine(text: string, start: number): number {
  for (let offset = start; ; offset++) {
    const code = text.charCodeAt(offset);
    if (code === Char.Newline || endsFlowEntry(code) || isOpening(code)) return offset;
    if (code === Char.Hash && isBlank(text.charCodeAt(offset - 1))) return offset;
    if (code === Char.Colon) {
      const next = text.charCodeAt(offset + 1);
      if (isBlank(next) || isOpening(next)) return offset;
    }
  }
}

/** The text between two offsets, without the spaces at its end. */
export function trimmedSlice(text: string, start: number, stop: number): string {
  let end = stop;
  while (end > start && isSpaceOrTab(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Reads a scalar inside brackets, where it may continue on a line of any indentation. */
export function readFlowPlain(cursor: Cursor): string {
  return readPlainLines(cursor, -1, endOfFlowPlainLine);
}

/** Reads a scalar that may continue on lines indented by more than `indent`. The cursor stays on its last line. */
export function readPlainLines(cursor: Cursor, indent: number, endOfLine = endOfPlainLine): string {
  const { text } = cursor;
  let stop = endOfLine(text, cursor.offset);
  const first = trimmedSlice(text, cursor.offset, stop);
  let parts: string[] | undefined;
  while (text.charCodeAt(stop) === Char.Newline) {
    let start = stop;
    let breaks = 0;
    let column = 0;
    for (
      let code: number = Char.Newline;
      code !== Char.End && isBlank(code);
      code = text.charCodeAt(++start)
    ) {
      if (code !== Char.Newline) continue;
      breaks++;
      column = 0;
      while (text.charCodeAt(start + column + 1) === Char.Space) column++;
    }
    if (column <= indent || text.charCodeAt(start) === Char.End) break;
    const end = endOfLine(text, start);
    if (end === start) break;
    parts ??= [first];
    parts.push(foldBreaks(breaks), trimmedSlice(text, start, end));
    stop = end;
  }
  cursor.offset = stop;
  return parts === undefined ? first : parts.join('');
}

/** What a run of line breaks means within a scalar: one is a space, and each further one is a line break. */
export function foldBreaks(count: number): string {
  return count === 1 ? ' ' : '\n'.repeat(count - 1);
}
