import { afterAll, beforeAll, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { formatPlan, planUpdate } from '../../src/update/index.js';
import { inParallel } from '../support/in-parallel.js';
import { NAIVE_DECIDERS } from '../support/naive-updates.js';
import { unexplained } from '../support/stored-content.js';
import { accepted, startUpdateServer, type UpdateServer } from '../support/update-server.js';
import { runTrials, type Trial } from '../support/update-trials.js';

// Every public manifest and every object of our own. The tests build on each other, in order.

let server: UpdateServer;
let shared: any[];
let all: any[];
beforeAll(async () => {
  server = await startUpdateServer();
  shared = await server.addSharedManifests();
  all = [...server.objects, ...shared];
});
afterAll(() => server?.stop());

const nameOf = ({ kind, metadata }: any) => `${kind}/${metadata.name}`;

/** How many of some pairs of objects each way of deciding would write. */
function countWrites(pairs: { desired: any; live: any }[]) {
  const deciders = {
    ...NAIVE_DECIDERS,
    planUpdate: (desired: any, live: any) =>
      planUpdate(desired, live, { crds: server.crds }).action !== 'none',
  };
  const count = (decide: (desired: any, live: any) => boolean) =>
    pairs.filter(({ desired, live }) => decide(desired, live)).length;
  return Object.fromEntries(Object.entries(deciders).map(([name, decide]) => [name, count(decide)]));
}

test('applyDefaults agrees with a dry run', async () => {
  const found: string[] = [];
  await inParallel(all, async (object) => {
    const exists = (await server.get(object)) !== undefined;
    const stored = exists ? await server.get(object) : accepted(await server.create(object, '?dryRun=All'));
    const texts = unexplained(applyDefaults(object, { crds: server.crds }), stored, server.minor);
    // This server is not OpenShift's, so it lacks the defaults from outside the schema.
    const isOpenShifts = (text: string) =>
      object.kind === 'SecurityContextConstraints' &&
      /^\/(?:allowPrivilegeEscalation: true|groups: \[\]) /.test(text);
    found.push(...texts.filter((text) => !isOpenShifts(text)).map((text) => `${nameOf(object)} ${text}`));
  });
  expect(found).toEqual([]);
});

test('after creation, further passes make no write', async () => {
  await inParallel(all, (object) => server.reconcile(object));
  const writes = server.writes().length;
  for (let pass = 0; pass < 3; pass++) await inParallel(all, (object) => server.reconcile(object));
  expect(
    server
      .writes()
      .slice(writes)
      .map(({ requestURI }) => requestURI),
  ).toEqual([]);

  const pairs = await Promise.all(all.map(async (desired) => ({ desired, live: await server.get(desired) })));
  const redundant = countWrites(pairs);
  console.log(`redundant writes for ${pairs.length} objects just created:`, redundant);
  expect(redundant.planUpdate).toBe(0);
});

test('nor do they without managedFields, kind and stamp', async () => {
  const plans: string[] = [];
  await inParallel(all, async (desired) => {
    const { apiVersion, kind, metadata, ...content } = await server.get(desired);
    const annotations = { ...metadata.annotations, 'kube-primitives/stamp': undefined };
    const live = { ...content, metadata: { ...metadata, annotations, managedFields: undefined } };
    // Only managedFields and the stamp can tell that a closed gate dropped a field.
    const changes = planUpdate(desired, live, { crds: server.crds }).changes.filter(
      ({ path }) => !(server.minor <= 30 && /\.(?:trafficDistribution|matchLabelKeys)$/.test(path)),
    );
    if (changes.length > 0) plans.push(`${nameOf(desired)}: ${formatPlan({ action: 'none', changes })}`);
  });
  expect(plans).toEqual([]);
});

test('seeded random edits and tampering each take one write that the server accepts, or rightly a recreate', async () => {
  // To recreate a definition would take away the objects of other trials.
  const untouched = ['CustomResourceDefinition', 'SecurityContextConstraints'];
  const starts = [...server.objects, ...shared.filter(({ kind }) => !untouched.includes(kind))];
  const trials: Trial[] = [];
  await inParallel(starts, async (start, index) => {
    trials.push(...(await runTrials(server, start, index, index < server.objects.length ? 45 : 12)));
  });
  expect(
    trials.flatMap(({ desired, errors }) => errors.map((error) => `${nameOf(desired)}: ${error}`)),
  ).toEqual([]);

  const count = (kind: string, action: string) =>
    trials.filter((trial) => trial.kind === kind && trial.action === action).length;
  expect(count('edit', 'update')).toBeGreaterThan(400);
  expect(count('edit', 'recreate')).toBeGreaterThan(150);
  expect(count('tampering', 'update')).toBeGreaterThan(150);

  const needed = trials.filter((trial) => trial.needsWrite);
  const missed = Object.entries(countWrites(needed)).map(([name, writes]) => [name, needed.length - writes]);
  console.log(
    `missed writes of ${needed.length} needed, in ${trials.length} trials:`,
    Object.fromEntries(missed),
  );
  expect(missed.at(-1)).toEqual(['planUpdate', 0]);
});
