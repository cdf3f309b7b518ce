import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startBrowser, type TestBrowser } from '../support/browser.js';
import { createPackedProject, type Project } from '../support/packed.js';

let project: Project;
let browser: TestBrowser;
let page: Page;
let sample: string;

beforeAll(async () => {
  project = createPackedProject();
  project.copy('docs/examples', 'examples');
  const read = (name: string) => readFileSync(project.path('examples', name), 'utf8');
  const bundling = project.run('esbuild', [
    'examples/page/page.ts',
    '--bundle',
    '--minify',
    '--outfile=examples/page/page.js',
  ]);
  expect(bundling.status, bundling.stderr).toBe(0);
  sample = ['pods', 'policies', 'gateway'].map((name) => read(`report/cluster/${name}.yaml`)).join('---\n');
  browser = await startBrowser();
  page = await browser.open(`file://${project.path('examples/page/index.html')}`);
});

afterEach(() =>
  expect({ errors: browser.errors, refused: browser.refused }).toEqual({ errors: [], refused: [] }),
);

afterAll(async () => {
  await browser?.stop();
  project?.remove();
});

async function paste(text: string, awaited: string) {
  await page.fill('textarea', '');
  await page.waitForSelector('section:not([hidden])', { state: 'detached' });
  await page.fill('textarea', text);
  await page.waitForSelector(awaited);
}

const texts = (selector: string) => page.locator(selector).allTextContents();

test('pasted manifests give the diagram, lint findings and listener verdicts', async () => {
  await paste(sample.replace('port: grpc', 'port: gprc'), '#diagram svg');
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  expect((await texts('#diagram .node')).join()).toMatch(/api.*db.*web/);
  expect(await texts('#diagram .edgeLabel p')).toContain('TCP 5432');
  expect(await texts('#findings li')).toEqual([expect.stringMatching(/^NetworkPolicy\/shop\/api: .*"gprc"/)]);
  expect(await texts('#listeners li')).toEqual([
    expect.stringContaining('shop: refused'),
    'Gateway/shop/public status: serves',
    expect.stringContaining('raw: refused'),
  ]);
});

const MARKUP = '<img src=x onerror=alert(1)>';

test.each([
  { place: 'a name', from: 'name: db,', to: `name: "${MARKUP}",`, list: '#problems' },
  { place: 'an unknown field', from: 'policyTypes:', to: `"${MARKUP}":`, list: '#findings' },
])('markup in $place stays text', async ({ from, to, list }) => {
  await paste(sample.replace(from, to), `${list} li`);
  expect((await texts(`${list} li`)).join()).toContain(MARKUP);
  expect(await page.locator('img').count()).toBe(0);
});

test('a syntax error names its line, and takes the earlier results away', async () => {
  await paste(sample, '#diagram svg');
  await page.fill('textarea', 'kind: Pod\nmetadata: [\n');
  await page.waitForSelector('#problems li');
  expect(await texts('#problems li')).toEqual([expect.stringMatching(/line \d/)]);
  expect(await texts('section:not([hidden]) h2')).toEqual(['Problems']);
});
