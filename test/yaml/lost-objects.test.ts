import { describe, expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';

const POLICY = 'kind: NetworkPolicy\nmetadata:\n  name: deny\n';
const POD = 'kind: Pod\nmetadata:\n  name: web\n';
const problems = (text: string) =>
  problemsOf(() => parseManifests(text)).map(({ code, message }) => `${code} ${message}`);
const only = (start: string) => [expect.stringMatching(new RegExp(`^${start}`))];

describe('a separator that is not alone on its line', () => {
  test.each([
    ['a key', `${POLICY}---${POD}`, 4],
    ['the first key of the text', `---${POD}`, 1],
    ['a key after a list', `- a\n---${POD}`, 2],
    ['a key after a block', `a: |\n  b\n---${POD}`, 3],
    ['JSON', '{"kind": "A"}\n---{"kind": "B"}\n', 2],
  ])('before %s', (_name, text, line) => {
    expect(problems(text)).toEqual(only(`syntax-error line ${line}: text follows "---"`));
  });

  test.each([
    ['a word', 'a: b'],
    ['a bracket', 'spec: {}'],
    ['a quote', 'a: "b"'],
    ['a comment', '# the end'],
    ['a word and a space', 'a: b '],
    ['a PEM line', 'a: |\n  -----END CERTIFICATE-----'],
  ])('after %s', (_name, last) => {
    const line = `${POLICY}${last}`.split('\n').length;
    expect(problems(`${POLICY}${last}---\n# Source: pod.yaml\n${POD}`)).toEqual(
      only(`syntax-error line ${line}: this line ends with "---"`),
    );
  });

  test('dashes within a value are text', () => {
    expect(parseManifests('a: b---\nc: |\n  ---d\n  e---\nf:\n  ---g: "\n---h"\n')).toEqual([
      { a: 'b---', c: '---d\ne---\n', f: { '---g': ' ---h' } },
    ]);
  });
});

describe('two objects in one map', () => {
  const asItem = (text: string) => text.replace(/^(?=.)/gm, '  ');
  test.each([
    ['different kinds', POLICY + POD, 4],
    ['one kind', POLICY + POLICY.replace('deny', 'other'), 4],
    ['two dumps', 'items: [a]\nkind: List\nitems: [b]\nkind: List\n', 3],
    ['a PEM line between them', `${POLICY}a: |\n  -----END CERTIFICATE-----\n${POD}`, 6],
    ['an item with no dash', `kind: List\nitems:\n-\n${asItem(POLICY + POD)}`, 7],
    ['an item of a bare list with no dash', `-\n${asItem(POLICY + POD)}`, 5],
    ['an item of a nested List with no dash', `items:\n- items:\n  -\n${asItem(asItem(POLICY + POD))}`, 7],
    ['JSON', '{"kind": "A",\n"kind": "B"}', 2],
    ['KYAML', '{kind: "A",\nkind: "B",}', 2],
  ])('%s', (_name, text, line) => {
    expect(problems(text)).toEqual(only(`duplicate line ${line}: a second object starts here`));
  });

  const policy = { kind: 'NetworkPolicy', metadata: { name: 'deny' } };
  test.each([
    ['a repeated kind line', `${POLICY}kind: NetworkPolicy\n`, policy],
    ['one object twice', POLICY + POLICY, policy],
    ['another repeated key', `metadata: {}\n${POLICY}`, policy],
    ['a kind that overrides a merge', `<<: {kind: Pod, metadata: {}}\n${POLICY}`, policy],
    [
      'a repeated kind further down',
      'subjects:\n- kind: User\n  kind: Group\n',
      { subjects: [{ kind: 'Group' }] },
    ],
    [
      'a nested item that overrides a merge',
      '[[[{<<: {kind: A, metadata: a}, kind: B, metadata: b}]]]',
      [[[{ kind: 'B', metadata: 'b' }]]],
    ],
    ['a repeated kind further down in JSON', '{"ref": {"kind": "A", "kind": "B"}}', { ref: { kind: 'B' } }],
  ])('%s loses no object, and is read', (_name, text, value) => {
    expect(parseManifests(text)).toEqual([value]);
  });
});

describe("a line of kubectl's standard error", () => {
  const json = JSON.stringify({ kind: 'List', items: [] });
  const lines = [
    'Warning: v1 Endpoints is deprecated',
    'No resources found in shop namespace.',
    'Error from server (Forbidden): pods is forbidden: User "a" cannot list',
    'E0102 03:04:05.678901   12345 memcache.go:265] could not get the API group list',
  ];
  test.each(lines)('%s', (line) => {
    for (const text of [json, JSON.stringify(JSON.parse(json), null, 4)]) {
      const after = text.split('\n').length + 1;
      expect(problems(`${line}\n${text}\n`)).toEqual(only('syntax-error line 1: .*standard error'));
      expect(problems(`${text}\n${line}\n`)).toEqual(only(`syntax-error line ${after}: .*standard error`));
    }
  });

  test('any other line before JSON is a problem too', () => {
    expect(problems(`Fetching pods\n${json}\n`)).toEqual(only('syntax-error line 1: '));
  });
});

test("UTF-8's byte-order mark, read as Latin-1, does not become part of the first key", () => {
  expect(problems(Buffer.from(`\uFEFF${POD}`).toString('latin1'))).toEqual(only('wrong-encoding line 1: '));
});
