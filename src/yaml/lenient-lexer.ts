import { Lexer } from 'yaml';

type Step = Generator<string, unknown>;

/** What we reach for inside `yaml`'s lexer. Its version is pinned, and tests fail if any of this moves. */
interface LexerInternals {
  /** The least indentation of a line that continues the current value. */
  indentNext: number;
  parseQuotedScalar(): Step;
  parseFlowCollection(): Step;
}

/**
 * A lexer that, like kubectl's, ignores indentation between quotes and between brackets. YAML 1.2 does
 * not, so the stock one refuses real manifests, such as those with JSON pasted into an annotation.
 */
export function createLenientLexer(): Lexer {
  const lexer = new Lexer();
  const internals = lexer as unknown as LexerInternals;
  for (const name of ['parseQuotedScalar', 'parseFlowCollection'] as const) {
    const step = internals[name];
    internals[name] = () => withoutIndentation(internals, step);
  }
  return lexer;
}

function* withoutIndentation(lexer: LexerInternals, step: () => Step): Step {
  const { indentNext } = lexer;
  lexer.indentNext = 0;
  const nextState = yield* step.call(lexer);
  lexer.indentNext = indentNext;
  return nextState;
}
