import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { readLongList } from '../../src/yaml/long-list.js';
import { problemsOf } from '../support/inputs.js';

const PADDING = 'x'.repeat(100_000);
const listOf = (items: string, tail = 'kind: List\n') => `apiVersion: v1\nitems:\n${items}${tail}`;

test.each([
  {
    form: 'blocks and brackets',
    items: '- a: |\n    - b\n\n# comment\n- c: [1, {d: on}]\n- \n-\n  e: >+\n    f\n\n',
  },
  { form: 'indented items', items: '  - a: [1]\n    b:\n    - c\n  - d: "e\\n"\n' },
  { form: 'a quote that spans a dash', items: '- a: "b\n- c"\n' },
  { form: 'an alias of an earlier item', items: '- &a {b: 1}\n- *a\n' },
  { form: 'a second items key', items: '- [a]\n', tail: 'items: none\n' },
  { form: 'no line break at the end', items: '- [a]\n- b', tail: '' },
])('a long List with $form reads as a short one does', ({ items, tail }) => {
  const text = listOf(items, tail);
  expect(parseManifests(`# ${PADDING}\n${text}`)).toEqual(parseManifests(text));
});

test('its items are read one by one', () => {
  const list = readLongList(listOf(`- [a]\n- ${PADDING}\n`), (part) => [part.length]);
  expect(list).toEqual({ apiVersion: 'v1', items: [6, 100_003], kind: 'List' });
});

test('an error in an item names its line in the whole text', () => {
  expect(problemsOf(() => parseManifests(listOf(`- ${PADDING}\n- a: b: c\n`)))).toMatchObject([
    { message: expect.stringMatching(/^line 4: /) },
  ]);
});
