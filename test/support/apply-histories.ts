import { formatPlan, planApply, planUpdate, updatePatch } from '../../src/update/index.js';
import { seededRandom } from '../bench/measure.js';
import type { Reply } from './api-server.js';
import { outcomeOf } from './apply-cases.js';
import { sendApply, sendPatch, US } from './apply-server.js';
import { differences } from './differences.js';
import { hangUpAsRefusal } from './hang-ups.js';
import { objectEditor } from './object-editor.js';
import { edited } from './pointers.js';
import { contentOf, isGated } from './stored-content.js';
import { accepted, type UpdateServer } from './update-server.js';

/** One plan, and how it differed from the server's dry run. `errors` is empty if the plan was right. */
export interface Check {
  outcome: string;
  conflicts: number;
  errors: string[];
}

/**
 * One object's history with three managers: we apply, another applies, and a third updates. After each step,
 * `planApply` is compared with a dry run, and `updatePatch` with the PUT that it stands for.
 */
export async function runHistory(
  server: UpdateServer,
  start: any,
  seed: number,
  steps: number,
): Promise<Check[]> {
  const random = seededRandom(seed);
  const randomEdit = objectEditor(server, start, seed);
  const edit = (object: any) => {
    const next = randomEdit(object);
    // The server cannot apply to an account that has a secret with no name, and ignores a request's new spec.
    const isUnsupported =
      next.secrets?.some((secret: any) => !secret?.name) ||
      (next.kind === 'CertificateSigningRequest' && differences(next.spec, object.spec).length > 0);
    return isUnsupported ? object : next;
  };
  const options = { fieldManager: US, crds: server.crds };
  const bodyOf = (object: any) => planApply(object, undefined, options).object;
  const checks: Check[] = [];
  let desired = start;

  /** An edit that is valid as a new object, and can be applied. */
  async function validEdit(object: any) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const next = edit(object);
      if (hasGatedField(next, server.minor) || !canPlan(() => bodyOf(next))) continue;
      if ((await server.create(next, '?dryRun=All')).status === 409) return next;
    }
    return object;
  }

  /** The body where the plan has none to apply. A Pod's depends on the live one, so a new label makes a plan give it. */
  function unplannedBody(live: any) {
    const body = bodyOf(desired);
    if (body.kind !== 'Pod') return body;
    const { object } = planApply(edited(desired, { set: { '/metadata/labels/probe': 'a' } }), live, options);
    return { ...body, spec: object.spec };
  }

  async function checkApply(live: any) {
    const plan = planApply(desired, live, options);
    if (plan.handover) live = accepted(await sendPatch(server, live, plan.handover));
    const body = plan.action === 'update' ? plan.object : unplannedBody(live);
    const forced = await hangUpAsRefusal(sendApply(server, body, US, '&force=true&dryRun=All'));
    const unforced = await hangUpAsRefusal(sendApply(server, body, US, '&dryRun=All'));
    const expected = outcomeOfReply(forced, live);
    const conflicts = [
      plan.conflicts.map(({ path, manager }) => `${path} ${manager}`),
      conflictsIn(unforced, live),
    ];
    const [ours, theirs] = conflicts.map((list) => [...new Set(list)].sort().join('; '));
    const errors: string[] = [];
    // The merge of several managers' fields can be invalid, which no plan claims to know.
    const isInvalid =
      expected === 'refused' && outcomeOf(plan) === 'content' && !IMMUTABLE.test(forced.body.message);
    if (outcomeOf(plan) !== (expected === 'refused' ? 'immutable' : expected) && !isInvalid) {
      const detail =
        expected === 'refused'
          ? forced.body.message.slice(0, 300)
          : differences(comparable(live), comparable(forced.body));
      errors.push(`the server says ${expected} (${detail}) for ${formatPlan(plan)}`);
    }
    const withoutDefinition = planApply(desired, live, { fieldManager: US });
    if (withoutDefinition.action === 'none' && expected !== 'none')
      errors.push(`without crds, ${expected} is missed`);
    // A recreate applies to a new object, so it has no conflicts.
    if (ours !== (plan.action === 'recreate' ? '' : theirs))
      errors.push(`the server's conflicts are "${theirs}", not "${ours}"`);
    checks.push({
      outcome: isInvalid ? 'invalid' : outcomeOf(plan),
      conflicts: plan.conflicts.length,
      errors,
    });
    return expected === 'refused' ? undefined : body;
  }

  async function checkPatch(live: any) {
    const plan = planUpdate(desired, live, options);
    if (plan.action !== 'update') return;
    const put = await hangUpAsRefusal(server.replace(plan.object, `?fieldManager=${US}&dryRun=All`));
    const patch = await hangUpAsRefusal(
      sendPatch(server, live, updatePatch(live, plan.object), '&dryRun=All'),
    );
    const stored = ({ status, body }: Reply) =>
      status === 200
        ? { ...comparable(body), annotations: body.metadata.annotations, status: body.status }
        : status;
    const errors = differences(stored(put), stored(patch)).filter(
      (text) => !/odePort: \d+ \| \d+$/.test(text),
    );
    checks.push({
      outcome: 'patch',
      conflicts: 0,
      errors: errors.map((text) => `the PUT and the patch differ at ${text}`),
    });
  }

  if (!(await server.get(start))) {
    accepted(
      await (seed % 4 === 0
        ? server.create(start, '?fieldManager=editor')
        : sendApply(server, bodyOf(start), US)),
    );
  }
  for (let step = 0; step < steps; step++) {
    const actor = random(4);
    const before = desired;
    if (actor === 0)
      await hangUpAsRefusal(server.replace(edit(await server.get(start)), '?fieldManager=editor'));
    else if (actor === 1)
      await hangUpAsRefusal(sendApply(server, bodyOf(await validEdit(desired)), 'other-applier'));
    else if (random(4) > 0) desired = await validEdit(desired);
    const live = await server.get(start);
    if (!canPlan(() => planApply(desired, live, options))) {
      desired = before;
      continue;
    }
    const count = checks.length;
    await checkPatch(live);
    const body = await checkApply(live);
    // The server's own controllers write the status of a few kinds, which makes a plan stale.
    if (differences((await server.get(start)).status, live.status).length > 0) checks.length = count;
    if (body === undefined) desired = before;
    else if (random(3) > 0) accepted(await sendApply(server, body, US));
  }
  return checks;
}

const IMMUTABLE = /immutable|may not change|cannot change|updates to .* are forbidden|may not be changed/;

/** False for the problems that a random edit can cause. Any other error fails the test. */
function canPlan(plan: () => unknown): boolean {
  try {
    plan();
    return true;
  } catch (error: any) {
    if (['duplicate', 'other-controller', 'wrong-type', 'invalid-value'].includes(error.problems?.[0].code))
      return false;
    throw error;
  }
}

function hasGatedField(object: any, minor: number): boolean {
  const visit = (value: any, path: string): boolean =>
    isGated(path, minor) ||
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).some(([key, part]) =>
      visit(part, `${path}/${key}`),
    );
  return visit(object, '');
}

/** The content, and each manager's fields without its time. */
function comparable(object: any) {
  const entries = (object.metadata.managedFields ?? []).filter(
    ({ manager }: any) => manager !== 'before-first-apply',
  );
  const owners = entries.map(({ manager, operation, subresource = '', apiVersion, fieldsV1 }: any) => [
    `${manager} ${operation} ${subresource} ${apiVersion}`,
    fieldsV1,
  ]);
  return { content: contentOf(object), owners: Object.fromEntries(owners) };
}

function outcomeOfReply({ status, body }: Reply, live: any): string {
  if (status !== 200) return 'refused';
  const [before, after] = [comparable(live), comparable(body)];
  if (differences(before.content, after.content).length > 0) return 'content';
  return differences(before.owners, after.owners).length > 0 ? 'owners' : 'none';
}

function conflictsIn({ status, body }: Reply, live: any): string[] {
  const causes = status === 409 ? (body.details?.causes ?? []) : [];
  return causes.map(
    ({ field, message }: any) => `${indexedPath(field, live)} ${/"(.*?)"/.exec(message)![1]}`,
  );
}

/** Turns the server's `.ports[port=80,protocol="TCP"].name` into `ports[0].name`, by the live object. */
function indexedPath(field: string, value: any, path = ''): string {
  if (field === '') return path;
  const [item, inside] = /^\[((?:"(?:[^"\\]|\\.)*"|[^\]])*)\]/.exec(field) ?? [];
  if (item) {
    const keys = [...inside!.matchAll(/(\w*)=("(?:[^"\\]|\\.)*"|[^,]*)/g)];
    const index = value.findIndex((entry: any) =>
      keys.every(([, name, text]) => ((name ? entry[name] : entry) ?? '') === JSON.parse(text!)),
    );
    return indexedPath(field.slice(item.length), value[index], `${path}[${index}]`);
  }
  // A map's key may have dots, so the longest live key that fits comes first.
  const fits = Object.keys(value ?? {}).filter(
    (key) => field.startsWith(`.${key}`) && /^(?:$|[.[])/.test(field.slice(key.length + 1)),
  );
  const name = fits.sort((a, b) => b.length - a.length)[0] ?? /^\.([^.[]*)/.exec(field)![1]!;
  const step = /^[A-Za-z_$][\w$-]*$/.test(name) ? `${path && '.'}${name}` : `[${JSON.stringify(name)}]`;
  return indexedPath(field.slice(name.length + 1), value?.[name], path + step);
}
