import { describe, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { planApply, planUpdate } from '../../src/update/index.js';
import { outcomeOf, thing, thingDefinition, yamlCase } from '../support/apply-cases.js';
import { deepFreeze } from '../support/inputs.js';
import { edited, pointerValue } from '../support/pointers.js';
import { readCase } from '../support/shared-cases.js';
import { recordedObjects } from '../support/update-cases.js';

const { crds } = recordedObjects();
const sorted = (conflicts: readonly any[]) =>
  conflicts.map(({ path, manager }) => `${path} ${manager}`).sort();

test.each<any>(deepFreeze(JSON.parse(readCase('apply/recorded-1.34.json'))))(
  'the recorded apply %# of a $desired.kind is $verdict',
  ({ desired, live, verdict, conflicts }) => {
    const plan = planApply(desired, live, { fieldManager: 'my-operator', crds });
    expect([outcomeOf(plan), sorted(plan.conflicts)]).toEqual([verdict, sorted(conflicts)]);
  },
);

test.each<any>(JSON.parse(readCase('apply/rules.json')))('the rule $rule', ({ refused, ...rule }) => {
  const definition = thingDefinition({
    properties: { a: { type: 'string' } },
    'x-kubernetes-validations': [rule],
  });
  const values = [null, '', 'x', 'y'];
  const recreated = values
    .flatMap((before) => values.map((after) => [before, after]))
    .filter((pair) => {
      const [live, desired] = pair.map((a) => thing({ a: a ?? undefined }));
      return planUpdate(desired, live, { crds: [definition] }).action === 'recreate';
    });
  expect(recreated).toEqual(refused);
});

describe('versions', () => {
  test.each<any>(yamlCase('apply/offline.yaml').versions)('$name', ({ desired, options, ...expected }) => {
    const stored = applyDefaults(desired, options);
    for (const [pointer, value] of Object.entries(expected.stored ?? {}))
      expect(pointerValue(stored, pointer)).toEqual(value);
    for (const pointer of expected.absent ?? []) expect(pointerValue(stored, pointer)).toBeUndefined();
    const plan = planUpdate(edited(desired, expected.change), edited(stored, expected.live), options);
    expect(plan.action).toBe(expected.action);
  });
});
