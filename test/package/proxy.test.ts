import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { close, listen, recordingBackend, send } from '../support/http-servers.js';
import { createPackedProject, type Project, userEnvironment } from '../support/packed.js';

const MAIN = 'docs/examples/proxy/main.ts';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
  project.copy('docs/examples');
});
afterAll(() => project?.remove());

test('the proxy serves its sample manifests', async () => {
  const received: any[] = [];
  const backend = recordingBackend('web', received);
  const args = [MAIN, 'docs/examples/proxy/shop.yaml', '0', `Service/shop/web=${await listen(backend)}`];
  const proxy = spawn(project.bin('tsx'), args, {
    cwd: project.folder,
    env: userEnvironment(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => {
    proxy.kill();
    close(backend);
  });
  const [url] = await Promise.race([once(proxy.stdout, 'data'), once(proxy, 'exit')]);
  const port = Number(new URL(String(url)).port);

  const moved = await send(port, { host: 'shop.example.com', path: '/basket/1?x=2' });
  expect([moved.status, moved.headers.location]).toEqual([301, 'http://shop.example.com/cart/1?x=2']);
  expect((await send(port, { path: '/ITEMS/Hat' })).body).toBe('web');
  expect(received).toMatchObject([{ path: '/ITEMS/Hat', headers: { 'x-page': 'item' } }]);
});

test('the proxy says how to call it', () => {
  expect(project.run('tsx', [MAIN])).toMatchObject({ status: 1, stderr: expect.stringMatching(/^usage: /) });
});
