import { MAX_DEPTH } from '../internal/data/limits.js';
import { type OwnFields, setOwn } from '../internal/data/values.js';
import { resolveScalar, toJson, toJsonKey } from './scalars.js';

/** A key that needs no quotes, and its colon. */
const KEY = /(\w[\w./-]{0,999}):(?: +|$)/y;
const DASH = /-(?: +|$)/y;
const DOUBLE_QUOTED = /^("[^"\\]*")(?: +#.*| *)$/;
const SINGLE_QUOTED = /^('[^']*')(?: +#.*| *)$/;
/** Text with no meaning to YAML in its first character. */
const PLAIN_START = /^(?:[^-?:,[\]{}#&*!|>'"%@`]|-[^ ])/;

/**
 * The fast path for the YAML that most manifests are: indented maps and lists of one-line values. It
 * reports no problems. For any other document it gives `undefined`, and the `yaml` package reads that.
 */
export function readSimpleBlock(text: string): unknown {
  if (/[\t\x85\u2028\u2029\uFEFF]/.test(text)) return undefined;
  const reader = new BlockReader(text);
  const value = reader.column < 0 ? null : reader.collection(1);
  return reader.column < 0 ? value : undefined;
}

/** Each method gives `undefined` for what is not simple. */
class BlockReader {
  /** Where the unread part of the line starts, or -1 at the end of the text. */
  column = 0;
  private line = '';
  private nextOffset = 0;

  constructor(private readonly text: string) {
    this.nextLine();
  }

  collection(depth: number): unknown {
    if (depth >= MAX_DEPTH) return undefined;
    return this.peek(DASH) ? this.list(depth) : this.map(depth);
  }

  private list(depth: number): unknown[] | undefined {
    const indent = this.column;
    const items: unknown[] = [];
    while (this.column === indent && this.peek(DASH)) {
      this.column = DASH.lastIndex;
      const isNested = this.peek(KEY) || this.peek(DASH);
      const item = isNested ? this.collection(depth + 1) : this.value(indent, 'item', depth);
      if (item === undefined) return undefined;
      items.push(item);
    }
    return this.column > indent ? undefined : items;
  }

  private map(depth: number): OwnFields | undefined {
    const indent = this.column;
    const fields: OwnFields = {};
    while (this.column === indent) {
      const key = this.peek(KEY)?.[1];
      const name = key === undefined ? undefined : toJsonKey(resolveScalar(key));
      if (name === undefined) return undefined;
      this.column = KEY.lastIndex;
      const value = this.value(indent, 'field', depth);
      if (value === undefined) return undefined;
      setOwn<unknown>(fields, name, value);
    }
    return this.column > indent ? undefined : fields;
  }

  /** What follows a key or a dash at `indent`: on its line, or below. A key's list needs no indentation. */
  private value(indent: number, role: 'field' | 'item', depth: number): unknown {
    const rest = this.line.slice(this.column);
    this.nextLine();
    if (rest !== '' && rest[0] !== '#') return readOneLine(rest);
    const isBelow = this.column > indent || (role === 'field' && this.column === indent && this.peek(DASH));
    return isBelow ? this.collection(depth + 1) : null;
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.column;
    return pattern.exec(this.line);
  }

  /** Moves to the next line that is neither empty nor a comment. */
  private nextLine(): void {
    while (this.nextOffset < this.text.length) {
      const end = this.text.indexOf('\n', this.nextOffset);
      this.line = this.text.slice(this.nextOffset, end < 0 ? undefined : end);
      this.nextOffset += this.line.length + 1;
      this.column = this.line.search(/[^ ]/);
      if (this.column >= 0 && this.line[this.column] !== '#') return;
    }
    this.column = -1;
  }
}

function readOneLine(rest: string): unknown {
  if (rest === '{}') return {};
  if (rest === '[]') return [];
  if (!PLAIN_START.test(rest))
    return (DOUBLE_QUOTED.exec(rest) ?? SINGLE_QUOTED.exec(rest))?.[1]?.slice(1, -1);
  const comment = rest.indexOf(' #');
  let end = comment < 0 ? rest.length : comment;
  while (rest[end - 1] === ' ') end--;
  const plain = rest.slice(0, end);
  return plain.includes(': ') || plain.endsWith(':') ? undefined : toJson(resolveScalar(plain));
}
