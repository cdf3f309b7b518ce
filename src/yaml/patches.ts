// Every use of a private member of the `yaml` package. Its version is pinned, and tests fail if one moves.

import { type Composer, Lexer } from 'yaml';

type Step = Generator<string, unknown>;

/** The private members of `yaml`'s lexer that we use. */
interface LexerInternals {
  /** The least indentation of a line that continues the current value. */
  indentNext: number;
  charAt(ahead: number): string | undefined;
  parseLineStart(): Step;
  parseQuotedScalar(): Step;
  parseFlowCollection(): Step;
}

/**
 * A lexer that, like kubectl's, ignores indentation between quotes and between brackets. YAML 1.2 does
 * not, so the stock one refuses real manifests, such as those with JSON pasted into an annotation.
 */
export function createLexer(): Lexer {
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

/** How `yaml` says where an error is. */
export type ErrorSource = number | readonly number[] | { readonly offset: number };

/** Replaces the composer's error handler, which creates an `Error` each time. A megabyte can hold a million. */
export function setErrorHandler(
  composer: Composer,
  onError: (source: ErrorSource, code: string, message: string, isWarning?: boolean) => void,
): void {
  Object.assign(composer, { onError });
}
