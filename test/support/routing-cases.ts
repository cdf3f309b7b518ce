// Checks one case of the shared `routing` folder, whose README describes the format.
import fc from 'fast-check';
import { expect } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import {
  compileRoutes,
  computeGatewayClassStatus,
  computeGatewayStatus,
  computePolicyStatus,
  lintRoutes,
  previewGatewayEdit,
  validateListeners,
} from '../../src/gateway/index.js';
import { controllerName, LATER, NOW } from './gateway-objects.js';
import { deepFreeze } from './inputs.js';
import { readCase } from './shared-cases.js';

export const routingCases = (file: string): any[] => JSON.parse(readCase(`routing/${file}.json`));

export const routingOptions = ({ options }: any) => ({
  controllerName,
  now: NOW,
  checkRules: true,
  ...options,
});

/** The same resources, with each list in another order. */
export function shuffleResources(resources: any, seed: number): any {
  const shuffle = (list: any[]) =>
    fc.sample(fc.shuffledSubarray(list, { minLength: list.length }), { seed, numRuns: 1 })[0];
  return Object.fromEntries(
    Object.entries<any>(resources).map(([field, list]) => [field, shuffle([...list])]),
  );
}

/** The results of the three status functions. */
export const everyStatus = (resources: any, options: any): any[] =>
  [computeGatewayStatus, computePolicyStatus, computeGatewayClassStatus].flatMap((compute): any[] =>
    compute(resources, options),
  );

export function checkRoutingCase(routingCase: any): void {
  const { objects, requests = [], lint, edit } = routingCase;
  const options = deepFreeze(routingOptions(routingCase));
  const resources = deepFreeze(collectResources(objects));
  const model = compileRoutes(resources, options);
  for (const { request, backendHeaders, expect: expected } of requests) {
    checkAnswer(model.route(request), expected, backendHeaders, model.explain(request));
  }
  if (lint) {
    const found = lintRoutes(resources, options).map(({ code, object, path }) => `${code} ${object} ${path}`);
    expect(found.sort()).toEqual([...lint].sort());
  }
  if (edit) checkEdit(objects, edit, options);
  checkStatuses(routingCase, resources, options);

  const everything = (given: any, settings: any) => {
    const compiled = compileRoutes(given, settings);
    const answers = requests.map(({ request }: any) => [compiled.route(request), compiled.explain(request)]);
    return [answers, compiled.table(), lintRoutes(given, settings), everyStatus(given, settings)];
  };
  const expected = everything(resources, options);
  for (const seed of [1, 2, 3]) {
    const shuffled = { ...options, ...shuffleResources({ policies: options.policies ?? [] }, seed) };
    expect(everything(shuffleResources(resources, seed), shuffled)).toStrictEqual(expected);
  }
}

function checkAnswer(answer: any, expected: any, backendHeaders: object | undefined, why: string): void {
  const forwards = answer.outcomes.filter(({ action }: any) => action === 'forward');
  const sum = (list: any[]) => list.reduce((total, { share }) => total + share, 0);
  const expectShares = (list: any[], shares: Record<string, number>) => {
    expect([...new Set(list.map(({ backend }) => backend))].sort(), why).toEqual(Object.keys(shares).sort());
    for (const [key, share] of Object.entries(shares))
      expect(sum(list.filter(({ backend }) => backend === key)), why).toBeCloseTo(share, 3);
  };
  expect(sum(answer.outcomes), why).toBeCloseTo(1, 9);
  if (expected.forward) expect(sum(forwards), why).toBeCloseTo(1, 9);
  else expectShares(forwards, expected.backends ?? {});
  if (expected.mirrors) expectShares(answer.mirrors, expected.mirrors);
  for (const outcome of answer.outcomes) {
    if (outcome.action === 'forward') checkForward(outcome, expected, backendHeaders, why);
    else checkResponse(outcome, expected, why);
  }
  const actual = { ...answer, listener: answer.listener?.name };
  for (const field of ['listener', 'route', 'rule', 'match', 'timeouts', 'retry', 'policies']) {
    if (field in expected) expect(actual[field], why).toEqual(expected[field]);
  }
  expect(answer.caveats, why).toEqual(expect.arrayContaining(expected.caveats ?? []));
}

function checkForward(outcome: any, expected: any, backendHeaders: object = {}, why = ''): void {
  const actual = { tls: null, ...outcome, ...outcome.request };
  for (const field of ['host', 'path', 'port', 'appProtocol', 'tls']) {
    if (field in expected) expect(actual[field], why).toEqual(expected[field]);
  }
  checkHeaders(actual.headers, { ...expected.headers, ...expected.headersByBackend?.[outcome.backend] }, why);
  const response = Object.fromEntries(
    Object.entries(backendHeaders).map(([name, value]) => [name.toLowerCase(), value]),
  );
  for (const { action, name, value } of outcome.responseEdits) {
    response[name] = action === 'add' && response[name] ? `${response[name]},${value}` : value;
  }
  checkHeaders(response, expected.responseHeaders, why);
}

function checkResponse(outcome: any, expected: any, why: string): void {
  expect(outcome.action, why).toBe(expected.reject ? 'reject' : 'respond');
  if (expected.status) expect([expected.status].flat(), why).toContain(outcome.status);
  if (expected.grpcStatus) expect(outcome.grpcStatus, why).toBe(expected.grpcStatus);
  if (expected.location) expect(outcome.headers.location, why).toBe(expected.location);
  checkHeaders(outcome.headers, expected.responseHeaders, why);
}

export function checkHeaders(actual: any, expected: object = {}, why = ''): void {
  const compact = (value: any) =>
    value === null || value === undefined ? null : String(value).replace(/, */g, ',');
  for (const [name, wanted] of Object.entries(expected)) {
    expect([wanted].flat().map(compact), `${name}: ${why}`).toContain(compact(actual[name.toLowerCase()]));
  }
}

function checkEdit(objects: any[], { object, offline, admission }: any, options: any): void {
  const existing = collectResources(objects);
  const after = collectResources([objects.filter((other) => objectKey(other) !== objectKey(object)), object]);
  for (const strategy of ['reject-all', 'keep-serving']) {
    const settings = { ...options, strategy };
    const { routes } = previewGatewayEdit(existing, after, settings).offline;
    const lost = routes.map(({ route, entirely, listeners }) => [
      route,
      { entirely, hostnames: listeners.flatMap(({ hostnames }) => hostnames) },
    ]);
    expect(Object.fromEntries(lost)).toEqual(offline);
    expect(previewGatewayEdit(after, existing, settings).online.routes).toEqual(routes);
    const problems = validateListeners(object, { ...settings, existing, protectHostnames: true });
    expect(problems.map(({ code, path }) => `${code} ${path}`)).toEqual(admission);
    expect(validateListeners(object, { ...settings, existing })).toEqual([]);
  }
}

function checkStatuses(
  { objects, policies = {}, routes = {}, classes = {} }: any,
  resources: any,
  options: any,
): void {
  const results = everyStatus(resources, options);
  const resultOf = (key: string) => results.find((result) => result.key === key);
  const isOurs = (entry: any) => entry.controllerName === controllerName;
  for (const [key, byGateway] of Object.entries<any>(policies)) {
    const stored = objects.find((object: any) => objectKey(object) === key)?.status?.ancestors ?? [];
    const ancestors = resultOf(key)?.status.ancestors ?? stored;
    const ours = ancestors
      .filter(isOurs)
      .map(({ ancestorRef: ref, conditions }: any) => [
        `${ref.kind}/${ref.namespace}/${ref.name}`,
        conditions,
      ]);
    expect(
      ours.map(([gateway]: any) => gateway),
      key,
    ).toEqual(Object.keys(byGateway).sort());
    for (const [gateway, conditions] of ours) checkConditions(conditions, byGateway[gateway], key);
    expect(ancestors.filter((entry: any) => !isOurs(entry))).toEqual(
      stored.filter((entry: any) => !isOurs(entry)),
    );
  }
  for (const [key, expected] of Object.entries(routes)) {
    const { parents } = resultOf(key).status;
    expect(parents).not.toEqual([]);
    for (const { conditions } of parents) checkConditions(conditions, expected, key);
  }
  for (const [key, expected] of Object.entries<any>(classes)) {
    const status = resultOf(key)?.status;
    expect(status?.supportedFeatures.map(({ name }: any) => name)).toEqual(expected?.supportedFeatures);
    if (expected) checkConditions(status.conditions, expected.conditions, key);
  }

  const store = (list: any[] = []) =>
    JSON.parse(JSON.stringify(list.map((object) => resultOf(objectKey(object))?.object ?? object)));
  const again = everyStatus(collectResources(store(objects)), {
    ...options,
    policies: store(options.policies),
    now: LATER,
  });
  expect(again.filter(({ changed }) => changed)).toEqual([]);
}

function checkConditions(conditions: any[], expected: any, key: string): void {
  for (const [type, wanted] of Object.entries<any>(expected)) {
    const found = conditions.find((condition) => condition.type === type);
    const actual = wanted?.includes('/') ? `${found?.status}/${found?.reason}` : found?.status;
    expect(actual ?? null, `${key} ${type}`).toBe(wanted);
  }
}
