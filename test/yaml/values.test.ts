import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseManifests } from '../../src/yaml/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';
import { sampleText, withoutHead } from '../support/kubectl.js';

const { scalars, keys, documents } = fixture('yaml/kubectl.json');

test.each<[string, unknown]>(scalars)('the scalar %s is %j', (text, value) => {
  expect(parseManifests(`a: ${text}\n---\na: ${text}\n...`)).toStrictEqual([{ a: value }, { a: value }]);
});

test.each<[string, string]>(keys)('the key %s is %j', (text, key) => {
  expect(parseManifests(`${text}: 1`).map((map) => Object.entries(map as object))).toEqual([[[key, 1]]]);
});

test.each<any>(documents)('$name', ({ text, kubectl, ours = kubectl }) => {
  const parse = () => parseManifests(sampleText(text));
  if (ours === 'refused') expect(problemsOf(parse)[0]?.message).toMatch(/^line \d+: /);
  else expect(withoutHead(parse())).toStrictEqual(ours);
});

test('JSON, and YAML in each style, give the data back', () => {
  const text = fc.oneof(
    fc.constantFrom('on', '0644', '1e3', '<<', '~', '', '---', '__proto__', 'a:', '-'),
    fc.string({ unit: fc.constantFrom(...'ab :-,]}#\'"\\é') }),
  );
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      tie('list'),
      tie('map'),
    ),
    list: fc.array(tie('value'), { maxLength: 4 }),
    map: fc.dictionary(text, tie('value'), { maxKeys: 4 }),
  }));
  const property = fc.property(map, (data) => {
    const json = JSON.stringify(data);
    const styles = [
      json,
      JSON.stringify(data, null, '\t'),
      `# a comment makes this YAML\n${JSON.stringify(data, null, 1)}`,
      stringify(data, { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'QUOTE_DOUBLE' }),
      stringify(data, {
        defaultStringType: 'QUOTE_SINGLE',
        defaultKeyType: 'QUOTE_SINGLE',
        collectionStyle: 'flow',
      }),
    ];
    expect(parseManifests(styles.join('\n---\n')).map((each) => JSON.stringify(each))).toEqual(
      styles.map(() => json),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
