import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planUpdate, updatePatch } from '../../../src/update/index.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { changedBy, sample } from '../../support/update-samples.js';

/** RFC 6902, strictly: `replace` and `remove` need their target. */
function patched(object: any, patch: readonly any[]) {
  const copy = JSON.parse(JSON.stringify(object));
  for (const { op, path, value } of patch) {
    const steps = path
      .split('/')
      .slice(1)
      .map((step: string) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const last = steps.pop();
    const holder = steps.reduce((outer: any, step: string) => outer[step], copy);
    if (op !== 'add' && !Object.hasOwn(holder, last)) throw new Error(`${path} is missing`);
    if (Array.isArray(holder))
      holder.splice(Number(last), op === 'add' ? 0 : 1, ...(op === 'remove' ? [] : [value]));
    else if (op === 'remove') delete holder[last];
    else holder[last] = value;
  }
  return copy;
}

const objectOf = (spec: unknown) =>
  deepFreeze(
    JSON.parse(
      JSON.stringify({
        apiVersion: 'example.com/v1',
        kind: 'Thing',
        metadata: { resourceVersion: '7' },
        spec,
      }),
    ),
  );
const VERSION = { op: 'replace', path: '/metadata/resourceVersion', value: '7' };

test('the patch turns any live object into the body', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, '', null),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom('a', 'a/b', '~1', '', '-', 'constructor'), tie('value'), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(value, value, (before, after) => {
    const patch = updatePatch(objectOf(before), objectOf(after));
    expect(patch[0]).toEqual(VERSION);
    expect(patched(objectOf(before), patch)).toEqual(objectOf(after));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('an item in the middle of a list takes one operation', () => {
  expect(updatePatch(objectOf([1, 2, 3]), objectOf([1, 3]))).toEqual([
    VERSION,
    { op: 'remove', path: '/spec/1' },
  ]);
  expect(updatePatch(objectOf([1, 3]), objectOf([1, 2, 3]))).toEqual([
    VERSION,
    { op: 'add', path: '/spec/1', value: 2 },
  ]);
});

test("a patch stays within the server's 10,000 operations", () => {
  const [before, after] = [0, 1].map((value) => objectOf(Array(10_000).fill(value)));
  expect(updatePatch(before, after)).toEqual([VERSION, { op: 'replace', path: '/spec', value: after.spec }]);
});

test('managedFields are touched only if the body has them', () => {
  const { desired, stored } = sample('Deployment/typical');
  const pathsFor = (live: any) => updatePatch(live, planUpdate(desired, live).object).map(({ path }) => path);
  expect(pathsFor(changedBy('other', stored, { '/spec/replicas': 9 }, 'spec replicas'))).toEqual([
    VERSION.path,
    '/spec/replicas',
  ]);
  expect(pathsFor(changedBy('other', stored, { '/spec/paused': true }, 'spec paused'))).toEqual([
    VERSION.path,
    '/spec/paused',
    '/metadata/managedFields',
  ]);
});

test("a model gives the API's names", () => {
  const policy = (name: string, app: string) => ({
    metadata: {},
    spec: { ingress: [{ [name]: [{ podSelector: { matchLabels: { app } } }] }] },
  });
  expect(updatePatch(policy('_from', 'a'), { kind: 'NetworkPolicy', ...policy('from', 'b') })).toEqual([
    { op: 'replace', path: '/spec/ingress/0/from/0/podSelector/matchLabels/app', value: 'b' },
  ]);
});

test('two different objects, or a missing one, are a problem', () => {
  const { stored } = sample('ConfigMap/settings');
  const renamed = edited(stored, { set: { '/metadata/name': 'other' } });
  expect(problemsOf(() => updatePatch(stored, renamed))).toMatchObject([
    { code: 'different-object', path: 'metadata.name' },
  ]);
  expect(problemsOf(() => updatePatch(stored, undefined as any))).toMatchObject([
    { code: 'wrong-type', path: 'body' },
  ]);
});
