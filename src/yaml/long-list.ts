import { isFields } from '../internal/data/values.js';
import { readSimpleBlock } from './simple-block.js';

const LONG = 100_000;
const ITEMS = /^items: *\n( *)- /m;
const PLACEHOLDER = 'read-apart';

/**
 * Reads a long `List`, as `kubectl get -o yaml` prints it, item by item: a syntax tree takes a hundred times
 * its text's size, and most items need none. `readPart` gives `undefined` for a text that has an error when it
 * stands alone, as one cut inside a quote does. So does this, and the document is then read whole.
 */
export function readLongList(text: string, readPart: (part: string) => unknown): unknown {
  const match = text.length > LONG ? ITEMS.exec(text) : null;
  const indent = match?.[1];
  if (!match || indent === undefined) return undefined;
  const start = text.indexOf('\n', match.index) + 1;
  const length = text.slice(start).search(/\n(?![ #\n]|- )/) + 1 || text.length - start;
  const [before, after] = [text.slice(0, match.index), text.slice(start + length)];
  const list = readSimpleBlock(`${before}items: ${PLACEHOLDER}\n${after}`);
  if (!isFields(list) || list.items !== PLACEHOLDER || after.includes(PLACEHOLDER)) return undefined;

  const items: unknown[] = [];
  for (const part of text.slice(start, start + length).split(new RegExp(`(?<=\\n)(?=${indent}- )`))) {
    const read = readPart(part);
    if (!Array.isArray(read)) return undefined;
    for (const item of read) items.push(item);
  }
  return { ...list, items };
}
