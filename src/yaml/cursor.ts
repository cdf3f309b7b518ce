import { MAX_PROBLEMS } from '../internal/data/limits.js';
import { Char, isBlank, isSpaceOrTab } from './characters.js';

/** A problem in a document, at an offset of the cursor's text. */
export interface TextProblem {
  readonly offset: number;
  readonly code: string;
  readonly message: string;
}

/** Thrown after an error beyond which the document cannot be read. */
export class ReadingStopped {}

/** A position in one document, and the syntax errors found so far. */
export class Cursor {
  /** The document with a line break before and after it, then `Char.End`, so that no loop needs a bounds check. */
  readonly text: string;
  readonly errors: TextProblem[] = [];
  offset = 0;
  lineStart = 0;
  /** How many spaces indent the current line, or -1 at the end of the document. */
  column = 0;

  constructor(document: string) {
    this.text = ['\n', document, document.endsWith('\n') ? '\0\0' : '\n\0\0'].join('');
  }

  get code(): number {
    return this.text.charCodeAt(this.offset);
  }

  /** Whether `-`, `?` or `:` stands here with a blank after it. */
  isAtIndicator(indicator: Char): boolean {
    return this.code === indicator && isBlank(this.text.charCodeAt(this.offset + 1));
  }

  /** Moves past spaces and tabs, and returns the next character. */
  skipSpaces(): number {
    const { text } = this;
    let { offset } = this;
    let code = text.charCodeAt(offset);
    while (isSpaceOrTab(code)) code = text.charCodeAt(++offset);
    this.offset = offset;
    return code;
  }

  /** Moves past spaces, and says whether the rest of the line is empty or a comment. */
  reachesLineEnd(): boolean {
    const code = this.skipSpaces();
    return code === Char.Newline || code === Char.Hash;
  }

  /** Leaves this line, and moves to the first character of the next that is neither empty nor a comment. */
  nextLine(): void {
    const { text } = this;
    let { offset } = this;
    let code = text.charCodeAt(offset);
    while (code !== Char.End) {
      if (code !== Char.Newline) offset = text.indexOf('\n', offset);
      const lineStart = ++offset;
      code = text.charCodeAt(offset);
      while (code === Char.Space) code = text.charCodeAt(++offset);
      const column = offset - lineStart;
      while (isSpaceOrTab(code)) code = text.charCodeAt(++offset);
      if (code !== Char.Newline && code !== Char.Hash && code !== Char.End) {
        this.offset = offset;
        this.lineStart = lineStart;
        this.column = column;
        return;
      }
    }
    this.offset = offset;
    this.column = -1;
  }

  /** Records a syntax error after which reading can go on. */
  report(offset: number, message: string): void {
    if (this.errors.length > MAX_PROBLEMS) this.stop(offset, message);
    this.errors.push({ offset, code: 'syntax-error', message });
  }

  /** Records an error, and gives up on the document. */
  stop(offset: number, message: string, code = 'syntax-error'): never {
    this.errors.push({ offset, code, message });
    throw new ReadingStopped();
  }
}
