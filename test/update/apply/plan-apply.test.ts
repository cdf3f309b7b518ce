import { describe, expect, test } from 'vitest';
import { formatPlan, planApply } from '../../../src/update/index.js';
import { seededRandom } from '../../bench/measure.js';
import { outcomeOf, thing } from '../../support/apply-cases.js';
import { fixture } from '../../support/fixtures.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { CRDS, changedBy, sample } from '../../support/update-samples.js';

const OPTIONS = { fieldManager: 'my-operator', crds: CRDS };
/** Our own objects, as kube-apiserver 1.34 stored them when `my-operator` applied them. */
const APPLIED: { desired: any; stored: any }[] = deepFreeze(fixture('update/applied.json'));
const applied = (kind: string, name: string) =>
  APPLIED.find(({ stored }) => stored.kind === kind && stored.metadata.name === name)!;
const { desired, stored } = applied('Deployment', 'typical');
const CONTAINER = '/spec/template/spec/containers/0';
const OWNED_CONTAINER = 'spec template spec containers k:{"name":"shop"}';

describe.each(APPLIED)('$stored.kind $stored.metadata.name', ({ desired, stored }) => {
  test('needs no second apply, and one for a new label', () => {
    expect(planApply(desired, stored, OPTIONS)).toStrictEqual({ action: 'none', changes: [], conflicts: [] });
    const labelled = edited(desired, { set: { '/metadata/labels/added': 'a' } });
    expect(planApply(labelled, stored, OPTIONS).changes).toContainEqual({
      path: 'metadata.labels.added',
      desired: 'a',
    });
  });
});

test('a plan is the same whether or not the check for a settled object runs', () => {
  // That check gives up on a field that is never listed, and the simulation leaves this one out.
  const unchecked = (object: any) => edited(object, { set: { '/metadata/generation': 1 } });
  const outcome = (object: any, live: any) => {
    try {
      return planApply(object, live, OPTIONS);
    } catch (error: any) {
      return error.problems;
    }
  };
  const random = seededRandom(1);
  const values = [undefined, null, '', 0, false, 'a', 1, {}, []];
  for (const { desired, stored } of APPLIED) {
    const pointers = pointersIn(desired).filter((pointer) => pointer !== '/metadata');
    for (let count = 0; count < 12; count++) {
      const [pointer, value] = [pointers[random(pointers.length)]!, values[random(values.length)]];
      const changed = edited(
        desired,
        value === undefined ? { unset: [pointer] } : { set: { [pointer]: value } },
      );
      expect(outcome(changed, stored), `${stored.kind} ${pointer}`).toEqual(
        outcome(unchecked(changed), stored),
      );
    }
  }
});

function pointersIn(value: any, pointer = ''): string[] {
  const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.flatMap(([key, part]) => {
    const inner = `${pointer}/${key.replaceAll('/', '~1')}`;
    return [inner, ...pointersIn(part, inner)];
  });
}

describe('the body', () => {
  const bodyOf = (object: any) => planApply(deepFreeze(object), undefined, OPTIONS).object;

  test('has no defaults, no stamp, and nothing that only a live object has', () => {
    expect(bodyOf(desired)).toEqual(desired);
    const body = bodyOf(sample('Deployment/typical').stored);
    expect([Object.keys(body), Object.keys(body.metadata)].map((names) => names.sort().join())).toEqual([
      'apiVersion,kind,metadata,spec',
      'labels,name,namespace',
    ]);
  });

  test('leaves out what sets nothing, and keeps an empty atomic map', () => {
    const spec = { selector: {}, clusterIP: null, ports: [{ port: 80, protocol: '' }] };
    expect(bodyOf({ kind: 'Service', metadata: { labels: {} }, spec })).toStrictEqual({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: {},
      spec: { selector: {}, ports: [{ port: 80 }] },
    });
  });

  test("has a Date as the server's text, and the client's names as aliases", () => {
    expect(bodyOf({ kind: 'Lease', spec: { renewTime: new Date(0) } }).spec.renewTime).toBe(
      '1970-01-01T00:00:00.000000Z',
    );
    const [rule] = bodyOf({ kind: 'NetworkPolicy', spec: { ingress: [{ _from: [{ podSelector: {} }] }] } })
      .spec.ingress;
    expect([Object.keys(rule), rule._from]).toEqual([['from'], [{ podSelector: {} }]]);
  });
});

test.each<[string, object, string]>([
  ['a spelt-out default', { set: { '/spec/revisionHistoryLimit': 10 } }, 'owners'],
  ['a zero value', { set: { '/spec/paused': false } }, 'owners'],
  ['an empty keyed list', { set: { '/spec/template/spec/initContainers': [] } }, 'none'],
  ['a dropped field', { unset: [`${CONTAINER}/args`] }, 'content'],
  [
    'another order',
    { set: { [`${CONTAINER}/env`]: desired.spec.template.spec.containers[0].env.toReversed() } },
    'content',
  ],
  ['another selector', { set: { '/spec/selector/matchLabels/a': 'b' } }, 'immutable'],
])('%s', (_name, edit, outcome) => {
  expect(outcomeOf(planApply(edited(desired, edit), stored, OPTIONS))).toBe(outcome);
});

test("a conflict has the live item's index, and others' items stay where they are", () => {
  const [shop] = stored.spec.template.spec.containers;
  const containers = [
    { ...shop, name: 'proxy' },
    { ...shop, image: 'x' },
  ];
  const live = changedBy(
    'editor',
    stored,
    { '/spec/template/spec/containers': containers },
    `${OWNED_CONTAINER} image`,
  );
  expect(formatPlan(planApply(desired, live, OPTIONS)).split('\n')).toEqual([
    'update',
    `  ~ spec.template.spec.containers[1].image: "x" -> "${shop.image}" (set by "editor")`,
    '  ! spec.template.spec.containers[1].image: conflict with "editor"',
  ]);
});

test('our own PUTs are another manager, until they are adopted', () => {
  const put = sample('Deployment/typical').stored;
  const scaled = edited(desired, { set: { '/spec/replicas': 9 } });
  expect(planApply(scaled, put, OPTIONS).conflicts).toContainEqual({
    path: 'spec.replicas',
    manager: 'my-operator',
  });
  const options = { ...OPTIONS, adopt: ['my-operator'] };
  expect(planApply(scaled, put, options)).toMatchObject({
    conflicts: [],
    handover: [
      { op: 'replace', path: '/metadata/resourceVersion', value: put.metadata.resourceVersion },
      {
        op: 'replace',
        path: '/metadata/managedFields',
        value: [
          { manager: 'my-operator', operation: 'Apply', fieldsV1: put.metadata.managedFields[0].fieldsV1 },
        ],
      },
    ],
  });
  expect(formatPlan(planApply(desired, put, options))).toBe(
    'update, of ownership only, after a handover of managedFields',
  );
});

test('a first annotation beside the stamp of our PUTs is no conflict', () => {
  const plain = sample('Deployment/plain');
  const annotated = edited(plain.desired, { set: { '/metadata/annotations/a': 'b' } });
  // The selector is atomic, and has an empty list that the server dropped.
  expect(planApply(annotated, plain.stored, OPTIONS).conflicts.map(({ path }) => path)).toEqual([
    'spec.selector',
  ]);
});

test('an ignored field is sent with its live value and the resourceVersion, only while we own it', () => {
  const wanted = edited(desired, { set: { '/spec/replicas': 9, '/spec/paused': true } });
  const bodyFor = (live: any) => planApply(wanted, live, { ...OPTIONS, ignore: ['spec.replicas'] }).object;
  const bodies = [stored, changedBy('autoscaler', stored, { '/spec/replicas': 5 }, 'spec replicas')].map(
    bodyFor,
  );
  expect(bodies.map(({ spec, metadata }) => [spec.replicas, metadata.resourceVersion])).toEqual([
    [stored.spec.replicas, stored.metadata.resourceVersion],
    [undefined, undefined],
  ]);
});

test('a field that is listed and absent needs no write only if a gate dropped it', () => {
  const outcomeFor = (name: string) => {
    const live = edited(stored, {
      set: { [`/metadata/managedFields/0/fieldsV1/f:spec/f:template/f:spec/f:${name}`]: {} },
    });
    return outcomeOf(
      planApply(edited(desired, { set: { [`/spec/template/spec/${name}`]: true } }), live, OPTIONS),
    );
  };
  expect([outcomeFor('hostUsers'), outcomeFor('hostPID')]).toEqual(['none', 'content']);
});

test('without a definition, managedFields shows the keys of a list and their defaults', () => {
  const fieldsV1 = {
    'f:spec': { 'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:port': {} } } },
  };
  const managedFields = [{ manager: 'my-operator', operation: 'Apply', fieldsV1 }];
  const live = {
    ...thing({
      ports: [
        { port: 22, protocol: 'TCP' },
        { port: 80, protocol: 'TCP' },
      ],
    }),
    metadata: { name: 'a', managedFields },
  };
  expect(planApply(thing({ ports: [{ port: 80 }] }), live, OPTIONS).action).toBe('none');
  expect(planApply(thing({ ports: [{ port: 81 }] }), live, OPTIONS).changes).toMatchObject([
    { live: { port: 80 }, desired: undefined },
    { live: undefined, desired: { port: 81 } },
  ]);
});

test("a Secret's values are only in the body", () => {
  const secret = (pin: string) => ({
    kind: 'Secret',
    metadata: { annotations: { copy: pin } },
    stringData: { pin },
  });
  const { object, ...rest } = planApply(secret('8642'), secret('1357'), OPTIONS);
  expect(object).toMatchObject({ data: { pin: btoa('8642') } });
  expect(JSON.stringify(rest)).not.toMatch(
    new RegExp(['8642', '1357', btoa('8642'), btoa('1357')].join('|')),
  );
});

test.each<[string, () => unknown, object]>([
  [
    'no fieldManager',
    () => planApply(desired, stored, {} as any),
    { code: 'required', path: 'options.fieldManager' },
  ],
  [
    'a key that a default repeats',
    () =>
      planApply(
        { kind: 'Service', spec: { ports: [{ port: 1 }, { port: 1, protocol: 'TCP' }] } },
        undefined,
        OPTIONS,
      ),
    { code: 'duplicate', path: 'spec.ports[1]' },
  ],
  [
    'a repeated finalizer',
    () => planApply(edited(desired, { set: { '/metadata/finalizers': ['a', 'a'] } }), stored, OPTIONS),
    { code: 'duplicate', path: 'metadata.finalizers[1]' },
  ],
])('%s is a problem', (_name, plan, problem) => {
  expect(problemsOf(plan)).toMatchObject([problem]);
});
