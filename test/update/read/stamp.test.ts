import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planUpdate, updateToken } from '../../../src/update/index.js';
import { digestOf } from '../../../src/update/read/digest.js';
import { problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { CRDS, changedBy, SAMPLES, sample, withoutManagedFields } from '../../support/update-samples.js';

const STAMP = 'kube-primitives/stamp';
const stampOf = (object: any) =>
  planUpdate(object, undefined, { crds: CRDS }).object.metadata.annotations[STAMP];
const { desired, stored } = sample('Deployment/typical');
const POD = '/spec/template/spec';

// Clusters hold these texts. If one of these tests fails, keep the old format readable and add a version.
describe('the stored formats are pinned', () => {
  const settings = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { labels: { app: 'shop' } },
    data: { a: '1' },
  };

  test('the stamp', () => {
    const labels = Object.fromEntries(Array.from({ length: 33 }, (_, index) => [index, 'a']));
    expect([
      stampOf(settings),
      stampOf({ ...settings, metadata: {} }),
      stampOf({ ...settings, metadata: { labels } }),
    ]).toEqual(['1.aGs6ZqTIJU.VPo2Z', '1.aGs6ZqTIJU.', '1.aGs6ZqTIJU.+L1zkH3qy8U']);
  });

  test('the stamp of every recorded object', () => {
    expect(SAMPLES.map((each) => stampOf(each.desired))).toEqual(
      SAMPLES.map((each) => each.stored.metadata.annotations[STAMP]),
    );
  });

  test('the token', () => {
    expect(updateToken(settings, { ...settings, data: { a: '2' } })).toBe('t1.txDasdslDU');
  });
});

test('values that differ have different digests', () => {
  const value = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('', 'a', 'b', 'ab', '1', 1, 0, false, 'false'),
      fc.array(tie('any'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b', ''), tie('any')),
    ),
  })).any;
  const sorted = (_: string, part: any) =>
    typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  const values = fc.sample(value, { seed: 1, numRuns: 20_000 });
  expect(new Set(values.map(digestOf)).size).toBe(
    new Set(values.map((each) => JSON.stringify(each, sorted))).size,
  );
});

test('the stamp stays out of pod templates and of changes', () => {
  const { changes, object } = planUpdate(edited(desired, { set: { '/spec/replicas': 4 } }), stored);
  expect(object.metadata.annotations[STAMP]).not.toBe(stored.metadata.annotations[STAMP]);
  expect(JSON.stringify([changes, object.spec])).not.toContain(STAMP);
});

test('a stamp of a later version causes no write, and is replaced by one that is needed', () => {
  const sidecar = { name: 'proxy', image: 'proxy' };
  const later = edited(stored, {
    set: { '/metadata/annotations': { [STAMP]: '2.abc' }, [`${POD}/containers/-`]: sidecar },
  });
  expect(planUpdate(desired, later).action).toBe('none');
  const smaller = edited(desired, { unset: [`${POD}/containers/0/args`, '/metadata/labels'] });
  const { changes, object } = planUpdate(smaller, later);
  expect(changes.map(({ path }) => path)).toEqual(['spec.template.spec.containers[0].args']);
  expect(object.metadata.annotations[STAMP]).toBe(stampOf(smaller));
});

describe('a token', () => {
  const image = `${POD}/containers/0/image`;
  const reply = edited(stored, {
    set: { [image]: 'mirror/shop', [`${POD}/containers/-`]: { name: 'proxy', image: 'proxy' } },
  });
  const token = updateToken(desired, reply);
  const pathsOf = (ours: any, live: any, text = token) =>
    planUpdate(ours, live, { token: text }).changes.map(({ path }) => path);

  test('accepts what the server made of our write, also in a cache without managedFields', () => {
    expect(planUpdate(desired, reply).action).toBe('update');
    expect([pathsOf(desired, reply), pathsOf(desired, withoutManagedFields(reply))]).toEqual([[], []]);
  });

  test("outlasts others' rightful changes", () => {
    expect(
      pathsOf(desired, changedBy('other', reply, { '/metadata/labels/a': 'b' }, 'metadata labels a')),
    ).toEqual([]);
  });

  test('hides no change to either side of the same field', () => {
    const set = { [image]: 'other:1' };
    const path = 'spec.template.spec.containers[0].image';
    expect([pathsOf(edited(desired, { set }), reply), pathsOf(desired, edited(reply, { set }))]).toEqual([
      [path],
      [path],
    ]);
  });

  test('of another version accepts nothing', () => {
    expect(pathsOf(desired, reply, token.replace('t1', 't2'))).toHaveLength(1);
  });

  test('needs a reply', () => {
    expect(problemsOf(() => updateToken(desired, undefined as any))).toMatchObject([
      { code: 'wrong-type', path: 'reply' },
    ]);
  });
});
