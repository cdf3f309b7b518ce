import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyDefaults, compareQuantities, parseQuantity } from '../../src/defaults/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';

function storedForms(quantity: unknown) {
  const spec = { overhead: { cpu: quantity }, volumes: [{ emptyDir: { sizeLimit: quantity } }] };
  const stored = applyDefaults({ apiVersion: 'v1', kind: 'Pod', spec }).spec;
  return [stored.overhead.cpu, stored.volumes[0]!.emptyDir.sizeLimit];
}

const rows: any[] = fixture('update/quantities.json');

test.each(rows.filter((row) => row.elsewhere !== null))('$sent is stored as the server stores it', (row) => {
  expect(storedForms(row.sent)).toEqual([row.inResourceList, row.elsewhere]);
  expect(parseQuantity(row.sent).text).toBe(row.elsewhere);
});

test.each(rows.filter((row) => row.elsewhere === null))(
  '$sent is refused as the server refuses it',
  ({ sent }) => {
    expect(problemsOf(() => storedForms(sent)).map(({ code, path }) => [code, path])).toEqual([
      ['invalid-value', 'spec.overhead.cpu'],
      ['invalid-value', 'spec.volumes[0].emptyDir.sizeLimit'],
    ]);
    expect(problemsOf(() => parseQuantity(sent))).toMatchObject([
      { code: 'invalid-value', path: 'quantity' },
    ]);
  },
);

test.each([
  ['-1500m', { text: '-1500m', value: -1.5, digits: '-15', exponent: -1 }],
  ['0Gi', { text: '0', value: 0, digits: '0', exponent: 0 }],
  ['0.1n', { text: '1n', value: 1e-9, digits: '1', exponent: -9 }],
  [2000, { text: '2k', value: 2000, digits: '2', exponent: 3 }],
])('%s has an exact value', (quantity, parsed) => {
  expect(parseQuantity(quantity)).toEqual(parsed);
});

test('values and their order agree with whole numbers of nanounits', () => {
  const units: [string, bigint][] = [
    ['n', 1n],
    ['m', 10n ** 6n],
    ['', 10n ** 9n],
    ['k', 10n ** 12n],
    ['e3', 10n ** 12n],
    ['Ki', 1024n * 10n ** 9n],
    ['Mi', 1024n ** 2n * 10n ** 9n],
  ];
  const quantity = fc
    .tuple(
      fc.constantFrom(1n, -1n),
      fc.constantFrom(0, 1, 999, 1000, 1024),
      fc.constantFrom('000', '001', '024', '500', '999'),
      fc.constantFrom(...units),
    )
    .map(([sign, whole, fraction, [suffix, unit]]) => ({
      text: `${sign < 0n ? '-' : ''}${whole}.${fraction}${suffix}`,
      nanos: sign * ((BigInt(`${whole}${fraction}`) * unit + 999n) / 1000n),
    }));
  const property = fc.property(quantity, quantity, (a, b) => {
    const { digits, exponent, text } = parseQuantity(a.text);
    expect(BigInt(digits) * 10n ** BigInt(exponent + 9)).toBe(a.nanos);
    expect(compareQuantities(text, a.text)).toBe(0);
    expect(compareQuantities(a.text, b.text)).toBe(Math.sign(Number(a.nanos - b.nanos)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('huge exponents and a megabyte of digits need no huge number', () => {
  const nines = '9'.repeat(1_000_000);
  expect(compareQuantities('1e900000000', '9e899999999')).toBe(1);
  expect(storedForms('1e-900000000')).toEqual(['1e-3', '1e-9']);
  expect(storedForms(`${nines}Ki`)).toEqual(['9223372036854775807', '9223372036854775807']);
  expect(storedForms(`0.${nines}Ki`)).toEqual(['1Ki', '1Ki']);
  expect(compareQuantities(`${nines}.${nines}`, '1e1000000')).toBe(0);
  expect(problemsOf(() => parseQuantity(`${nines}x`))[0]!.message.length).toBeLessThan(200);
});

test.each([undefined, null, true, {}, 1n])('%s is no quantity', (value: any) => {
  expect(problemsOf(() => compareQuantities('1', value))).toMatchObject([{ code: 'wrong-type', path: 'b' }]);
});
