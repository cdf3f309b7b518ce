import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startBrowser } from '../support/browser.js';

test("a test's page reaches its own server and no other", async () => {
  let connections = 0;
  const other = createServer((_request, response) => response.end()).on('connection', () => connections++);
  await new Promise<void>((done) => other.listen(0, '127.0.0.1', done));
  onTestFinished(() => void other.close());
  const otherUrl = `http://127.0.0.1:${(other.address() as AddressInfo).port}/`;

  const browser = await startBrowser({ '/index.html': '<title>page</title>', '/own.txt': 'own' });
  onTestFinished(() => browser.stop());
  const page = await browser.open('/');
  const get = (url: string) =>
    page.evaluate(
      (from) =>
        fetch(from).then(
          (reply) => reply.text(),
          () => 'failed',
        ),
      url,
    );

  expect([await get('/own.txt'), await get(otherUrl)]).toEqual(['own', 'failed']);
  expect(browser.refused).toEqual([otherUrl]);
  expect(connections).toBe(0);
});
