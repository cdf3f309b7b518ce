import fc from 'fast-check';
import { Asn, IPv4, IPv4CidrRange, IPv6, IPv6CidrRange, Pool, RangedSet } from 'ip-num';
import { expect, test } from 'vitest';
import { AddressSet } from '../../src/ip/index.js';
import { fromIpNum, toIpNumAddresses, toIpNumCidrs, toIpNumRanges } from '../../src/ip-num/index.js';
import { problemsOf } from '../support/inputs.js';
import { netOf, ruleArbitrary } from '../support/ip-oracle.js';

const range = RangedSet.fromRangeString;

test.each([
  { kind: 'an address', value: IPv4.fromString('255.0.0.1'), cidrs: ['255.0.0.1/32'] },
  { kind: 'an IPv6 address', value: IPv6.fromBigInt(1n), cidrs: ['::1/128'] },
  { kind: 'a mapped address', value: IPv6.fromBigInt(0xffff_0a00_0001n), cidrs: ['10.0.0.1/32'] },
  { kind: 'a CIDR with host bits', value: IPv4CidrRange.fromCidr('10.1.2.3/8'), cidrs: ['10.0.0.0/8'] },
  { kind: 'all of IPv6, not walked', value: IPv6CidrRange.fromCidr('::/0'), cidrs: ['::/0'] },
  { kind: 'a range', value: range('10.0.0.1-10.0.0.3'), cidrs: ['10.0.0.1/32', '10.0.0.2/31'] },
  { kind: 'a pool', value: Pool.fromRangeSet([range('::2-::3'), range('::-::1')]), cidrs: ['::/126'] },
  {
    kind: 'a mixed list',
    value: [IPv6.fromBigInt(2n), range('0.0.0.0-0.0.0.1')],
    cidrs: ['0.0.0.0/31', '::2/128'],
  },
])('fromIpNum reads $kind', ({ value, cidrs }) => {
  expect(fromIpNum(value).toCidrs()).toEqual(cidrs);
});

test('what is no address is refused', () => {
  const mixed = new RangedSet<any>(IPv4.fromNumber(1n), IPv6.fromBigInt(2n));
  const values: any = [Asn.fromNumber(1), '10.0.0.1', mixed, null];
  expect(problemsOf(() => fromIpNum(values)).map(({ path, code }) => `${path} ${code}`)).toEqual([
    'values[0] wrong-type',
    'values[1] wrong-type',
    'values[2] invalid-value',
    'values[3] wrong-type',
  ]);
  expect(problemsOf(() => fromIpNum('10.0.0.1' as any))).toMatchObject([{ path: 'values' }]);
  expect(problemsOf(() => toIpNumAddresses([] as any))).toMatchObject([{ path: 'set' }]);
});

test('ranges that overlap in part are subtracted', () => {
  const rest = fromIpNum(range('10.0.0.0-10.0.0.100')).subtract(fromIpNum(range('10.0.0.50-10.0.0.200')));
  expect(toIpNumRanges(rest).ipv4.map((part) => part.toRangeString())).toEqual(['10.0.0.0-10.0.0.49']);
});

test('CIDRs and ranges carry the numbers of the set, and give it back', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const set = AddressSet.fromIpBlocks(rule).subtract(AddressSet.from('::fffe:0:0/95'));
    const cidrs = Object.values(toIpNumCidrs(set)).flat();
    const nets = cidrs.map((cidr) => ({
      bits: Number(cidr.bitValue),
      first: cidr.getFirst().getValue(),
      length: Number(cidr.getPrefix().getValue()),
    }));
    expect(nets).toEqual(set.toCidrs().map(netOf));
    expect(fromIpNum(cidrs)).toEqual(set);
    expect(fromIpNum(Object.values(toIpNumRanges(set)).flat())).toEqual(set);
  });
  fc.assert(property, { seed: 8, numRuns: 20 });
});

test("addresses come one at a time, and include a family's last", () => {
  const [a, b, c, d] = toIpNumAddresses(AddressSet.from(['255.255.255.254/31', '::/0']));
  expect([a, b, c, d].map((address) => [address!.bitSize, address!.getValue()])).toEqual([
    [32, 2n ** 32n - 2n],
    [32, 2n ** 32n - 1n],
    [128, 0n],
    [128, 1n],
  ]);
});

test('IPv6 addresses that would be read back as IPv4 get no object', () => {
  const mapped = AddressSet.fromIpBlocks({ cidr: '::fffe:0:0/95', except: ['::fffe:0:0/96'] });
  expect([toIpNumCidrs(mapped).ipv6, toIpNumRanges(mapped).ipv6]).toEqual([[], []]);
  const straddling = AddressSet.from('::fffe:ffff:ffff-::ffff:0:1');
  expect([...toIpNumAddresses(straddling)].map((address) => address.getValue())).toEqual([0xfffe_ffff_ffffn]);
});
