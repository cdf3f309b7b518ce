// Anchors and tags, which stand before the value that they describe.

import { Char, endsFlowEntry, isBlank, isOpening } from './characters.js';
import type { Cursor } from './cursor.js';
import { TAG_PREFIX } from './tags.js';

export interface Properties {
  readonly offset: number;
  anchor: string | undefined;
  /** In full: `!!str` is `tag:yaml.org,2002:str`. */
  tag: string | undefined;
}

/** Reads the anchor or tag at the cursor, and adds it to those that came before. */
export function readProperty(cursor: Cursor, earlier: Properties | undefined): Properties {
  const { text, offset } = cursor;
  const properties = earlier ?? { offset, anchor: undefined, tag: undefined };
  const field = cursor.code === Char.Ampersand ? 'anchor' : 'tag';
  cursor.offset = endOfName(text, offset);
  const written = text.slice(offset, cursor.offset);
  const value = field === 'anchor' ? anchorName(written) : expandTag(written, cursor.code);
  if (!value || isOpening(cursor.code))
    cursor.report(offset, `this is no valid ${field}; quote text that starts with "${text[offset]}"`);
  else if (properties[field] !== undefined) cursor.report(offset, `a value may have only one ${field}`);
  properties[field] = value;
  return properties;
}

/** The offset after the anchor, alias or tag that starts at `start`. */
export function endOfName(text: string, start: number): number {
  const isVerbatimTag = text.startsWith('!<', start);
  for (let offset = start + 1; ; offset++) {
    const code = text.charCodeAt(offset);
    if (isBlank(code) || (!isVerbatimTag && (endsFlowEntry(code) || isOpening(code)))) return offset;
    if (isVerbatimTag && code === Char.Greater) return offset + 1;
  }
}

/** kubectl would end the name at a `:` or `?`, and take the rest for the value. */
function anchorName(written: string): string | undefined {
  return /^&[\w-]+[:?]/.test(written) ? undefined : written.slice(1);
}

/** A tag has the characters of a URI. A named handle such as `!e!` needs `%TAG`, which kubectl does not read. */
const BAD_TAG = /[^-\w;/?:@&=+$,.!~*'()[\]#%]|%(?![\da-f]{2})|^![\w-]+!/i;

function expandTag(written: string, next: number): string | undefined {
  // kubectl would take these two characters for part of the tag.
  if (next === Char.Comma || next === Char.CloseBracket) return undefined;
  const tag = written.startsWith('!<') && written.endsWith('>') ? written.slice(2, -1) : written;
  if (BAD_TAG.test(tag) || tag === '!!') return undefined;
  return written.startsWith('!!') ? TAG_PREFIX + tag.slice(2) : tag;
}
