import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';

test.each([
  { text: '```yaml\nkind: Pod\n```\n', message: 'line 1: this is a Markdown code fence; remove it' },
  {
    text: '```json\n{\n  "kind": "Pod"\n}\n```\n',
    message: 'line 1: this is a Markdown code fence; remove it',
  },
  {
    text: '// exported\n{\n  "kind": "Pod"\n}\n',
    message: 'line 1: a comment starts with "#", not with "//"',
  },
  {
    text: 'kind:\u00A0Pod\nmetadata:\n  name: a\n',
    message: 'line 1: has a no-break space (U+00A0); use an ordinary space',
  },
  { text: 'script: |\n  ls\n```\n', message: 'line 3: this is a Markdown code fence; remove it' },
  { text: 'items:\n\t- a: 1\n\t  b: 2\n', message: 'line 2: is indented with a tab; use spaces' },
])('$message', ({ text, message }) => {
  expect(problemsOf(() => parseManifests(text)).map((problem) => problem.message)).toEqual([message]);
});

test("a script's own comments and tabs are not blamed for a later error", () => {
  const text = 'script: |\n  // comment\n  \tindented\nports: [80\n';
  expect(problemsOf(() => parseManifests(text))).toMatchObject([
    { message: 'line 4: this [ is never closed' },
  ]);
});
