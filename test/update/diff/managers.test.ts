import { describe, expect, test } from 'vitest';
import { planUpdate } from '../../../src/update/index.js';
import { thing, thingDefinition } from '../../support/apply-cases.js';
import { problemsOf } from '../../support/inputs.js';
import { changedBy, sample, withoutManagedFields } from '../../support/update-samples.js';

const { desired, stored } = sample('Deployment/typical');
const STAMP = 'metadata annotations kube-primitives/stamp';
const PAUSED = { '/spec/paused': true };
const pathsOf = (ours: any, live: any, options?: object) =>
  planUpdate(ours, live, options).changes.map(({ path }) => path);

describe('who we are', () => {
  test('`fieldManager` finds the edits of a manager that took the stamp', () => {
    const live = changedBy('kubectl-replace', stored, PAUSED, 'spec paused', STAMP);
    expect([pathsOf(desired, live), pathsOf(desired, live, { fieldManager: 'my-operator' })]).toEqual([
      [],
      ['spec.paused'],
    ]);
  });

  test('an applier that shares the stamp is not us', () => {
    const live = changedBy({ manager: 'kubectl', operation: 'Apply' }, stored, PAUSED, 'spec paused', STAMP);
    live.metadata.managedFields[0] = stored.metadata.managedFields[0];
    expect(pathsOf(desired, live)).toEqual(['spec.paused']);
  });

  test('`ancient-changes` is not us, and what admission added still stays', () => {
    const live = changedBy(
      'ancient-changes',
      stored,
      { ...PAUSED, '/spec/minReadySeconds': 1 },
      'spec paused',
      STAMP,
    );
    expect(pathsOf(desired, live)).toEqual(['spec.paused']);
  });

  test.each([
    ['*', []],
    ['tun*', []],
    ['tun', ['spec.paused']],
    ['other*', ['spec.paused']],
  ])('`keep.managers` of %s leaves the changes %j', (name, paths) => {
    expect(
      pathsOf(desired, changedBy('tuner', stored, PAUSED, 'spec paused'), { keep: { managers: [name] } }),
    ).toEqual(paths);
  });

  test("`adopt` removes a manager's labels, and not its finalizers", () => {
    const set = { '/metadata/labels/chart': 'a', '/metadata/finalizers': ['a/b'] };
    const live = changedBy('helm', stored, set, 'metadata labels chart', 'metadata finalizers v:"a/b"');
    expect([pathsOf(desired, live), pathsOf(desired, live, { adopt: ['helm'] })]).toEqual([
      [],
      ['metadata.labels.chart'],
    ]);
  });

  test.each<[object, string, string]>([
    [{ fieldManager: '' }, 'invalid-value', 'options.fieldManager'],
    [{ adopt: 'helm' }, 'wrong-type', 'options.adopt'],
    [{ ignore: ['/spec'] }, 'invalid-value', 'options.ignore[0]'],
  ])('%j is a problem', (options, code, path) => {
    expect(problemsOf(() => planUpdate(desired, stored, options))).toMatchObject([{ code, path }]);
  });
});

describe('managedFields in the body', () => {
  const entry = (manager: string, version: string, spec: object) => ({
    manager,
    operation: 'Update',
    apiVersion: `example.com/${version}`,
    fieldsV1: { 'f:spec': spec },
  });
  const liveWith = (spec: object, ...managedFields: object[]) => ({
    ...thing(spec),
    metadata: { name: 'a', managedFields },
  });
  const entriesFor = (spec: object, live: any, crds?: any[]) =>
    planUpdate(thing(spec), live, { fieldManager: 'us', crds }).object.metadata.managedFields;

  test('give us each removed field, or the atomic value around it', () => {
    const live = liveWith(
      { a: 1, b: 1, list: [{ c: 1 }] },
      entry('tool', 'v1', { 'f:a': {}, 'f:b': {}, 'f:list': {} }),
    );
    expect(entriesFor({ a: 1, list: [{}] }, live)).toEqual([
      entry('tool', 'v1', { 'f:a': {} }),
      { ...entry('us', 'v1', { 'f:b': {}, 'f:list': {} }), fieldsType: 'FieldsV1' },
    ]);
  });

  test('have our version in place of one that the definition has lost', () => {
    const crds = [thingDefinition({ 'x-kubernetes-preserve-unknown-fields': true })];
    const live = liveWith({ a: 1, b: 1 }, entry('us', 'v0', { 'f:a': {} }), entry('us', 'v1', { 'f:b': {} }));
    expect(entriesFor({ a: 2, b: 1 }, live, crds)).toEqual([entry('us', 'v1', { 'f:a': {}, 'f:b': {} })]);
  });

  test('are left out if a cache emptied an entry, which they would erase', () => {
    const live = liveWith({ a: 1 }, entry('tool', 'v1', { 'f:a': {} }), { manager: 'other' });
    expect(entriesFor({}, live)).toBeUndefined();
  });
});

describe('data', () => {
  const controlledBy = (apiVersion: string, name: string) => ({
    kind: 'ConfigMap',
    metadata: {
      name: 'a',
      ownerReferences: [{ apiVersion, kind: 'Shop', name, uid: apiVersion + name, controller: true }],
    },
  });

  test("another controller's object is a problem, and a new version of ours is not", () => {
    const ours = controlledBy('example.com/v1', 'a');
    for (const live of [controlledBy('example.com/v1', 'b'), controlledBy('example.org/v1', 'a')]) {
      expect(problemsOf(() => planUpdate(ours, live))).toMatchObject([
        { code: 'other-controller', object: 'ConfigMap/default/a', path: 'metadata.ownerReferences[0]' },
      ]);
    }
    expect(planUpdate(ours, controlledBy('example.com/v2', 'a')).object?.metadata.ownerReferences).toEqual(
      ours.metadata.ownerReferences,
    );
  });

  test('a recreate loses data only if the live object has kept keys', () => {
    const config = (data: object) => ({ kind: 'ConfigMap', immutable: true, data });
    const plans = [{}, { keep: { paths: ['data.b'] } }].map((options) =>
      planUpdate(config({ a: '2' }), config({ a: '1', b: '1' }), options),
    );
    expect(plans).toMatchObject([
      { action: 'recreate', losesData: false },
      { action: 'recreate', losesData: true },
    ]);
  });

  test('a claim that another made larger keeps its size', () => {
    const claim = sample('PersistentVolumeClaim/data');
    const set = { '/spec/resources/requests/storage': '5Gi', '/status/phase': 'Bound' };
    const grown = changedBy('resizer', claim.stored, set, 'spec resources requests storage');
    expect(
      [grown, withoutManagedFields(grown)].map((live) => planUpdate(claim.desired, live).action),
    ).toEqual(['none', 'none']);
  });
});

describe('ignore', () => {
  test.each<[string, object, object, object | undefined]>([
    ['spec.a', { a: 1 }, { a: 2 }, undefined],
    ['spec.a', { a: 1 }, {}, undefined],
    ['spec.a', {}, { a: 2 }, undefined],
    ['spec.a.b', { a: { b: 1 } }, {}, undefined],
    ['spec.a.b', { a: { b: 1, c: 1 } }, {}, { a: { c: 1 } }],
    ['spec.a.b', {}, { a: { b: 2, c: 2 } }, { a: { b: 2 } }],
    ['spec.a[*].b', { a: [{ b: 1 }, { b: 1, c: 1 }] }, { a: [{ b: 2 }] }, { a: [{ b: 2 }, { b: 1, c: 1 }] }],
    [
      'spec.a[*].b',
      { a: [{ b: 1, c: 2 }] },
      {
        a: [
          { b: 2, c: 1 },
          { b: 3, c: 2 },
        ],
      },
      { a: [{ b: 3, c: 2 }] },
    ],
    ['spec.a[c=x]', { a: [{ c: 'x' }, { c: 'y' }] }, { a: [{ c: 'y' }] }, undefined],
    ['spec.a[c=x]', { a: [{ c: 'x', b: 1 }, { c: 'y' }] }, { a: [{ c: 'y' }, { c: 'x', b: 2 }] }, undefined],
  ])('%s: %j against %j writes %j', (path, ours, theirs, written) => {
    expect(planUpdate(thing(ours), thing(theirs), { ignore: [path] }).object?.spec).toEqual(written);
  });

  test('a create has the desired value', () => {
    expect(planUpdate(desired, undefined, { ignore: ['spec.replicas'] }).object.spec.replicas).toBe(
      desired.spec.replicas,
    );
  });
});
