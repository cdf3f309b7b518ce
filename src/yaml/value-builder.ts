import { quote, shorten } from '../internal/data/describe.js';
import { MAX_DEPTH, MAX_PROBLEMS, MAX_VALUES, TOO_DEEP, TOO_LARGE } from '../internal/data/limits.js';
import { isFields, type OwnFields, setOwn } from '../internal/data/values.js';
import type { Cursor, TextProblem } from './cursor.js';
import { mayShowSecondObject, RepeatedKeys } from './joined-objects.js';
import type { Properties } from './properties.js';
import { type GoScalar, resolveScalar, toJson, toJsonKey } from './scalars.js';
import { resolveTagged, TAG_PREFIX } from './tags.js';

/** An unquoted `<<`. As a key it merges maps; as a value it is text. */
const MERGE = Symbol('<<');

/** What a reader has read, before it is known to be a key or a value. */
export type Node = GoScalar | object | typeof MERGE;

export const BAD_KEY = 'kubectl takes no null, list, map or huge number as a key; quote it';

/** What an anchor names. Until its node has been read it has no value, and an alias of it is a cycle. */
interface Anchor {
  value: GoScalar | object | undefined;
  /** How many values had been made before its node. */
  readonly start: number;
  /** How many values an alias of it makes. */
  size: number;
}

/** How many more values aliases and merges may copy. The documents of one text share it. */
export class CopyBudget {
  left = MAX_VALUES;

  get isSpent(): boolean {
    return this.left < 0;
  }
}

/** Turns one document's scalars, anchors, aliases and merges into JSON values, by kubectl's rules. */
export class ValueBuilder {
  /** Problems in values. They are reported only if the document has no syntax error. */
  readonly problems: TextProblem[] = [];
  readonly repeatedKeys = new RepeatedKeys();
  private readonly anchors = new Map<string, Anchor>();
  private count = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly budget: CopyBudget,
  ) {}

  /** A block scalar counts as `quoted`: without a tag, both are always text. */
  scalar(text: string, style: 'plain' | 'quoted', properties: Properties | undefined): Node {
    const tag = properties?.tag;
    let value: GoScalar = text;
    if (properties && tag !== undefined) value = this.tagged(text, tag, properties.offset);
    else if (style === 'plain') value = resolveScalar(text);
    if (properties?.anchor) this.anchors.set(properties.anchor, { value, start: this.count, size: 1 });
    this.count++;
    if (text !== '<<') return value;
    const isMerge = tag === undefined ? style === 'plain' : tag === '!' || tag === `${TAG_PREFIX}merge`;
    return isMerge ? MERGE : value;
  }

  /** Call before reading a map or list, and pass the result to `close`. */
  open(properties: Properties | undefined, depth: number): Anchor | undefined {
    if (depth > MAX_DEPTH) this.stopTooDeep(this.cursor.offset);
    const start = this.count++;
    if (!properties?.anchor) return undefined;
    const anchor: Anchor = { value: undefined, start, size: 0 };
    this.anchors.set(properties.anchor, anchor);
    return anchor;
  }

  close(anchor: Anchor | undefined, collection: OwnFields | unknown[]): object {
    // An array that grew by `push` has room for 16 more items. Its copy has none.
    const value = Array.isArray(collection) ? collection.slice() : collection;
    if (anchor) {
      anchor.value = value;
      anchor.size = this.count - anchor.start;
    }
    return value;
  }

  /** A fresh copy of what an anchor names. */
  alias(name: string, offset: number, depth: number): Node {
    const anchor = this.anchors.get(name);
    if (anchor === undefined) {
      const message = `no anchor ${quote(`&${name}`)} comes before this alias in its document`;
      return this.report(offset, 'syntax-error', `${message}; quote text that starts with "*"`);
    }
    if (anchor.value === undefined) return this.stopTooDeep(offset);
    this.spend(anchor.size, offset);
    this.count += anchor.size;
    return this.copy(anchor.value, offset, depth);
  }

  toJson(node: Node, offset: number): unknown {
    if (typeof node === 'string') return detach(node);
    if (typeof node === 'object') return node;
    if (node === MERGE) return '<<';
    return toJson(node) ?? this.report(offset, 'invalid-value', 'JSON has no infinity and no NaN; quote it');
  }

  /** Adds an entry to the map at `depth`. `offset` is that of the key. */
  setField(fields: OwnFields, key: Node, offset: number, value: unknown, depth: number): void {
    if (key === MERGE) {
      this.merge(fields, value, offset, depth);
      return;
    }
    const name = typeof key === 'string' ? key : typeof key === 'object' ? undefined : toJsonKey(key);
    if (name === undefined) {
      this.report(offset, 'invalid-value', BAD_KEY);
      return;
    }
    if (mayShowSecondObject(name, depth) && Object.hasOwn(fields, name))
      this.repeatedKeys.add(fields, name, value, offset);
    setOwn(fields, name, value);
  }

  private tagged(text: string, tag: string, offset: number): GoScalar {
    const value = resolveTagged(tag, text);
    if (value !== undefined) return value;
    return this.report(
      offset,
      'invalid-value',
      `the value is not a ${shorten(tag.replace(TAG_PREFIX, '!!'))}`,
    );
  }

  /** Unlike the YAML specification, kubectl lets a merge overwrite the keys above it. In a list the first wins. */
  private merge(fields: OwnFields, merged: unknown, offset: number, depth: number): void {
    const maps: unknown[] = Array.isArray(merged) ? [...merged].reverse() : [merged];
    for (const map of maps) {
      if (!isFields(map)) {
        this.report(offset, 'invalid-value', '"<<" takes a map or a list of maps');
        return;
      }
      const names = Object.keys(map);
      this.spend(names.length, offset);
      this.repeatedKeys.addMerged(fields, names, depth);
      for (const name of names) setOwn(fields, name, map[name]);
    }
  }

  private copy<T>(value: T, offset: number, depth: number): T | object {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return this.stopTooDeep(offset);
    if (Array.isArray(value)) return value.map((item) => this.copy(item, offset, depth + 1));
    const fields: OwnFields = {};
    for (const name of Object.keys(value))
      setOwn(fields, name, this.copy((value as OwnFields)[name], offset, depth + 1));
    return fields;
  }

  private spend(count: number, offset: number): void {
    this.budget.left -= count;
    if (this.budget.isSpent)
      this.cursor.stop(offset, 'aliases and merges expand to more than 4,000,000 values', TOO_LARGE.code);
  }

  private stopTooDeep(offset: number): never {
    return this.cursor.stop(offset, `the document ${TOO_DEEP.message}`, TOO_DEEP.code);
  }

  private report(offset: number, code: string, message: string): null {
    if (this.problems.length <= MAX_PROBLEMS) this.problems.push({ offset, code, message });
    return null;
  }
}

/** V8 makes a substring of this length or more a view of its parent. */
const SHORTEST_VIEW = 13;

/** A copy of a substring. A view would keep the whole text in memory for as long as one value lives. */
function detach(text: string): string {
  return text.length < SHORTEST_VIEW ? text : ` ${text}`.slice(1);
}
