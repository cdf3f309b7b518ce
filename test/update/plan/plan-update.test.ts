import { describe, expect, test } from 'vitest';
import { applyDefaults } from '../../../src/defaults/index.js';
import { planUpdate } from '../../../src/update/index.js';
import { problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { contentOf } from '../../support/stored-content.js';
import { CRDS, SAMPLES, sample, withoutManagedFields, withoutStamp } from '../../support/update-samples.js';

const options = { crds: CRDS };
const labelled = (object: any) =>
  edited(object, { set: { '/metadata/labels': { ...applyDefaults(object).metadata.labels, added: 'yes' } } });

describe.each(SAMPLES)('$name', ({ desired, stored }) => {
  test('needs no write: as stored, without managedFields, kind or stamp, or as its own desired object', () => {
    const bare = edited(withoutStamp(withoutManagedFields(stored)), { unset: ['/kind', '/apiVersion'] });
    const pairs = [
      [desired, stored],
      [desired, withoutManagedFields(stored)],
      [desired, withoutStamp(stored)],
      [desired, bare],
      [stored, stored],
    ];
    for (const [ours, live] of pairs)
      expect(planUpdate(ours, live, options)).toStrictEqual({ action: 'none', changes: [] });
  });

  test('gets a label, and loses it again, by bodies that keep all else', () => {
    const plan = planUpdate(labelled(desired), stored, options);
    expect(plan.action).toBe('update');
    expect(plan.changes).toStrictEqual([{ path: 'metadata.labels.added', live: undefined, desired: 'yes' }]);
    const back = planUpdate(desired, plan.object, options).object;
    expect(back).toEqual(withoutManagedFields(stored));
  });
});

test('hostPID on an adopted DaemonSet is an update that takes it away', () => {
  const { desired, stored } = sample('DaemonSet/agent');
  const plan = planUpdate(
    desired,
    edited(withoutStamp(stored), { set: { '/spec/template/spec/hostPID': true } }),
  );
  expect(plan.changes).toEqual([{ path: 'spec.template.spec.hostPID', live: true, desired: undefined }]);
  expect([plan.action, plan.object.spec]).toEqual(['update', stored.spec]);
});

test.each([undefined, null])('a live object of %s is a create', (live) => {
  const { desired } = sample('Deployment/rich');
  expect(planUpdate(desired, live, { stamp: false })).toStrictEqual({
    action: 'create',
    changes: [],
    object: applyDefaults(desired),
  });
});

test('quantities are compared by value, and the live spelling stays', () => {
  const { desired, stored } = sample('PersistentVolumeClaim/data');
  const inBytes = edited(desired, { set: { '/spec/resources/requests/storage': 1610612736 } });
  expect(planUpdate(labelled(inBytes), stored)).toMatchObject({
    action: 'update',
    object: { spec: stored.spec },
  });
});

test("a custom resource's strings are compared as they are, unless its schema says they are quantities", () => {
  const widget = (port: string) => edited(sample('Widget/bare').desired, { set: { '/spec/port': port } });
  const pattern = '^[0-9]+(([KMGTPE]i)|[numkMGTPE])?$';
  const asQuantity = edited(CRDS[0], {
    set: { '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/port/pattern': pattern },
  });
  const actions = [CRDS, [asQuantity]].map(
    (crds) => planUpdate(widget('1000m'), widget('1'), { crds }).action,
  );
  expect(actions).toEqual(['update', 'none']);
});

describe('a desired object that was copied from a live one', () => {
  test('is created without what was only true of that one', () => {
    const { desired, stored } = sample('Job/plain');
    expect(planUpdate(stored, undefined).object).toEqual(
      planUpdate(edited(desired, { set: { '/metadata/namespace': 'default' } }), undefined).object,
    );
  });

  test('never sends its old resourceVersion, status or revision', () => {
    const { stored } = sample('Deployment/plain');
    const revision = '/metadata/annotations/deployment.kubernetes.io~1revision';
    const copy = edited(stored, {
      set: { [revision]: '1', '/status/replicas': 1, '/spec/minReadySeconds': 5 },
    });
    const live = edited(stored, {
      set: { [revision]: '2', '/status/replicas': 2, '/metadata/resourceVersion': '99999' },
    });
    const { changes, object } = planUpdate(copy, live);
    expect(changes.map(({ path }) => path)).toEqual(['spec.minReadySeconds']);
    expect(object).toMatchObject({
      metadata: { resourceVersion: '99999', annotations: { 'deployment.kubernetes.io/revision': '2' } },
      status: { replicas: 2 },
    });
  });
});

describe('status', () => {
  const { desired, stored } = sample('Widget/bare');
  const withStatus = { ...desired, status: { phase: 'Ours' } };

  test('is never a change under a status subresource, or without the definition', () => {
    expect(
      [options, {}].map((each) =>
        planUpdate(withStatus, stored, each).changes.filter(({ path }) => path.startsWith('status')),
      ),
    ).toEqual([[], []]);
  });

  test('is compared where the definition has no status subresource', () => {
    const crds = [edited(CRDS[0], { unset: ['/spec/versions/0/subresources'] })];
    expect(planUpdate(withStatus, stored, { crds }).changes).toMatchObject([
      { path: 'status.phase', live: 'New', desired: 'Ours' },
    ]);
  });

  test('is kept there too while the desired object has none, or only a copy of an old one', () => {
    const crds = [edited(CRDS[0], { unset: ['/spec/versions/0/subresources'] })];
    const live = withoutManagedFields({ ...stored, status: { phase: 'Running', size: 2 } });
    expect(planUpdate(stored, live, { crds }).action).toBe('none');
    expect(planUpdate(labelled(desired), live, { crds })).toMatchObject({
      changes: [{}],
      object: { status: live.status },
    });
  });
});

test('a null that a definition requires stays in the body, from either object, and is no change', () => {
  const base = { apiVersion: 'security.openshift.io/v1', kind: 'SecurityContextConstraints' };
  const plan = planUpdate(
    { ...base, priority: null, allowedCapabilities: null },
    { ...base, priority: 5, defaultAddCapabilities: null },
  );
  expect(plan.changes).toEqual([{ path: 'priority', live: 5, desired: undefined }]);
  expect(plan.object).toMatchObject({
    priority: null,
    allowedCapabilities: null,
    defaultAddCapabilities: null,
  });
});

describe('identity', () => {
  const { desired, stored } = sample('Deployment/plain');

  test.each([
    ['kind', '/kind', 'DaemonSet'],
    ['apiVersion', '/apiVersion', 'apps/v1beta2'],
    ['metadata.name', '/metadata/name', 'other'],
    ['metadata.namespace', '/metadata/namespace', 'other'],
  ])('a live object with another %s is a problem', (path, pointer, value) => {
    const live = edited(stored, { set: { [pointer]: value } });
    const inDefault = edited(desired, { set: { '/metadata/namespace': 'default' } });
    expect(problemsOf(() => planUpdate(inDefault, live))).toMatchObject([
      { code: 'different-object', object: 'Deployment/default/plain', path },
    ]);
  });

  test('the kind, name and namespace may come from the live object', () => {
    const { object } = planUpdate({ spec: { ...desired.spec, replicas: 2 } }, stored);
    expect(object).toMatchObject({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'plain', namespace: 'default' },
    });
  });

  test('a generated name stays for an update', () => {
    const generated = { ...desired, metadata: { generateName: 'pla' } };
    const live = edited(stored, { set: { '/metadata/generateName': 'pla' } });
    expect(planUpdate(generated, live).action).toBe('none');
    expect(planUpdate(labelled(generated), live).object.metadata.name).toBe('plain');
  });

  test('a failure that the server sent in place of the object is a problem', () => {
    const status = { apiVersion: 'v1', kind: 'Status', code: 404 };
    expect(problemsOf(() => planUpdate(desired, status))).toMatchObject([{ code: 'wrapper', path: 'live' }]);
  });
});

test('problems of both objects are reported at once, and those of the live one say so', () => {
  const bad = { kind: 'ConfigMap', metadata: { name: 'a' }, data: { a: 1 } };
  expect(problemsOf(() => planUpdate(bad, bad)).map(({ message }) => message)).toEqual([
    'expected a string; got the number 1; quote it',
    'expected a string; got the number 1; quote it (in the live object)',
  ]);
});

test('stamp: false writes no annotation, and takes an old one out of a write that is needed anyway', () => {
  const { desired, stored } = sample('ConfigMap/settings');
  expect(planUpdate(desired, stored, { stamp: false }).action).toBe('none');
  const { object } = planUpdate(labelled(desired), stored, { stamp: false });
  expect(object.metadata.annotations).toBeUndefined();
  expect(contentOf(object).data).toEqual(stored.data);
});
