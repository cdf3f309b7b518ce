/** The part of CEL that we evaluate. Any other operator or function is an `unknown` node. */
export type Expression =
  | { readonly op: 'literal'; readonly value: unknown }
  | { readonly op: 'self' | 'oldSelf' | 'unknown' }
  | { readonly op: '.' | '.?'; readonly args: readonly [Expression]; readonly name: string }
  | { readonly op: Operator; readonly args: readonly Expression[] };

type Operator = '!' | '&&' | '||' | '?:' | '==' | '!=' | 'has' | 'hasValue' | 'value' | 'orValue';

const LONGEST_RULE = 2000;
const UNKNOWN: Expression = { op: 'unknown' };
const TOKEN =
  /\/\/.*|[rRbB]{0,2}(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\d+\.\d+\w*|\w+|&&|\|\||[=!<>]=|\.\?|\S/g;
/** From the weakest to the strongest. */
const BINARY_LEVELS = [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>=', 'in'], ['+', '-', '*', '/', '%']];
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** Parses a CEL rule. One that is too long, or that we cannot parse, is `unknown`. */
export function parseRule(text: string): Expression {
  if (text.length > LONGEST_RULE) return UNKNOWN;
  const parser = new Parser((text.match(TOKEN) ?? []).filter((token) => !token.startsWith('//')));
  const expression = parser.conditional();
  return parser.isComplete ? expression : UNKNOWN;
}

class Parser {
  private next = 0;
  private hasError = false;

  constructor(private readonly tokens: readonly string[]) {}

  get isComplete(): boolean {
    return !this.hasError && this.next === this.tokens.length;
  }

  conditional(): Expression {
    const condition = this.binary(0);
    if (!this.take('?')) return condition;
    const ifTrue = this.binary(0);
    this.require(':');
    return { op: '?:', args: [condition, ifTrue, this.conditional()] };
  }

  private binary(level: number): Expression {
    const operators = BINARY_LEVELS[level];
    if (operators === undefined) return this.unary();
    let left = this.binary(level + 1);
    for (let op = this.take(...operators); op; op = this.take(...operators)) {
      const args = [left, this.binary(level + 1)];
      left = op === '||' || op === '&&' || op === '==' || op === '!=' ? { op, args } : UNKNOWN;
    }
    return left;
  }

  private unary(): Expression {
    const op = this.take('!', '-');
    if (op === undefined) return this.selections(this.primary());
    const operand = this.unary();
    if (op === '!') return { op, args: [operand] };
    return operand.op === 'literal' ? { op: 'literal', value: -Number(operand.value) } : UNKNOWN;
  }

  /** The fields, method calls and indexes that follow an operand. */
  private selections(operand: Expression): Expression {
    if (this.tokens[this.next] === '[') return this.selections(this.skipBrackets());
    const op = this.take('.', '.?');
    if (op === undefined) return operand;
    const name = this.tokens[this.next++] ?? '';
    if (this.tokens[this.next] !== '(') {
      return this.selections({ op: op === '.' ? op : '.?', args: [operand], name: unescapeName(name) });
    }
    if (name === 'orValue') return this.selections({ op: name, args: [operand, this.parenthesized()] });
    this.skipBrackets();
    return this.selections(name === 'hasValue' || name === 'value' ? { op: name, args: [operand] } : UNKNOWN);
  }

  private primary(): Expression {
    const token = this.tokens[this.next] ?? '';
    if (token === '(') return this.parenthesized();
    if (token === '[' || token === '{') return this.skipBrackets();
    this.next++;
    if (token === 'self' || token === 'oldSelf') return { op: token };
    if (token === 'has') return { op: token, args: [this.parenthesized()] };
    return this.tokens[this.next] === '(' ? this.skipBrackets() : readLiteral(token);
  }

  private parenthesized(): Expression {
    if (!this.require('(')) return UNKNOWN;
    const inner = this.conditional();
    this.require(')');
    return inner;
  }

  private skipBrackets(): Expression {
    const opener = this.tokens[this.next] ?? '';
    let depth = 0;
    do {
      const token = this.tokens[this.next++];
      if (token === opener) depth++;
      else if (token === CLOSERS[opener]) depth--;
    } while (depth > 0 && this.next <= this.tokens.length);
    return UNKNOWN;
  }

  private take(...choices: readonly string[]): string | undefined {
    return choices.includes(this.tokens[this.next] ?? '') ? this.tokens[this.next++] : undefined;
  }

  private require(token: string): boolean {
    if (!this.take(token)) this.hasError = true;
    return !this.hasError;
  }
}

function readLiteral(token: string): Expression {
  if (/^(?:true|false|null)$/.test(token)) return { op: 'literal', value: JSON.parse(token) };
  if (/^\d+(?:\.\d+)?$/.test(token)) return { op: 'literal', value: Number(token) };
  return /^['"][^\\]*['"]$/.test(token) ? { op: 'literal', value: token.slice(1, -1) } : UNKNOWN;
}

const ESCAPES = new Map([
  ['underscores', '__'],
  ['dot', '.'],
  ['dash', '-'],
  ['slash', '/'],
]);

/** Kubernetes writes the property `max-size` as `max__dash__size`, and `namespace` as `__namespace__`. */
function unescapeName(name: string): string {
  return name.replace(/__([a-z]+)__/g, (_, word: string) => ESCAPES.get(word) ?? word);
}
