import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLabelIndex } from '../../src/labels/index.js';
import { ItemIndex } from '../../src/labels/item-index.js';
import { requireSelector } from '../../src/labels/match.js';
import { SelectorIndex } from '../../src/labels/selector-index.js';
import { problemsOf } from '../support/inputs.js';
import { anyLabels, anySelector, naiveSelects } from '../support/naive-selectors.js';

test('both directions agree with trying everything, through adds, edits and deletes', () => {
  const step = fc.record({
    id: fc.nat(150).map(String),
    labels: anyLabels,
    selector: anySelector,
    keep: fc.nat(3),
  });
  const property = fc.property(fc.array(step, { maxLength: 300, size: 'max' }), (steps) => {
    const index = createLabelIndex();
    const held = new Map();
    for (const { id, labels, selector, keep } of steps) {
      if (keep) {
        index.setItem(id, labels);
        index.setSelector(id, selector);
        held.set(id, { labels, selector });
      } else
        expect([index.deleteItem(id), index.deleteSelector(id)]).toEqual([held.has(id), held.delete(id)]);
      const ids = [...held.keys()].sort();
      expect(index.itemsSelectedBy(selector)).toEqual(
        ids.filter((id) => naiveSelects(selector, held.get(id).labels)),
      );
      expect(index.selectorsMatching(labels)).toEqual(
        ids.filter((id) => naiveSelects(held.get(id).selector, labels)),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('neither direction looks at all of the other side, though most labels are shared', () => {
  let looks = 0;
  const look = (value) => {
    looks++;
    return value;
  };
  const items = new ItemIndex();
  const selectors = new SelectorIndex();
  const labelsOf = (service) => ['env', 'prod', 'service', `s${service}`, 'zone', 'main'];
  const selectorOf = (service) => requireSelector(`env=prod,service=s${service},zone=main`);
  for (let service = 0; service < 1000; service++) {
    items.add({
      get labels() {
        return look(labelsOf(service));
      },
    });
    selectors.add({
      get selector() {
        return look(selectorOf(service));
      },
    });
  }
  // The first selector to use a key splits the items by its value.
  items.select(selectorOf(0));
  looks = 0;
  expect([items.select(selectorOf(500)).length, selectors.matching(labelsOf(500)).length]).toEqual([1, 1]);
  expect(looks).toBeLessThan(10);
});

test('a refused edit leaves the earlier entry', () => {
  const index = createLabelIndex();
  index.setItem('a', { app: 'web' });
  expect(problemsOf(() => index.setItem('a', { app: 1 }))).toMatchObject([{ path: 'labels.app' }]);
  expect(index.itemsSelectedBy('app=web')).toEqual(['a']);
});

test.each([20, 100])('a key that is first selected after %i items came and some went', (count) => {
  const index = createLabelIndex();
  const ids = Array.from({ length: count }, (_, id) => String(id)).sort();
  for (const id of ids) index.setItem(id, { name: id });
  index.deleteItem('1');
  index.setItem('2', { name: 'other' });
  expect(index.itemsSelectedBy('name')).toEqual(ids.filter((id) => id !== '1'));
  expect(index.itemsSelectedBy('name in (1,2,3)')).toEqual(['3']);
  index.setItem('1', { name: 'other' });
  expect(index.itemsSelectedBy('name=other')).toEqual(['1', '2']);
});
