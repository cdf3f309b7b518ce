import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { type ApiServer, startApiServer, until } from '../support/api-server.js';
import { kubeconfigOf } from '../support/controller-manager.js';
import { createPackedProject, type Project, userEnvironment } from '../support/packed.js';
import { readCase } from '../support/shared-cases.js';

// The tests are the steps of one story, and run in order.

const BY_HAND = '?fieldManager=by-hand';
const apiVersion = 'gateway.networking.k8s.io/v1';
const web = { name: 'web', protocol: 'HTTP', port: 80 };
const gateway = (name, listeners) => ({
  apiVersion,
  kind: 'Gateway',
  metadata: { name },
  spec: { gatewayClassName: 'ours', listeners },
});

let server: ApiServer;
let project: Project;
let controller: ChildProcess;
let desired: Record<string, any>;
let log = '';
let writesSeen = 0;
let pokes = 0;

beforeAll(async () => {
  project = createPackedProject();
  const folder = project.copy('docs/examples/controller');
  desired = Object.fromEntries(
    parseManifests(readFileSync(`${folder}/desired.yaml`, 'utf8')).map((object) => [object.kind, object]),
  );
  server = await startApiServer();
  for (const name of ['gatewayclasses', 'gateways'])
    await create(parseManifests(readCase(`gateway/crds/${name}.yaml`))[0]);
  await create({
    apiVersion,
    kind: 'GatewayClass',
    metadata: { name: 'ours' },
    spec: { controllerName: 'example.com/gateway' },
  });
  await create(gateway('main', [web]));
  await create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
  project.write('kubeconfig', kubeconfigOf(server));
});

afterAll(async () => {
  controller?.kill('SIGKILL');
  await server?.stop();
  project?.remove();
});

async function create(object) {
  const reply = await server.create(object, BY_HAND);
  expect(reply, JSON.stringify(reply.body)).toMatchObject({ status: 201 });
}

const read = async (object) => (await server.read(object)).body;

async function edit(object, change) {
  const live = await read(object);
  change(live);
  expect(await server.replace(live, BY_HAND)).toMatchObject({ status: 200 });
}

function logged(text: string) {
  return until(`the controller to log "${text}"`, () => {
    if (controller.exitCode !== null) throw new Error(`the controller exited:\n${log}`);
    return log.includes(text);
  });
}

async function start() {
  log = '';
  const env = { ...userEnvironment(), KUBECONFIG: project.path('kubeconfig') };
  controller = spawn(process.execPath, ['--import=tsx', 'docs/examples/controller/main.ts'], {
    cwd: project.folder,
    env,
  });
  for (const stream of [controller.stdout!, controller.stderr!]) stream.on('data', (text) => (log += text));
  await logged('started');
}

/** The controller's writes in the audit log since the last call, once it has made further passes without one. */
async function newWrites(): Promise<string[]> {
  const all = () => server.writes().filter(({ requestURI }) => !requestURI.includes(BY_HAND));
  for (let count = -1; count !== all().length; await sleep(1500)) {
    count = all().length;
    // The event of a new policy starts a pass, and the span that is logged shows that it has arrived.
    const name = `poke-${++pokes}`;
    await create({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, labels: { name } },
      spec: { nodeName: name, containers: [{ name, image: name }] },
    });
    await create({
      ...desired.NetworkPolicy,
      metadata: { name },
      spec: { podSelector: { matchLabels: { name } } },
    });
    await logged(`span of NetworkPolicy/default/${name}: +[${name}] -[]`);
  }
  const fresh = all().slice(writesSeen);
  writesSeen += fresh.length;
  return fresh
    .map(
      ({ verb, objectRef, responseStatus }) =>
        `${verb} ${objectRef.resource}/${objectRef.name} ${responseStatus.code}`,
    )
    .sort();
}

async function acceptance(name: string) {
  const { status } = await read(gateway(name, []));
  return Object.fromEntries(
    status.listeners.map(({ name, conditions }) => [
      name,
      conditions.find(({ type }) => type === 'Accepted').reason,
    ]),
  );
}

test('the first start writes each object once', async () => {
  await start();
  expect(await newWrites()).toEqual([
    'create configmaps/agent-inventory 201',
    'create customresourcedefinitions/probes.example.com 201',
    'create daemonsets/agent 201',
    'create networkpolicies/agent 201',
    'create serviceaccounts/agent 201',
    'create services/agent 201',
    'update gateways/main 200',
  ]);
});

test('what client-node renames arrives whole', async () => {
  expect((await read(desired.NetworkPolicy)).spec.ingress[0].from).toEqual(
    desired.NetworkPolicy.spec.ingress[0].from,
  );
  expect((await read(desired.CustomResourceDefinition)).spec.versions).toEqual(
    desired.CustomResourceDefinition.spec.versions,
  );
});

test('at rest it writes nothing', async () => {
  expect(await newWrites()).toEqual([]);
});

test("it follows its policy's span", async () => {
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'agent', labels: { app: 'agent' } },
    spec: { nodeName: 'n1', containers: [{ name: 'a', image: 'a' }] },
  };
  await create(pod);
  await logged('span of NetworkPolicy/default/agent: +[n1] -[]');
  await edit(pod, (live) => Object.assign(live.metadata.labels, { app: 'other' }));
  await logged('span of NetworkPolicy/default/agent: +[] -[n1]');
  expect(await newWrites()).toEqual([]);
});

test('a conflicting listener leaves the serving one up', async () => {
  await edit(gateway('main', []), (live) =>
    live.spec.listeners.unshift({ name: 'raw', protocol: 'TCP', port: 80 }),
  );
  expect(await newWrites()).toEqual(['update gateways/main 200']);
  expect(await acceptance('main')).toEqual({ web: 'Accepted', raw: 'ProtocolConflict' });
});

test('one malformed Gateway stops nothing', async () => {
  const selector = { matchExpressions: [{ key: 'a b', operator: 'Equals' }] };
  await create(
    gateway('malformed', [{ ...web, allowedRoutes: { namespaces: { from: 'Selector', selector } } }]),
  );
  await create(gateway('sound', [web]));
  expect(await newWrites()).toEqual(['update gateways/malformed 200', 'update gateways/sound 200']);
  expect(await acceptance('sound')).toEqual({ web: 'Accepted' });
});

test('after a restart it writes nothing, and the serving listener still serves', async () => {
  controller.kill('SIGKILL');
  await once(controller, 'exit');
  await start();
  expect(await newWrites()).toEqual([]);
  expect(await acceptance('main')).toEqual({ web: 'Accepted', raw: 'ProtocolConflict' });
});

test.each([
  {
    kind: 'DaemonSet',
    resource: 'daemonsets/agent',
    change: ({ spec }) => Object.assign(spec.template.spec, { hostPID: true }),
  },
  {
    kind: 'NetworkPolicy',
    resource: 'networkpolicies/agent',
    change: ({ spec }) => delete spec.ingress[0].from,
  },
  {
    kind: 'Service',
    resource: 'services/agent',
    change: ({ spec }) => Object.assign(spec.ports[0], { targetPort: 22 }),
  },
  {
    kind: 'ServiceAccount',
    resource: 'serviceaccounts/agent',
    change: (live) => Object.assign(live, { automountServiceAccountToken: true }),
  },
  {
    kind: 'CustomResourceDefinition',
    resource: 'customresourcedefinitions/probes.example.com',
    change: ({ spec }) => delete spec.versions[0].schema.openAPIV3Schema.properties.mode.enum,
  },
])('an edit by hand of the $kind costs exactly one write', async ({ kind, resource, change }) => {
  const content = async () => ({ ...(await read(desired[kind])), metadata: undefined, status: undefined });
  const before = await content();
  await edit(desired[kind], change);
  expect(await newWrites()).toEqual([`update ${resource} 200`]);
  expect(await content()).toEqual(before);
});

test('it names its field manager', async () => {
  const { managedFields } = (await read(desired.Service)).metadata;
  expect(managedFields.map(({ manager }) => manager)).toContain('example-controller');
});

test('it prunes what is dropped from its file, and logs a step that it will not carry out', async () => {
  controller.kill('SIGKILL');
  await once(controller, 'exit');
  const { Service, CustomResourceDefinition, ...kept } = desired;
  project.write('docs/examples/controller/desired.yaml', JSON.stringify(Object.values(kept)));
  await start();
  await logged('CustomResourceDefinition/probes.example.com: blocked, loses-data');
  expect(await newWrites()).toEqual(['delete services/agent 200', 'update configmaps/agent-inventory 200']);
});
