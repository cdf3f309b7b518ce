import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatPlan, planUpdate, updateToken } from '../../src/update/index.js';
import { carryOut, US } from '../support/apply-server.js';
import { inParallel } from '../support/in-parallel.js';
import { objectEditor } from '../support/object-editor.js';
import { edited } from '../support/pointers.js';
import { importReleasedUpdate } from '../support/released-update.js';
import { accepted, startUpdateServer, type UpdateServer } from '../support/update-server.js';

let server: UpdateServer;
let released: any;
let objects: any[];
beforeAll(async () => {
  released = await importReleasedUpdate();
  // This plugin rewrites a Pod's pull policy, so some tokens are not empty.
  server = await startUpdateServer({ flags: () => ['--enable-admission-plugins=AlwaysPullImages'] });
  objects = [...server.objects, ...(await server.addSharedManifests())];
});
afterAll(() => server?.stop());

const stampOf = (plan: any) => plan.object.metadata.annotations['kube-primitives/stamp'];

test('objects that 0.1.0 wrote need no write after an upgrade, and its tokens hold', async () => {
  const found: string[] = [];
  let [plans, tokens] = [0, 0];
  await inParallel(objects, async (desired) => {
    // A custom resource without its definition has defaults that only the stamp and the token explain.
    const options =
      desired.kind === 'Widget' && desired.metadata.name !== 'full' ? {} : { crds: server.crds };
    const before = await server.get(desired);
    const reply = await carryOut(server, 'put', released.planUpdate(desired, before, options), before);
    const token = released.updateToken(desired, reply, options);
    if (token !== 't1') tokens++;
    if (updateToken(desired, reply, options) !== token) found.push(`${desired.kind}: another token`);

    const patch = { metadata: { labels: { backup: 'yes' } } };
    const live = accepted(
      await server.send(
        'PATCH',
        `${await server.pathOf(desired)}?fieldManager=backup`,
        patch,
        'application/merge-patch+json',
      ),
    );
    for (const cached of [live, edited(live, { unset: ['/metadata/managedFields'] })]) {
      for (const added of [{}, { fieldManager: US }, { serverVersion: '1.37' }]) {
        const plan = planUpdate(desired, cached, { ...options, ...added, token });
        if (plan.action !== 'none')
          found.push(`${desired.kind}/${desired.metadata.name}: ${formatPlan(plan)}`);
        plans++;
      }
    }
  });
  expect(found).toEqual([]);
  expect(plans).toBeGreaterThan(800);
  expect(tokens).toBeGreaterThan(2);
});

test('a desired object gets the stamp that 0.1.0 gave it', () => {
  const options = { crds: server.crds };
  const small = objects.filter(({ kind }) => kind !== 'CustomResourceDefinition');
  const variants = small.flatMap((object, seed) => {
    const edit = objectEditor(server, object, seed);
    return [object, edit(object), edit(edit(object))];
  });
  const stamps = (plan: typeof planUpdate) =>
    variants.map((desired) => {
      try {
        return stampOf(plan(desired, undefined, { ...options, serverVersion: '1.37' }));
      } catch (error: any) {
        return error.problems.map(({ code, path }: any) => `${code} ${path}`);
      }
    });
  expect(stamps(planUpdate)).toEqual(stamps(released.planUpdate));
});
