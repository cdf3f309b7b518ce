// The only ways in which a key, a group's name or a path becomes part of the text for nft. nft cannot quote
// a name and has no escape in a comment, so names are hashes, and comments have only harmless characters.

import { sha256 } from './sha256.js';

const DIGITS = '0123456789abcdefghijklmnopqrstuv';
const HASH_LENGTH = 32;
/** In bytes. Our comments are ASCII. */
const LONGEST_COMMENT = 128;
const PLAIN_WORD = /^[\w./[\]-]+$/;
const UNSAFE_CHARACTERS = /[^\w./[\]()=!, -]/g;

/** 160 bits of a text's SHA-256. Tenants choose the texts, and must not be able to find two with one hash. */
export function hashOf(text: string): string {
  const words = sha256(toAscii(text));
  const codes = new Array<number>(HASH_LENGTH);
  // Each of the eight words gives four digits of five bits.
  for (let digit = 0; digit < HASH_LENGTH; digit++)
    codes[digit] = DIGITS.charCodeAt(((words[digit >> 2] as number) >>> (5 * (digit & 3))) & 31);
  return String.fromCharCode(...codes);
}

/** Escapes `%` and all but printable ASCII. Unlike UTF-8, this keeps texts with unpaired surrogates distinct. */
function toAscii(text: string): string {
  return text.replace(/[^ -$&-~]/g, (unit) => `%${unit.charCodeAt(0)};`);
}

/** The comment of a policy's rule: `KEY PATH` if that is plain and fits, or else its start and a hash. */
export function ruleComment(key: string, path: string): string {
  const text = `${key} ${path}`;
  if (text.length <= LONGEST_COMMENT && PLAIN_WORD.test(key) && PLAIN_WORD.test(path)) return text;
  const hash = ` #${hashOf(JSON.stringify([key, path]))}`;
  return harmless(text, LONGEST_COMMENT - hash.length) + hash;
}

/** A comment that shows people which group a set belongs to. Nothing reads it back. */
export function setComment(group: string): string {
  return harmless(group, LONGEST_COMMENT) || '?';
}

function harmless(text: string, length: number): string {
  return text.slice(0, length).replace(UNSAFE_CHARACTERS, '?');
}
