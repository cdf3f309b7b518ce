import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { findProgram } from './api-server.js';

export type TestBrowser = Awaited<ReturnType<typeof startBrowser>>;

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/**
 * Starts `chromium` from the PATH, and a server on 127.0.0.1 for `files`, which are keyed by path
 * (`/index.html`). Pages may load those and `file:` URLs. Any other request is stopped before it leaves
 * the browser, and listed in `refused`.
 */
export async function startBrowser(files: Readonly<Record<string, string | Uint8Array>> = {}) {
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: FLAGS });
  const served = new Map(Object.entries(files));
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const path = pathname === '/' ? '/index.html' : pathname;
    const type = `${TYPES[extname(path)] ?? 'text/plain'}; charset=utf-8`;
    response.writeHead(served.has(path) ? 200 : 404, { 'content-type': type }).end(served.get(path));
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const refused: string[] = [];
  const errors: Error[] = [];
  const context = await browser.newContext({ serviceWorkers: 'block' });
  context.on('weberror', (event) => errors.push(event.error()));
  await context.route('**/*', (route) => {
    const target = route.request().url();
    if (target.startsWith(`${url}/`) || target.startsWith('file:///')) return route.continue();
    refused.push(target);
    return route.abort('blockedbyclient');
  });
  await context.routeWebSocket(/./, (socket) => {
    refused.push(socket.url());
    return socket.close();
  });

  return {
    /** The server's origin. */
    url,
    /** The URL of each request that was stopped. */
    refused,
    /** What the pages' scripts threw and did not catch. */
    errors,
    /** A new page, showing a path of the server or a `file:` URL. With no argument it is blank. */
    async open(target?: string): Promise<Page> {
      const page = await context.newPage();
      if (target !== undefined) await page.goto(new URL(target, url).href);
      return page;
    },
    async stop(): Promise<void> {
      await browser.close();
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}
