import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';
import { FORMS, podList, toYaml } from '../support/yaml-dumps.js';

const list = podList(12);
const linesNamed = (text: string) =>
  problemsOf(() => parseManifests(text)).map(({ code, message }) => `${code} ${message.split(':')[0]}`);
const forms = Object.entries(FORMS).map(([form, write]) => ({ form, line: undefined, ...write(list) }));

test.each(forms.filter(({ line }) => !line))('$form gives the pods', ({ text }) => {
  expect(parseManifests(text).flatMap((document: any) => document.items ?? document)).toStrictEqual(
    list.items,
  );
});

test.each(forms.filter(({ line }) => line))('$form is one problem, on its line', ({ text, line }) => {
  expect(linesNamed(text)).toEqual([`syntax-error line ${line}`]);
});

test.each([
  { mistake: 'a second colon', bad: '    a: b: c' },
  { mistake: 'no colon', bad: '    a b' },
  { mistake: 'no colon at the margin', bad: 'a b' },
  { mistake: 'too much indentation', bad: '      a: b' },
  { mistake: 'too little indentation', bad: '   a: b' },
  { mistake: 'a tab', bad: '\ta: b' },
  { mistake: 'a dash', bad: '    - a' },
  { mistake: 'an open quote', bad: '    a: "b' },
  { mistake: 'an open bracket', bad: '    a: [b' },
  { mistake: 'an open brace', bad: '    a: {b: c' },
  { mistake: 'a stray bracket', bad: '    a: ]' },
  { mistake: 'a bad escape', bad: '    a: "\\q"' },
  { mistake: 'text after a block header', bad: '    a: | b' },
])('a line with $mistake among the items is the only one named', ({ bad }) => {
  const lines = toYaml(list).split('\n');
  const index = lines.indexOf('    name: web-5') + 1;
  lines.splice(index, 0, bad);
  expect(linesNamed(lines.join('\n'))).toEqual([`syntax-error line ${index + 1}`]);
});

test('JSON that is cut anywhere is refused, on its last line', () => {
  const { text } = FORMS.JSON(podList(1));
  for (let length = 1; length < text.trimEnd().length; length++) {
    const start = text.slice(0, length);
    expect(linesNamed(start), start).toEqual([`syntax-error line ${start.trimEnd().split('\n').length}`]);
  }
});

test.each([
  { form: 'a quote that spans a dash', text: '- a: "b\n- c"\n', items: [{ a: 'b - c' }] },
  { form: 'a dash in a block', text: '- a: |\n    - b\n\n# note\n- \n', items: [{ a: '- b\n' }, null] },
  { form: 'an alias of an earlier item', text: '- &a {b: 1}\n- *a\n', items: [{ b: 1 }, { b: 1 }] },
  { form: 'a second items key', text: '- [a]\nitems: none\n', items: 'none' },
  { form: 'no line break at the end', text: '  - [a]\n  - b', items: [['a'], 'b'] },
])('a List with $form', ({ text, items }) => {
  expect(parseManifests(`items:\n${text}`)).toEqual([{ items }]);
});
