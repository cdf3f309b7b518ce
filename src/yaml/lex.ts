import { CST } from 'yaml';
import { createLexer } from './patches.js';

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
