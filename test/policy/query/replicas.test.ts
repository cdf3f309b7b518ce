import { describe, expect, test } from 'vitest';
import { diffPolicies } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { adminPolicy, modelOf, networkPolicy, pod, workload } from '../../support/policy-objects.js';
import { controller, POD_INDEX, POD_NAME } from '../../support/policy-services.js';

const WEB = workload('shop/web');
const set = (more: object) => controller('StatefulSet', 'shop/db', more);
const isolating = (matchLabels: object) => networkPolicy('shop/closed', { podSelector: { matchLabels } });

/** The verdict, and the caveats of the ingress side. */
function ask(objects: readonly unknown[], to: string, from = 'shop/web') {
  const { allowed, ingress } = modelOf([WEB, ...objects]).check({ from, to, port: 80 });
  return [allowed ? 'allowed' : 'denied', ...ingress.caveats].join(' ');
}

describe("a StatefulSet's replica", () => {
  const objects = [set({ replicas: 2, ordinals: { start: 5 } }), isolating({ [POD_NAME]: 'db-6' })];

  test('is an endpoint with its own labels', () => {
    expect(['shop/db-5', 'Pod/shop/db-6'].map((to) => ask(objects, to))).toEqual(['allowed', 'denied']);
    expect([ask(objects, 'shop/db-6', 'shop/db-6'), ask(objects, 'shop/db-6', 'shop/db-5')]).toEqual([
      'allowed',
      'denied',
    ]);
  });

  test.each(['shop/db-4', 'shop/db-7', 'shop/db-05', 'StatefulSet/shop/db-5', 'shop/web-0'])(
    'is not %s',
    (to) => {
      expect(problemsOf(() => ask(objects, to))).toMatchObject([{ code: 'unknown-endpoint' }]);
    },
  );

  test('gives way to an object of its name', () => {
    expect(ask([...objects, workload('shop/db-6')], 'shop/db-6')).toBe('allowed');
  });

  test('is listed if a policy tells it apart, so a diff shows it', () => {
    const huge = set({ replicas: 2 ** 31 - 1 });
    const after = modelOf([huge, isolating({ [POD_INDEX]: '123456' })]);
    expect(after.endpoints()).toEqual(['Pod/shop/db-123456', 'StatefulSet/shop/db']);
    expect(
      diffPolicies(modelOf([huge]), after).map(({ from, to, opened }) => [from, to, opened.TCP]),
    ).toEqual(['StatefulSet/shop/db', '0.0.0.0/0', '::/0'].map((from) => [from, 'Pod/shop/db-123456', []]));
  });
});

test.each<[string, object, object, string]>([
  ['a replica', set({ replicas: 2 }), { [POD_NAME]: 'db-1' }, 'allowed runtime-label'],
  ['an ordinal past the replicas', set({ replicas: 2 }), { [POD_NAME]: 'db-2' }, 'allowed'],
  ['any ordinal, if an autoscaler sets the count', set({}), { [POD_INDEX]: '7' }, 'allowed runtime-label'],
  [
    'a name and an index that no replica has both of',
    set({ replicas: 2 }),
    { [POD_NAME]: 'db-0', [POD_INDEX]: '1' },
    'allowed',
  ],
  ["another set's pod", set({ replicas: 2 }), { [POD_NAME]: 'cache-0' }, 'allowed'],
  ['an index on a Deployment', workload('shop/db'), { [POD_INDEX]: '0' }, 'allowed'],
  ["a Deployment's hash", workload('shop/db'), { 'pod-template-hash': 'abc' }, 'allowed runtime-label'],
  [
    "a hash beside another app's label",
    workload('shop/db'),
    { 'pod-template-hash': 'abc', app: 'x' },
    'allowed',
  ],
  ["a CronJob's Job", controller('CronJob', 'shop/db'), { 'job-name': 'db-29' }, 'allowed runtime-label'],
  ['another Job', controller('CronJob', 'shop/db'), { 'job-name': 'migrate' }, 'allowed'],
  [
    'a Job with a manual selector',
    controller('Job', 'shop/db', { manualSelector: true }),
    { 'controller-uid': 'a' },
    'allowed',
  ],
])('a policy for %s', (_, object, labels, expected) => {
  expect(ask([object, isolating(labels)], 'shop/db')).toBe(expected);
});

test("the source's added labels give the caveat to the side that reads them", () => {
  const ingress = [{ from: [{ podSelector: { matchLabels: { [POD_INDEX]: '0' } } }] }];
  const verdict = modelOf([WEB, set({}), networkPolicy('shop/in', { ingress })]).check({
    from: 'shop/db',
    to: 'shop/web',
    port: 80,
  });
  expect([verdict.allowed, verdict.egress.caveats, verdict.ingress.caveats]).toEqual([
    false,
    [],
    ['runtime-label'],
  ]);
});

test('a workload that is known only from its pods lacks the added labels in which they differ', () => {
  const pods = ['db-0', 'db-1'].map((name) =>
    pod(`shop/${name}`, { labels: { [POD_NAME]: name }, owner: 'StatefulSet/db' }),
  );
  const objects = [...pods, isolating({ [POD_NAME]: 'db-0' })];
  expect(ask(objects, 'shop/db')).toBe('allowed runtime-label');
  expect(modelOf(objects).endpoints()).toEqual(['Pod/shop/db-0', 'StatefulSet/shop/db']);
});

describe("a workload's live pods", () => {
  const addresses = Array.from({ length: 8 }, (_, index) => `10.0.${index}.5`);
  const pods = addresses.map((ip, index) =>
    pod(`shop/web-${index}`, { labels: { app: 'web' }, ips: [ip], owner: 'Deployment/web' }),
  );
  const admitting = (id: string, cidrs: string[]) =>
    networkPolicy(id, { ingress: cidrs.map((cidr) => ({ from: [{ ipBlock: { cidr } }] })) });
  const eachNode = addresses.map((ip) => `${ip}/32`);
  const DB = workload('data/db');

  test('give it the answer on which they agree, even by different rules', () => {
    expect(ask([...pods, DB, admitting('data/in', eachNode)], 'data/db')).toBe('allowed ip-block-on-pod');
    expect(ask([...pods, DB, admitting('data/in', ['192.0.2.0/24'])], 'data/db')).toBe('denied');
  });

  test('leave it with an unknown address where they disagree', () => {
    expect(ask([...pods, DB, admitting('data/in', eachNode.slice(1))], 'data/db')).toBe(
      'denied unknown-address',
    );
  });

  test('stay under an admin Deny when another policy splits them', () => {
    const deny = adminPolicy('deny', 1, {
      egress: [{ action: 'Deny', to: [{ networks: ['10.0.0.0/16'] }] }],
    });
    expect(ask([...pods, DB, deny, admitting('empty/idle', eachNode)], 'shop/web', 'data/db')).toBe('denied');
  });
});

test('namespaceLabels hold at both ends, which must not disagree', () => {
  const ingress = [{ action: 'Deny', from: [{ namespaces: {} }] }];
  const model = modelOf([
    WEB,
    adminPolicy('deny', 1, { subject: { namespaces: { matchLabels: { env: 'prod' } } }, ingress }),
  ]);
  const inShop = (env: string) => ({ namespace: 'shop', namespaceLabels: { env } });
  expect(
    ['prod', 'test'].map((env) => model.check({ from: inShop(env), to: 'shop/web', port: 80 }).allowed),
  ).toEqual([false, true]);
  expect(problemsOf(() => model.allowedPorts(inShop('prod'), inShop('test')))).toMatchObject([
    { code: 'invalid-value', path: 'to.namespaceLabels' },
  ]);
  expect(
    model.check({ from: { namespace: 'shpo', namespaceLabels: {} }, to: 'shop/web', port: 80 }).allowed,
  ).toBe(true);
});

describe('a template that sets a label of its controller', () => {
  const setting = (kind: string, labels: Record<string, string>) =>
    controller(kind, 'shop/db', { replicas: 2 }, { labels });

  test.each([
    ['Deployment', 'pod-template-hash'],
    ['StatefulSet', POD_NAME],
    ['StatefulSet', 'controller-revision-hash'],
    ['DaemonSet', 'pod-template-generation'],
  ])('gives the caveat, since a %s replaces %s', (kind, key) => {
    const labels = { [key]: 'copied' };
    expect(ask([setting(kind, labels), isolating(labels)], 'shop/db')).toBe('denied runtime-label');
  });

  test("does not name a StatefulSet's replicas", () => {
    const objects = [setting('StatefulSet', { [POD_NAME]: 'db-0' }), isolating({ [POD_NAME]: 'db-0' })];
    expect(['shop/db-0', 'shop/db-1'].map((to) => ask(objects, to))).toEqual(['denied', 'allowed']);
  });

  test("gives a CronJob's pods their job name", () => {
    const labels = { 'job-name': 'chosen' };
    expect(ask([setting('CronJob', labels), isolating(labels)], 'shop/db')).toBe('denied');
  });
});
