import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { parseManifests } from '../../src/yaml/index.js';
import { casePath, readCase } from '../support/shared-cases.js';

const files = ['policy/real', 'update/manifests', 'gateway/crds'].flatMap((folder) =>
  readdirSync(casePath(folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => `${folder}/${name}`),
);

/** YAML 1.1 without dates and base 60 is kubectl's dialect, as far as ordinary manifests go. */
function parseAsYaml11(text: string): unknown[] {
  return parseAllDocuments(text, {
    version: '1.1',
    uniqueKeys: false,
    customTags: (tags) => tags.filter((tag: any) => !tag.tag.endsWith('timestamp') && tag.format !== 'TIME'),
  })
    .map((document) => document.toJS())
    .filter((document) => document !== null);
}

test.each(files)('%s reads as YAML 1.1 does, also as Windows saves it and as JSON', (file) => {
  const text = readCase(file);
  const documents = parseManifests(text, { source: file });
  expect(documents.length).toBeGreaterThan(0);
  expect(documents).toEqual(parseAsYaml11(text));
  expect(parseManifests(`\uFEFF${text.replace(/\r?\n/g, '\r\n')}`)).toEqual(documents);
  expect(parseManifests(documents.map((each) => JSON.stringify(each, null, '\t')).join('\n'))).toEqual(
    documents,
  );
});
