// Applies some objects of test/fixtures/update/objects.yaml, and records the replies in applied.json:
//
//   KUBEBUILDER_ASSETS=folder npx tsx test/tools/record-applied.ts
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { applicable, carryOut, planBy } from '../support/apply-server.js';
import { startUpdateServer } from '../support/update-server.js';

const KINDS =
  /^(?:Deployment|StatefulSet|Job|Pod|Service|Secret|Namespace|ClusterRole|NetworkPolicy|Widget)$/;

const server = await startUpdateServer();
try {
  const lines: string[] = [];
  for (const desired of server.objects.filter(({ kind }) => KINDS.test(kind)).map(applicable)) {
    const plan = planBy('apply', desired, undefined, { crds: server.crds });
    lines.push(JSON.stringify({ desired, stored: await carryOut(server, 'apply', plan, undefined) }));
  }
  writeFileSync(
    resolve(import.meta.dirname, '../fixtures/update/applied.json'),
    `[\n${lines.join(',\n')}\n]\n`,
  );
} finally {
  await server.stop();
}
