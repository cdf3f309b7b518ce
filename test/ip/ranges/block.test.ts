import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressSet, ipBlockToCidrs } from '../../../src/ip/index.js';

// Addresses at which a signed or an unsigned word wraps, and their neighbours.
const ADDRESSES = [
  '0.0.0.0',
  '0.0.0.1',
  '0.0.0.2',
  '127.255.255.254',
  '127.255.255.255',
  '128.0.0.0',
  '128.0.0.1',
  '255.255.255.253',
  '255.255.255.254',
  '255.255.255.255',
];
const prefix = fc.record({
  address: fc.constantFrom(...ADDRESSES),
  length: fc.constantFrom(0, 1, 2, 30, 31, 32),
});
const print = ({ address, length }) => `${address}/${length}`;

test('few excepts or many, a block is its cidr less each of them', () => {
  const property = fc.property(prefix, fc.array(prefix, { maxLength: 12, size: 'max' }), (outer, holes) => {
    const cidr = print(outer);
    const whole = AddressSet.from([cidr]);
    const except = holes
      .filter(({ address, length }) => length > outer.length && whole.has(address))
      .map(print);
    const expected = whole.subtract(AddressSet.from(except));
    for (const list of [except, Array(30).fill(except).flat()]) {
      const block = { cidr, except: list };
      expect(ipBlockToCidrs(block)).toEqual(expected.toCidrs());
      expect(AddressSet.fromIpBlocks(block).equals(expected)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
