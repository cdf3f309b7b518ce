import { Composer, CST, type ParsedNode, Parser, visit } from 'yaml';
import { shorten } from '../internal/data/describe.js';
import { MAX_DEPTH, MAX_PROBLEMS, TOO_DEEP } from '../internal/data/limits.js';
import { lex } from './lex.js';
import type { Section } from './manifest-text.js';
import { type ErrorSource, setErrorHandler } from './patches.js';
import { findUsualCause } from './usual-causes.js';

interface ParseError {
  readonly offset: number;
  readonly message: string;
  /** Whether it changes the reading of all that follows, so that later errors mean nothing. */
  readonly hidesRest?: boolean;
}

/** Every scalar stays text, for `resolveScalar`. The check for repeated keys would take quadratic time. */
const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, strict: false } as const;

/** YAML 1.2 forbids this; kubectl does not. */
const ALLOWED = 'Comments must be separated from other tokens';

/** A line break in YAML 1.1, though not in JSON. */
const NEXT_LINE = '\x85';

const UNPRINTABLE = /(?![\t\n\x85])[\p{Cc}\uFFFE\uFFFF]/u;

const AFTER_END = 'kubectl ignores this text, since its document has ended; put "---" on a line before it';

/** The syntax tree of a document, or null if it is empty or has errors. Reports those. */
export function readSyntax(section: Section): ParsedNode | null {
  const errors: ParseError[] = [];
  const tokens = tokenize(section, errors);
  const [document, next] = tokens.filter((token) => token.type === 'document');
  const root = document ? compose(document, errors) : null;
  if (document && /\?\s/.test(section.text)) checkExplicitKeys(document, errors);
  if (next && errors.length === 0) errors.push({ offset: next.offset, message: AFTER_END });
  if (errors.length === 0) return root;

  const template = findTemplate(section.text, errors);
  if (template !== undefined) return section.reportTemplate(template);
  errors.sort((a, b) => a.offset - b.offset);
  const cause = findUsualCause(section.text, errors[0]?.offset ?? 0);
  if (cause) return section.report(cause.offset, 'syntax-error', cause.message);
  for (const { offset, message, hidesRest } of errors) {
    section.report(offset, 'syntax-error', shorten(message, 160));
    if (hidesRest) break;
  }
  return null;
}

export function hasAlias(root: ParsedNode): boolean {
  let found = false;
  visit(root, {
    Alias() {
      found = true;
      return visit.BREAK;
    },
  });
  return found;
}

/** Whether a document is free of control characters, which kubectl refuses. Reports the first. */
export function checkCharacters(section: Section): boolean {
  const offset = section.text.search(UNPRINTABLE);
  if (offset < 0) return true;
  const code = section.text.charCodeAt(offset).toString(16).padStart(4, '0');
  section.report(offset, 'syntax-error', `has a control character; remove it, or write it as "\\u${code}"`);
  return false;
}

/** Drives the parser by hand, to stop before deep nesting costs time, and a long run of errors memory. */
function tokenize(section: Section, errors: ParseError[]): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const add = (token: CST.Token): void => {
    if (token.type === 'error') errors.push({ offset: token.offset, message: token.message });
    else if (token.type === 'document') tokens.push(token);
    else if (token.type === 'directive' && !token.source.startsWith('%YAML 1.')) {
      errors.push({ offset: token.offset, message: 'kubectl reads no directives; remove this line' });
    }
  };
  for (const lexeme of lex(section.text.replaceAll(NEXT_LINE, '\n'))) {
    for (const token of parser.next(lexeme)) add(token);
    // The stack also holds the document, and the scalar at hand.
    if (parser.stack.length > MAX_DEPTH + 2) {
      section.report(parser.offset, TOO_DEEP.code, `the document ${TOO_DEEP.message}`);
      return [];
    }
    if (errors.length > MAX_PROBLEMS || tokens.length > 1) return tokens;
  }
  const unclosed = findUnclosed(parser.stack, section.text);
  if (unclosed) errors.push(unclosed);
  for (const token of parser.end()) add(token);
  return tokens;
}

/** The innermost quote or bracket that is open at the end. The composer would blame the last line. */
function findUnclosed(stack: readonly CST.Token[], text: string): ParseError | undefined {
  const open = stack.filter(isOpen).at(-1);
  // In JSON, whichever bracket is missing leaves the first one open, and the composer knows better.
  if (open === undefined || open.offset === text.search(/\S/)) return undefined;
  return { offset: open.offset, message: `this ${text[open.offset]} is never closed`, hidesRest: true };
}

function isOpen(token: CST.Token): boolean {
  if (token.type === 'flow-collection') return token.end.length === 0;
  const isQuoted = token.type === 'single-quoted-scalar' || token.type === 'double-quoted-scalar';
  return isQuoted && token.source.at(-1) !== token.source[0];
}

function compose(document: CST.Document, errors: ParseError[]): ParsedNode | null {
  const onError = (source: ErrorSource, _code: string, message: string, isWarning?: boolean): void => {
    if (isWarning || errors.length > MAX_PROBLEMS || message.startsWith(ALLOWED)) return;
    errors.push({ offset: offsetOf(source), message });
  };
  const composer = new Composer(OPTIONS);
  setErrorHandler(composer, onError);
  const [composed] = composer.compose([document]);
  return composed?.contents ?? null;
}

/** The composer would drop, in silence, a value that follows `? key` with no colon. */
function checkExplicitKeys(document: CST.Document, errors: ParseError[]): void {
  CST.visit(document, ({ start, sep, value }) => {
    const isExplicit = start.some(({ type }) => type === 'explicit-key-ind');
    if (!isExplicit || !value || sep?.some(({ type }) => type === 'map-value-ind')) return;
    errors.push({ offset: value.offset, message: 'the value of a key after "?" needs a ":" before it' });
  });
}

function offsetOf(source: ErrorSource): number {
  if (typeof source === 'number') return source;
  return 'offset' in source ? source.offset : (source[0] ?? 0);
}

/** A `{{` that starts a line, or one on the first line with an error. Elsewhere it may be a ConfigMap's text. */
function findTemplate(text: string, errors: readonly ParseError[]): number | undefined {
  const first = errors.reduce((least, { offset }) => Math.min(least, offset), text.length);
  const lineStart = text.lastIndexOf('\n', first - 1) + 1;
  const onLine = /^[^\n]*\{\{/.test(text.slice(lineStart)) ? lineStart : undefined;
  const action = /^\{\{/m.exec(text)?.index;
  return action === undefined ? onLine : Math.min(action, onLine ?? action);
}
