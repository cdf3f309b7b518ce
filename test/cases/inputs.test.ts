import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { collectResources, objectKey } from '../../src/core/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';
import { readCase } from '../support/shared-cases.js';

const cases: any[] = parse(readCase('stress/inputs.yaml'));

const keysOf = (text: string, options = {}) =>
  Object.values(collectResources(parseManifests(text), { wholeLists: true, ...options }))
    .flat()
    .map((object) => objectKey(object));

test.each(cases.filter(({ keys }) => keys))('$name: gives its keys', ({ text, keys }) => {
  expect(keysOf(text)).toEqual(keys);
});

test.each(cases.filter(({ problem }) => problem))(
  '$name: is $problem',
  ({ text, problem, line, keysUnderOnInvalid }) => {
    expect(problemsOf(() => keysOf(text))).toMatchObject([
      { code: problem, message: expect.stringMatching(line ? `^line ${line}: ` : '.') },
    ]);
    if (keysUnderOnInvalid) expect(keysOf(text, { onInvalid() {} })).toEqual(keysUnderOnInvalid);
  },
);

const reports = parse(readCase('reports/cases.yaml'), { version: '1.1', maxAliasCount: -1 });

test.each<any>(reports.text)('$id is refused, which the case allows', ({ text, orRefused }) => {
  expect([problemsOf(() => parseManifests(text))[0]?.code, orRefused]).toEqual(['syntax-error', true]);
});
