import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/build.js';
import { pages, readText } from '../support/samples.js';

const withoutBlocks = (file: string) => readText(file).replace(/^( *)```[\s\S]*?^\1```/gm, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(file: string): string[] {
  return [...withoutBlocks(file).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(link: string, from: string): boolean {
  const [path, anchor] = link.split('#');
  const file = path ? join(dirname(from), decodeURI(path)) : from;
  if (file.startsWith('..') || !existsSync(join(ROOT, file))) return false;
  return anchor === undefined || !file.endsWith('.md') || anchorsOf(file).includes(anchor);
}

test('a missing page or heading does not resolve', () => {
  const links = ['yaml.md#what-it-reads', '../LICENSE', 'missing.md', 'yaml.md#missing', '../../outside'];
  expect(links.map((link) => resolves(link, 'docs/yaml.md'))).toEqual([true, true, false, false, false]);
});

test.each(pages())('the relative links of %s resolve', (page) => {
  const prose = withoutBlocks(page).replace(/`[^`\n]*`/g, '');
  const links = [...prose.matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: (\S+)/gm)].map(
    (match) => match[1] ?? match[2] ?? '',
  );
  expect(links.filter((link) => !/^[a-z]+:/.test(link) && !resolves(link, page))).toEqual([]);
});
