import { expect, test } from 'vitest';
import { calicoMatch } from '../support/calico-match.js';
import { readCase } from '../support/shared-cases.js';

test.each<any>(JSON.parse(readCase('vendors/calico-selectors.json')))(
  '$selector',
  ({ selector, invalid, matches, misses }) => {
    if (invalid) expect(calicoMatch(selector, {})).toBeUndefined();
    else {
      expect(matches.filter((labels: any) => calicoMatch(selector, labels) !== true)).toEqual([]);
      expect(misses.filter((labels: any) => calicoMatch(selector, labels) !== false)).toEqual([]);
    }
  },
);
