import type { OwnFields } from '../internal/data/values.js';
import { Char, endsFlowEntry, isBlank, isOpening, isQuote, startsProperty } from './characters.js';
import type { Cursor } from './cursor.js';
import { explainBadStart, readFlowPlain, startsPlain } from './plain-scalar.js';
import { endOfName, type Properties, readProperty } from './properties.js';
import { readQuoted } from './quoted-scalar.js';
import { TEMPLATE } from './usual-causes.js';
import type { Node, ValueBuilder } from './value-builder.js';

/**
 * Reads values whose end does not depend on indentation: `[…]`, `{…}`, quoted text and aliases. As for kubectl, indentation
 * does not count between brackets. An error between brackets ends the reading of the document.
 */
export class FlowReader {
  /** The column of the indented map or list around the brackets, or -1. It serves only to explain errors. */
  private indent = -1;
  /** The offset of the innermost bracket that is open. */
  private opening = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly values: ValueBuilder,
  ) {}

  /** Reads such a value at the cursor, or returns `undefined` if none starts there. */
  readDelimited(properties: Properties | undefined, indent: number, depth: number): Node | undefined {
    const { cursor, values } = this;
    const { code, offset } = cursor;
    if (isQuote(code)) return values.scalar(readQuoted(cursor), 'quoted', properties);
    if (code === Char.Asterisk) {
      if (properties) cursor.report(offset, 'an alias cannot have an anchor or a tag');
      cursor.offset = endOfName(cursor.text, offset);
      return values.alias(cursor.text.slice(offset + 1, cursor.offset), offset, depth);
    }
    if (!isOpening(code)) return undefined;
    const outer = this.opening;
    this.indent = indent;
    this.opening = cursor.offset++;
    const anchor = values.open(properties, depth);
    const collection = code === Char.OpenBrace ? this.readMap(depth) : this.readList(depth);
    this.opening = outer;
    return values.close(anchor, collection);
  }

  private readList(depth: number): unknown[] {
    const items: unknown[] = [];
    while (!this.closes(Char.CloseBracket)) {
      items.push(this.readItem(depth + 1));
      this.endEntry(Char.CloseBracket);
    }
    return items;
  }

  /** An item may be one pair without braces: `[a: 1]` is `[{a: 1}]`. */
  private readItem(depth: number): unknown {
    const { cursor, values } = this;
    const { offset } = cursor;
    const isExplicit = cursor.isAtIndicator(Char.Question);
    const node = this.readKey(depth);
    if (this.skipBlanks() !== Char.Colon && !isExplicit) return values.toJson(node, offset);
    // A key on several lines is most likely the text after a bracket that was left open.
    if (!isExplicit && cursor.text.slice(offset, cursor.offset).includes('\n'))
      this.fail('expected "," or "]"');
    const pair: OwnFields = {};
    const anchor = values.open(undefined, depth);
    values.setField(pair, node, offset, this.readValue(depth + 1), depth);
    return values.close(anchor, pair);
  }

  private readMap(depth: number): OwnFields {
    const { cursor, values } = this;
    if (cursor.code === Char.OpenBrace) cursor.stop(this.opening, TEMPLATE.message, TEMPLATE.code);
    const fields: OwnFields = {};
    while (!this.closes(Char.CloseBrace)) {
      const { offset } = cursor;
      const key = this.readKey(depth + 1);
      values.setField(fields, key, offset, this.readValue(depth + 1), depth);
      this.endEntry(Char.CloseBrace);
    }
    return fields;
  }

  private readKey(depth: number): Node {
    const { cursor } = this;
    if (cursor.isAtIndicator(Char.Question)) cursor.offset++;
    else if (endsFlowEntry(cursor.code)) this.fail(`expected a value before "${cursor.text[cursor.offset]}"`);
    return this.readNode(depth);
  }

  /** Reads the colon after a key, and the value. Without a colon the value is null. */
  private readValue(depth: number): unknown {
    const { cursor } = this;
    if (this.skipBlanks() !== Char.Colon) return null;
    const offset = cursor.offset++;
    return this.values.toJson(this.readNode(depth), offset);
  }

  private readNode(depth: number): Node {
    const { cursor, values } = this;
    let properties: Properties | undefined;
    while (startsProperty(this.skipBlanks())) properties = readProperty(cursor, properties);
    const node = this.readDelimited(properties, this.indent, depth);
    if (node !== undefined) return node;
    if (endsFlowEntry(cursor.code) || this.isAtLoneColon()) return values.scalar('', 'plain', properties);
    if (!startsPlain(cursor.text, cursor.offset)) this.fail(explainBadStart(cursor.text, cursor.offset));
    return values.scalar(readFlowPlain(cursor), 'plain', properties);
  }

  /** A colon before other text starts a scalar, as in `[::1]`. */
  private isAtLoneColon(): boolean {
    const { cursor } = this;
    const next = cursor.text.charCodeAt(cursor.offset + 1);
    return cursor.code === Char.Colon && (isBlank(next) || endsFlowEntry(next) || isOpening(next));
  }

  private closes(closing: Char): boolean {
    if (this.skipBlanks() !== closing) return false;
    this.cursor.offset++;
    return true;
  }

  private endEntry(closing: Char): void {
    const code = this.skipBlanks();
    if (code === Char.Comma) this.cursor.offset++;
    else if (code !== closing) this.fail(`expected "," or "${String.fromCharCode(closing)}"`);
  }

  /** Moves past spaces, line breaks and comments, and returns the next character. */
  private skipBlanks(): number {
    const { cursor } = this;
    const { code } = cursor;
    if (code > Char.Space && code !== Char.Hash) return code;
    if (cursor.reachesLineEnd()) cursor.nextLine();
    return cursor.code === Char.End ? this.failAtEnd() : cursor.code;
  }

  private failAtEnd(): never {
    const { cursor, opening } = this;
    if (this.indent >= 0) return this.failUnclosed();
    const message = `the text ends before a ${cursor.text[opening]} is closed; it may be cut short`;
    return cursor.stop(cursor.text.slice(0, cursor.offset).trimEnd().length - 1, message);
  }

  /** Stops with `message`, or with "never closed" if the error's line looks like the next entry outside the brackets. */
  private fail(message: string): never {
    const { text, offset } = this.cursor;
    const lineStart = text.lastIndexOf('\n', offset) + 1;
    const column = text.slice(lineStart, offset + 1).search(/[^ ]/);
    const isOutside =
      lineStart > this.opening && column <= this.indent && /[-\w]/.test(text.charAt(lineStart + column));
    return isOutside ? this.failUnclosed() : this.cursor.stop(offset, message);
  }

  private failUnclosed(): never {
    return this.cursor.stop(this.opening, `this ${this.cursor.text[this.opening]} is never closed`);
  }
}
