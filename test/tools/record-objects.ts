// Creates the objects of test/fixtures/update/objects.yaml, and records the replies in stored.json:
//
//   KUBEBUILDER_ASSETS=folder npx tsx test/tools/record-objects.ts
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { startUpdateServer } from '../support/update-server.js';

const server = await startUpdateServer();
try {
  const lines: string[] = [];
  for (const object of server.objects) lines.push(JSON.stringify((await server.reconcile(object)).stored));
  writeFileSync(
    resolve(import.meta.dirname, '../fixtures/update/stored.json'),
    `[\n${lines.join(',\n')}\n]\n`,
  );
} finally {
  await server.stop();
}
