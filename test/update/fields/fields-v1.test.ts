import fc from 'fast-check';
import { expect, test } from 'vitest';
import { difference, union } from '../../../src/update/fields/fields-v1.js';
import { deepFreeze } from '../../support/inputs.js';

/** The form that the server writes for a list of paths. */
function setOf(paths: readonly string[]): any {
  if (paths.length === 0) return undefined;
  const keys = [...new Set(paths.filter(Boolean).map((path) => path[0]!))];
  const below = (key: string) => paths.filter((path) => path[0] === key).map((path) => path.slice(1));
  const children = Object.fromEntries(keys.map((key) => [`f:${key}`, setOf(below(key))]));
  return deepFreeze(keys.length > 0 && paths.includes('') ? { '.': {}, ...children } : children);
}

test('union and difference agree with those of lists of paths', () => {
  const paths = fc.array(fc.stringMatching(/^[ab]{1,3}$/), { maxLength: 8 });
  const property = fc.property(paths, paths, paths, (a, b, c) => {
    expect(union([a, b, c].map(setOf))).toEqual(setOf([...a, ...b, ...c]));
    expect(difference(setOf(a), setOf(b))).toEqual(setOf(a.filter((path) => !b.includes(path))));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
