import { V1IPBlock } from '@kubernetes/client-node/dist/gen/models/V1IPBlock.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InvalidInputError } from '../../src/core/index.js';
import * as ip from '../../src/ip/index.js';
import { fromIpNum, toIpNumAddresses, toIpNumCidrs, toIpNumRanges } from '../../src/ip-num/index.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';

const { AddressSet, ipBlockToCidrs, validateIpBlock } = ip;
const block = () => ({ cidr: '10.0.0.0/8', except: ['10.0.0.0/9'] });

test.each([
  { form: "client-node's model", value: Object.assign(new V1IPBlock(), block()) },
  { form: 'no prototype', value: Object.assign(Object.create(null), block()) },
  { form: 'frozen', value: deepFreeze([block()]) },
  { form: 'an undefined except', value: { cidr: '10.128.0.0/9', except: undefined } },
  { form: 'a null except', value: { cidr: '10.128.0.0/9', except: null } },
  {
    form: 'odd keys',
    value: { ...block(), ...JSON.parse('{"__proto__":1,"constructor":2,"valueOf":3,"edges":{}}') },
  },
])('$form is read like any block', ({ value }) => {
  expect(ipBlockToCidrs(value)).toEqual(['10.128.0.0/9']);
});

test('a wrong type in an option is named', () => {
  expect(problemsOf(() => ipBlockToCidrs([], { splitZeroPrefix: 'yes' as any }))).toMatchObject([
    { code: 'wrong-type', path: 'options.splitZeroPrefix' },
  ]);
  expect(problemsOf(() => ipBlockToCidrs([], true as any))).toMatchObject([
    { code: 'wrong-type', path: 'options' },
  ]);
});

test('whatever the arguments, a function returns or throws InvalidInputError', () => {
  const set = AddressSet.from('10.0.0.0/8');
  const { AddressSet: _, ...functions } = ip;
  const methods = (['union', 'intersect', 'subtract', 'has', 'contains', 'overlaps', 'equals'] as const).map(
    (name) => set[name].bind(set),
  );
  const calls: any[] = [
    ...Object.values(functions),
    ...methods,
    ...[AddressSet.from, AddressSet.fromIpBlocks, fromIpNum, toIpNumAddresses, toIpNumCidrs, toIpNumRanges],
  ];
  const anything = fc.anything({
    key: fc.constantFrom(
      'cidr',
      'except',
      'edges',
      'ipv4',
      'ipv6',
      'sets',
      'table',
      'strict',
      'type',
      'getFirst',
    ),
    values: [
      fc.constantFrom<unknown>(
        '::/0',
        '::1/128',
        'a',
        '',
        1,
        true,
        null,
        undefined,
        set,
        Symbol('a'),
        String,
      ),
    ],
    maxDepth: 2,
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withNullPrototype: true,
    withSparseArray: true,
    withTypedArray: true,
  });
  const property = fc.property(anything, anything, (first, second) => {
    expect(validateIpBlock(first as any)).toBeInstanceOf(Array);
    for (const call of calls) {
      try {
        call(first, second);
      } catch (error) {
        if (!(error instanceof InvalidInputError)) throw error;
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each(['9', ':', '.', '1:', '-', ' ', '/'])(
  'a megabyte of %j is refused, and only its start is quoted',
  (piece) => {
    const text = piece.repeat(1_000_000);
    const calls = [
      () => ipBlockToCidrs({ cidr: text }),
      () => AddressSet.from(text),
      () => AddressSet.from([]).has(text),
    ];
    for (const call of calls) expect(problemsOf(call)[0]!.message.length).toBeLessThan(250);
  },
);

test('a megabyte of leading zeros is read, as the API server would', () => {
  const zeros = '0'.repeat(1_000_000);
  expect(ipBlockToCidrs({ cidr: `${zeros}10.0.0.0/${zeros}8` })).toEqual(['10.0.0.0/8']);
  expect(validateIpBlock({ cidr: `${zeros}::/8` }, { strict: true })).toMatchObject([
    { code: 'sloppy-cidr' },
  ]);
});

test('cycles, shared parts and endless bad lists are refused', () => {
  const cycle: any[] = [];
  cycle.push(cycle);
  expect(validateIpBlock(cycle)).toMatchObject([{ code: 'wrong-type', path: '[0]' }]);
  const shared = Array(100_000).fill({ cidr: '::/0', except: Array(100_000).fill('::1/128') });
  expect(validateIpBlock(shared)).toMatchObject([{ code: 'too-large' }]);
  expect(problemsOf(() => ipBlockToCidrs({ cidr: '::/0', except: Array(2 ** 32 - 1) }))).toMatchObject([
    { code: 'too-large' },
  ]);
  expect(problemsOf(() => AddressSet.from(Array(2 ** 32 - 1))).at(-1)).toMatchObject({
    code: 'too-many-problems',
  });
});

test('a list too long to spread into a call is translated', () => {
  const blocks = Array.from({ length: 150_000 }, (_, at) => ({
    cidr: `${at >> 16}.${(at >> 8) & 255}.${at & 255}.1/32`,
  }));
  const set = AddressSet.fromIpBlocks(blocks);
  expect([set.toCidrs(), set.toIpBlocks(), ip.ipsetEntries(set).ipv4].map((list) => list.length)).toEqual([
    150_000, 150_000, 150_000,
  ]);
});
