import { describe, expect, test } from 'vitest';
import { GATED_FIELDS, NEWER_FIELDS } from '../../../src/defaults/gated-fields.js';
import { applyDefaults } from '../../../src/defaults/index.js';
import { STRUCT_TABLE } from '../../../src/defaults/shape-table.js';
import { readRows } from '../../../src/defaults/shapes.js';
import { planUpdate } from '../../../src/update/index.js';
import { problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { changedBy, sample } from '../../support/update-samples.js';

test('every gated field is in the shape table', () => {
  const namesIn = (table: string) =>
    readRows(table).flatMap(([struct, ...fields]) =>
      fields.map((field) => `${struct}.${field.split(':')[0]}`),
    );
  expect(namesIn(STRUCT_TABLE)).toEqual(
    expect.arrayContaining([...namesIn(GATED_FIELDS), ...namesIn(NEWER_FIELDS)]),
  );
});

describe('serverVersion', () => {
  const set = edited(sample('StatefulSet/db').desired, { unset: ['/spec/updateStrategy'] });

  test.each([
    [undefined, undefined],
    ['1.36', undefined],
    ['1.37', 1],
    ['v1.37.1+k3s1', 1],
    ['v1.40.0-eks-1', 1],
  ])('%s gives a StatefulSet the maxUnavailable %s', (serverVersion, value) => {
    const stored = applyDefaults(set, { serverVersion });
    expect(stored.spec.updateStrategy.rollingUpdate.maxUnavailable).toBe(value);
    expect(planUpdate(set, stored).action).toBe('none');
  });

  test.each<[any, string]>([
    ['latest', 'invalid-value'],
    ['37', 'invalid-value'],
    [1.37, 'wrong-type'],
  ])('%j is a problem', (serverVersion, code) => {
    const expected = [{ code, path: 'options.serverVersion' }];
    expect(problemsOf(() => applyDefaults(set, { serverVersion }))).toMatchObject(expected);
    expect(problemsOf(() => planUpdate(set, set, { serverVersion }))).toMatchObject(expected);
  });
});

const suspended = { startTime: '2025-01-02T03:04:05Z', conditions: [{ type: 'Suspended', status: 'True' }] };
test.each<[string, string, object, string]>([
  ['1.35', 'containers/0/resources', {}, 'recreate'],
  ['1.36', 'containers/0/resources', {}, 'update'],
  ['1.36', 'containers/0/resources', suspended, 'update'],
  ['1.36', 'containers/0/resources', { ...suspended, active: 1 }, 'recreate'],
  ['1.36', 'containers/0/resources', { ...suspended, conditions: [] }, 'recreate'],
  ['1.36', 'resources', {}, 'recreate'],
])(
  'on %s, a change to %s of a suspended Job with the status %j is a plan to %s',
  (serverVersion, path, status, action) => {
    const { desired, stored } = sample('Job/indexed');
    const grown = edited(desired, { set: { [`/spec/template/spec/${path}`]: { requests: { cpu: '2' } } } });
    expect(planUpdate(grown, { ...stored, status }, { serverVersion }).action).toBe(action);
  },
);

test('a field that an older server drops costs one write, and is restored on a server that knows it', () => {
  const pointer = '/spec/serviceAccountTokenInSecrets';
  const desired = {
    kind: 'CSIDriver',
    metadata: { name: 'a' },
    spec: { serviceAccountTokenInSecrets: true },
  };
  const live = edited(planUpdate(desired, undefined).object, { unset: [pointer] });
  expect([
    planUpdate(desired, live).action,
    planUpdate(desired, live, { serverVersion: '1.35' }).action,
  ]).toEqual(['none', 'update']);
});

test('pod-level resources that the server filled in are no reason to recreate a Pod', () => {
  const { desired, stored } = sample('Pod/plain');
  const requests = { cpu: '1' };
  const live = changedBy(
    'my-operator',
    stored,
    { '/spec/resources': { requests, limits: requests } },
    'spec resources requests cpu',
  );
  const wanted = edited(desired, { set: { '/spec/resources': { requests } } });
  expect(planUpdate(wanted, edited(live, { unset: ['/metadata/managedFields'] })).action).toBe('none');
  expect(planUpdate(wanted, live).action).toBe('none');
});

test("OpenShift's `*` includes image volumes, whose lack on an older server is no drift unless we name them", () => {
  const constraints = (volumes: string[]) => ({
    apiVersion: 'security.openshift.io/v1',
    kind: 'SecurityContextConstraints',
    volumes,
  });
  const { volumes } = applyDefaults(constraints(['*']));
  const older = constraints(volumes.filter((type) => type !== 'image'));
  expect(volumes).toContain('image');
  expect([['*'], ['*', 'image']].map((wanted) => planUpdate(constraints(wanted), older).action)).toEqual([
    'none',
    'update',
  ]);
});
