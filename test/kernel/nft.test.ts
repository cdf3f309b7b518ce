import { expect, test } from 'vitest';
import { nftElements, nftScript } from '../../src/ip/index.js';
import type { Block } from '../support/ip-oracle.js';
import { inFreshNamespace } from './namespace.js';
import { EVERYTHING, hosts, RULES, SETS, setFor } from './rules.js';

const scriptFor = (blocks: Block[]) => nftScript(blocks, { table: 'kube', sets: SETS });

/** Loads each script in turn, and then asks the kernel which of the addresses match. */
function load(scripts: string[], addresses: string[]) {
  const lookUps = addresses.map((address) => `get element inet kube ${setFor(address)} { ${address} }\n`);
  const { stdout, stderr } = inFreshNamespace(
    [...scripts.map((_, index) => `nft -f ${index}`), 'nft --json list ruleset', 'nft -i < look-ups'],
    { ...Object.fromEntries(scripts.entries()), 'look-ups': lookUps.join('') },
  );
  // A miss is an error that quotes its command, and a hit prints the element.
  const misses = [...stderr.matchAll(/No such file or directory\nget element .* \{ (\S+) \}/g)].map(
    (match) => match[1],
  );
  const matching = addresses.filter((address) => !misses.includes(address));
  expect(stdout.match(/elements = /g) ?? []).toHaveLength(matching.length);
  const sets = JSON.parse(stdout.split('\n')[0]!).nftables.flatMap((item: any) => item.set ?? []);
  return { matching, sizes: Object.fromEntries(sets.map((set: any) => [set.name, set.elem?.length ?? 0])) };
}

test.each(RULES)('$name', ({ blocks, allowed, denied }) => {
  const { ipv4, ipv6 } = nftElements(blocks);
  // Over sets that hold everything, and twice, so that whatever is not replaced shows.
  const scripts = [scriptFor(EVERYTHING), scriptFor(blocks), scriptFor(blocks)];
  expect(load(scripts, [...allowed, ...denied])).toEqual({
    matching: allowed,
    sizes: { rule4: ipv4.length, rule6: ipv6.length },
  });
});

test('a full set is replaced by an empty one', () => {
  expect(load([scriptFor(hosts(2000))], ['10.0.0.1']).sizes).toEqual({ rule4: 2000, rule6: 0 });
  expect(load([scriptFor(hosts(2000)), scriptFor([])], ['10.0.0.1'])).toEqual({
    matching: [],
    sizes: { rule4: 0, rule6: 0 },
  });
});

test('a set that a rule uses is replaced, and the rest of its table stays', () => {
  const files = { first: scriptFor(EVERYTHING), second: scriptFor([{ cidr: '10.0.0.0/8' }]) };
  const { stdout } = inFreshNamespace(
    [
      'nft -f first',
      'nft "add chain inet kube peers; add rule inet kube peers ip saddr @rule4 accept"',
      'nft -f second',
      'nft list ruleset',
    ],
    files,
  );
  expect(stdout).toContain('ip saddr @rule4 accept');
  expect(stdout.match(/elements = .*/g)).toEqual(['elements = { 10.0.0.0/8 }']);
});

test('a script is one transaction: if its end fails, its flush is undone', () => {
  const files = {
    first: scriptFor([{ cidr: '10.0.0.0/8' }]),
    second: `${scriptFor([])}delete table inet missing\n`,
  };
  const { stdout, stderr } = inFreshNamespace(['nft -f first', '! nft -f second', 'nft list ruleset'], files);
  expect(stderr).toContain('delete table inet missing');
  expect(stdout.match(/elements = .*/g)).toEqual(['elements = { 10.0.0.0/8 }']);
});

test.each(['a'.repeat(255), '_KUBE-src/a.b'])('nft takes the name %s', (name) => {
  const script = nftScript(hosts(1), { table: name, tableFamily: 'ip', sets: { ipv4: name } });
  expect(load([script], []).sizes).toEqual({ [name]: 1 });
});
