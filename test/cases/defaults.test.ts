import { expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { deepFreeze } from '../support/inputs.js';
import { contentOf, unexplained } from '../support/stored-content.js';
import { recordedObjects } from '../support/update-cases.js';

const { records, crds } = deepFreeze(recordedObjects());

/** The recording server was not OpenShift's, so it lacks the defaults from outside the schema. */
const OPENSHIFTS = ['/groups: [] | null', '/allowPrivilegeEscalation: true | undefined'];

test.each(records)('$name gets its recorded form', ({ desired, stored }) => {
  const defaulted = applyDefaults(desired, { crds });
  expect(unexplained(defaulted, stored, 34)).toEqual(
    desired.kind === 'SecurityContextConstraints' ? OPENSHIFTS : [],
  );
  expect(contentOf(applyDefaults(defaulted, { crds }))).toEqual(contentOf(defaulted));
});
