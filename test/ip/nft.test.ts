import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nftElements, nftScript } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';
import { addressesAround, cidrsOf, netOf, ruleAllows, ruleArbitrary, sizeOf } from '../support/ip-oracle.js';

function intervalOf(element: string) {
  const [first, last = first] = element.split('-').map(netOf);
  return { bits: first!.bits, start: first!.first, end: last!.first + sizeOf(last!) };
}

function allowedBy(elements: string[], addresses: string[]): string[] {
  const intervals = elements.map(intervalOf);
  return addresses.filter((address) => {
    const { bits, first } = netOf(address);
    return intervals.some(
      (interval) => interval.bits === bits && interval.start <= first && first < interval.end,
    );
  });
}

test.each<any>(fixture('ip/rules.json'))('$name', ({ blocks, ranges, allowed, denied }) => {
  const { ipv4, ipv6 } = nftElements(blocks);
  expect({ ipv4: ipv4.length, ipv6: ipv6.length }).toEqual(ranges);
  expect(allowedBy([...ipv4, ...ipv6], [...allowed, ...denied])).toEqual(allowed);
});

test('elements mean the rule, and never overlap or touch', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const { ipv4, ipv6 } = nftElements(rule);
    const probes = addressesAround(cidrsOf(rule));
    expect(allowedBy([...ipv4, ...ipv6], probes)).toEqual(
      probes.filter((address) => ruleAllows(rule, address)),
    );
    for (const intervals of [ipv4.map(intervalOf), ipv6.map(intervalOf)]) {
      expect(intervals.slice(1).filter(({ start }, index) => start <= intervals[index]!.end)).toEqual([]);
    }
  });
  fc.assert(property, { seed: 5 });
});

test('an element is an address if it can be, else a prefix, else a range', () => {
  const cidrs = ['1.1.1.1/32', '2.0.0.0/8', '4.0.0.1/32', '4.0.0.2/32', '::/0'];
  expect(nftElements(cidrs.map((cidr) => ({ cidr })))).toEqual({
    ipv4: ['1.1.1.1', '2.0.0.0/8', '4.0.0.1-4.0.0.2'],
    ipv6: ['::/0'],
  });
});

test('the script flushes each set, and adds nothing to an empty one', () => {
  const block = { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] };
  expect(
    nftScript(block, { table: 'kube', tableFamily: 'bridge', sets: { ipv4: 'a', ipv6: 'b' } }).split('\n'),
  ).toEqual([
    'add table bridge kube',
    'add set bridge kube a { type ipv4_addr; flags interval; }',
    'flush set bridge kube a',
    'add element bridge kube a {',
    '  10.0.0.0/16,',
    '  10.2.0.0-10.255.255.255',
    '}',
    'add set bridge kube b { type ipv6_addr; flags interval; }',
    'flush set bridge kube b',
    '',
  ]);
});

test.each([
  '',
  'a b',
  'a;flush ruleset',
  'a\n',
  'a{',
  '$a',
  '@a',
  'a#',
  '"a"',
  '1a',
  'policy',
  'a'.repeat(256),
])('the name %j is refused', (name) => {
  const options: any = { table: name, tableFamily: name, sets: { ipv4: name } };
  expect(problemsOf(() => nftScript([], options)).map(({ path }) => path)).toEqual([
    'options.table',
    'options.tableFamily',
    'options.sets.ipv4',
  ]);
});
