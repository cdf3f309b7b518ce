import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressSet, ipsetEntries, validateIpBlock } from '../../../src/ip/index.js';
import { cidrsOf, ruleArbitrary } from '../../support/ip-oracle.js';

const { from, fromIpBlocks } = AddressSet;

test('"everything but these" is one block for each family', () => {
  const kept = ['10.0.0.0/8', '169.254.169.254/32', '172.16.0.0/12', '192.168.0.0/16'];
  expect(
    from([...kept, 'fc00::/7'])
      .complement()
      .toIpBlocks(),
  ).toStrictEqual([
    { cidr: '0.0.0.0/0', except: kept },
    { cidr: '::/0', except: ['fc00::/7'] },
  ]);
});

test('hosts far apart are blocks of their own', () => {
  expect(from(['8.8.8.8', '1.1.1.1']).toIpBlocks()).toStrictEqual([
    { cidr: '1.1.1.1/32' },
    { cidr: '8.8.8.8/32' },
  ]);
});

test('an empty set gives a block that allows nothing, since no peers would allow everyone', () => {
  const blocks = from([]).toIpBlocks();
  expect(blocks).toHaveLength(1);
  expect(fromIpBlocks(blocks).isEmpty()).toBe(true);
});

test('the blocks are strictly valid, give the set back, and are no longer than its CIDRs or entries', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const set = fromIpBlocks(rule).subtract(from('::/80'));
    fc.pre(!set.isEmpty());
    const blocks = set.toIpBlocks();
    expect(validateIpBlock(blocks, { strict: true })).toEqual([]);
    expect(fromIpBlocks(blocks)).toEqual(set);
    const entries = Object.values(ipsetEntries(set)).flat();
    expect(cidrsOf(blocks).length).toBeLessThanOrEqual(Math.min(set.toCidrs().length, entries.length));
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('around the IPv4-mapped addresses, the blocks are exact but for a part of those', () => {
  const mapped = from('::fffe:0:0/95').subtract(from('::fffe:0:0/96'));
  const pieces = [
    mapped,
    from('::fffe:ffff:ffff-::ffff:0:9'),
    ...[
      '::/0',
      '::/81',
      '::fffc:0:0/95',
      '::fffe:0:0/97',
      '::fffe:8000:0/97',
      '::fffe:0:1',
      '::1:0:0:0/80',
    ].map(from),
  ];
  for (let chosen = 0; chosen < 2 ** pieces.length; chosen++) {
    const set = pieces
      .filter((_, index) => (chosen >> index) & 1)
      .reduce((sum, piece) => sum.union(piece).subtract(sum.intersect(piece)), from([]));
    const blocks = set.toIpBlocks();
    expect(validateIpBlock(blocks, { strict: true })).toEqual([]);
    expect(fromIpBlocks(blocks)).toEqual(set.contains(mapped) ? set : set.subtract(mapped));
  }
});
