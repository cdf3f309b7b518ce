import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import { attachRoutes, computeGatewayStatus, resolveListeners } from '../../src/gateway/index.js';
import { deepFreeze } from './inputs.js';

/** The format is described in `test/fixtures/gateway/README.md`. */
export interface GatewayCase {
  name: string;
  options?: object;
  objects: any[];
  expect: Record<string, any>;
}

const controllerName = 'example.com/gateway';
const GROUP = 'gateway.networking.k8s.io';

export function optionsOf({ options }: GatewayCase) {
  return { controllerName, now: '2026-06-01T00:00:00Z', ...options };
}

/** Checks a case's expectations, that order never shows, and that the three views of it agree. */
export function checkGatewayCase(gatewayCase: GatewayCase): void {
  const options = optionsOf(gatewayCase);
  const resources = deepFreeze(collectResources(gatewayCase.objects));
  const results = computeGatewayStatus(resources, options);
  const statusOf = (key: string): any => results.find((result) => result.key === key)?.status;
  for (const [key, expected] of Object.entries(gatewayCase.expect)) {
    const object = gatewayCase.objects.find((candidate) => objectKey(candidate) === key);
    if (expected === null) expect(statusOf(key), key).toBeUndefined();
    else checkStatus(statusOf(key), expected, object, key);
  }

  const resolutions = resolveListeners(resources, options);
  const attachments = attachRoutes(resources, options);
  expect(attachments.map(({ listener }) => listener)).toEqual(
    resolutions.filter(({ owner }) => statusOf(owner)),
  );
  for (const { listener, routes, serving } of attachments) {
    const status = statusOf(listener.owner).listeners.find(({ name }: any) => name === listener.name);
    const condition = (wanted: string) => status.conditions.find(({ type }: any) => type === wanted);
    expect(condition('Accepted').reason).toBe(listener.reason ?? 'Accepted');
    expect(condition('Conflicted')?.reason).toBe(listener.conflict?.reason);
    expect(condition('Programmed').status).toBe(serving ? 'Unknown' : 'False');
    expect(status.attachedRoutes).toBe(routes.length);
  }

  // `collectResources` sorts, so the shuffling comes after it.
  for (const seed of [1, 2, 3]) {
    const shuffle = (list: any[]) =>
      fc.sample(fc.shuffledSubarray(list, { minLength: list.length }), { seed, numRuns: 1 })[0];
    const shuffled = Object.fromEntries(
      Object.entries(resources).map(([field, list]) => [field, shuffle([...list])]),
    );
    expect(computeGatewayStatus(shuffled, options)).toStrictEqual(results);
    expect(attachRoutes(shuffled, options)).toStrictEqual(attachments);
  }
}

export function checkStatus(status: any, expected: any, object: any, key: string): void {
  const { generation } = object.metadata;
  expect(status, key).toBeDefined();
  checkConditions(status.conditions, expected.conditions, generation, key);
  if ('attachedListenerSets' in expected)
    expect(status.attachedListenerSets, key).toBe(expected.attachedListenerSets);
  for (const [name, wanted] of Object.entries<any>(expected.listeners ?? {})) {
    const where = `${key} ${name}`;
    const listener = status.listeners.find((entry: any) => entry.name === name);
    checkConditions(listener.conditions, wanted.conditions, generation, where);
    if ('attachedRoutes' in wanted) expect(listener.attachedRoutes, where).toBe(wanted.attachedRoutes);
    const kinds = listener.supportedKinds.map(({ kind }: any) => kind);
    if (wanted.supportedKinds?.length === 0) expect(kinds, where).toEqual([]);
    for (const kind of wanted.supportedKinds ?? []) expect(kinds, where).toContain(kind);
  }
  if (expected.parents === undefined) return;
  const isOurs = (entry: any) => entry.controllerName === controllerName;
  const others = (parents: any[] = []) => parents.filter((entry) => !isOurs(entry));
  expect(others(status.parents), key).toEqual(others(object.status?.parents));
  const ours = status.parents.filter(isOurs);
  expect(ours.length, key).toBe(expected.parents.length);
  for (const { parentRef, conditions } of expected.parents) {
    const ref = { group: GROUP, kind: 'Gateway', ...parentRef };
    const entry = ours.find((candidate: any) => isDeepStrictEqual(candidate.parentRef, ref));
    expect(entry, `${key} ${JSON.stringify(ref)}`).toBeDefined();
    checkConditions(entry.conditions, conditions, generation, key);
  }
}

function checkConditions(
  conditions: any[],
  expected: object | undefined,
  generation: unknown,
  where: string,
): void {
  for (const [type, wanted] of Object.entries<string>({ ...expected })) {
    const found = conditions.find((condition) => condition.type === type);
    if (wanted === 'not True') {
      expect(found?.status, `${where} ${type}`).not.toBe('True');
      continue;
    }
    expect(
      wanted.includes('/') ? `${found?.status}/${found?.reason}` : found?.status,
      `${where} ${type}`,
    ).toBe(wanted);
    expect(found.observedGeneration, `${where} ${type}`).toBe(generation);
  }
}
