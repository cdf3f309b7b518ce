import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectionsToMermaid, diffPolicies, diffToMermaid } from '../../src/policy/index.js';
import { startBrowser, type TestBrowser } from '../support/browser.js';
import { app, inNamespace, modelOf, NONE, networkPolicy, tcp, workload } from '../support/policy-objects.js';

let browser: TestBrowser;
let page: Page;

beforeAll(async () => {
  browser = await startBrowser({
    '/index.html': '<!doctype html><main></main><script src="/mermaid.js"></script>',
    '/mermaid.js': readFileSync(createRequire(import.meta.url).resolve('mermaid/dist/mermaid.min.js')),
  });
  page = await browser.open('/');
});

afterAll(() => browser?.stop());

/** What Mermaid draws. Its `loose` level trusts a diagram fully, so only our escaping keeps names as text. */
function draw(text: string) {
  return page.evaluate(async (source) => {
    const { mermaid, document } = globalThis as any;
    mermaid.initialize({ startOnLoad: false, securityLevel: 'loose' });
    const main = document.querySelector('main');
    main.replaceChildren();
    main.innerHTML = (await mermaid.render('diagram', source)).svg;
    const all = (selector: string): any[] => [...main.querySelectorAll(selector)];
    const texts = (selector: string): string[] =>
      all(selector)
        // biome-ignore lint/performance/useDomNodeTextContent: what is shown counts, line breaks too.
        .map((element) => element.innerText)
        .sort();
    return {
      boxes: texts('.node .nodeLabel'),
      namespaces: texts('.cluster .nodeLabel'),
      labels: texts('span.edgeLabel'),
      arrows: all('path.flowchart-link').length,
      tags: [...new Set(all('foreignObject *, a, image').map((element) => element.localName))].sort(),
    };
  }, text);
}

const shop = (port: number) =>
  modelOf([
    workload('shop/web'),
    workload('shop/db', { kind: 'StatefulSet' }),
    networkPolicy('shop/closed'),
    networkPolicy('shop/db', {
      podSelector: app('db'),
      ingress: [{ from: [{ podSelector: app('web') }], ports: [{ port }] }],
      egress: [{ to: [{ ipBlock: { cidr: '2001:db8::/32' } }], ports: [{ port: 443 }] }],
    }),
  ]);

/** Each namespace lets in its own pods, and those of one other. The first is open to everyone. */
function tenants(namespaces: number, workloads: number) {
  const from = (index: number, port: number) => ({
    from: [{ namespaceSelector: inNamespace(`team-${index}`) }],
    ports: [{ port }],
  });
  return [
    ...Array.from({ length: workloads }, (_, index) => workload(`team-${index % namespaces}/app-${index}`)),
    ...Array.from({ length: namespaces }, (_, index) =>
      networkPolicy(`team-${index}/p`, {
        ingress:
          index === 0
            ? [{ ports: [{ port: 443 }] }]
            : [from(index, 8080), from(index >> 1, 5000 + (index % 3))],
        egress: [{ to: [{ namespaceSelector: {} }] }],
      }),
    ),
  ];
}

test('draws connections', async () => {
  expect(await draw(connectionsToMermaid(shop(5432).connections()))).toMatchObject({
    boxes: ['2001:db8::/32', 'any outside address', 'db\n(StatefulSet)', 'web'],
    namespaces: ['shop'],
    labels: ['TCP 443', 'TCP 5432', 'all ports'],
    arrows: 3,
  });
});

test('draws a diff, and an empty one', async () => {
  expect(await draw(diffToMermaid(diffPolicies(shop(5432), shop(6432))))).toMatchObject({
    labels: ['closes TCP 5432', 'opens TCP 6432'],
    arrows: 2,
  });
  expect(await draw(diffToMermaid([]))).toMatchObject({ boxes: ['No connection changes'], arrows: 0 });
});

test('draws bundles where a default deny closes everything', async () => {
  const workloads = ['a', 'b', 'c', 'd', 'e'].map((name) => workload(`shop/${name}`));
  const changes = diffPolicies(modelOf(workloads), modelOf([...workloads, networkPolicy('shop/closed')]));
  const { boxes, arrows } = await draw(diffToMermaid(changes));
  expect(boxes).toContain('every workload shown');
  expect(arrows).toBeLessThan(7);
});

test.each([15, 100])('draws 300 workloads in %d namespaces, grouped', async (namespaces) => {
  const { boxes, arrows } = await draw(connectionsToMermaid(modelOf(tenants(namespaces, 300)).connections()));
  expect(boxes.filter((text) => text.startsWith('Workloads are grouped by namespace.'))).toHaveLength(1);
  const workloads = boxes.flatMap((text) =>
    [...text.matchAll(/(\d+) workloads/g)].map(([, count]) => Number(count)),
  );
  expect(workloads.reduce((total, count) => total + count)).toBe(300);
  expect(arrows).toBeGreaterThan(10);
});

test.each([
  'end',
  'graph',
  'o--o',
  'a"] --> b["c',
  '<b>bold<br>',
  '<img src=x>',
  '&lt;&#60;#60;#quot;',
  '`**bold**`',
  '*.example.com',
  '_a_ [b](c)',
  'www.example.com',
  '1. item',
  '- item',
  '---',
  '%%{init:{"theme":"dark"}}%%',
  '%% comment',
  'x direction TB',
  'style a:b#c;',
  'fa:fa-user',
  '$$x^2$$',
  'a|b',
  'a\\nb',
  'click n0 call f()',
  'ünï 😀',
])('the name %s stays text', async (name) => {
  const rows = [{ from: `Deployment/${name}/${name}`, to: name, opened: tcp(80), closed: NONE }];
  expect(await draw(diffToMermaid(rows))).toEqual({
    boxes: [name, name],
    namespaces: [name],
    labels: ['opens TCP 80'],
    arrows: 1,
    tags: ['div', 'p', 'span'],
  });
  expect([browser.errors, browser.refused]).toEqual([[], []]);
});

test('a line break in a name starts no statement', async () => {
  const drawn = await draw(connectionsToMermaid([{ from: 'a"]\n  x --> y\r\n', to: 'b', ports: tcp(80) }]));
  expect([drawn.boxes.length, drawn.arrows]).toEqual([2, 1]);
});
