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
  await page.click('#clear');
  await page.waitForSelector('#note:has-text("no pod")');
  await page.fill('textarea', text);
  await page.waitForSelector(awaited);
}

const texts = (selector: string) => page.locator(selector).allTextContents();

/** With SCREENSHOTS set to a folder, saves the page wide and narrow. */
async function expectToFit(name: string) {
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 860 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${width}.png`, fullPage: true });
  }
}

test('it opens on a sample, with an answer, a diagram and a finding', async () => {
  await page.waitForSelector('#diagram svg');
  expect(await texts('#answer')).toEqual([
    expect.stringContaining('Pod/shop/web to Pod/shop/db on TCP 5432 is denied'),
  ]);
  expect(await texts('#findings li')).toEqual([expect.stringContaining('"metircs"')]);
  expect(await texts('#problems li')).toEqual([]);
  await expectToFit('sample');
});

test('it answers about a connection or a request', async () => {
  await page.fill('[name=from]', 'shop/app=api');
  expect(await page.textContent('#answer')).toMatch(/is allowed.*NetworkPolicy\/shop\/db/s);
  await page.fill('[name=to]', 'shop/nobody');
  expect(await page.textContent('#answer')).toMatch(/^Cannot answer: .*nobody/);
  await page.selectOption('[name=about]', 'request');
  expect(await page.textContent('#answer')).toMatch(/HTTPRoute\/shop\/web.*Service\/shop\/web/s);
  await expectToFit('request');
  await page.fill('[name=url]', 'shop.example.com/admin');
  expect(await page.textContent('#answer')).toContain('404');
});

test('with no text it says what to do', async () => {
  await paste('', '#note');
  expect(await texts('section:not([hidden]) h2')).toEqual([]);
  await expectToFit('empty');
});

test('it reads dropped files, each by itself', async () => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'shop.yaml'));
    transfer.items.add(new File(['a: ['], 'broken.yaml'));
    return transfer;
  }, sample);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await page.waitForSelector('#diagram svg');
  expect(await texts('#problems li')).toEqual([expect.stringMatching(/^broken.yaml: .*line 1/)]);
});

test('pasted manifests give the diagram, lint findings and listener verdicts', async () => {
  await paste(sample.replace('port: grpc', 'port: gprc'), '#diagram svg');
  expect((await texts('#diagram .node')).join()).toMatch(/api.*db.*web/);
  expect(await texts('#diagram .edgeLabel p')).toContain('TCP 5432');
  expect(await texts('#findings li')).toEqual([
    expect.stringMatching(/^pasted text: NetworkPolicy\/shop\/api: .*"gprc"/),
  ]);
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
  await page.waitForSelector('#diagram svg', { state: 'detached' });
  expect(await texts('#problems li')).toEqual([expect.stringMatching(/line \d/)]);
  expect(await texts('section:not([hidden]) h2')).toEqual(['Left out']);
  await expectToFit('bad');
});
