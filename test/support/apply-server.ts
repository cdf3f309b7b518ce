import { planApply, planUpdate, updatePatch } from '../../src/update/index.js';
import { accepted, type UpdateServer } from './update-server.js';

export const US = 'my-operator';
export type Method = 'put' | 'patch' | 'apply';

export async function sendApply(server: UpdateServer, object: any, manager: string, query = '&force=true') {
  const path = `${await server.pathOf(object)}?fieldManager=${manager}${query}`;
  return server.send('PATCH', path, object, 'application/apply-patch+yaml');
}

export async function sendPatch(server: UpdateServer, object: any, patch: unknown, query = '') {
  const path = `${await server.pathOf(object)}?fieldManager=${US}${query}`;
  return server.send('PATCH', path, patch, 'application/json-patch+json');
}

export function planBy(method: Method, desired: any, live: any, options: object): any {
  return method === 'apply'
    ? planApply(desired, live, { fieldManager: US, ...options })
    : planUpdate(desired, live, options);
}

/** Carries out a plan as the docs say, and gives the stored object. */
export async function carryOut(server: UpdateServer, method: Method, plan: any, live: any): Promise<any> {
  if (plan.action === 'none') return live;
  if (plan.action === 'recreate') await server.purge(live);
  if (plan.handover) accepted(await sendPatch(server, live, plan.handover));
  if (method === 'apply') return accepted(await sendApply(server, plan.object, US));
  if (plan.action !== 'update') return accepted(await server.create(plan.object, `?fieldManager=${US}`));
  if (method === 'patch') return accepted(await sendPatch(server, live, updatePatch(live, plan.object)));
  return accepted(await server.replace(plan.object, `?fieldManager=${US}`));
}

/** One of our own objects without its repeated key and the fields that its definition lacks. An apply refuses both. */
export function applicable(object: any): any {
  const text = JSON.stringify(object).replaceAll('"TWICE","value":"2"', '"OTHER","value":"2"');
  return JSON.parse(text, (key, value) => (key === 'unknown' ? undefined : value));
}
