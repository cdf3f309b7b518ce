import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/nftables/sha256.js';
import { seededRandom } from '../bench/measure.js';

test("the hash is Node's SHA-256, at every length around the ends of blocks", () => {
  const random = seededRandom(1);
  for (const length of [...Array(130).keys(), 5000]) {
    const text = String.fromCharCode(...Array.from({ length }, () => random(0x10000)));
    const hex = sha256(text).map((word) => (word >>> 0).toString(16).padStart(8, '0'));
    expect(hex.join('')).toBe(
      createHash('sha256').update(Buffer.from(text, 'utf16le').swap16()).digest('hex'),
    );
  }
});
