import { isAbsent, isFields } from '../../internal/data/values.js';

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const TAGS = { text: 1, other: 2, list: 3, object: 4, key: 5, end: 6 } as const;

/** The length of a digest. Its first half is a digest too. */
export const DIGEST_LENGTH = 10;

/**
 * A 60-bit hash of a JSON value, which ignores key order and null fields. It is not cryptographic, so it
 * detects accidental changes only. Stamps store it, so it must never change.
 */
export function digestOf(value: unknown): string {
  const hash = new Hash();
  hash.addValue(value);
  return hash.finish();
}

/** Two 32-bit lanes of multiply and shift. */
class Hash {
  private readonly lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  addValue(value: unknown): void {
    if (typeof value === 'string') this.addText(TAGS.text, value);
    else if (Array.isArray(value)) {
      this.addText(TAGS.list, '');
      for (const item of value) this.addValue(item);
      this.addText(TAGS.end, '');
    } else if (isFields(value)) {
      this.addText(TAGS.object, '');
      for (const key of Object.keys(value).sort()) {
        if (isAbsent(value[key])) continue;
        this.addText(TAGS.key, key);
        this.addValue(value[key]);
      }
      this.addText(TAGS.end, '');
    } else this.addText(TAGS.other, String(value ?? null));
  }

  private addText(tag: number, text: string): void {
    let first = this.lanes[0] as number;
    let second = this.lanes[1] as number;
    for (let index = -1; index < text.length; index++) {
      const word = index < 0 ? text.length * 8 + tag : text.charCodeAt(index);
      first = Math.imul(first ^ word, 0x9e3779b1);
      first ^= first >>> 15;
      second = Math.imul(second ^ word, 0x85ebca77);
      second ^= second >>> 13;
    }
    this.lanes[0] = first;
    this.lanes[1] = second;
  }

  finish(): string {
    // A few more rounds spread the last character over every bit.
    this.addText(TAGS.end, '...');
    let text = '';
    for (const lane of this.lanes) {
      for (let shift = 26; shift >= 2; shift -= 6) text += DIGITS[(lane >>> shift) & 63];
    }
    return text;
  }
}
