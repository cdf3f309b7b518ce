// Scalars in single or double quotes. As for kubectl, indentation does not count between the quotes.

import { Char, endsFlowEntry, isBlank } from './characters.js';
import type { Cursor } from './cursor.js';
import { foldBreaks, trimmedSlice } from './plain-scalar.js';

/** What each character means after a backslash. Only kubectl knows `\'`, and only YAML 1.2 knows `\/`. */
const ESCAPES: Readonly<Record<string, string>> = {
  '0': '\0',
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
  e: '\x1b',
  N: '\x85',
  _: '\xa0',
  L: '\u2028',
  P: '\u2029',
  '\t': '\t',
  ' ': ' ',
  '"': '"',
  "'": "'",
  '/': '/',
  '\\': '\\',
};

const HEX_DIGITS: Readonly<Record<string, number>> = { x: 2, u: 4, U: 8 };

/** Reads the scalar whose opening quote is at the cursor. */
export function readQuoted(cursor: Cursor): string {
  const { text, offset: opening } = cursor;
  const quote = text.charCodeAt(opening);
  const stop = endOfRun(text, opening + 1, quote);
  if (!isClosing(text, stop, quote)) return readWithEscapes(cursor, quote);
  cursor.offset = stop + 1;
  return text.slice(opening + 1, stop);
}

/** The offset after the closing quote, or -1 if that is not on the same line. */
export function endOfQuotedLine(text: string, opening: number): number {
  const quote = text.charCodeAt(opening);
  for (let stop = endOfRun(text, opening + 1, quote); ; stop = endOfRun(text, stop + 2, quote)) {
    if (isClosing(text, stop, quote)) return stop + 1;
    if (text.charCodeAt(stop) === Char.Newline || text.charCodeAt(stop + 1) === Char.Newline) return -1;
  }
}

/** The offset of the next quote, escape or line break. */
function endOfRun(text: string, start: number, quote: number): number {
  const escapeMark = quote === Char.DoubleQuote ? Char.Backslash : quote;
  for (let offset = start; ; offset++) {
    const code = text.charCodeAt(offset);
    if (code === quote || code === escapeMark || code === Char.Newline) return offset;
  }
}

/** Between single quotes, two in a row stand for one. */
function isClosing(text: string, offset: number, quote: number): boolean {
  return (
    text.charCodeAt(offset) === quote && (quote === Char.DoubleQuote || text.charCodeAt(offset + 1) !== quote)
  );
}

function readWithEscapes(cursor: Cursor, quote: number): string {
  const { text, offset: opening } = cursor;
  const parts: string[] = [];
  let badEscape: number | undefined;
  let hasSeveralLines = false;
  for (cursor.offset++; !isClosing(text, cursor.offset, quote); ) {
    const start = cursor.offset;
    if (cursor.code === Char.End) cursor.stop(opening, `this ${text[opening]} is never closed`);
    const stop = endOfRun(text, start, quote);
    const code = text.charCodeAt(stop);
    if (stop > start) {
      parts.push(code === Char.Newline ? trimmedSlice(text, start, stop) : text.slice(start, stop));
      cursor.offset = stop;
    } else if (code === Char.SingleQuote) {
      parts.push("'");
      cursor.offset += 2;
    } else if (code === Char.Newline || text.charCodeAt(stop + 1) === Char.Newline) {
      const breaks = skipBreaks(cursor);
      // A backslash before a line break removes that break.
      parts.push(code === Char.Newline ? foldBreaks(breaks) : '\n'.repeat(breaks - 1));
      hasSeveralLines = true;
    } else {
      const character = readEscape(cursor);
      if (character === undefined) badEscape ??= stop;
      else parts.push(character);
    }
  }
  cursor.offset++;
  // A quote that was left open runs on to the next one, which then has text right after it.
  const next = cursor.code;
  if (
    hasSeveralLines &&
    !(isBlank(next) || endsFlowEntry(next) || next === Char.Hash || next === Char.Colon)
  ) {
    cursor.stop(opening, `this ${text[opening]} is never closed`);
  }
  if (badEscape !== undefined)
    cursor.report(badEscape, 'has an unknown escape; write a backslash as "\\\\", or use single quotes');
  return parts.join('');
}

/** Moves from the end of a line to the next character that is not blank, and counts the line breaks. */
function skipBreaks(cursor: Cursor): number {
  if (cursor.code === Char.Backslash) cursor.offset++;
  let breaks = 0;
  for (; cursor.skipSpaces() === Char.Newline; cursor.offset++) breaks++;
  return breaks;
}

function readEscape(cursor: Cursor): string | undefined {
  const letter = cursor.text.charAt(cursor.offset + 1);
  cursor.offset += 2;
  const length = HEX_DIGITS[letter];
  if (length === undefined) return ESCAPES[letter];
  const digits = cursor.text.slice(cursor.offset, cursor.offset + length);
  const codePoint = Number.parseInt(digits, 16);
  if (!/^[\da-f]+$/i.test(digits) || codePoint > 0x10ffff) return undefined;
  cursor.offset += length;
  return String.fromCodePoint(codePoint);
}
