import { quote } from '../internal/data/describe.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { explainBadLabel } from '../internal/read/label-list.js';
import {
  makeRequirement,
  makeSelector,
  type Operator,
  type ParsedSelector,
  type Requirement,
} from './selector.js';

const TOKEN = /!=|==|[!=(),<>]|[^!=(),<> \t\r\n]+/g;
const SYMBOL = /^[!=(),<>]/;

/** Reads kubectl's string form of a selector: `app=web,tier notin (db),!canary`. */
export function readSelectorText(text: string, at: FieldPath): ParsedSelector | undefined {
  const tokens = new Tokens(text, at);
  const requirements: Requirement[] = [];
  if (tokens.next === undefined) return makeSelector(requirements);
  do {
    const requirement = readRequirement(tokens);
    if (requirement === undefined) return undefined;
    const { key, values } = requirement;
    const problem = ['', ...values].map((value) => explainBadLabel(key, value)).find(Boolean);
    if (problem) return at.report('invalid-value', problem);
    requirements.push(requirement);
  } while (tokens.take(','));
  return tokens.next === undefined ? makeSelector(requirements) : tokens.expected('"," or the end');
}

function readRequirement(tokens: Tokens): Requirement | undefined {
  const negated = tokens.take('!');
  const key = tokens.takeWord();
  if (key === undefined) return tokens.expected('a label key');
  if (negated) return makeRequirement(key, 'DoesNotExist', []);
  if (tokens.next === undefined || tokens.next === ',') return makeRequirement(key, 'Exists', []);
  if (tokens.take('=') || tokens.take('==')) return makeRequirement(key, 'In', [tokens.takeWord() ?? '']);
  if (tokens.take('!=')) return makeRequirement(key, 'NotIn', [tokens.takeWord() ?? '']);
  if (tokens.take('in')) return readSet(key, 'In', tokens);
  if (tokens.take('notin')) return readSet(key, 'NotIn', tokens);
  // kubectl also takes `<` and `>`, which no LabelSelector can hold.
  return tokens.expected('=, ==, !=, in or notin');
}

function readSet(key: string, operator: Operator, tokens: Tokens): Requirement | undefined {
  if (!tokens.take('(')) return tokens.expected('"("');
  const values: string[] = [];
  do values.push(tokens.takeWord() ?? '');
  while (tokens.take(','));
  return tokens.take(')') ? makeRequirement(key, operator, values) : tokens.expected('"," or ")"');
}

class Tokens {
  private readonly tokens: readonly string[];
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly at: FieldPath,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  get next(): string | undefined {
    return this.tokens[this.position];
  }

  take(token: string): boolean {
    if (this.next !== token) return false;
    this.position++;
    return true;
  }

  takeWord(): string | undefined {
    return this.next === undefined || SYMBOL.test(this.next) ? undefined : this.tokens[this.position++];
  }

  expected(what: string): undefined {
    const got = this.next === undefined ? 'the end' : quote(this.next);
    return this.at.report('syntax-error', `expected ${what}; got ${got} in ${quote(this.text)}`);
  }
}
