import { describe, expect, test } from 'vitest';
import { planUpdate } from '../../../src/update/index.js';
import { edited } from '../../support/pointers.js';
import { CRDS, changedBy, sample } from '../../support/update-samples.js';

// test/cluster checks rules like these against the server, on random edits.

function planFor(name: string, pointer: string, value: unknown, crds = CRDS): any {
  const { desired, stored } = sample(name);
  return planUpdate(edited(desired, { set: { [pointer]: value } }), stored, { crds });
}

test.each<[string, string, unknown, string]>([
  ['Deployment/plain', '/spec/selector/matchLabels/tier', 'web', 'spec.selector'],
  [
    'StatefulSet/db',
    '/spec/volumeClaimTemplates/0/spec/resources/requests/storage',
    '2Gi',
    'spec.volumeClaimTemplates',
  ],
  ['Job/plain', '/spec/template/spec/nodeSelector', { a: 'b' }, 'spec.template'],
  ['Job/indexed', '/spec/completions', 3, 'spec.completions'],
  ['Job/manual', '/spec/manualSelector', false, 'spec.manualSelector'],
  ['Pod/plain', '/spec/containers/0/args', ['a'], 'spec.containers[0].args'],
  ['Pod/rich', '/spec/tolerations', [], 'spec.tolerations'],
  ['Pod/gated', '/spec/activeDeadlineSeconds', 81, 'spec.activeDeadlineSeconds'],
  ['Pod/gated', '/spec/nodeSelector', {}, 'spec.nodeSelector'],
  ['Service/plain', '/spec/clusterIP', 'None', 'spec.clusterIP'],
  ['Service/headless', '/spec/clusterIP', undefined, 'spec.clusterIP'],
  ['Service/balanced', '/spec/loadBalancerClass', undefined, 'spec.loadBalancerClass'],
  ['Secret/keys', '/type', 'example.com/keys', 'type'],
  ['Secret/frozen', '/stringData/a', 'c', 'data'],
  ['ConfigMap/frozen', '/immutable', false, 'immutable'],
  ['RoleBinding/readers', '/roleRef/name', 'other', 'roleRef'],
  ['StorageClass/fast', '/reclaimPolicy', 'Retain', 'reclaimPolicy'],
  ['PriorityClass/lowest', '/value', 1, 'value'],
  ['CSINode/first', '/spec/drivers/0/allocatable/count', 2, 'spec.drivers'],
  ['Event/second', '/note', 'a', 'note'],
  ['Widget/full', '/spec/zone', 'b', 'spec.zone'],
  ['Widget/full', '/spec/zone', undefined, 'spec.zone'],
  ['Widget/full', '/spec/class', 'b', 'spec.class'],
  ['Widget/full', '/spec/tags', ['a'], 'spec.tags'],
  ['Widget/full', '/spec/ports/0/target', 1, 'spec.ports[0].target'],
])('%s is recreated for %s = %j', (name, pointer, value, path) => {
  expect(planFor(name, pointer, value)).toMatchObject({
    action: 'recreate',
    immutable: [path],
    losesData: name.startsWith('Widget/'),
  });
});

test.each<[string, string, unknown]>([
  ['Job/indexed', '/spec/template/spec/nodeSelector', { a: 'b' }],
  ['CronJob/nightly', '/spec/jobTemplate/spec/template/spec/containers/0/image', 'other'],
  ['Pod/plain', '/spec/containers/0/image', 'shop:4'],
  ['Pod/plain', '/spec/tolerations', [{ operator: 'Exists' }]],
  ['Pod/gated', '/spec/activeDeadlineSeconds', 79],
  ['Pod/gated', '/spec/nodeSelector/zone', 'a'],
  [
    'Pod/gated',
    '/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions/-',
    { key: 'a', operator: 'Exists' },
  ],
  ['Service/plain', '/spec/type', 'NodePort'],
  ['Secret/keys', '/immutable', true],
  ['PersistentVolumeClaim/filled', '/spec/volumeName', 'disk'],
  ['PersistentVolume/disk', '/spec/capacity/storage', '2G'],
  ['ResourceQuota/quota', '/spec/scopes', ['NotTerminating', 'BestEffort']],
  ['Event/first', '/message', 'a'],
  ['Widget/bare', '/spec/zone', 'b'],
  ['Widget/full', '/spec/tags', ['b', 'a']],
  ['Widget/full', '/spec/ports/0', { port: 81, target: 1 }],
])('%s is updated for %s = %j', (name, pointer, value) => {
  expect(planFor(name, pointer, value).action).toBe('update');
});

test.each<[string, string, unknown]>([
  ['PersistentVolumeClaim/data', '/spec/resources/requests/storage', '2Gi'],
  ['PersistentVolume/disk', '/spec/csi/volumeHandle', 'two'],
  ['CustomResourceDefinition/notes.notes.example.com', '/spec/scope', 'Namespaced'],
  ['CustomResourceDefinition/notes.notes.example.com', '/spec/versions/0/name', 'v2'],
])('to recreate %s for %s loses data', (name, pointer, value) => {
  expect(planFor(name, pointer, value)).toMatchObject({ action: 'recreate', losesData: true });
});

test('so does a StatefulSet that takes its claims with it', () => {
  const { desired, stored } = sample('StatefulSet/db');
  const live = edited(stored, {
    set: { '/spec/persistentVolumeClaimRetentionPolicy/whenDeleted': 'Delete' },
  });
  expect(planUpdate(edited(desired, { set: { '/spec/serviceName': 'db' } }), live)).toMatchObject({
    losesData: true,
  });
});

test('the body of a recreate has nothing of the live object but its namespace', () => {
  const desired = edited(sample('Job/plain').desired, { set: { '/spec/completionMode': 'Indexed' } });
  const inDefault = edited(desired, { set: { '/metadata/namespace': 'default' } });
  expect(planFor('Job/plain', '/spec/completionMode', 'Indexed').object).toEqual(
    planUpdate(inDefault, undefined).object,
  );
});

describe('what may be the doing of the server never causes a recreate', () => {
  const { desired, stored } = sample('Job/plain');
  const slower = edited(desired, { set: { '/spec/backoffLimit': 9 } });

  test('a default of a newer server', () => {
    const live = changedBy(
      'my-operator',
      stored,
      { '/spec/template/spec/newer': true },
      'spec template spec newer',
    );
    expect(planUpdate(slower, live)).toMatchObject({
      action: 'update',
      object: { spec: { template: live.spec.template } },
    });
  });

  test('a field that a closed gate dropped', () => {
    const live = changedBy('my-operator', stored, {}, 'spec managedBy');
    const plan = planUpdate(edited(slower, { set: { '/spec/managedBy': 'example.com/queue' } }), live);
    expect([plan.action, plan.object.spec.managedBy]).toEqual(['update', undefined]);
  });

  test('though a null that is listed as ours was not dropped', () => {
    const policy = (rules: unknown) => ({
      set: { '/spec/podFailurePolicy': { rules }, '/spec/podReplacementPolicy': 'Failed' },
    });
    const live = changedBy('my-operator', stored, policy(null).set, 'spec podFailurePolicy rules');
    expect(planUpdate(edited(desired, policy([{ action: 'Ignore' }])), live).action).toBe('recreate');
  });
});

test.each([
  ['(self.mode == oldSelf.mode)', 'recreate'],
  ['self.size > 0 && oldSelf.mode == self.mode', 'recreate'],
  ['!has(oldSelf.mode) || self.mode == oldSelf.mode', 'recreate'],
  ["oldSelf.mode == '' || self.mode == oldSelf.mode", 'recreate'],
  ['has(self.mode) == has(oldSelf.mode)', 'update'],
  ['self.paused || self.mode == oldSelf.mode', 'update'],
  ['self.paused ? true : self.size > 0 && self.mode == oldSelf.mode', 'update'],
  ['!(self.paused && self.mode == oldSelf.mode && self.size > 0)', 'update'],
  ['self.modes == oldSelf.mode', 'update'],
])('under the rule %s, another mode is a plan to %s', (rule, action) => {
  const pointer = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/x-kubernetes-validations';
  expect(
    planFor('Widget/bare', '/spec/mode', 'Fast', [edited(CRDS[0], { set: { [pointer]: [{ rule }] } })])
      .action,
  ).toBe(action);
});
