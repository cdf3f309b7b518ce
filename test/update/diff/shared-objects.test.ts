import { expect, test } from 'vitest';
import { planApply, planUpdate } from '../../../src/update/index.js';
import { edited } from '../../support/pointers.js';

const created = (desired: any, set: Record<string, unknown>, options?: object) =>
  edited(planUpdate(desired, null, options).object, { set });

test("`keep` and `ignore` take a Secret's key in `stringData`", () => {
  const secret = { apiVersion: 'v1', kind: 'Secret', stringData: { user: '1' } };
  const live = { data: { user: 'MQ==', pin: 'Mg==' } };
  const paths = ['stringData.pin'];
  const actions = [{}, { keep: { paths } }, { ignore: paths }].map(
    (options) => planUpdate(secret, live, options).action,
  );
  expect(actions).toEqual(['update', 'none', 'none']);
});

test('without managedFields, an apply learns from the stamp that another grew a claim', () => {
  const claim = (storage: string) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
  });
  const grown = { '/spec/resources/requests/storage': '2Gi', '/status': { phase: 'Bound' } };
  const actionAfter = (written: string) =>
    planApply(claim('1Gi'), created(claim(written), grown), { fieldManager: 'my-operator' }).action;
  expect([actionAfter('1Gi'), actionAfter('2Gi')]).toEqual(['update', 'recreate']);
});

test('a toleration that we dropped goes, though another manager changed the list last', () => {
  const toleration = { key: 'node.kubernetes.io/unschedulable', operator: 'Exists' };
  const pod = (tolerations: object[]) => ({ apiVersion: 'v1', kind: 'Pod', spec: { tolerations } });
  const managedFields = [
    {
      manager: 'my-operator',
      fieldsV1: { 'f:metadata': { 'f:annotations': { 'f:kube-primitives/stamp': {} } } },
    },
    { manager: 'other', fieldsV1: { 'f:spec': { 'f:tolerations': {} } } },
  ];
  const live = created(pod([toleration]), { '/metadata/managedFields': managedFields });
  expect([pod([toleration]), pod([])].map((desired) => planUpdate(desired, live).action)).toEqual([
    'none',
    'recreate',
  ]);
});

test('an apply refuses a repeated key that the live list has too', () => {
  const account = {
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: {},
    secrets: [{ name: 'a' }, { name: 'a' }],
  };
  const fieldsV1 = { 'f:secrets': { 'k:{"name":"a"}': {}, 'k:{"name":"b"}': {} } };
  const managedFields = [{ manager: 'my-operator', operation: 'Apply', apiVersion: 'v1', fieldsV1 }];
  const live = { ...account, metadata: { managedFields } };
  expect(() => planApply(account, live, { fieldManager: 'my-operator' })).toThrow(
    'has the same name as item 0',
  );
});
