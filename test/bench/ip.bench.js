// Our address work beside each npm peer that can do it, from text to text, as times faster than the fastest.
//
// Inputs are seeded. Every result is checked equal to ours before it is timed. Each peer is used in its
// fastest fair way: cidr-tools with its validation off (ours is always on), fast-cidr-tools unsorted, and for
// look-ups whatever a peer can prepare is prepared outside the timing. ip-num has no subtraction that gives
// CIDRs, and its Pool is quadratic and merges wrongly, so it and `net.BlockList` take part in `has` only.
// Times are the best of seven rounds; short work is repeated in each, so that it meets its share of garbage
// collection. A peer over three times slower than the fastest is timed once. Growth is the time at ten
// times the size.
//
// `npm run bench -- ip peers` and `npm run bench -- ip growth` run one half.
import { deepStrictEqual } from 'node:assert';
import { BlockList } from 'node:net';
import { containsCidr, excludeCidr, mergeCidr, normalizeCidr } from 'cidr-tools';
import * as fast from 'fast-cidr-tools';
import { IPv4, IPv4CidrRange, IPv6, IPv6CidrRange } from 'ip-num';
import { AddressSet, ipBlockToCidrs, ipsetEntries, nftElements } from 'kube-primitives/ip';
import { bestTimes, cpuTime, report, seededRandom } from './measure.js';

const random = seededRandom(3);
const UNCHECKED = { validate: false };
/** n log n gives about 12. The rest is for data that no longer fits the processor's caches. */
const MAX_GROWTH = 20;

const FAMILIES = {
  ipv4: { bits: 32, all: '0.0.0.0/0', base: [0n, 0], blocks: [8, 16], holes: 16, lengths: [20, 32] },
  ipv6: { bits: 128, all: '::/0', base: [1n << 125n, 3], blocks: [32, 48], holes: 24, lengths: [32, 64] },
};

const between = ([least, most]) => least + random(most - least + 1);
const times = (count, make) => Array.from({ length: count }, make);

/** A random prefix inside another, as its first address and its length. */
function inside(family, [first, outerLength], length) {
  let noise = 0n;
  for (let bits = 0; bits < 128; bits += 32) noise = (noise << 32n) | BigInt(random(2 ** 32));
  return [first | (BigInt.asUintN(length - outerLength, noise) << BigInt(family.bits - length)), length];
}

function text({ bits }, [first, length]) {
  const cidr = normalizeCidr(`${fast.bigint2ip(first, bits === 32 ? 4 : 6, false)}/${length}`, UNCHECKED);
  // Through JSON, so that it is one flat string, as text from an API server is.
  return JSON.parse(JSON.stringify(cidr));
}

const prefixes = (family, count) =>
  times(count, () => text(family, inside(family, family.base, between(family.lengths))));

/** Blocks with one to three excepts each. */
function blocks(family, count, lengths = family.blocks, depth = family.holes) {
  return times(count, () => {
    const outer = inside(family, family.base, between(lengths));
    const except = times(between([1, 3]), () => inside(family, outer, outer[1] + between([1, depth])));
    return { cidr: text(family, outer), except: except.map((hole) => text(family, hole)) };
  });
}

/** Peers differ in order and in spelling, which is no part of the work. */
const normalise = (cidrs) => normalizeCidr(cidrs.flat(), UNCHECKED).sort();

/**
 * A peer is `{ work, share, check }`, or only its work. `share` is the part of our work that it does, where
 * all would take minutes; its time is scaled up in proportion, and `check` compares that part.
 */
function race(name, limit, ours, peers, repeats = 1) {
  const expected = ours();
  const checkCidrs = (theirs) => deepStrictEqual(normalise(theirs), expected.flat().sort());
  const entries = Object.entries(peers).map(([peer, given]) => {
    const { work = given, share = 1, check = checkCidrs } = given;
    check(work(), expected);
    return { peer, work, share, time: cpuTime(work) / share };
  });
  const fastest = Math.min(...entries.map(({ time }) => time));
  const close = entries.filter(({ time }) => time < 3 * fastest);
  const repeated = (work) => () => {
    for (let repeat = 0; repeat < repeats; repeat++) work();
  };
  const best = bestTimes([ours, ...close.map(({ work }) => work)].map(repeated), 7);
  const [mine, ...theirs] = best.map((time) => time / repeats);
  for (const [index, entry] of close.entries()) entry.time = theirs[index] / entry.share;

  entries.sort((a, b) => a.time - b.time);
  const details = [{ peer: 'ours', time: mine }, ...entries].map(
    ({ peer, time }) => `${peer} ${time.toFixed(1)} ms`,
  );
  report(name, entries[0].time / mine, { atLeast: limit, detail: details.join(', ') });
  if (limit < 2) report(name, entries[0].time / mine, { atLeast: 2, target: true });
}

/** A peer on the start of a list. Its time grows faster than the list, so scaling it up flatters it. */
function onFirst(count, list, theirs, ours) {
  const start = list.slice(0, count);
  return {
    work: () => theirs(start),
    share: count / list.length,
    check: (cidrs) => deepStrictEqual(normalise(cidrs), ours(start).sort()),
  };
}

function raceLookUps(name, family, limit) {
  const cidrs = prefixes(family, 1000);
  // Half of the addresses are in the set.
  const addresses = times(50_000, (_, index) => {
    const cidr = cidrs[random(cidrs.length)];
    const around = index % 2 ? [fast.parse(cidr)[0], Number(cidr.split('/')[1])] : family.base;
    return JSON.parse(JSON.stringify(text(family, inside(family, around, family.bits)).split('/')[0]));
  });

  const set = AddressSet.from(cidrs);
  const list = new BlockList();
  for (const cidr of cidrs) list.addSubnet(cidr.split('/')[0], Number(cidr.split('/')[1]), name);
  const [Address, Range] = name === 'ipv4' ? [IPv4, IPv4CidrRange] : [IPv6, IPv6CidrRange];
  // ip-num's CIDR ranges work their ends out anew for each question, and its RangedSets do not.
  const ranges = cidrs.map((cidr) => Range.fromCidr(cidr).toRangeSet());
  const ipNumHas = (address) =>
    ranges.some(
      (range) =>
        range.getFirst().isLessThanOrEquals(address) && range.getLast().isGreaterThanOrEquals(address),
    );
  const asking = (count, has) => ({
    work: () => addresses.slice(0, count).map(has),
    share: count / addresses.length,
    check: (theirs, ours) => deepStrictEqual(theirs, ours.slice(0, count)),
  });
  const peers = {
    BlockList: asking(2000, (address) => list.check(address, name)),
    'ip-num': asking(2000, (address) => ipNumHas(Address.fromString(address))),
    'cidr-tools': asking(200, (address) => containsCidr(cidrs, address, UNCHECKED)),
    'fast-cidr-tools': asking(50, (address) => fast.contains(cidrs, [address])),
  };
  race(
    `${name}: 50,000 × has on 1,000 prefixes`,
    limit,
    () => addresses.map((address) => set.has(address)),
    peers,
    3,
  );
}

function racePeers(name, limits) {
  const family = FAMILIES[name];
  const small = blocks(family, 3000);
  race(
    `${name}: 3,000 small ipBlocks to CIDRs`,
    limits.blocks,
    () => small.map((block) => ipBlockToCidrs(block)),
    {
      'cidr-tools': () => small.map(({ cidr, except }) => excludeCidr(cidr, except, UNCHECKED)),
      'fast-cidr-tools': () => small.map(({ cidr, except }) => fast.exclude([cidr], except)),
    },
    10,
  );
  const many = prefixes(family, 100_000);
  race(`${name}: merge 100,000 prefixes`, limits.merge, () => AddressSet.from(many).toCidrs(), {
    'cidr-tools': () => mergeCidr(many, UNCHECKED),
    'fast-cidr-tools': onFirst(2000, many, fast.merge, (list) => AddressSet.from(list).toCidrs()),
  });
  const except = prefixes(family, 10_000);
  const without = (list) => ipBlockToCidrs({ cidr: family.all, except: list });
  const subtracting = {
    'cidr-tools': () => excludeCidr(family.all, except, UNCHECKED),
    'fast-cidr-tools': onFirst(200, except, (list) => fast.exclude([family.all], list), without),
  };
  race(
    `${name}: subtract 10,000 prefixes from /0`,
    limits.subtract,
    () => without(except),
    subtracting,
    name === 'ipv4' ? 10 : 2,
  );
  raceLookUps(name, family, limits.has);
}

function measureGrowth(name) {
  const family = FAMILIES[name];
  // Narrow prefixes, so that ten times as many do not merge into fewer.
  const narrow = { ...family, lengths: name === 'ipv4' ? [28, 32] : family.lengths };
  const cidrs = prefixes(narrow, 1_000_000);
  const rule = blocks(family, 100_000, name === 'ipv4' ? [24, 26] : family.blocks, 6);
  const works = [
    ['merge 100,000 prefixes', cidrs, (list) => AddressSet.from(list).toCidrs()],
    [
      'subtract 10,000 prefixes',
      cidrs.slice(0, 100_000),
      (except) => ipBlockToCidrs({ cidr: family.all, except }),
    ],
    ['a rule of 10,000 blocks to CIDRs', rule, ipBlockToCidrs],
    ['a rule of 10,000 blocks to ipset', rule, ipsetEntries],
    ['a rule of 10,000 blocks to nft', rule, nftElements],
  ];
  for (const [what, large, work] of works) {
    // All ten tenths, kept, so that both sides leave the garbage collector the same amount to move.
    const tenths = times(10, (_, index) =>
      large.slice((index * large.length) / 10, ((index + 1) * large.length) / 10),
    );
    const [inTenths, whole] = bestTimes([() => tenths.map((tenth) => work(tenth)), () => work(large)], 3);
    const detail = `${(inTenths / 10).toFixed(1)} ms, then ${whole.toFixed(1)} ms`;
    report(`${name}: growth of ${what}`, whole / (inTenths / 10), { atMost: MAX_GROWTH, detail });
  }
}

const only = process.argv[2];
if (only !== 'growth') {
  racePeers('ipv4', { blocks: 1, merge: 2, subtract: 1, has: 24 });
  racePeers('ipv6', { blocks: 3.5, merge: 1.8, subtract: 1.3, has: 9 });
}
if (only !== 'peers') for (const name of Object.keys(FAMILIES)) measureGrowth(name);
