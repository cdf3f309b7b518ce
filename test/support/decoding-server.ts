import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startApiServer, until } from './api-server.js';
import { hangUpAsRefusal } from './hang-ups.js';
import { inParallel } from './in-parallel.js';

export type DecodingServer = Awaited<ReturnType<typeof startDecodingServer>>;

/**
 * An API server that also tells what it decodes. Its audit log has each request's object after decoding and
 * defaults and before validation, so a dry run shows the Go round trip even of an object that is refused.
 */
export async function startDecodingServer() {
  const folder = mkdtempSync(join(tmpdir(), 'kube-primitives-'));
  const [policy, log] = [join(folder, 'policy.json'), join(folder, 'audit.log')];
  const rules = [{ level: 'Request', users: ['admin'], verbs: ['create'] }];
  writeFileSync(
    policy,
    JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules }),
  );
  const server = await startApiServer({
    flags: () => [
      `--audit-policy-file=${policy}`,
      `--audit-log-path=${log}`,
      '--audit-log-maxsize=2000',
      // It waits a second or two for each pod's service account.
      '--disable-admission-plugins=ServiceAccount',
    ],
  });
  let requests = 0;
  let bytesRead = 0;
  const decodedById = new Map<string, any>();

  function readLog() {
    const bytes = readFileSync(log);
    const end = bytes.lastIndexOf('\n') + 1;
    for (const line of bytes.subarray(bytesRead, end).toString().split('\n').filter(Boolean)) {
      const { requestURI, requestObject } = JSON.parse(line);
      decodedById.set(requestURI.split('fieldManager=')[1], requestObject);
    }
    bytesRead = end;
  }

  /** Each object as the server decodes it, or `undefined` where it cannot. Nothing is stored. */
  async function decode(objects: readonly any[]): Promise<any[]> {
    const ids = objects.map(() => `decode-${requests++}`);
    await inParallel(objects, (object, index) =>
      hangUpAsRefusal(server.create(object, `?dryRun=All&fieldValidation=Ignore&fieldManager=${ids[index]}`)),
    );
    await until('the audit log', () => {
      readLog();
      return ids.every((id) => decodedById.has(id));
    });
    return ids.map((id) => decodedById.get(id));
  }

  async function stop() {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  return { ...server, decode, stop };
}
