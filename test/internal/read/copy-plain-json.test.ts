import fc from 'fast-check';
import { expect, test } from 'vitest';
import { copyPlainJson } from '../../../src/internal/read/copy-plain-json.js';

test('parsed JSON is copied whole', () => {
  const property = fc.property(fc.json(), (text) => {
    const value = { spec: JSON.parse(text) };
    fc.pre(!/"(__proto__|constructor)":/.test(text));
    expect(copyPlainJson(value)).toEqual(value);
  });
  fc.assert(property, { seed: 7 });
});

test.each(
  [
    new Date(0),
    new Map(),
    Object.create(null),
    undefined,
    [undefined],
    Number.NaN,
    1n,
    JSON.parse('{"__proto__":1}'),
  ].map((value) => [value]),
)('anything else is left to the general copy (%#)', (value) =>
  expect(copyPlainJson({ spec: [{ value }] })).toBeUndefined(),
);
