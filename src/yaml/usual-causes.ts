// The usual causes of a syntax error. The reader notices many of them only on a later line.

import type { TextProblem } from './cursor.js';

export const TEMPLATE = {
  code: 'unrendered-template',
  message: 'this is a template, not yet YAML; render it first, as `helm template` does',
};
export const TAB_INDENTATION = 'is indented with a tab; use spaces';
export const GLUED_SEPARATOR =
  'text follows "---" with no line break; add one, and in a Helm template write "{{" for the "{{-" after it';
export const TRAILING_SEPARATOR =
  'this line ends with "---", as when files are joined and one lacks its last line break; put "---" on a line of its own';

const CODE_FENCE = 'this is a Markdown code fence; remove it';

type Cause = readonly [pattern: RegExp, message: string];

/** What pasting from a page, a chat or an editor leaves behind. It may stand anywhere above the error. */
const PASTED: readonly Cause[] = [
  [/^```/m, CODE_FENCE],
  [/^ *\/\//m, 'a comment starts with "#", not with "//"'],
  [/^ *(?:-|[\w./-]+:)?\u00A0/m, 'has a no-break space (U+00A0); use an ordinary space'],
  [/^ *\t[ \t]*[-\w]/m, TAB_INDENTATION],
];

/** A warning, an error or a log line of kubectl. */
const STANDARD_ERROR =
  /^(?:Warning: |error: |Error from server|Unable to connect|The connection to the server|No resources found|[EWI]\d{4} \d\d:)/;

/** Lines that are no part of a document. One may read as a key, so that the error shows only on the next line. */
const STRAY_LINES: readonly Cause[] = [
  [STANDARD_ERROR, "this line is from kubectl's standard error; save the output without 2>&1"],
  [/^---[^-]/, GLUED_SEPARATOR],
  [/^```/, CODE_FENCE],
];

/** The one problem that explains a document's errors, if there is one. `first` is the earliest of them. */
export function findUsualCause(text: string, first: TextProblem): TextProblem | undefined {
  if (first.code !== 'syntax-error') return first;
  const lineStart = text.lastIndexOf('\n', first.offset - 1) + 1;
  const line = lineAt(text, lineStart);
  // `{{` counts only at the start of a line, or on the error's line. Elsewhere it may be a ConfigMap's text.
  const templateLines = [text.indexOf('\n{{') + 1, line.includes('{{') ? lineStart : 0].filter(Boolean);
  if (templateLines.length > 0) return { offset: Math.min(...templateLines), ...TEMPLATE };
  const cause =
    findStrayLine(text, text.lastIndexOf('\n', lineStart - 2) + 1) ??
    findStrayLine(text, lineStart) ??
    (endsWithSeparator(line) ? { offset: lineStart, message: TRAILING_SEPARATOR } : undefined) ??
    findPasted(text, lineStart + line.length);
  return cause && { ...cause, code: 'syntax-error' };
}

/** Whether three dashes follow other text at the end of a line. A PEM line has five of its own. */
export function endsWithSeparator(line: string): boolean {
  return /(?:[^-]|-{5})---$/.test(line.trim().slice(-8));
}

function findStrayLine(text: string, offset: number): Omit<TextProblem, 'code'> | undefined {
  const line = lineAt(text, offset);
  const message = STRAY_LINES.find(([pattern]) => pattern.test(line))?.[1];
  return message === undefined ? undefined : { offset, message };
}

/** Searches up to the line after the one that ends at `lineEnd`. */
function findPasted(text: string, lineEnd: number): Omit<TextProblem, 'code'> | undefined {
  const upToError = text.slice(0, lineEnd + 1 + lineAt(text, lineEnd + 1).length);
  // In a block scalar, such as a script in a ConfigMap, these patterns are content. JSON may be indented with tabs.
  const blockStart = upToError.search(/[:-] +[|>][-+\d]* *\n/);
  const searched = blockStart < 0 ? upToError : upToError.slice(0, blockStart);
  const isJson = /[{[]/.test(text.charAt(text.search(/\S/)));
  const causes = PASTED.filter(([, message]) => !isJson || message !== TAB_INDENTATION);
  const found = causes.map(([pattern, message]) => ({ offset: searched.search(pattern), message }));
  return found.filter(({ offset }) => offset >= 0).sort((a, b) => a.offset - b.offset)[0];
}

function lineAt(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? start : end);
}
