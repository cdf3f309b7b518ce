import { shorten } from '../internal/data/describe.js';
import type { FieldPath } from '../internal/read/field-path.js';

const MISREAD_BYTE_ORDER_MARK = '\xef\xbb\xbf';

/** The text that is being read, and the lines that its problems name. */
export class ManifestText {
  readonly whole: Section;
  private readonly prefix: string;
  /** Only a line's first problem is reported, since the others mostly follow from it. */
  private readonly reportedLines = new Set<number>();
  /** The line of the latest problem. The next is found by counting from there. */
  private readonly line = { number: 0, start: 0, end: -1 };

  constructor(
    given: string,
    source: string | undefined,
    private readonly at: FieldPath,
  ) {
    this.whole = new Section(this, normalize(given), 0);
    this.prefix = source
      ? `${JSON.stringify(shorten(source, 1000)).slice(1, -1).replaceAll('\\\\', '\\')}: `
      : '';
  }

  get hasTooManyProblems(): boolean {
    return this.at.input.isFull;
  }

  /** Whether the text was decoded rightly, as far as that shows. Reports it if not. */
  checkEncoding(): boolean {
    const { text } = this.whole;
    // UTF-16 that was read as UTF-8 has a NUL beside every letter.
    const offset = text.indexOf('\0');
    if (offset >= 0) {
      const advice = 'the file is binary, or UTF-16 read as UTF-8; save it as UTF-8, or decode it as UTF-16';
      this.report(offset, 'wrong-encoding', `has a NUL character: ${advice}`);
    } else if (text.startsWith(MISREAD_BYTE_ORDER_MARK)) {
      this.report(
        0,
        'wrong-encoding',
        "starts with UTF-8's byte-order mark, decoded as Latin-1; decode the file as UTF-8",
      );
    }
    return this.at.input.isValid;
  }

  report(offset: number, code: string, message: string): void {
    const line = this.lineAt(offset);
    if (this.reportedLines.has(line)) return;
    this.reportedLines.add(line);
    this.at.report(code, `${this.prefix}line ${line}: ${message}`);
  }

  /** The number of the line that holds an offset, from 1. */
  private lineAt(offset: number): number {
    const { text } = this.whole;
    const { line } = this;
    for (; offset < line.start; line.number--) {
      line.end = line.start - 1;
      line.start = text.slice(0, line.end).lastIndexOf('\n') + 1;
    }
    for (; offset > line.end; line.number++) {
      line.start = line.end + 1;
      const end = text.indexOf('\n', line.start);
      line.end = end < 0 ? text.length : end;
    }
    return line.number;
  }
}

/** A part of the text that holds one document. Offsets count from its own start. */
export class Section {
  constructor(
    private readonly manifest: ManifestText,
    readonly text: string,
    private readonly start: number,
  ) {}

  slice(start: number, end: number): Section {
    return new Section(this.manifest, this.text.slice(start, end), this.start + start);
  }

  report(offset: number, code: string, message: string): void {
    // An error at the very end belongs to the last line of this section.
    this.manifest.report(this.start + Math.max(0, Math.min(offset, this.text.length - 1)), code, message);
  }
}

/** Turns line ends into `\n`. Removes a byte-order mark at the start of any line, where `cat` leaves them. */
function normalize(text: string): string {
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  return lines.includes('\uFEFF') ? lines.replace(/(^|\n)\uFEFF+/g, '$1') : lines;
}
