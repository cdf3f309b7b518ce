/** What pasting from a page, a chat or an editor leaves behind. A parser blames some later line for these. */
const CAUSES: readonly (readonly [pattern: RegExp, advice: string])[] = [
  [/^```/m, 'this is a Markdown code fence; remove it'],
  [/^ *\/\//m, 'a comment starts with "#", not with "//"'],
  [/^ *(?:-|[\w./-]+:)?\u00A0/m, 'has a no-break space (U+00A0); use an ordinary space'],
  [/^ *\t[ \t]*[-\w]/m, 'is indented with a tab; use spaces'],
];

/** The first such thing in a document that has a syntax error, up to the line after that error. */
export function findUsualCause(
  text: string,
  errorOffset: number,
): { offset: number; message: string } | undefined {
  const lineEnd = text.indexOf('\n', errorOffset);
  const nextLineEnd = lineEnd < 0 ? -1 : text.indexOf('\n', lineEnd + 1);
  const upToError = nextLineEnd < 0 ? text : text.slice(0, nextLineEnd);
  // Inside a block of text, such as a script in a ConfigMap, they are content.
  const blockStart = upToError.search(/[:-] +[|>][-+\d]* *\n/);
  const searched = blockStart < 0 ? upToError : upToError.slice(0, blockStart);
  const found = CAUSES.map(([pattern, message]) => ({ offset: searched.search(pattern), message }));
  return found.filter(({ offset }) => offset >= 0).sort((a, b) => a.offset - b.offset)[0];
}
