import { CST, Lexer } from 'yaml';

type Step = Generator<string, unknown>;

/** What we reach for inside `yaml`'s lexer. Its version is pinned, and tests fail if any of this moves. */
interface LexerInternals {
  /** The least indentation of a line that continues the current value. */
  indentNext: number;
  charAt(ahead: number): string | undefined;
  parseLineStart(): Step;
  parseQuotedScalar(): Step;
  parseFlowCollection(): Step;
}

/** The `-` of `[-f, -]` and the last `:` of `[fd00::]`: text to kubectl, punctuation to YAML 1.2. */
const TEXT_BEFORE_CLOSING = /(?:-|(?<=[^\s"'[\]{},]):)(?=[,\]}])/g;

/** The lexemes of a document for `yaml`'s parser, cut where kubectl's lexer cuts them. */
export function* lex(text: string): Generator<string> {
  // The lexer sees a letter in place of such a character, and the parser gets the real text.
  const masked = text.replace(TEXT_BEFORE_CLOSING, 'x');
  let offset = 0;
  let isScalar = false;
  for (const lexeme of createLexer().lex(masked)) {
    const isMarker = lexeme === CST.SCALAR || lexeme === CST.DOCUMENT || lexeme === CST.FLOW_END;
    const real = isMarker ? lexeme : text.slice(offset, offset + lexeme.length);
    if (!isMarker) offset += lexeme.length;
    if (!isScalar && real[0] === '"' && real.includes("\\'")) yield* unescapeSingleQuotes(real);
    else yield real;
    isScalar = lexeme === CST.SCALAR;
  }
}

/** Only kubectl knows the escape `\'`. Spaces after the closing quote keep later offsets right. */
function* unescapeSingleQuotes(quoted: string): Generator<string> {
  const plain = quoted.replace(/\\./gs, (sequence) => (sequence === "\\'" ? "'" : sequence));
  yield plain;
  if (plain.length < quoted.length) yield ' '.repeat(quoted.length - plain.length);
}

/**
 * A lexer that, like kubectl's, ignores indentation between quotes and between brackets. YAML 1.2 does
 * not, so the stock one refuses real manifests, such as those with JSON pasted into an annotation.
 */
function createLexer(): Lexer {
  const lexer = new Lexer();
  const internals = lexer as unknown as LexerInternals;
  for (const name of ['parseQuotedScalar', 'parseFlowCollection'] as const) {
    const step = internals[name];
    internals[name] = () => withoutIndentation(internals, step);
  }
  // The stock lexer also takes a comment at the margin for the end of the value that it stands before.
  const { parseLineStart } = internals;
  internals.parseLineStart = () =>
    isBlankLine(internals) ? withoutIndentation(internals, parseLineStart) : parseLineStart.call(internals);
  return lexer;
}

/** Whether the line ahead is empty or a comment. */
function isBlankLine(lexer: LexerInternals): boolean {
  let ahead = 0;
  while (lexer.charAt(ahead) === ' ') ahead++;
  return lexer.charAt(ahead) === '#' || lexer.charAt(ahead) === '\n';
}

function* withoutIndentation(lexer: LexerInternals, step: () => Step): Step {
  const { indentNext } = lexer;
  lexer.indentNext = 0;
  const nextState = yield* step.call(lexer);
  lexer.indentNext = indentNext;
  return nextState;
}
