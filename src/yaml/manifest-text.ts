import { shorten } from '../internal/data/describe.js';
import type { FieldPath } from '../internal/read/field-path.js';

const TEMPLATE_ADVICE = 'this is a template, not yet YAML; render it first, as `helm template` does';

/** The text that is being read, and the lines that its problems name. */
export class ManifestText {
  readonly whole: Section;
  private readonly prefix: string;
  private lineStarts: number[] | undefined;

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

  /** Whether this is text at all. UTF-16 that was read as UTF-8 has a NUL beside every letter. */
  checkEncoding(): boolean {
    const offset = this.whole.text.indexOf('\0');
    if (offset < 0) return true;
    const advice = 'the file is binary, or UTF-16 read as UTF-8; save it as UTF-8, or decode it as UTF-16';
    this.report(offset, 'wrong-encoding', `has a NUL character: ${advice}`);
    return false;
  }

  report(offset: number, code: string, message: string): void {
    this.at.report(code, `${this.prefix}line ${this.lineAt(offset)}: ${message}`);
  }

  /** The number of the line that holds an offset, from 1. */
  lineAt(offset: number): number {
    this.lineStarts ??= findLineStarts(this.whole.text);
    let low = 0;
    for (let high = this.lineStarts.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** A stretch of the text that holds one document. Offsets count from its own start. */
export class Section {
  /** The lines that have a problem. What else is wrong on one mostly follows from the first. */
  private reportedLines: Set<number> | undefined;
  private isTemplate = false;

  constructor(
    private readonly manifest: ManifestText,
    readonly text: string,
    private readonly start: number,
  ) {}

  slice(start: number, end: number): Section {
    return new Section(this.manifest, this.text.slice(start, end), this.start + start);
  }

  report(offset: number, code: string, message: string): null {
    // An error at the very end, such as a bracket never closed, belongs to the last line that has text.
    const at = this.start + Math.max(0, Math.min(offset, this.text.length - 1));
    const line = this.manifest.lineAt(at);
    this.reportedLines ??= new Set();
    if (this.isTemplate || this.reportedLines.has(line)) return null;
    this.reportedLines.add(line);
    this.manifest.report(at, code, message);
    return null;
  }

  /** Reports the document as a template, once, in place of the many errors that follow from that. */
  reportTemplate(offset: number): null {
    this.report(offset, 'unrendered-template', TEMPLATE_ADVICE);
    this.isTemplate = true;
    return null;
  }
}

/** Line ends become `\n`. A byte-order mark goes from the start of any line: `cat` leaves them there. */
function normalize(text: string): string {
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  return lines.includes('\uFEFF') ? lines.replace(/(^|\n)\uFEFF+/g, '$1') : lines;
}

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}
