import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { orRefused, REFUSED } from '../fuzz/fuzzers.js';
import { nearlyYaml } from '../fuzz/yaml-texts.js';
import { findProgram } from '../support/api-server.js';
import { fixture } from '../support/fixtures.js';
import { HEAD, readWithKubectl, sampleText, withoutHead } from '../support/kubectl.js';

const { scalars, keys, documents } = fixture('yaml/kubectl.json');

const is130 = execFileSync(findProgram('kubectl'), ['version', '--client']).includes(
  'Client Version: v1.30.',
);

async function readList(items: readonly string[]): Promise<unknown[]> {
  const objects = await readWithKubectl(`${HEAD}list:\n${items.map((item) => `- ${item}\n`).join('')}`);
  expect(objects).toHaveLength(1);
  return (objects[0] as { list: unknown[] }).list;
}

test('kubectl gives each scalar its recorded value', async () => {
  const values = await readList(scalars.map(([text]: string[]) => text));
  expect(scalars.map(([text]: string[], index: number) => [text, values[index]])).toEqual(scalars);
});

test('kubectl gives each key its recorded name', async () => {
  const maps = await readList(keys.map(([text]: string[]) => `${text}: 1`));
  expect(
    keys.map(([text]: string[], index: number) => [text, ...Object.keys(maps[index] as object)]),
  ).toEqual(keys);
});

test.each<any>(documents)('kubectl reads as recorded: $name', async ({ text, kubectl, refusedBy130 }) => {
  const objects = await readWithKubectl(sampleText(text));
  expect(objects === 'refused' ? objects : withoutHead(objects)).toEqual(
    refusedBy130 && is130 ? 'refused' : kubectl,
  );
});

test('20,000 scalars that look like numbers read as in kubectl, as values and as keys', async () => {
  const unit = fc.constantFrom(...'0001123789_.+-eEbBoOxXaf');
  const texts = fc.sample(fc.string({ unit, minLength: 2, maxLength: 7 }), { seed: 1, numRuns: 20_000 });
  const items = texts.flatMap((text) => [text, `${text}: 1`]);
  const theirs = await readList(items);
  const [ours]: any = parseManifests(items.map((item) => `- ${item}\n`).join(''));
  expect(items.filter((_, index) => JSON.stringify(ours[index]) !== JSON.stringify(theirs[index]))).toEqual(
    [],
  );
});

/** The texts that kubectl reads to other values than ours. It stops at an error, so a refused batch is halved. */
async function findDifferences(texts: readonly string[], agreed: string[]): Promise<string[]> {
  const stream = texts.map((text) => `${HEAD}${text}${text.endsWith('\n') ? '' : '\n'}`).join('---\n');
  const theirs = await readWithKubectl(stream);
  if (isDeepStrictEqual(theirs, parseManifests(stream))) agreed.push(...texts);
  else if (texts.length === 1) return theirs === 'refused' ? [] : [...texts];
  else {
    const half = texts.length >> 1;
    return [
      ...(await findDifferences(texts.slice(0, half), agreed)),
      ...(await findDifferences(texts.slice(half), agreed)),
    ];
  }
  return [];
}

test('edited texts that both read have the same values', async () => {
  // Markers would end a document of the stream. The rest are differences that docs/yaml.md lists.
  const leftOut = /---|\.\.\.|"kind"|[\t\r\uFEFF\u2028]|[[{].*\?/s;
  const texts = [...new Set(fc.sample(nearlyYaml, { seed: 1, numRuns: 2500 }))].filter(
    (text) => !leftOut.test(text) && orRefused(() => parseManifests(HEAD + text)) !== REFUSED,
  );
  const agreed: string[] = [];
  expect(await findDifferences(texts, agreed)).toEqual([]);
  expect(agreed.length).toBeGreaterThan(500);
});
