import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { hashOf } from '../../src/nftables/names.js';
import { sha256 } from '../../src/nftables/sha256.js';
import { seededRandom } from '../bench/measure.js';

test("the hash is Node's SHA-256, at every length around the ends of blocks", () => {
  const random = seededRandom(1);
  for (const length of [...Array(130).keys(), 5000]) {
    const text = String.fromCharCode(...Array.from({ length }, () => random(128)));
    const hex = sha256(text).map((word) => (word >>> 0).toString(16).padStart(8, '0'));
    expect(hex.join('')).toBe(createHash('sha256').update(text).digest('hex'));
  }
});

test('texts that differ only outside ASCII, or that look like an escape, have different names', () => {
  const texts = [
    '\ud800',
    '\ud801',
    '\ufffd',
    '%55296;',
    '%37;55296;',
    '\u0100',
    '\0',
    '\u0001\0',
    '%',
    '%37;',
  ];
  expect(new Set(texts.map(hashOf)).size).toBe(texts.length);
});
