// The public manifests as one bundle, on a real server: install, upgrade and uninstall.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type BundleStep, planBundle } from '../../src/update/index.js';
import { type ApiServer, startApiServer, until } from '../support/api-server.js';
import { claim, configMap, namespace, object, printRef, printStep } from '../support/bundle-objects.js';
import { startControllers } from '../support/controller-manager.js';
import { sharedManifests } from '../support/update-cases.js';
import { accepted } from '../support/update-server.js';

const manifests = sharedManifests();
const published = ['csi-driver-nfs', 'ingress-nginx', 'metallb'].flatMap((name) =>
  manifests.get(`${name}.yaml`),
);
// The test server must never call out, so no definition may name a conversion webhook.
for (const { spec } of published) delete spec?.conversion;

const pool = (name, addresses) =>
  object('metallb.io/v1beta1', 'IPAddressPool', `metallb-system/${name}`, { spec: { addresses } });
const first = [
  ...published,
  pool('a', ['192.0.2.0/28']),
  pool('b', ['192.0.2.16/28']),
  namespace('store'),
  claim('store/data'),
  configMap('store/fixed', { immutable: true, data: { version: '1' } }),
];

const isDropped = ({ kind, metadata }) =>
  metadata.name.includes('nfs') || (kind === 'IPAddressPool' && metadata.name === 'b');
const second = structuredClone(first).filter((each) => !isDropped(each));
for (const each of second) {
  const [container] = each.spec?.template?.spec.containers ?? [];
  // A Deployment and a DaemonSet take this in place, and a Job must be recreated.
  if (container) container.image = 'example.com/next:2';
  if (each.immutable) each.data.version = '2';
  if (each.kind === 'IPAddressPool') each.spec.autoAssign = false;
}
second.push(namespace('added'), configMap('added/a'), pool('c', ['192.0.2.32/28']));

let server: ApiServer;
let stopControllers: () => Promise<void>;

beforeAll(async () => {
  server = await startApiServer();
  stopControllers = startControllers(server, [
    'namespace',
    'pvc-protection',
    'pv-protection',
    'serviceaccount',
  ]);
  await until(
    'the default service account',
    async () => (await server.read(object('v1', 'ServiceAccount', 'default'))).status === 200,
  );
});
afterAll(async () => {
  await stopControllers?.();
  await server?.stop();
});

/** The path of all objects of a kind. A custom kind's comes from its definition, as it may not be served yet. */
async function listPathOf({ apiVersion, kind }): Promise<string> {
  const plural = published.find(({ spec }) => spec?.names?.kind === kind)?.spec.names.plural;
  if (plural) return `/apis/${apiVersion}/${plural}`;
  return (await server.collectionOf({ apiVersion, kind })).replace('/namespaces/default', '');
}

/** One list for each kind, less the objects that `refs` does not name. */
async function readLive(refs: any[]): Promise<any[]> {
  const wanted = new Set(refs.map(printRef));
  const lists = await Promise.all(
    [...new Map(refs.map((ref) => [ref.kind, ref])).values()].map(async ({ apiVersion, kind }) => {
      const reply = await server.send('GET', await listPathOf({ apiVersion, kind }));
      return reply.status === 404 ? [] : accepted(reply).items.map((item) => ({ apiVersion, kind, ...item }));
    }),
  );
  return lists.flat().filter((live) => wanted.has(printRef(live)));
}

async function carryOut(step: BundleStep, method: string): Promise<void> {
  const query = '?fieldManager=me';
  if (step.action === 'wait' || step.action === 'blocked') return;
  const path = await server.pathOf(step.ref);
  if (step.action === 'delete') {
    const options = { preconditions: { uid: step.uid }, propagationPolicy: 'Background' };
    accepted(await server.send('DELETE', path, options));
  } else if (method === 'apply') {
    if (step.handover)
      accepted(await server.send('PATCH', path + query, step.handover, 'application/json-patch+json'));
    accepted(
      await server.send('PATCH', `${path}${query}&force=true`, step.object, 'application/apply-patch+yaml'),
    );
  } else accepted(await (step.action === 'create' ? server.create : server.replace)(step.object, query));
}

const ourWrites = () => server.writes().filter(({ userAgent }) => !userAgent?.startsWith('kube-controller'));

/** What an object holds, without what differs between two installs. */
function contentOf({ metadata: { name, namespace, labels, annotations }, status, ...rest }) {
  const generated = /^(clusterIPs?|nodePort|healthCheckNodePort|.*controller-uid)$/;
  const text = JSON.stringify({ name, namespace, labels, annotations, ...rest }, (key, value) =>
    generated.test(key) ? undefined : value,
  );
  return JSON.parse(text.replace(/kube-api-access-\w+/g, 'token'));
}

describe.each(['put', 'apply'])('by %s', (method) => {
  let inventory = [];
  const endStates = new Map();

  /** Plans until only blocked steps are left. With `stop`, it forgets each plan after one write. */
  async function settle(desired, stop, allowDataLoss) {
    const seen = new Set<string>();
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; ) {
      const live = await readLive([...desired, ...inventory]);
      const plan = planBundle(desired, live, {
        name: 'shop',
        fieldManager: 'me',
        method,
        inventory,
        allowDataLoss,
      });
      inventory = JSON.parse(JSON.stringify(plan.inventory));
      for (const step of plan.steps) seen.add(printStep(step));
      if (plan.steps.every(({ action }) => action === 'blocked'))
        return { seen, left: plan.steps.map(printStep) };
      const writes = plan.steps.filter(({ action }) => action !== 'wait' && action !== 'blocked');
      for (const step of stop ? writes.slice(0, 1) : writes) await carryOut(step, method);
      if (writes.length === 0) await sleep(250);
    }
    throw new Error(`the bundle did not settle: ${[...seen].slice(-5)}`);
  }

  async function expectEndState(phase, desired, stop) {
    const state = (await readLive([...first, ...second])).map(contentOf);
    expect(state.length).toBe(desired.length);
    if (stop) expect(state).toEqual(endStates.get(phase));
    else endStates.set(phase, state);
    const count = ourWrites().length;
    expect(await settle(desired, false, [])).toEqual({ seen: new Set(), left: [] });
    expect(ourWrites().length).toBe(count);
    expect(ourWrites().filter(({ responseStatus }) => responseStatus.code >= 300)).toEqual([]);
  }

  describe.each([
    ['in whole passes', false],
    ['stopped after each step', true],
  ])('%s', (_, stop) => {
    test('installs', async () => {
      const { seen } = await settle(first, stop, []);
      expect(seen).toContain('wait IPAddressPool/a definition');
      await expectEndState('install', first, stop);
    });

    test('upgrades', async () => {
      const { seen, left } = await settle(second, stop, []);
      expect([...seen]).toEqual(
        expect.arrayContaining([
          'create ConfigMap/a',
          'update Deployment/controller',
          'delete ConfigMap/fixed immutable',
          'delete Job/ingress-nginx-admission-create immutable',
          'delete DaemonSet/csi-nfs-node unwanted',
        ]),
      );
      const guarded = first.filter(
        (each) => isDropped(each) && /^(IPAddressPool|PersistentVolume)/.test(each.kind),
      );
      expect(left.sort()).toEqual(guarded.map((each) => `blocked ${printRef(each)} loses-data`).sort());
      await settle(second, stop, [
        'IPAddressPool/metallb-system/b',
        'PersistentVolume',
        'PersistentVolumeClaim',
      ]);
      await expectEndState('upgrade', second, stop);
    });

    test('uninstalls', async () => {
      const allowed = first.map(({ kind }) => kind);
      await settle([], stop, allowed);
      expect(inventory).toEqual([]);
      await expectEndState('uninstall', [], stop);
    });
  });
});
