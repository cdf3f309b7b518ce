import type { Section } from './manifest-text.js';

/** Cuts at each line that starts with `---`, as kubectl does before it reads any YAML. */
export function* splitDocuments(whole: Section): Generator<Section> {
  let start = 0;
  for (const match of whole.text.matchAll(/(?:^|\n)---(?=[ \t\n#]|$)/g)) {
    const end = match.index + match[0].length;
    yield whole.slice(start, end - 3);
    start = end;
  }
  yield whole.slice(start, whole.text.length);
}

/** Cuts JSON values that follow one another, as `jq` prints them. Anything else gives no parts. */
export function splitJsonValues(section: Section): Section[] {
  const { text } = section;
  if (!/^[\s\uFEFF]*[{[]/.test(text) || !/[}\]][\s\uFEFF]*[{[]/.test(text)) return [];
  const opening = /[\s\uFEFF]*(?=[{[])/y;
  const nextValue = (from: number): number => {
    opening.lastIndex = from;
    return opening.test(text) ? opening.lastIndex : -1;
  };
  const parts: Section[] = [];
  let start = 0;
  for (let open = nextValue(0); open >= 0; ) {
    const end = endOfJsonValue(text, open);
    open = end < 0 ? -1 : nextValue(end);
    if (open < 0) break;
    parts.push(section.slice(start, end));
    start = open;
  }
  if (start > 0) parts.push(section.slice(start, text.length));
  return parts;
}

/** The offset after the bracket that closes the one at `open`, or -1 where the text is plainly no JSON. */
function endOfJsonValue(text: string, open: number): number {
  if (text.startsWith('{{', open)) return -1;
  let depth = 0;
  let inString = false;
  for (let index = open; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if (character === "'" || character === '#') return -1;
    else if ((character === '}' || character === ']') && --depth === 0) return index + 1;
  }
  return -1;
}
