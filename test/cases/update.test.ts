import { describe, expect, test } from 'vitest';
import { planUpdate } from '../../src/update/index.js';
import { deepFreeze } from '../support/inputs.js';
import { recordedObjects } from '../support/update-cases.js';

const { records, crds } = deepFreeze(recordedObjects());

describe('the founding case', () => {
  test.each(['DaemonSet', 'Service', 'ServiceAccount', 'CustomResourceDefinition'])(
    'a %s needs no write against its stored form',
    (kind) => {
      const ofKind = records.filter(({ stored }) => stored.kind === kind);
      expect(ofKind.length).toBeGreaterThan(0);
      for (const { desired, stored } of ofKind) {
        expect(planUpdate(desired, stored)).toStrictEqual({ action: 'none', changes: [] });
      }
    },
  );

  test('setting hostPID on a live DaemonSet plans an update that takes it away', () => {
    const { desired, stored } = records.find(({ name }) => /^csi-driver-nfs.* DaemonSet$/.test(name))!;
    const live = structuredClone(stored);
    live.spec.template.spec.hostPID = true;
    const plan = planUpdate(desired, live);
    expect(plan.action).toBe('update');
    expect(plan.changes).toEqual([{ path: 'spec.template.spec.hostPID', live: true, desired: undefined }]);
    expect(plan.object.spec).toEqual(stored.spec);
  });
});

describe.each(records)('$name', ({ desired, stored }) => {
  test('needs no write, with or without managedFields and kind, or as its own desired object', () => {
    const { kind, apiVersion, ...kindless } = stored;
    const stripped = { ...kindless, metadata: { ...stored.metadata, managedFields: undefined } };
    const plans = [
      planUpdate(desired, stored, { crds }),
      planUpdate(desired, stripped, { crds }),
      planUpdate(stored, stored, { crds }),
    ];
    expect(plans.map(({ changes }) => changes)).toEqual([[], [], []]);
  });

  test('gets a new label in one update that keeps all else', () => {
    const labels = { ...desired.metadata.labels, added: 'yes' };
    const labelled = { ...desired, metadata: { ...desired.metadata, labels } };
    const plan = planUpdate(labelled, stored, { crds });
    expect(plan.action).toBe('update');
    expect(plan.changes).toEqual([{ path: 'metadata.labels.added', live: undefined, desired: 'yes' }]);
    expect(plan.object.metadata.resourceVersion).toBe(stored.metadata.resourceVersion);
    expect(plan.object.spec).toEqual(stored.spec);
    expect(planUpdate(labelled, plan.object, { crds }).action).toBe('none');
  });
});
