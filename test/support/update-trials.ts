import { applyDefaults } from '../../src/defaults/index.js';
import { formatPlan, planUpdate } from '../../src/update/index.js';
import { differences } from './differences.js';
import { objectMaker } from './random-objects.js';
import { isGated, unexplained } from './stored-content.js';
import type { UpdateServer } from './update-server.js';

/** What became of one random edit. `faults` is empty if the plan was right. */
export interface Trial {
  kind: 'edit' | 'tampering';
  action: string;
  desired: any;
  live: any;
  faults: string[];
}

/** Differences that stay by design: what `docs/update.md` lists as others', in a live object that has it. */
const KEPT = new RegExp(
  `^(?:${[
    '(?:Deployment|StatefulSet|ReplicaSet|ReplicationController) /spec/replicas',
    'Widget /spec/size',
    'Service /spec/(?:ports/\\d+/nodePort|ipFamil|clusterIP(?!.*None)|healthCheckNodePort)',
    'PersistentVolumeClaim /spec/(?:volumeName|storageClassName)',
    'PersistentVolume /spec/claimRef',
    'Node /spec/(?:podCIDR|providerID|taints)',
    'Pod /spec/schedulingGates',
'CertificateSigningRequest /spec/(?:username|uid|groups|extra)',
'ServiceAccount /secrets',
'ClusterRole /rules',
'Namespace /spec/finalizers',
    '\\w+WebhookConfiguration /webhooks/\\d+/clientConfig/caBundle',
  ].join('|')})`,
);

/**
 * Edits an object at random, in the desired object and through the server by turns, and checks each plan
 * against what the server does with the same edit made by a naive three-way patch.
 */
export async function runTrials(server: UpdateServer, start: any, seed: number, attempts: number) {
  const { crds } = server;
  const maker = objectMaker(server.api, seed);
  const schema = schemaOf(server, start);
  const samples = new Map<string, unknown[]>();
  for (const object of server.objects) maker.addSamples(object, schemaOf(server, object), samples);
  const trials: Trial[] = [];
  let desired = start;
  let live = (await server.reconcile(desired)).stored;

  function edited(object: any) {
    const { apiVersion, kind, metadata } = object;
    const result = JSON.parse(JSON.stringify({ ...maker.edit(object, schema, '', samples), apiVersion, kind }));
    const { name, namespace, resourceVersion } = metadata;
    // A conversion webhook would make the server call out.
    if (kind === 'CustomResourceDefinition') delete result.spec?.conversion;
    return { ...result, metadata: { ...result.metadata, name, namespace, resourceVersion } };
  }

  async function settle(kind: Trial['kind'], check: (plan: any, stored: any) => string[]) {
    const before = live;
    const plan = planUpdate(desired, before, { crds });
    const faults: string[] = [];
    try {
      live = (await server.reconcile(desired)).stored;
      const next = planUpdate(desired, live, { crds });
      if (next.action !== 'none') faults.push(`does not converge: ${formatPlan(next)}`);
      faults.push(...check(plan, live));
    } catch (error) {
      faults.push(String(error));
    }
    trials.push({ kind, action: plan.action, desired, live: before, faults: faults.map((fault) => `${fault} (after ${formatPlan(plan)})`) });
    if (faults.length === 0) return;
    desired = start;
    if (start.kind !== 'Namespace') await server.purge(start);
    live = (await server.reconcile(desired)).stored;
  }

  async function tryEdit() {
    const next = edited(desired);
    // A plan cannot know that the server will drop a new field, and so take the rest in place.
    const addsGated = differences(desired, next).some((text) => isGated(text.split(':')[0]!, server.minor));
    const dryRun = await server.create(next, '?dryRun=All');
    // The object exists, which the server finds out only after it has validated the new one.
    if (dryRun.status !== 409) return;
    const patched = threeWay(live, applyDefaults(desired, { crds }), applyDefaults(next, { crds }));
    const inPlace = await server.replace(patched, '?dryRun=All');
    const dropped = entriesOf(applyDefaults(desired, { crds }));
    const mismatches = (stored: any) => mismatchesOf(stored, applyDefaults(next, { crds }), dropped, server.minor);
    desired = next;
    await settle('edit', (plan, stored) => {
      const faults = mismatches(stored);
      const isHonoured = inPlace.status === 200 && mismatches(inPlace.body).length === 0;
      return plan.action === 'recreate' && isHonoured && !addsGated ? [...faults, 'the server takes this in place'] : faults;
    });
  }

  async function tryTampering() {
    const before = live;
    const reply = await server.replace(edited(live), '?fieldManager=intruder');
    if (reply.status !== 200 || reply.body.metadata.resourceVersion === before.metadata.resourceVersion) return;
    live = await server.get(start);
    const undo = { ...before, metadata: { ...before.metadata, resourceVersion: live.metadata.resourceVersion } };
    const inPlace = await server.replace(undo, '?dryRun=All');
    await settle('tampering', (plan, stored) => {
      if (plan.action === 'recreate') return inPlace.status === 200 ? ['the server takes this in place'] : [];
      return mismatchesOf(stored, applyDefaults(desired, { crds }), [], server.minor);
    });
  }

  for (let attempt = 0; attempt < attempts; attempt++) await (attempt % 3 === 2 ? tryTampering() : tryEdit());
  return trials;
}

/** Where a stored object is not as desired. Others may add to its metadata, but what we set before must go. */
function mismatchesOf(stored: any, desired: any, earlierEntries: string[], minor: number): string[] {
  const [wanted, present] = [entriesOf(desired), entriesOf(stored)];
  return [
    ...unexplained(desired, stored, minor).filter((text) => !text.startsWith('/metadata') && !KEPT.test(`${stored.kind} ${text}`)),
    ...wanted.filter((entry) => !present.includes(entry)).map((entry) => `lacks ${entry}`),
    ...earlierEntries.filter((entry) => !wanted.includes(entry) && present.includes(entry)).map((entry) => `keeps ${entry}`),
  ];
}

function entriesOf({ metadata }: any): string[] {
  const { labels = {}, annotations = {}, finalizers = [], ownerReferences = [] } = metadata;
  const owners = ownerReferences.map(({ uid }: any) => uid);
  return [Object.entries(labels), Object.entries(annotations), finalizers, owners].flatMap((entries, field) =>
    entries.map((entry: unknown) => `${field} ${entry}`),
  );
}

function schemaOf({ api, crds }: UpdateServer, { apiVersion, kind }: any) {
  const builtIn = api.kinds.find((known) => known.apiVersion === apiVersion && known.kind === kind);
  if (builtIn) return { $ref: builtIn.name };
  return crds.find((crd) => crd.spec.names.kind === kind).spec.versions[0].schema.openAPIV3Schema;
}

/** The live value with what changed between two desired ones. Items that the server appended stay. */
function threeWay(live: any, before: any, after: any): any {
  if (differences(before, after).length === 0) return live;
  if (![live, before, after].every((value) => typeof value === 'object' && value !== null)) return after;
  if (Array.isArray(after)) {
    const items = before.length === after.length ? after.map((item, at) => threeWay(live[at], before[at], item)) : after;
    return items.concat(live.slice(before.length));
  }
  const own = (holder: any, key: string) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
  const keys = Object.keys({ ...live, ...after });
  return Object.fromEntries(keys.map((key) => [key, threeWay(own(live, key), own(before, key), own(after, key))]));
}
