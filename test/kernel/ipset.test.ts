import { expect, test } from 'vitest';
import { ipsetEntries, ipsetRestoreScript } from '../../src/ip/index.js';
import type { Block } from '../support/ip-oracle.js';
import { inFreshNamespace } from './namespace.js';
import { EVERYTHING, hosts, RULES, SETS, setFor } from './rules.js';

const scriptFor = (blocks: Block[]) => ipsetRestoreScript(blocks, { sets: SETS });

/** Restores each script in turn, and then asks the kernel which of the addresses match. */
function load(scripts: string[], addresses: string[]) {
  const lookUps = addresses.map((address) => `test ${setFor(address)} ${address}\n`).join('');
  const { stdout, stderr } = inFreshNamespace(
    [...scripts.map((_, index) => `ipset restore < ${index}`), 'ipset list -terse', 'ipset - < look-ups'],
    { ...Object.fromEntries(scripts.entries()), 'look-ups': lookUps },
  );
  const answers = [...stderr.matchAll(/ is (NOT )?in set /g)].map((match) => match[1] === undefined);
  expect(answers).toHaveLength(addresses.length);
  const sizes = [...stdout.matchAll(/Name: (\S+).*?Number of entries: (\d+)/gs)];
  return {
    matching: addresses.filter((_, index) => answers[index]),
    sizes: Object.fromEntries(sizes.map(([, name, size]) => [name, Number(size)])),
  };
}

test.each(RULES)('$name', ({ blocks, allowed, denied }) => {
  const { ipv4, ipv6 } = ipsetEntries(blocks);
  // Over sets that hold everything, so that whatever is not replaced shows.
  expect(load([scriptFor(EVERYTHING), scriptFor(blocks)], [...allowed, ...denied])).toEqual({
    matching: allowed,
    sizes: { rule4: ipv4.length, rule6: ipv6.length },
  });
});

test('a set grows past the default maxelem, and is emptied again', () => {
  const [small, large] = [scriptFor(hosts(1)), scriptFor(hosts(70_000))];
  const addresses = ['10.8.139.121', '10.8.139.129'];
  expect(load([small, large], addresses)).toEqual({
    matching: ['10.8.139.121'],
    sizes: { rule4: 70_000, rule6: 0 },
  });
  expect(load([large, scriptFor([])], addresses)).toEqual({ matching: [], sizes: { rule4: 0, rule6: 0 } });
});

test('a script that is cut short changes no set, and leaves nothing that spoils the next', () => {
  const before = scriptFor([{ cidr: '1.0.0.0/8' }]);
  const cut = scriptFor([{ cidr: '2.0.0.0/8' }]).split('swap')[0]!;
  const addresses = ['1.0.0.1', '2.0.0.1', '3.0.0.1'];
  expect(load([before, cut], addresses).matching).toEqual(['1.0.0.1']);
  expect(load([before, cut, scriptFor([{ cidr: '3.0.0.0/8' }])], addresses)).toEqual({
    matching: ['3.0.0.1'],
    sizes: { rule4: 1, rule6: 0 },
  });
});

test('a set that something else created is filled without `create`', () => {
  const theirs = 'create rule4 hash:net maxelem 2\nadd rule4 1.0.0.0/8\n';
  const ours = ipsetRestoreScript(hosts(3), { sets: { ipv4: 'rule4' }, create: false });
  expect(load([theirs, ours], ['1.0.0.1', '10.0.0.17'])).toEqual({
    matching: ['10.0.0.17'],
    sizes: { rule4: 3 },
  });
});

test.each(['a'.repeat(30), 'a'.repeat(31), '6:KUBE-SRC_a.b', 'flush'])('ipset takes the name %s', (name) => {
  expect(load([ipsetRestoreScript(hosts(1), { sets: { ipv4: name } })], []).sizes).toEqual({ [name]: 1 });
});
