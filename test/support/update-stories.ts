import { expect } from 'vitest';
import { formatPlan, updatePatch, updateToken } from '../../src/update/index.js';
import { until } from './api-server.js';
import { outcomeOf } from './apply-cases.js';
import { carryOut, type Method, planBy, sendApply, sendPatch } from './apply-server.js';
import { problemsOf } from './inputs.js';
import { edited, pointerValue } from './pointers.js';
import { accepted, type UpdateServer } from './update-server.js';

let names = 0;

/** Plays one story against a server. `test/fixtures/update/README.md` has the format. */
export async function playStory(server: UpdateServer, story: any): Promise<void> {
  const method: Method = story.method ?? 'put';
  let desired = edited(story.desired, story.with);
  desired.metadata = { name: `story-${names++}`, ...desired.metadata };
  let token: string | undefined;
  const options = () => ({ crds: story.withoutCrds ? [] : server.crds, ...story.options, token });
  const planFor = (live: any) => {
    const cached =
      live && story.withoutManagedFields ? edited(live, { unset: ['/metadata/managedFields'] }) : live;
    const plan = planBy(method, desired, cached, options());
    const shown = JSON.stringify({ ...plan, object: undefined }) + formatPlan(plan);
    for (const secret of story.secrets ?? []) expect(shown).not.toContain(secret);
    return plan;
  };

  async function reconcile() {
    const live = await server.get(desired);
    const plan = planFor(live);
    const stored = await carryOut(server, method, plan, live);
    if (story.token && plan.action !== 'none') token = updateToken(desired, stored, options());
    return { plan, stored };
  }

  async function check(step: any) {
    const before = await server.get(desired);
    if (step.stale) {
      const patch = updatePatch(before, planFor(before).object);
      await writeAs(server, desired, step.stale);
      expect((await sendPatch(server, desired, patch)).status).toBe(409);
    }
    let { plan, stored } = await reconcile();
    if (step.expect === 'settles') ({ stored } = await reconcile());
    else expect(outcomeOf(plan) === 'owners' ? 'owners' : plan.action, formatPlan(plan)).toBe(step.expect);
    expect(formatPlan(planFor(stored))).toBe('none');
    for (const pointer of step.keeps ?? []) {
      expect(pointerValue(before, pointer)).toBeDefined();
      expect(pointerValue(stored, pointer)).toEqual(pointerValue(before, pointer));
    }
    for (const pointer of step.absent ?? []) expect(pointerValue(stored, pointer), pointer).toBeUndefined();
    for (const [pointer, value] of Object.entries(step.after ?? {}))
      expect(pointerValue(stored, pointer)).toEqual(value);
    for (const field of ['losesData', 'conflicts'])
      if (field in step) expect(plan[field]).toEqual(step[field]);
  }

  if (!['post', 'apply-manifest'].includes(story.steps[0].via)) await reconcile();
  for (const step of story.steps) {
    if (step.by) await writeAs(server, desired, step);
    if (step.definition) await changeDefinition(server, step);
    desired = edited(desired, step.change);
    if (step.expect) await check(step);
    if (!step.throws) continue;
    const live = await server.get(desired);
    expect(problemsOf(() => planFor(live))).toMatchObject([{ code: step.throws }]);
  }
}

/** A write by another manager. */
async function writeAs(server: UpdateServer, desired: any, step: any): Promise<void> {
  const query = `?fieldManager=${step.by}`;
  const live = await server.get(desired);
  const { apiVersion, kind, metadata } = desired;
  const exported = () =>
    edited(edited(live, step), {
      unset: ['/metadata/managedFields', '/metadata/resourceVersion', '/metadata/uid'],
    });
  const writes: Record<string, () => Promise<any>> = {
    put: () => server.replace(edited(live, step), query),
    status: () => server.replace(edited(live, step), `/status${query}`),
    post: () => server.create(edited(desired, step), query),
    apply: () =>
      sendApply(server, edited({ apiVersion, kind, metadata: { name: metadata.name } }, step), step.by),
    'apply-manifest': () => sendApply(server, edited(desired, step), step.by),
    'apply-export': () => sendApply(server, exported(), step.by),
    scale: async () =>
      server.send(
        'PATCH',
        `${await server.pathOf(desired)}/scale${query}`,
        edited({}, step),
        'application/merge-patch+json',
      ),
    replace: () => server.purge(live).then(() => server.create(exported(), query)),
  };
  if (!step.crowd) accepted(await writes[step.via ?? 'put']!());
  for (let index = 0; index < (step.crowd ?? 0); index++) {
    await writeAs(server, desired, {
      by: `${step.by}-${index}`,
      set: { [`/metadata/annotations/crowd-${index}`]: '1' },
    });
  }
}

async function changeDefinition(server: UpdateServer, step: any): Promise<void> {
  const index = server.crds.findIndex(({ metadata }) => metadata.name === step.definition);
  const crd = edited(await server.get(server.crds[index]), step);
  server.crds[index] = accepted(await server.replace(crd, step.via === 'status' ? '/status' : ''));
  const { group, names, versions } = crd.spec;
  await until('the new definition to be served', async () => {
    const replies = await Promise.all(
      ['v1', 'v2'].map((name) => server.send('GET', `/apis/${group}/${name}/${names.plural}`)),
    );
    return replies.filter(({ status }) => status === 200).length === versions.length;
  });
}
