// npx tsx test/tools/draw-sample.ts: redraws the README's picture from the report's sample cluster. It needs chromium.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { connectionsToMermaid } from '../../src/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { startBrowser } from '../support/browser.js';
import { ROOT } from '../support/build.js';
import { modelOf } from '../support/policy-objects.js';

const read = (name: string) =>
  parseManifests(readFileSync(join(ROOT, `docs/examples/report/cluster/${name}.yaml`), 'utf8'));
const diagram = connectionsToMermaid(modelOf([read('pods'), read('policies')]).connections());

const browser = await startBrowser({
  '/index.html':
    '<!doctype html><main style="width: 900px; padding: 8px"></main><script src="/mermaid.js"></script>',
  '/mermaid.js': readFileSync(createRequire(import.meta.url).resolve('mermaid/dist/mermaid.min.js')),
});
const page = await browser.open('/');
await page.evaluate(async (text) => {
  const { mermaid, document } = globalThis as any;
  document.querySelector('main').innerHTML = (await mermaid.render('diagram', text)).svg;
}, diagram);
writeFileSync(join(ROOT, 'docs/sample.png'), await page.locator('main').screenshot());
await browser.stop();
