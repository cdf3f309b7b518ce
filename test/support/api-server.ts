import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Reply {
  status: number;
  body: any;
}

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

/**
 * Starts etcd and kube-apiserver on 127.0.0.1, from KUBEBUILDER_ASSETS or the PATH. The server never calls
 * out: webhook admission is off unless `mutatingWebhooks` is set, and tests store no APIService and no conversion webhook.
 */
export async function startApiServer({
  flags = () => [],
  mutatingWebhooks = false,
}: {
  flags?: (minor: number) => string[];
  mutatingWebhooks?: boolean;
} = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'kube-primitives-'));
  const file = (name: string) => join(folder, name);
  const token = randomUUID();
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
  writeFileSync(file('sa.key'), key.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(file('tokens.csv'), `${token},admin,admin,system:masters\n`);
  const rules = [{ level: 'Metadata', users: ['admin'], verbs: ['create', 'update', 'patch', 'delete'] }];
  const audit = { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules };
  writeFileSync(file('audit.json'), JSON.stringify(audit));

  const children: ChildProcess[] = [];
  const kill = () => {
    for (const child of children) child.kill('SIGKILL');
  };
  process.once('exit', kill);
  const run = (name: string, args: string[]) => {
    const log = openSync(file(`${name}.log`), 'w');
    children.push(spawn(findProgram(name), args, { stdio: ['ignore', log, log] }));
  };
  const [client, peer, port] = await freePorts(3);
  const minor = await serverMinorVersion();
  run('etcd', [
    `--data-dir=${file('etcd')}`,
    `--listen-client-urls=http://127.0.0.1:${client}`,
    `--advertise-client-urls=http://127.0.0.1:${client}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
    `--initial-advertise-peer-urls=http://127.0.0.1:${peer}`,
    `--initial-cluster=default=http://127.0.0.1:${peer}`,
    '--unsafe-no-fsync',
  ]);
  run('kube-apiserver', [
    `--etcd-servers=http://127.0.0.1:${client}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    `--cert-dir=${folder}`,
    `--token-auth-file=${file('tokens.csv')}`,
    '--authorization-mode=AlwaysAllow',
    '--allow-privileged',
    '--service-cluster-ip-range=10.96.0.0/16',
    `--service-account-key-file=${file('sa.key')}`,
    `--service-account-signing-key-file=${file('sa.key')}`,
    '--service-account-issuer=https://127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--disable-admission-plugins=${mutatingWebhooks ? '' : 'MutatingAdmissionWebhook,'}ValidatingAdmissionWebhook`,
    `--audit-policy-file=${file('audit.json')}`,
    `--audit-log-path=${file('audit.log')}`,
    ...flags(minor),
  ]);

  const url = `https://127.0.0.1:${port}`;
  const caFile = file('apiserver.crt');
  let agent: Agent | undefined;

  /** One request. `path` may have a query, such as `?fieldManager=x&dryRun=All`. */
  function send(method: string, path: string, body?: unknown, type = 'application/json'): Promise<Reply> {
    agent ??= new Agent({ keepAlive: true, ca: readFileSync(caFile) });
    const text = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(text),
    };
    return new Promise((resolve, reject) => {
      const outgoing = request(url + path, { method, agent, headers }, async (response) => {
        const reply = Buffer.concat(await response.toArray()).toString();
        const isJson = response.headers['content-type']?.includes('json');
        resolve({ status: response.statusCode ?? 0, body: isJson ? JSON.parse(reply) : reply });
      });
      outgoing.on('error', reject).end(text);
    });
  }

  const discovered = new Map<string, { name: string; namespaced: boolean }>();

  /** The path of an object's collection. Waits for the kind of a new CRD to be served. */
  async function collectionOf({ apiVersion, kind, metadata }: any): Promise<string> {
    const base = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const resource = await until(`${apiVersion} ${kind} to be served`, async () => {
      if (!discovered.has(base + kind)) {
        for (const found of (await send('GET', base)).body.resources ?? []) {
          if (!found.name.includes('/')) discovered.set(base + found.kind, found);
        }
      }
      return discovered.get(base + kind);
    });
    const scope = resource.namespaced ? `/namespaces/${metadata?.namespace || 'default'}` : '';
    return `${base}${scope}/${resource.name}`;
  }

  const pathOf = async (object: any) =>
    `${await collectionOf(object)}/${encodeURIComponent(object.metadata.name)}`;

  async function stop() {
    agent?.destroy();
    const exits = children
      .filter((child) => child.exitCode === null && child.signalCode === null)
      .map((child) => new Promise((resolve) => child.once('exit', resolve)));
    kill();
    await Promise.all(exits);
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    await until('kube-apiserver to be ready', async () => {
      if (children.some((child) => child.exitCode !== null)) throw new Error('a server exited');
      if (!existsSync(file('apiserver.key'))) return false;
      const ready = await send('GET', '/readyz').catch(() => undefined);
      return ready?.status === 200 && (await send('GET', '/api/v1/namespaces/default')).status === 200;
    });
  } catch (cause) {
    const log = readFileSync(file('kube-apiserver.log'), 'utf8').slice(-3000);
    await stop();
    throw new Error(`kube-apiserver did not start:\n${log}`, { cause });
  }

  return {
    url,
    token,
    caFile,
    /** The key of the certificate in `caFile`, which is valid for 127.0.0.1. */
    keyFile: file('apiserver.key'),
    /** 34 for Kubernetes 1.34. */
    minor,
    send,
    collectionOf,
    pathOf,
    create: async (object: any, query = '') => send('POST', (await collectionOf(object)) + query, object),
    read: async (object: any) => send('GET', await pathOf(object)),
    /** `suffix` is a subresource or a query: `/status`, `?fieldManager=x`. */
    replace: async (object: any, suffix = '') => send('PUT', (await pathOf(object)) + suffix, object),
    remove: async (object: any) =>
      send('DELETE', await pathOf(object), { gracePeriodSeconds: 0, propagationPolicy: 'Background' }),
    /** The audit events of every write made with `token`. */
    writes: (): any[] =>
      readFileSync(file('audit.log'), 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    stop,
  };
}

/** Polls for at most two minutes until `probe` gives something truthy. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
): Promise<Exclude<NonNullable<T>, false>> {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(100)) {
    const result = await probe();
    if (result) return result as Exclude<NonNullable<T>, false>;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export function findProgram(name: string): string {
  const folders = [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? '').split(delimiter)];
  const path = folders.flatMap((folder) => (folder ? [join(folder, name)] : [])).find(existsSync);
  if (!path) throw new Error(`${name} is neither in KUBEBUILDER_ASSETS nor on the PATH`);
  return path;
}

async function serverMinorVersion(): Promise<number> {
  const output = await spawn(findProgram('kube-apiserver'), ['--version']).stdout.toArray();
  return Number(/v1\.(\d+)/.exec(output.join(''))?.[1]);
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(
    servers.map((server) => new Promise<void>((done) => server.listen(0, '127.0.0.1', done))),
  );
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
  return ports;
}
