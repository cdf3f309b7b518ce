import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesToText, decodeBase64, encodeBase64, encodeUtf8 } from '../../../src/internal/data/base64.js';

test('bytes are encoded and decoded as Node does', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    const text = Buffer.from(bytes).toString('base64');
    expect(encodeBase64(bytes)).toBe(text);
    expect(decodeBase64(text)).toEqual(bytes);
    expect(decodeBase64(text.replace(/.{3}/g, '$&\r\n'))).toEqual(bytes);
    expect(bytesToText(bytes)).toBe(Buffer.from(bytes).toString('latin1'));
  });
  fc.assert(property, { seed: 1 });
});

test('text is encoded as Node does, half surrogate pairs included', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.nat(9), (whole, cut) => {
    const text = whole.slice(cut);
    expect([...encodeUtf8(text)]).toEqual([...Buffer.from(text)]);
  });
  fc.assert(property, { seed: 1 });
});

test.each(['YQ', 'YQ=', 'Y===', '====', 'YQ==YQ==', 'Y Q=', 'a-_b', 'é123'])('%j is not base64', (text) => {
  expect(decodeBase64(text)).toBeUndefined();
});
