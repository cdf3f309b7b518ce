import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { AddressSet, ipBlockToCidrs } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';
import {
  addressesAround,
  addressText,
  cidrsOf,
  isMappedText,
  netOf,
  ruleAllows,
  ruleArbitrary,
  sizeOf,
} from '../support/ip-oracle.js';

const { from, fromIpBlocks } = AddressSet;

test.each<any>(fixture('ip/sets.json'))('set case %#', ({ a, b, ...expected }) => {
  expect(from(a).union(from(b)).toCidrs()).toEqual(expected.union);
  expect(from(a).intersect(from(b)).toCidrs()).toEqual(expected.intersect);
  expect(from(a).subtract(from(b)).toCidrs()).toEqual(expected.subtract);
});

test('every operation agrees with the rules, asked address by address', () => {
  const property = fc.property(ruleArbitrary, ruleArbitrary, (ruleA, ruleB) => {
    const [a, b] = [fromIpBlocks(ruleA), fromIpBlocks(ruleB)];
    const sets = [a.union(b), a.intersect(b), a.subtract(b), a.complement()];
    const probes = addressesAround(cidrsOf([...ruleA, ...ruleB])).map((address) => ({
      address,
      inA: ruleAllows(ruleA, address),
      inB: ruleAllows(ruleB, address),
    }));
    const asked = probes.filter(({ address }) => !isMappedText(address));
    expect(asked.map(({ address }) => sets.map((set) => set.has(address)))).toEqual(
      asked.map(({ inA, inB }) => [inA || inB, inA && inB, inA && !inB, !inA]),
    );
    expect([a.contains(b), a.overlaps(b), a.equals(b), a.isEmpty()]).toEqual([
      probes.every(({ inA, inB }) => inA || !inB),
      probes.some(({ inA, inB }) => inA && inB),
      probes.every(({ inA, inB }) => inA === inB),
      probes.every(({ inA }) => !inA),
    ]);
    expect(a.subtract(b).union(a.intersect(b))).toEqual(a);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('ranges, CIDRs and size describe the same set', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const set = fromIpBlocks(rule).subtract(from('::fffe:0:0/95'));
    expect(from(set.toCidrs())).toEqual(set);
    expect(from(set.toRanges().map(({ first, last }) => `${first}-${last}`))).toEqual(set);
    const size = { ipv4: 0n, ipv6: 0n };
    for (const net of set.toCidrs().map(netOf)) size[net.bits === 32 ? 'ipv4' : 'ipv6'] += sizeOf(net);
    expect(set.size()).toEqual(size);
  });
  fc.assert(property, { seed: 2 });
});

test.each([
  { bits: 32, base: 0n, step: 1n },
  { bits: 32, base: 0n, step: 1n << 19n },
  { bits: 128, base: (1n << 64n) - 4000n, step: 1n },
  { bits: 128, base: 0n, step: 1n << 115n },
  { bits: 128, base: 1n << 127n, step: (1n << 58n) + 3n },
] as const)('a long list is sorted: $bits bits, steps of $step', ({ bits, base, step }) => {
  for (const count of [20, 25, 300, 5000]) {
    const slots = fc.sample(fc.noBias(fc.nat(4095)), { seed: count, numRuns: count });
    const text = (slot: number) => addressText(bits, base + BigInt(2 * slot) * step);
    const ascending = [...new Set(slots)].sort((a, b) => a - b);
    expect(from(slots.map(text)).toCidrs()).toEqual(ascending.map((slot) => `${text(slot)}/${bits}`));
  }
});

test('IPv6 is printed as RFC 5952 says, for every pattern of zero groups', () => {
  for (let pattern = 0; pattern < 256; pattern++) {
    const groups = ['1', 'AB', '0abc', 'f00d', '10', '100', '1000', '00ff'].map((group, index) =>
      (pattern >> index) & 1 ? group : '0',
    );
    const written = groups.join(':');
    expect(from(written).toCidrs()).toEqual([`${addressText(128, netOf(written).first)}/128`]);
  }
});

test.each([
  { entry: '010.0.0.1', cidrs: ['10.0.0.1/32'] },
  { entry: '::1', cidrs: ['::1/128'] },
  { entry: '0.0.0.0-255.255.255.255', cidrs: ['0.0.0.0/0'] },
  { entry: '10.0.0.5-10.0.0.5', cidrs: ['10.0.0.5/32'] },
  { entry: '::ffff:10.0.0.0-::ffff:a00:1', cidrs: ['10.0.0.0/31'] },
  { entry: '10.0.0.0-::ffff:a00:1', cidrs: ['10.0.0.0/31'] },
  { entry: '::-::ffff:ffff:ffff', cidrs: ['::/80'] },
])('from reads $entry', ({ entry, cidrs }) => {
  expect(from(entry).toCidrs()).toEqual(cidrs);
});

test('from takes any iterable, and names each bad entry', () => {
  expect(from(new Set(['10.0.0.1', '10.0.0.0']).values()).toCidrs()).toEqual(['10.0.0.0/31']);
  const entries: any = ['10.0.0.2-10.0.0.1', '::1', '10.0.0.1-::1', '', '10.0.0.0/8-11.0.0.0', 7, null];
  expect(problemsOf(() => from(entries)).map(({ path, code }) => `${path} ${code}`)).toEqual([
    'entries[0] invalid-value',
    'entries[2] invalid-value',
    'entries[3] invalid-value',
    'entries[4] invalid-value',
    'entries[5] wrong-type',
    'entries[6] wrong-type',
  ]);
});

test('the families are separate spaces', () => {
  expect(from('0.0.0.0/0').has('::1')).toBe(false);
  expect(from('::/0').has('0.0.0.1')).toBe(false);
  expect(from([]).complement().size()).toEqual({ ipv4: 2n ** 32n, ipv6: 2n ** 128n });
});

describe('IPv4-mapped addresses', () => {
  const mappedOnly = fromIpBlocks({ cidr: '::fffe:0:0/95', except: ['::fffe:0:0/96'] });

  test('are asked about as IPv4', () => {
    expect(from('10.0.0.0/8').has('::ffff:10.0.0.1')).toBe(true);
    expect(from('::/0').has('::ffff:10.0.0.1')).toBe(false);
  });

  test('never turn into IPv4 when an IPv6 set is printed and read back', () => {
    const rest = fromIpBlocks({ cidr: '::/0', except: ['::fffe:0:0/96'] });
    expect(rest.toCidrs()).toHaveLength(95);
    expect(from(rest.toCidrs())).toEqual(from('::/0').subtract(from('::fffe:0:0/95')));
    expect(from('::fffe:ffff:ffff-::ffff:0:5').toCidrs()).toEqual(['::fffe:ffff:ffff/128']);
    expect(mappedOnly.toCidrs()).toEqual([]);
  });

  test('stay in the arithmetic, and in output that names its family', () => {
    expect(mappedOnly.union(from('::fffe:0:0/96')).toCidrs()).toEqual(['::fffe:0:0/95']);
    expect(mappedOnly.toRanges()).toEqual([
      { family: 'ipv6', first: '::ffff:0:0', last: '::ffff:ffff:ffff' },
    ]);
  });
});

describe('as a value', () => {
  const set = from(['10.0.0.0/8', '::1']);

  test('it prints its CIDRs', () => {
    expect(JSON.stringify({ set })).toBe('{"set":["10.0.0.0/8","::1/128"]}');
    expect(String(set)).toBe('10.0.0.0/8,::1/128');
    expect(inspect(set)).toBe('AddressSet { 10.0.0.0/8, ::1/128 }');
  });

  test('it is deeply equal to just the sets with its addresses', () => {
    expect(set).toStrictEqual(from(['0::1', '10.128.0.0/9', '10.0.0.0-10.127.255.255']));
    expect(set).not.toEqual(from(['10.0.0.0/8', '::2']));
    expect(from('0.0.0.0/0')).not.toEqual(from('::/0'));
  });

  test('it may be frozen', () => {
    const frozen = deepFreeze(from(['10.0.0.0/9', '::/0']));
    expect(frozen.union(set).toIpBlocks()).toEqual([{ cidr: '10.0.0.0/8' }, { cidr: '::/0' }]);
  });

  test('it works with a second copy of the package', async () => {
    vi.resetModules();
    const copy = await import('../../src/ip/index.js');
    const foreign = copy.AddressSet.from('10.0.0.0/9');
    expect(foreign).not.toBeInstanceOf(AddressSet);
    expect(set.subtract(foreign).toCidrs()).toEqual(['10.128.0.0/9', '::1/128']);
    expect(ipBlockToCidrs(foreign)).toEqual(['10.0.0.0/9']);
  });

  test('a clone or `new` gives a clear error', () => {
    expect(() => set.union(structuredClone(set))).toThrow('other: expected an AddressSet');
    expect(() => new (AddressSet as any)('10.0.0.0/8')).toThrow('AddressSet.from');
  });
});

test.each(['', '10.0.0.0/8', '10.0.0', 'fe80::1%eth0', ' ::1', '1.2.3.4:80', '١.2.3.4'])(
  'has refuses %j',
  (text) => {
    expect(problemsOf(() => from([]).has(text))).toMatchObject([{ code: 'invalid-value', path: 'address' }]);
  },
);
