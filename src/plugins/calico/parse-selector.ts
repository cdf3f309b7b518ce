// Calico's selector language. Spaces and tabs may stand between any two tokens. A line break may not.
//
//   selector   = [ or ]
//   or         = and { "||" and }
//   and        = negation { "&&" negation }
//   negation   = { "!" } ( "(" or ")" | "has(" key ")" | "all(" ")" | "global(" ")" | comparison )
//   comparison = key ( "==" | "!=" | "contains" | "starts" "with" | "ends" "with" ) string
//              | key [ "not" ] "in" "{" [ string { "," string } [ "," ] ] "}"

import { quote } from '../../internal/data/describe.js';
import { MAX_DEPTH } from '../../internal/data/limits.js';

export type CalicoSelector =
  | { readonly type: 'all' | 'global' }
  | { readonly type: 'not'; readonly operand: CalicoSelector }
  | { readonly type: 'and' | 'or'; readonly operands: readonly CalicoSelector[] }
  | LabelExpression;

/** A test of one label, which fails if the label is missing. `!=` and `not in` are negations of `in`. */
export type LabelExpression =
  | { readonly type: 'has'; readonly key: string }
  | { readonly type: 'in'; readonly key: string; readonly values: readonly string[] }
  | { readonly type: 'contains' | 'startsWith' | 'endsWith'; readonly key: string; readonly text: string };

/** Why a text gives no expression: Calico cannot parse it, or it is nested deeper than we read. */
export class SelectorFailure {
  constructor(
    readonly cause: 'syntax' | 'too-deep',
    readonly message: string,
  ) {}
}

const MAX_KEY_LENGTH = 512;
const KEY = /[\w./-]+/y;
/** An operator that is a word cannot run on into a key: `a inside` has no `in`. */
const OPERATOR = /==|!=|(?:contains|starts[ \t]*with|ends[ \t]*with|not[ \t]*in|in)(?![\w./-])/y;

/** Parses a selector. Empty text is `all()`. */
export function parseSelector(text: string): CalicoSelector | SelectorFailure {
  try {
    return new Parser(text).selector();
  } catch (thrown) {
    if (thrown instanceof SelectorFailure) return thrown;
    throw thrown;
  }
}

/** Has one method for each line of the grammar. They throw a `SelectorFailure`. */
class Parser {
  /** Where the next token starts. */
  private position = 0;

  constructor(private readonly text: string) {
    this.advance(0);
  }

  selector(): CalicoSelector {
    if (this.position === this.text.length) return { type: 'all' };
    const expression = this.or(0);
    return this.position === this.text.length ? expression : this.fail('"&&", "||" or the end');
  }

  private or(depth: number): CalicoSelector {
    const first = this.and(depth);
    const operands = [first];
    while (this.take('||')) operands.push(this.and(depth));
    return operands.length === 1 ? first : { type: 'or', operands };
  }

  private and(depth: number): CalicoSelector {
    const first = this.negation(depth);
    const operands = [first];
    while (this.take('&&')) operands.push(this.negation(depth));
    return operands.length === 1 ? first : { type: 'and', operands };
  }

  private negation(depth: number): CalicoSelector {
    let isNegated = false;
    while (this.take('!')) isNegated = !isNegated;
    const operand = this.operand(depth);
    return isNegated ? { type: 'not', operand } : operand;
  }

  private operand(depth: number): CalicoSelector {
    if (this.take('has(')) return this.closed({ type: 'has', key: this.key('a label key') });
    if (this.take('all(')) return this.closed({ type: 'all' });
    if (this.take('global(')) return this.closed({ type: 'global' });
    if (!this.take('(')) return this.comparison();
    if (depth === MAX_DEPTH)
      throw new SelectorFailure('too-deep', 'has parentheses nested more than 500 deep');
    return this.closed(this.or(depth + 1));
  }

  private closed(expression: CalicoSelector): CalicoSelector {
    return this.take(')') ? expression : this.fail('")"');
  }

  private comparison(): CalicoSelector {
    const key = this.key('a label key, "has(", "all()", "global()", "!" or "("');
    const operator =
      this.match(OPERATOR) ?? this.fail('==, !=, in, not in, contains, starts with or ends with');
    if (operator === 'contains') return { type: 'contains', key, text: this.string() };
    if (operator.startsWith('starts')) return { type: 'startsWith', key, text: this.string() };
    if (operator.startsWith('ends')) return { type: 'endsWith', key, text: this.string() };
    const test = { type: 'in', key, values: operator.endsWith('in') ? this.set() : [this.string()] } as const;
    return operator === '==' || operator === 'in' ? test : { type: 'not', operand: test };
  }

  private set(): string[] {
    if (!this.take('{')) this.fail('"{"');
    const values: string[] = [];
    while (!this.take('}')) {
      values.push(this.string());
      if (!this.take(',') && this.text[this.position] !== '}') this.fail('"," or "}"');
    }
    return values;
  }

  /** A string has no escapes: it ends at the next quote of the kind that began it. */
  private string(): string {
    const { text, position } = this;
    const mark = text[position];
    if (mark !== "'" && mark !== '"') return this.fail('a value in quotes');
    const end = text.indexOf(mark, position + 1);
    if (end < 0) return this.fail('a value with a closing quote');
    this.advance(end + 1 - position);
    return text.slice(position + 1, end);
  }

  private key(expected: string): string {
    const start = this.position;
    const key = this.match(KEY) ?? this.fail(expected);
    return key.length <= MAX_KEY_LENGTH ? key : this.fail('a label key of at most 512 characters', start);
  }

  private take(token: string): boolean {
    const isNext = this.text.startsWith(token, this.position);
    if (isNext) this.advance(token.length);
    return isNext;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const token = pattern.exec(this.text)?.[0];
    if (token !== undefined) this.advance(token.length);
    return token;
  }

  /** Moves past a token of this length, and past the spaces and tabs after it. */
  private advance(length: number): void {
    this.position += length;
    while (this.text[this.position] === ' ' || this.text[this.position] === '\t') this.position++;
  }

  private fail(expected: string, position: number = this.position): never {
    const rest = this.text.slice(position);
    const advice = /^[\r\n]/.test(rest) ? '; a selector cannot have a line break, so in YAML write ">-"' : '';
    const found = rest === '' ? 'the end' : quote(rest);
    throw new SelectorFailure(
      'syntax',
      `expected ${expected} at character ${position + 1}; got ${found}${advice}`,
    );
  }
}
