import type { OwnFields } from '../internal/data/values.js';
import { readBlockScalar } from './block-scalar.js';
import { Char, isBlank, isOpening, isQuote, isSpaceOrTab, startsProperty } from './characters.js';
import type { Cursor } from './cursor.js';
import { FlowReader } from './flow-reader.js';
import {
  endOfPlainLine,
  explainBadStart,
  readPlainLines,
  startsPlain,
  trimmedSlice,
} from './plain-scalar.js';
import { endOfName, type Properties, readProperty } from './properties.js';
import { endOfQuotedLine } from './quoted-scalar.js';
import { GLUED_SEPARATOR, TAB_INDENTATION } from './usual-causes.js';
import { BAD_KEY, type Node, type ValueBuilder } from './value-builder.js';

/** What a value follows: a list's `-`, a key and its colon, or the `?` or `:` that starts a line. */
type Position = 'item' | 'field' | 'explicit';

const NO_COLON = 'expected "key: value"; this line has no colon with a space after it';
const SECOND_COLON = 'has a second ": "; quote the value, or start a new line for the key';
const KEY_UNDER_VALUE = 'this key is indented under a line that already has a value';
const ITEM_AMONG_KEYS = 'a list item cannot stand among keys; check its indentation';
const NOT_LINED_UP = 'is not lined up with the keys or items above it';
const TEXT_AFTER_HEADER = 'text after "|" or ">" belongs on the next line; or quote the value';
const TEXT_AFTER_VALUE = 'has text after the end of a value; quote the whole value';

/**
 * Reads maps and lists whose structure is their indentation.
 *
 * `indent` is the column of the collection that holds a value, or -1 for the document. Each method leaves
 * the cursor at the start of the next line that has text. After an error it skips the rest of the entry.
 */
export class BlockReader {
  private readonly flow: FlowReader;

  constructor(
    private readonly cursor: Cursor,
    private readonly values: ValueBuilder,
  ) {
    this.flow = new FlowReader(cursor, values);
  }

  /** Reads the value after the cursor: on the same line, or on those below. */
  readNode(position: Position, indent: number, depth: number): Node {
    const { cursor, values } = this;
    let properties: Properties | undefined;
    let mayBeCollection = position !== 'field';
    for (;;) {
      if (cursor.reachesLineEnd()) {
        cursor.nextLine();
        // A key's list needs no indentation.
        const isOwnList = cursor.column === indent && position !== 'item' && cursor.isAtIndicator(Char.Dash);
        if (cursor.column <= indent && !isOwnList) return values.scalar('', 'plain', properties);
        mayBeCollection = true;
      } else if (mayBeCollection) cursor.column = cursor.offset - cursor.lineStart;

      if (mayBeCollection && cursor.isAtIndicator(Char.Dash)) {
        return values.close(values.open(properties, depth), this.readList(depth));
      }
      if (mayBeCollection && (cursor.isAtIndicator(Char.Question) || this.findKeyColon() >= 0)) {
        return values.close(values.open(properties, depth), this.readMap(depth));
      }
      if (!startsProperty(cursor.code)) return this.readLeaf(properties, indent, depth);
      properties = readProperty(cursor, properties);
      mayBeCollection = false;
    }
  }

  private readList(depth: number): unknown[] {
    const { cursor } = this;
    const indent = cursor.column;
    const items: unknown[] = [];
    while (this.isAtEntry(indent) && cursor.isAtIndicator(Char.Dash)) {
      const offset = cursor.offset++;
      items.push(this.values.toJson(this.readNode('item', indent, depth + 1), offset));
    }
    return items;
  }

  private readMap(depth: number): OwnFields {
    const { cursor } = this;
    const indent = cursor.column;
    const fields: OwnFields = {};
    while (this.isAtEntry(indent)) {
      if (cursor.isAtIndicator(Char.Question)) this.readExplicitEntry(fields, indent, depth);
      else this.readEntry(fields, indent, depth);
    }
    return fields;
  }

  private readEntry(fields: OwnFields, indent: number, depth: number): void {
    const { cursor, values } = this;
    const { offset } = cursor;
    const colon = this.isAtGluedSeparator() ? -1 : this.findKeyColon();
    if (colon < 0) {
      this.skipBadEntry(indent);
      return;
    }
    const key = this.readKey(colon, indent, depth + 1);
    cursor.offset = colon + 1;
    const value = values.toJson(this.readNode('field', indent, depth + 1), offset);
    values.setField(fields, key, offset, value, depth);
  }

  private readKey(colon: number, indent: number, depth: number): Node {
    const { cursor } = this;
    let properties: Properties | undefined;
    while (startsProperty(cursor.skipSpaces())) properties = readProperty(cursor, properties);
    const delimited = this.flow.readDelimited(properties, indent, depth);
    if (delimited !== undefined) return delimited;
    return this.values.scalar(trimmedSlice(cursor.text, cursor.offset, colon), 'plain', properties);
  }

  /** Reads `? key`, and the `: value` that may follow on a line of its own. */
  private readExplicitEntry(fields: OwnFields, indent: number, depth: number): void {
    const { cursor, values } = this;
    const offset = cursor.offset++;
    const key = this.readNode('explicit', indent, depth + 1);
    let value: unknown = null;
    if (cursor.column === indent && cursor.isAtIndicator(Char.Colon)) {
      const colon = cursor.offset++;
      value = values.toJson(this.readNode('explicit', indent, depth + 1), colon);
    }
    values.setField(fields, key, offset, value, depth);
  }

  /** Reads a value that is not an indented map or list. */
  private readLeaf(properties: Properties | undefined, indent: number, depth: number): Node {
    const { cursor } = this;
    const { code, offset, text } = cursor;
    if (startsPlain(text, offset)) return this.readPlain(properties, indent);
    if (code === Char.Pipe || code === Char.Greater) {
      const block = readBlockScalar(cursor, indent);
      if (block === undefined) return this.skipEntry(offset, TEXT_AFTER_HEADER, indent);
      cursor.nextLine();
      return this.values.scalar(block, 'quoted', properties);
    }
    const node = this.flow.readDelimited(properties, indent, depth);
    if (node === undefined) return this.skipEntry(offset, explainBadStart(text, offset), indent);
    if (cursor.reachesLineEnd()) {
      cursor.nextLine();
      return node;
    }
    const isKey = typeof node === 'object' && cursor.isAtIndicator(Char.Colon);
    return this.skipEntry(cursor.offset, isKey ? BAD_KEY : TEXT_AFTER_VALUE, indent);
  }

  private readPlain(properties: Properties | undefined, indent: number): Node {
    const { cursor } = this;
    const { text, offset, lineStart } = cursor;
    const firstStop = endOfPlainLine(text, offset);
    cursor.offset = firstStop;
    cursor.nextLine();
    const isOneLine = cursor.column <= indent && text.charCodeAt(firstStop) !== Char.Colon;
    if (isOneLine) return this.values.scalar(trimmedSlice(text, offset, firstStop), 'plain', properties);
    // A line of text before JSON or another document would make all of it one scalar.
    const precedesDocument = cursor.column === 0 && (isOpening(cursor.code) || this.isAtGluedSeparator());
    if (indent < 0 && precedesDocument) cursor.stop(offset, NO_COLON);

    cursor.offset = offset;
    const scalar = readPlainLines(cursor, indent);
    if (cursor.reachesLineEnd()) {
      cursor.nextLine();
      return this.values.scalar(scalar, 'plain', properties);
    }
    // The text stopped at a colon. If it began a line, that line was meant to be a key too.
    if (cursor.offset === firstStop) return this.skipEntry(offset, SECOND_COLON, indent);
    if (text.slice(lineStart, offset).trim() === '') return this.skipEntry(offset, NO_COLON, indent);
    return this.skipEntry(cursor.offset, KEY_UNDER_VALUE, indent);
  }

  /** The offset of the colon after the key at the cursor, or -1 if no key stands there. */
  private findKeyColon(): number {
    const { text } = this.cursor;
    let { offset } = this.cursor;
    while (startsProperty(text.charCodeAt(offset))) offset = skipSpaces(text, endOfName(text, offset));
    const code = text.charCodeAt(offset);
    if (startsPlain(text, offset)) offset = endOfPlainLine(text, offset);
    else if (code === Char.Asterisk) offset = skipSpaces(text, endOfName(text, offset));
    else if (isQuote(code)) {
      const end = endOfQuotedLine(text, offset);
      if (end < 0) return -1;
      offset = skipSpaces(text, end);
    }
    return text.charCodeAt(offset) === Char.Colon && isBlank(text.charCodeAt(offset + 1)) ? offset : -1;
  }

  /** Whether the cursor is at the next entry of the collection at `indent`. Skips badly indented lines. */
  private isAtEntry(indent: number): boolean {
    const { cursor } = this;
    while (cursor.column >= indent) {
      const hasTab = cursor.offset - cursor.lineStart > cursor.column;
      if (cursor.column === indent && !hasTab) return true;
      this.skipEntry(cursor.offset, hasTab ? TAB_INDENTATION : NOT_LINED_UP, indent);
    }
    return false;
  }

  /** Real separators have been cut out, so these dashes have text right after them. */
  private isAtGluedSeparator(): boolean {
    const { cursor } = this;
    return cursor.column === 0 && cursor.text.startsWith('---', cursor.offset);
  }

  /** Skips a line of a map that has no key, and the items of a list that it may have interrupted. */
  private skipBadEntry(indent: number): void {
    const { cursor } = this;
    const isAtItem = (): boolean => cursor.column === indent && cursor.isAtIndicator(Char.Dash);
    const message = this.isAtGluedSeparator() ? GLUED_SEPARATOR : isAtItem() ? ITEM_AMONG_KEYS : NO_COLON;
    this.skipEntry(cursor.offset, message, indent);
    while (cursor.column > indent || isAtItem()) cursor.nextLine();
  }

  /** Reports an error, and moves to the next line that is not indented past `indent`. */
  private skipEntry(offset: number, message: string, indent: number): null {
    const { cursor } = this;
    cursor.report(offset, message);
    do cursor.nextLine();
    while (cursor.column > indent);
    return null;
  }
}

function skipSpaces(text: string, start: number): number {
  let offset = start;
  while (isSpaceOrTab(text.charCodeAt(offset))) offset++;
  return offset;
}
