import { expect, test } from 'vitest';
import { inFreshNamespace } from './namespace.js';

test('each run starts with no sets, whatever the one before it left', () => {
  expect(
    inFreshNamespace(['ipset create left hash:net', 'nft add table inet left', 'ipset list -n']).stdout,
  ).toBe('left\n');
  expect(inFreshNamespace(['ipset list -n', 'nft list ruleset']).stdout).toBe('');
});

test('a command that fails fails the run', () => {
  expect(() => inFreshNamespace(['ipset list missing', 'true'])).toThrow('does not exist');
});
