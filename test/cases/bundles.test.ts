import { expect, test } from 'vitest';
import { checkReadiness, planBundle } from '../../src/update/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { OPTIONS, printRef, printStep } from '../support/bundle-objects.js';
import { problemsOf } from '../support/inputs.js';
import { readCase } from '../support/shared-cases.js';

const [{ bundles, readiness }] = parseManifests(readCase('apply/offline.yaml'));

test.each(bundles)('bundle: $name', ({ desired = [], live = [], inventory = live, options, ...expected }) => {
  const plan = () => planBundle(desired, live, { ...OPTIONS, inventory, ...options });
  if (expected.throws) return expect(problemsOf(plan)).toMatchObject([{ code: expected.throws }]);
  expect(plan().steps.map(printStep)).toEqual(expected.steps);
  if (expected.kept) expect(plan().inventory.map(printRef)).toEqual(expected.kept);
});

test.each([...readiness, ...JSON.parse(readCase('apply/kstatus.json'))])(
  'readiness: $name',
  ({ object, now = '2026-01-01T00:10:00Z', status }) => {
    expect(checkReadiness(object, { now: now ?? undefined }).status).toBe(status);
  },
);
