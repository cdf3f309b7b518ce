import { dumpYaml, loadYaml } from '@kubernetes/client-node';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { InvalidInputError } from '../../../src/core/index.js';
import { applyDefaults } from '../../../src/defaults/index.js';
import { formatPlan, planUpdate, updateToken } from '../../../src/update/index.js';
import { seededRandom } from '../../bench/measure.js';
import { problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { pick } from '../../support/random-objects.js';
import { CRDS, SAMPLES, sample } from '../../support/update-samples.js';

// For both `applyDefaults` and `planUpdate`, which read objects in one way.

const asModel = (object: any): any => loadYaml(JSON.stringify(object));

function rebuilt(value: any, build: (entries: [string, any][]) => object): any {
  if (Array.isArray(value)) return value.map((item) => rebuilt(item, build));
  if (typeof value !== 'object' || value === null) return value;
  return build(Object.entries(value).map(([key, part]) => [key, rebuilt(part, build)]));
}

function objectsIn(value: any): any[] {
  return typeof value === 'object' && value !== null
    ? [value, ...Object.values(value).flatMap(objectsIn)]
    : [];
}

const FORMS: Record<string, (object: any) => any> = {
  "client-node's models": asModel,
  'no prototypes': (object) =>
    rebuilt(object, (entries) => Object.assign(Object.create(null), Object.fromEntries(entries))),
  'keys set to undefined': (object) =>
    rebuilt(object, (entries) => ({ name: undefined, spec: undefined, ...Object.fromEntries(entries) })),
  'keys in reverse': (object) => rebuilt(object, (entries) => Object.fromEntries(entries.reverse())),
};

/** The models know neither events.k8s.io's Event, nor microseconds. */
const samples = SAMPLES.filter(({ name }) => name !== 'Event/second' && name !== 'Lease/leader');

test.each(Object.entries(FORMS))('%s give the same results', (_, form) => {
  const crds = CRDS.map(form);
  for (const { desired, stored } of samples) {
    const changed = edited(desired, { set: { '/metadata/annotations/added': 'yes' } });
    const { kind, apiVersion, ...kindless } = form(stored);
    expect(applyDefaults(form(desired), { crds })).toEqual(applyDefaults(desired, { crds: CRDS }));
    expect(planUpdate(form(changed), kindless, { crds })).toEqual(
      planUpdate(changed, stored, { crds: CRDS }),
    );
  }
});

test("Helm's nulls are absent fields", () => {
  const { desired, stored } = sample('Deployment/plain');
  const nulls = [
    '/metadata/labels',
    '/spec/replicas',
    '/spec/strategy',
    '/spec/template/spec/containers/0/env',
    '/status',
  ];
  const templated = edited(desired, { set: Object.fromEntries(nulls.map((pointer) => [pointer, null])) });
  expect(planUpdate(templated, undefined)).toStrictEqual(planUpdate(desired, undefined));
  expect(planUpdate(templated, edited(stored, { set: { '/spec/replicas': 5 } })).action).toBe('none');
});

test.each(['NetworkPolicy/shop', 'LimitRange/limits', 'CustomResourceDefinition/notes.notes.example.com'])(
  "%s keeps its renamed fields through client-node's serializer",
  (name) => {
    const { desired, stored } = sample(name);
    const changed = edited(desired, { set: { '/metadata/labels/added': 'yes' } });
    const objects = [
      applyDefaults(desired),
      planUpdate(desired, undefined).object,
      planUpdate(changed, asModel(stored)).object,
    ];
    for (const object of objects) {
      expect(JSON.parse(JSON.stringify(object)).spec).toEqual(stored.spec);
      expect(parse(dumpYaml(object)).spec).toEqual(stored.spec);
    }
  },
);

test('results are fresh, unfrozen, and share nothing with the inputs or each other', () => {
  const { desired } = sample('Deployment/rich');
  const live = edited(sample('Deployment/typical').stored, {
    set: { '/metadata/name': 'rich', '/spec/selector': desired.spec.selector },
  });
  const plan = planUpdate(desired, live);
  const parts = objectsIn([plan.object, plan.changes, applyDefaults(desired)]);
  const inputs = new Set(objectsIn([desired, live]));
  expect(plan.action).toBe('update');
  expect(parts.filter((part) => inputs.has(part) || Object.isFrozen(part))).toEqual([]);
  expect(new Set(parts).size).toBe(parts.length);
});

describe.each(['__proto__', 'constructor', 'valueOf', 'toJSON'])('a key called %s is plain data', (key) => {
  test.each([
    ['v1 ConfigMap', 'data'],
    ['v1 Secret', 'stringData'],
    ['example.com/v1 Unknown', 'spec'],
  ])('in a %s', (type, field) => {
    const [apiVersion, kind] = type.split(' ');
    const without = { apiVersion, kind, metadata: { labels: { a: 'a' } }, [field]: { a: 'a' } };
    const map = JSON.parse(`{"a":"a","${key}":"b"}`);
    const having = { ...without, metadata: { labels: map }, [field]: map };
    const added = planUpdate(having, planUpdate(without, undefined).object);
    expect(added.changes).toHaveLength(2);
    expect(Object.keys(added.object!.metadata.labels)).toEqual(['a', key]);
    expect(planUpdate(having, added.object).action).toBe('none');
    expect(planUpdate(without, added.object).object).toStrictEqual(planUpdate(without, undefined).object);
  });
});

describe('the limits', () => {
  const cycle: any = {};
  cycle.a = cycle.b = cycle;
  let deep: any = {};
  for (let level = 0; level < 100_000; level++) deep = { a: deep };
  let wide: any = [];
  for (let level = 0; level < 12; level++) wide = Array(10).fill(wide);

  test.each(
    [
      ['a cycle', cycle, 'too-deep'],
      ['nesting 100,000 deep', deep, 'too-deep'],
      ['10^12 shared values', wide, 'too-large'],
    ].map(([name, part, code]) => ({ name, part: () => part, code })),
  )('$name is refused wherever it is', ({ part, code }) => {
    for (const { desired, stored } of [sample('Deployment/plain'), sample('Widget/bare')]) {
      const calls = [
        () => applyDefaults({ ...desired, spec: { a: part() } }),
        () => planUpdate({ ...desired, spec: { a: part() } }, stored),
        () => planUpdate(desired, { ...stored, spec: { a: part() } }),
        () => planUpdate({ ...desired, added: 1 }, { ...stored, status: part() }),
      ];
      for (const call of calls) expect(problemsOf(call).map((problem) => problem.code)).toEqual([code]);
    }
  });

  test('an object just within them is planned', () => {
    const nested = (leaf: number) => {
      let spec: any = leaf;
      for (let level = 0; level < 249; level++) spec = { a: [spec] };
      return { apiVersion: 'example.com/v1', kind: 'Unknown', spec };
    };
    expect(planUpdate(nested(1), nested(2)).changes).toMatchObject([{ live: 2, desired: 1 }]);
  });
});

test('whatever is put where, each function returns or throws InvalidInputError', () => {
  const random = seededRandom(1);
  const junk = [
    null,
    undefined,
    0,
    -1.5,
    Number.NaN,
    1n,
    '',
    'a',
    true,
    [],
    [null],
    [[]],
    {},
    { a: {} },
    new Date(0),
    new Date(Number.NaN),
    new Map(),
    () => 0,
    Symbol('a'),
    Object.create(null),
  ];
  const spoil = (value: any) => {
    const copy = edited(value);
    for (let count = random(3); count > 0; count--) {
      const holder = pick(
        random,
        objectsIn(copy).filter((part) => !junk.includes(part) && !Object.isFrozen(part)),
      );
      const value = pick(random, junk);
      holder[pick(random, Object.keys(holder).concat('0'))] =
        typeof value === 'object' ? Object.freeze(value) : value;
    }
    return copy;
  };
  for (const part of junk.flatMap(objectsIn)) Object.freeze(part);
  let returned = 0;
  for (let run = 0; run < 2500; run++) {
    const { desired, stored } = run % 4 === 0 ? sample('Widget/full') : pick(random, SAMPLES);
    const [ours, live, options] = [
      desired,
      stored,
      { crds: CRDS, keep: { paths: ['spec.a'], managers: ['a'] } },
    ].map(spoil);
    for (const call of [
      () => applyDefaults(ours, options),
      () => updateToken(ours, live, options),
      () => formatPlan(planUpdate(ours, live, options)),
    ]) {
      try {
        call();
        returned++;
      } catch (error) {
        if (!(error instanceof InvalidInputError)) throw error;
      }
    }
  }
  expect(returned).toBeGreaterThan(2000);
});
