import { Composer, type CST, type ParsedNode, Parser } from 'yaml';
import { shorten } from '../internal/describe.js';
import { MAX_DEPTH, TOO_DEEP } from '../internal/limits.js';
import { createLenientLexer } from './lenient-lexer.js';
import { MAX_PROBLEMS, type Section } from './manifest-text.js';

interface Fault {
  readonly offset: number;
  readonly message: string;
}

/** How `yaml` says where an error is. */
type ErrorSource = number | readonly number[] | { readonly offset: number };

/** Every scalar stays text, for `resolveScalar`. The check for repeated keys would take quadratic time. */
const OPTIONS = { schema: 'failsafe', uniqueKeys: false, strict: false } as const;

/** YAML 1.2 forbids this; kubectl does not. */
const ALLOWED = 'Comments must be separated from other tokens';

const AFTER_END = 'kubectl ignores this text, since its document has ended; put "---" on a line before it';

/** The syntax tree of a document, or null if it is empty or has errors. Reports those. */
export function readSyntax(section: Section): ParsedNode | null {
  const faults: Fault[] = [];
  const tokens = tokenize(section, faults);
  const [document, next] = tokens.filter((token) => token.type === 'document');
  const root = document ? compose(document, faults) : null;
  if (next && faults.length === 0) faults.push({ offset: next.offset, message: AFTER_END });
  if (faults.length === 0) return root;

  const template = findTemplate(section.text, faults);
  if (template !== undefined) return section.reportTemplate(template);
  for (const { offset, message } of faults.sort((a, b) => a.offset - b.offset)) {
    section.report(offset, 'syntax-error', shorten(message, 160));
  }
  return null;
}

/** Drives the parser by hand, to stop before deep nesting costs time, and a long run of errors memory. */
function tokenize(section: Section, faults: Fault[]): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const add = (token: CST.Token): void => {
    if (token.type === 'error') faults.push({ offset: token.offset, message: token.message });
    else if (token.type === 'document') tokens.push(token);
    else if (token.type === 'directive' && !token.source.startsWith('%YAML 1.')) {
      faults.push({ offset: token.offset, message: 'kubectl reads no directives; remove this line' });
    }
  };
  for (const lexeme of createLenientLexer().lex(section.text)) {
    for (const token of parser.next(lexeme)) add(token);
    // The stack also holds the document, and the scalar at hand.
    if (parser.stack.length > MAX_DEPTH + 2) {
      section.report(parser.offset, TOO_DEEP.code, `the document ${TOO_DEEP.message}`);
      return [];
    }
    if (faults.length > MAX_PROBLEMS || tokens.length > 1) return tokens;
  }
  for (const token of parser.end()) add(token);
  return tokens;
}

function compose(document: CST.Document, faults: Fault[]): ParsedNode | null {
  const onError = (source: ErrorSource, _code: string, message: string, isWarning?: boolean): void => {
    if (isWarning || faults.length > MAX_PROBLEMS || message.startsWith(ALLOWED)) return;
    faults.push({ offset: offsetOf(source), message });
  };
  // The composer's own handler makes an Error of each fault and warning, and a megabyte can hold a million.
  const composer = new Composer(OPTIONS);
  Object.assign(composer, { onError });
  const [composed] = composer.compose([document]);
  return composed?.contents ?? null;
}

function offsetOf(source: ErrorSource): number {
  if (typeof source === 'number') return source;
  return 'offset' in source ? source.offset : (source[0] ?? 0);
}

/** A `{{` that starts a line, or one on the first line at fault. Elsewhere it may be a ConfigMap's text. */
function findTemplate(text: string, faults: readonly Fault[]): number | undefined {
  const first = faults.reduce((least, { offset }) => Math.min(least, offset), text.length);
  const lineStart = text.lastIndexOf('\n', first - 1) + 1;
  const onLine = /^[^\n]*\{\{/.test(text.slice(lineStart)) ? lineStart : undefined;
  const action = /^\{\{/m.exec(text)?.index;
  return action === undefined ? onLine : Math.min(action, onLine ?? action);
}
