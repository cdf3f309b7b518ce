import { applyDefaults } from '../../src/defaults/index.js';
import { formatPlan, planUpdate } from '../../src/update/index.js';
import type { Reply } from './api-server.js';
import { differences } from './differences.js';
import { hangUpAsRefusal } from './hang-ups.js';
import { objectEditor } from './object-editor.js';
import { isGated, unexplained } from './stored-content.js';
import type { UpdateServer } from './update-server.js';

const STAMP = 'kube-primitives/stamp';

/** What became of one random edit. `errors` is empty if the plan was right. */
export interface Trial {
  kind: 'edit' | 'tampering';
  action: string;
  desired: any;
  live: any;
  /** Whether the live object differed from the desired one in what is ours, by the naive comparison here. */
  needsWrite: boolean;
  errors: string[];
}

/** Differences that stay by design: what `docs/update-ownership.md` lists as others', in a live object that has it. */
const KEPT = new RegExp(
  `^(?:${[
    '(?:Deployment|StatefulSet|ReplicaSet|ReplicationController) /spec/replicas',
    'Widget /spec/size',
    'Secret /data: undefined',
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
  const edited = objectEditor(server, start, seed);
  const trials: Trial[] = [];
  let desired = start;
  /** The desired object at our last write. */
  let written = start;
  let live = (await server.reconcile(desired)).stored;

  async function settle(kind: Trial['kind'], inPlace: Reply) {
    const earlierEntries = entriesOf(applyDefaults(written, { crds }));
    const mismatches = (stored: any) =>
      mismatchesOf(stored, applyDefaults(desired, { crds }), earlierEntries, server.minor);
    const before = live;
    const plan = planUpdate(desired, before, { crds });
    const needsWrite = mismatches(before).length > 0;
    const errors: string[] = [];
    try {
      live = (await server.reconcile(desired)).stored;
      const next = planUpdate(desired, live, { crds });
      if (next.action !== 'none') errors.push(`does not converge: ${formatPlan(next)}`);
      errors.push(...mismatches(live));
      const isHonoured = inPlace.status === 200 && mismatches(inPlace.body).length === 0;
      if (plan.action === 'recreate' && isHonoured) errors.push('the server takes this in place');
    } catch (error) {
      errors.push(String(error));
    }
    trials.push({
      kind,
      action: plan.action,
      desired,
      live: before,
      needsWrite,
      errors: errors.map((error) => `${error} (after ${formatPlan(plan)})`),
    });
    if (plan.action !== 'none') written = desired;
    if (errors.length === 0) return;
    desired = written = start;
    if (start.kind !== 'Namespace') await server.purge(start);
    live = (await server.reconcile(desired)).stored;
  }

  async function tryEdit() {
    const next = edited(desired);
    if (dependsOnVersion(desired, next, server.minor)) return;
    const dryRun = await server.create(next, '?dryRun=All');
    // The object exists, which the server finds out only after it has validated the new one.
    if (dryRun.status !== 409) return;
    const patched = threeWay(live, applyDefaults(desired, { crds }), applyDefaults(next, { crds }));
    desired = next;
    await settle('edit', await hangUpAsRefusal(server.replace(patched, '?dryRun=All')));
  }

  async function tryTampering() {
    const before = live;
    const tampered = edited(live);
    // Without its stamp an object counts as adopted, which has tests of its own.
    tampered.metadata.annotations = {
      ...tampered.metadata.annotations,
      [STAMP]: live.metadata.annotations[STAMP],
    };
    const reply = await hangUpAsRefusal(server.replace(tampered, '?fieldManager=intruder'));
    if (reply.status !== 200 || reply.body.metadata.resourceVersion === before.metadata.resourceVersion)
      return;
    live = await server.get(start);
    const undo = {
      ...before,
      metadata: { ...before.metadata, resourceVersion: live.metadata.resourceVersion },
    };
    await settle('tampering', await hangUpAsRefusal(server.replace(undo, '?dryRun=All')));
  }

  for (let count = 0; count < attempts; count++) await (count % 3 === 2 ? tryTampering() : tryEdit());
  return trials;
}

/** Where a stored object is not as desired. Others may add to its metadata, but what we set before must go. */
function mismatchesOf(stored: any, desired: any, earlierEntries: string[], minor: number): string[] {
  if (stored.kind === 'Pod') {
    const tolerations = stored.spec.tolerations.filter(
      ({ key }: any) => !key?.startsWith('node.kubernetes.io/'),
    );
    stored = {
      ...stored,
      spec: { ...stored.spec, tolerations: tolerations.length > 0 ? tolerations : undefined },
    };
  }
  const [wanted, present] = [entriesOf(desired), entriesOf(stored)];
  return [
    ...unexplained(desired, stored, minor).filter(
      (text) =>
        !text.startsWith('/metadata') &&
        !text.endsWith('undefined | null') &&
        !KEPT.test(`${stored.kind} ${text}`),
    ),
    ...wanted.filter((entry) => !present.includes(entry)).map((entry) => `lacks ${entry}`),
    ...earlierEntries
      .filter((entry) => !wanted.includes(entry) && present.includes(entry))
      .map((entry) => `keeps ${entry}`),
  ];
}

function entriesOf({ metadata }: any): string[] {
  const { labels = {}, annotations = {}, finalizers = [], ownerReferences = [] } = metadata;
  const owners = ownerReferences.map(({ uid }: any) => uid);
  return [Object.entries(labels), Object.entries(annotations), finalizers, owners].flatMap((entries, field) =>
    entries.map((entry: unknown) => `${field} ${entry}`),
  );
}

/** The edits whose outcome a plan cannot know, as `docs/update.md` lists them under its limits. */
function dependsOnVersion(before: any, after: any, minor: number): boolean {
  const paths = differences(before, after).map((text) => text.split(':')[0]!);
  if (after.kind === 'StatefulSet' && minor <= 32 && paths.includes('/spec/revisionHistoryLimit'))
    return true;
  const hasFixedSpec =
    /^(?:Pod|Job|PersistentVolume|Resource(?:Claim|Slice))/.test(after.kind) && after.kind !== 'PodTemplate';
  return (
    hasFixedSpec && pathsOf(after).some((path) => isGated(path, minor) && !pathsOf(before).includes(path))
  );
}

/** The path of every value in an object. */
function pathsOf(value: any, path = ''): string[] {
  const parts = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return [path, ...parts.flatMap(([key, part]) => pathsOf(part, `${path}/${key}`))];
}

/** The live value with what changed between two desired ones. Items that the server appended stay. */
function threeWay(live: any, before: any, after: any): any {
  if (differences(before, after).length === 0) return live;
  if (![live, before, after].every((value) => typeof value === 'object' && value !== null)) return after;
  if (Array.isArray(after)) {
    const items =
      before.length === after.length ? after.map((item, at) => threeWay(live[at], before[at], item)) : after;
    return items.concat(live.slice(before.length));
  }
  const own = (holder: any, key: string) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
  const keys = Object.keys({ ...live, ...after });
  return Object.fromEntries(
    keys.map((key) => [key, threeWay(own(live, key), own(before, key), own(after, key))]),
  );
}
