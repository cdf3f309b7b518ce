import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressSet, ipBlockToCidrs, ipsetEntries } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';
import {
  addressesAround,
  cidrsOf,
  covers,
  isMappedText,
  netOf,
  netText,
  ruleAllows,
  ruleArbitrary,
  sizeOf,
} from '../support/ip-oracle.js';

test('the founding rule gives 26 CIDRs and 6 ipset entries, and allows just its two hosts', () => {
  const rule = [
    { cidr: '0.0.0.0/0', except: ['10.125.0.0/19', '10.190.0.0/15'] },
    { cidr: '10.125.13.88/32' },
    { cidr: '10.190.4.36/32' },
  ];
  expect(ipBlockToCidrs(rule)).toHaveLength(26);
  expect(ipsetEntries(rule)).toEqual({
    ipv4: [
      { cidr: '0.0.0.0/1', nomatch: false },
      { cidr: '10.125.0.0/19', nomatch: true },
      { cidr: '10.125.13.88/32', nomatch: false },
      { cidr: '10.190.0.0/15', nomatch: true },
      { cidr: '10.190.4.36/32', nomatch: false },
      { cidr: '128.0.0.0/1', nomatch: false },
    ],
    ipv6: [],
  });
  const set = AddressSet.fromIpBlocks(rule);
  const near = ['10.125.13.87', '10.125.13.88', '10.125.13.89', '10.190.4.35', '10.190.4.36', '10.190.4.37'];
  expect(near.filter((address) => set.has(address))).toEqual(['10.125.13.88', '10.190.4.36']);
});

test('splitZeroPrefix splits a /0 of either family, also one that a union made', () => {
  const halves = ['0.0.0.0/1', '128.0.0.0/1', '::/1', '8000::/1'];
  const whole = ['0.0.0.0/0', '::/0'];
  for (const blocks of [halves, whole].map((cidrs) => cidrs.map((cidr) => ({ cidr })))) {
    expect(ipBlockToCidrs(blocks)).toEqual(whole);
    expect(ipBlockToCidrs(blocks, { splitZeroPrefix: true })).toEqual(halves);
  }
});

test.each<any>(fixture('ip/rules.json'))('$name', ({ blocks, cidrs, allowed, denied }) => {
  expect(ipBlockToCidrs(blocks)).toEqual(cidrs);
  expect(ipBlockToCidrs([...blocks].reverse())).toEqual(cidrs);
  const set = AddressSet.fromIpBlocks(blocks);
  expect(ipBlockToCidrs(set)).toEqual(cidrs);
  expect([...allowed, ...denied].filter((address) => set.has(address))).toEqual(allowed);
});

test.each<any>(fixture('ip/spellings.json'))(
  'reads $block as the API server does',
  ({ block, cidrs, problems }) => {
    if (cidrs) expect(ipBlockToCidrs(block)).toEqual(cidrs);
    else expect(problemsOf(() => ipBlockToCidrs(block)).map(({ path }) => path)).toEqual(problems);
  },
);

test('CIDRs mean the rule, are canonical and ascending, and no two could be one', () => {
  const property = fc.property(ruleArbitrary, (rule) => {
    const cidrs = ipBlockToCidrs(rule);
    const probes = addressesAround(cidrsOf(rule)).filter((address) => !isMappedText(address));
    expect(probes.filter((address) => cidrs.some((cidr) => covers(cidr, address)))).toEqual(
      probes.filter((address) => ruleAllows(rule, address)),
    );
    const nets = cidrs.map(netOf);
    expect(nets.map((net) => netText({ ...net, first: net.first - (net.first % sizeOf(net)) }))).toEqual(
      cidrs,
    );
    const wrong = nets.slice(1).filter((net, index) => {
      const before = nets[index]!;
      if (before.bits !== net.bits) return before.bits > net.bits;
      const areHalves = before.length === net.length && (before.first ^ net.first) === sizeOf(net);
      return areHalves || before.first + sizeOf(before) > net.first;
    });
    expect(wrong).toEqual([]);
  });
  fc.assert(property, { seed: 3 });
});
