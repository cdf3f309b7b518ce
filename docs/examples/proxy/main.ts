// tsx main.ts MANIFESTS PORT BACKEND=PORT…: serves a Gateway's port 80 on 127.0.0.1, with backends on that address too.
import type { AddressInfo } from 'node:net';
import { collectResources, compileRoutes } from 'kube-primitives';
import { RE2JS } from 're2js';
import { readWholeManifests } from '../shared/read-files.js';
import { createProxy } from './proxy.js';

const HOST = '127.0.0.1';

/** Routes are tenants' and requests are anybody's, so patterns must match in linear time. */
function regex(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  return (text) => compiled.matches(text);
}

async function main([path, port, ...backends]: string[]): Promise<void> {
  if (
    path === undefined ||
    !/^\d+$/.test(port ?? '') ||
    !backends.every((pair) => /^[^=]+=\d+$/.test(pair))
  ) {
    throw new Error('usage: main.ts MANIFESTS PORT Service/NAMESPACE/NAME=PORT…');
  }
  const model = compileRoutes(collectResources(await readWholeManifests([path])), { regex });
  // This throws now, and not at the first request, unless there is exactly one Gateway.
  model.route({});
  const portsByBackend = new Map(backends.map((pair) => pair.split('=') as [string, string]));
  const addressOf = (backend: string) =>
    portsByBackend.has(backend) ? { host: HOST, port: Number(portsByBackend.get(backend)) } : undefined;
  const server = createProxy(model, { port: 80, addressOf }).on('error', stop);
  server.listen(Number(port), HOST, () =>
    console.log(`http://${HOST}:${(server.address() as AddressInfo).port}`),
  );
}

function stop(error: unknown): void {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

main(process.argv.slice(2)).catch(stop);
