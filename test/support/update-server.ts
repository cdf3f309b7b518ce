import { planUpdate, type UpdateOptions, type UpdatePlan } from '../../src/update/index.js';
import { type Reply, startApiServer, until } from './api-server.js';
import { fixture } from './fixtures.js';
import { readOpenApi } from './openapi.js';
import { recordedObjects } from './update-cases.js';

export type UpdateServer = Awaited<ReturnType<typeof startUpdateServer>>;

/** The body of a reply that must be a success. */
export function accepted({ status, body }: Reply): any {
  if (status >= 300) throw new Error(`the server answered ${status}: ${body.message}`);
  return body;
}

/** An API server with the definitions, namespaces and service accounts that our own objects need. */
export async function startUpdateServer(options?: Parameters<typeof startApiServer>[0]) {
  const server = await startApiServer(options);
  const api = await readOpenApi(server);
  const own = fixture('update/objects.yaml');
  const crds: any[] = [...own.crds, ...fixture('update/reports.yaml').crds];
  const isServed = ({ apiVersion, kind }: any) =>
    kind === 'Widget' || api.kinds.some((known) => known.apiVersion === apiVersion && known.kind === kind);
  const isKnown = ({ metadata }: any) =>
    server.minor >= Number(/^since-(\d+)$/.exec(metadata.name)?.[1] ?? 0);
  const objects: any[] = own.objects.filter(isServed).filter(isKnown);

  async function addNamespace(namespace: string, accounts = ['default']) {
    await server.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    for (const name of accounts) {
      await server.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } });
    }
  }

  /** Waits until a definition is established. Until then its names may change, and its objects wait. */
  async function established(crd: any) {
    const isEstablished = ({ type, status }: any) => type === 'Established' && status === 'True';
    await until('a definition', async () =>
      (await server.read(crd)).body.status?.conditions?.some(isEstablished),
    );
  }

  async function read(object: any): Promise<any> {
    const reply = await server.read(object);
    return reply.status === 404 ? undefined : accepted(reply);
  }

  /** Deletes an object and lifts its finalizers, which no controller here would. */
  async function purge(object: any) {
    await server.remove(object);
    if ((await read(object)) === undefined) return;
    const patch = { metadata: { finalizers: null } };
    await server.send('PATCH', await server.pathOf(object), patch, 'application/merge-patch+json');
    await until('an object to go', async () => (await read(object)) === undefined);
  }

  /** One pass of a controller: the plan, and the object once it is carried out. */
  async function reconcile(
    desired: any,
    planOptions: UpdateOptions = { crds },
  ): Promise<{ plan: UpdatePlan<any>; stored: any }> {
    const live = await read(desired);
    const plan = planUpdate(desired, live, planOptions);
    if (plan.action === 'none') return { plan, stored: live };
    if (plan.action === 'recreate') await purge(live);
    const send = plan.action === 'update' ? server.replace : server.create;
    const reply = await send(plan.object, '?fieldManager=my-operator');
    // The server's own controllers write the status of a few kinds.
    if (/the object has been modified/.test(reply.body.message) && plan.object.metadata.resourceVersion)
      return reconcile(desired, planOptions);
    const stored = accepted(reply);
    if (stored.kind !== 'CustomResourceDefinition') return { plan, stored };
    await established(stored);
    return { plan, stored: await read(desired) };
  }

  /** A PUT by another field manager. */
  async function tamper(object: any, edit: (live: any) => unknown, manager = 'intruder') {
    const live = await read(object);
    edit(live);
    return accepted(await server.replace(live, `?fieldManager=${manager}`));
  }

  /** Makes ready for the public manifests, and gives those of them that the server accepts. */
  async function addSharedManifests(): Promise<any[]> {
    const shared = recordedObjects();
    for (const crd of shared.crds) {
      if (crd.spec.conversion?.webhook)
        throw new Error('a conversion webhook would make the server call out');
      crds.push(crd);
      await reconcile(crd);
    }
    const desired = shared.records.map((record) => record.desired);
    for (const namespace of desired.filter(({ kind }) => kind === 'Namespace')) await reconcile(namespace);
    for (const name of new Set(shared.records.map(({ stored }) => stored.metadata.namespace))) {
      if (name) await addNamespace(name, ['default', 'runner', 'a', 'b', 'web']);
    }
    return desired;
  }

  // Admission waits for a pod's service account, so each name that a random pod can ask for is there.
  await addNamespace('default', ['default', 'runner', 'a', 'b', 'web']);
  await addNamespace('limited');
  for (const crd of crds) await reconcile(crd);
  return {
    ...server,
    api,
    crds,
    objects,
    addNamespace,
    addSharedManifests,
    established,
    get: read,
    purge,
    reconcile,
    tamper,
  };
}
