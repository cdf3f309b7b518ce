import { describe, expect, test } from 'vitest';
import { planBundle, updateToken } from '../../../src/update/index.js';
import {
  annotated,
  brief,
  claim,
  configMap,
  definition,
  namespace,
  OPTIONS,
  object,
  pod,
  stored,
  terminating,
  widget,
  withMetadata,
} from '../../support/bundle-objects.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';

const CRD = 'CustomResourceDefinition/widgets.example.com';
const stepsOf = (...args: Parameters<typeof brief>) => brief(...args).steps;
const controlledBy = (name) => ({
  ownerReferences: [{ apiVersion: 'example.com/v1', kind: 'App', name, uid: name, controller: true }],
});
const withKeyOf = (manager) =>
  withMetadata(stored(configMap('shop/a', { data: { token: 'x' } })), {
    managedFields: [{ manager, operation: 'Update', fieldsV1: { 'f:data': { 'f:token': {} } } }],
  });

describe('the stored formats', () => {
  test('the annotation and the inventory are written so', () => {
    const { steps, inventory } = planBundle([configMap('a'), namespace()], [], OPTIONS);
    expect(steps[1].object.metadata.annotations['kube-primitives/bundle']).toBe('shop');
    expect(JSON.stringify(inventory)).toBe(
      '[{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"shop"}},' +
        '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","namespace":"default"}}]',
    );
  });

  test('and are read so', () => {
    const ref = '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","namespace":"default"}}';
    const live = withMetadata(configMap('default/a'), {
      uid: 'u',
      annotations: { 'kube-primitives/bundle': 'shop' },
    });
    expect(planBundle([], [live], { ...OPTIONS, inventory: [JSON.parse(ref)] }).steps).toEqual([
      { ref: JSON.parse(ref), action: 'delete', reason: 'unwanted', uid: 'u' },
    ]);
  });
});

describe('wanted objects', () => {
  const rbac = 'rbac.authorization.k8s.io/v1';
  const inOrder = [
    definition(),
    namespace(),
    object('networking.k8s.io/v1', 'NetworkPolicy', 'shop/a'),
    object(rbac, 'Role', 'shop/a'),
    object(rbac, 'ClusterRoleBinding', 'a'),
    configMap('shop/a'),
    configMap('shop/b'),
    claim(),
    pod(),
    object('projectcalico.org/v3', 'NetworkPolicy', 'shop/calico'),
    object('apiregistration.k8s.io/v1', 'APIService', 'a'),
  ];

  test('are created by stage and key, whatever their order', () => {
    const { steps } = planBundle(deepFreeze(inOrder.toReversed()), [], OPTIONS);
    expect(steps.map(({ ref }) => ref)).toEqual(inOrder.map(({ spec, ...ref }) => ref));
  });

  test('have the same stage in a beta version', () => {
    const binding = object('admissionregistration.k8s.io/v1beta1', 'MutatingAdmissionPolicyBinding', 'a');
    expect(stepsOf([binding, widget()], [])).toEqual([
      'create Widget/a',
      'create MutatingAdmissionPolicyBinding/a',
    ]);
  });

  test.each(['put', 'apply'])(
    'get the annotation on adoption, though annotations are ignored (%s)',
    (method) => {
      const [desired, live] = ['ours', 'theirs'].map((note) => annotated(configMap(), { note }));
      for (const path of ['metadata.annotations', 'metadata.annotations.*']) {
        expect(planBundle([desired], [live], { ...OPTIONS, method, ignore: [path] }).steps).toMatchObject([
          {
            action: 'update',
            changes: [{ path: 'metadata.annotations["kube-primitives/bundle"]', desired: 'shop' }],
          },
        ]);
      }
    },
  );

  test('are pruned in the reverse order', () => {
    const live = inOrder.slice(2).map((each) => stored(each));
    expect(brief([], live).steps.map((step) => step.split(' ')[1])).toEqual(
      brief([], live).inventory.toReversed(),
    );
  });

  test('need no step at rest', () => {
    expect(
      stepsOf(
        inOrder,
        inOrder.map((each) => stored(each)),
      ),
    ).toEqual([]);
  });

  test.each([
    ['not established', definition(), { ...stored(definition()), status: {} }, []],
    ['about to change', definition('Namespaced', ['v1', 'v2']), stored(definition()), [`update ${CRD}`]],
    ['terminating', definition(), terminating(stored(definition())), [`wait ${CRD} terminating`]],
  ])('wait while their definition is %s', (_, desired, live, first) => {
    expect(stepsOf([desired, widget()], [live])).toEqual([...first, 'wait Widget/a definition']);
  });

  test('do not wait for a definition that is blocked, which would never end', () => {
    expect(stepsOf([definition(), widget()], [stored(definition(), 'other')])).toEqual([
      `blocked ${CRD} other-owner`,
      'create Widget/a',
    ]);
  });

  test('wait while their Namespace terminates', () => {
    expect(stepsOf([namespace(), configMap()], [terminating(stored(namespace()))])).toEqual([
      'wait Namespace/shop terminating',
      'wait ConfigMap/a namespace',
    ]);
  });

  test('are adopted if no bundle has them', () => {
    expect(stepsOf([configMap()], [configMap()])).toEqual(['update ConfigMap/a']);
  });

  test.each(['put', 'apply'])('are blocked under another controller (%s)', (method) => {
    const [ours, theirs] = ['a', 'b'].map((name) => withMetadata(configMap(), controlledBy(name)));
    expect(stepsOf([ours], [theirs], { method })).toEqual(['blocked ConfigMap/a other-owner']);
  });

  test('an apply has its conflicts, and no stamp', () => {
    const desired = configMap('shop/a', { data: { token: 'y' } });
    const [step] = planBundle([desired], [withKeyOf('vault')], { ...OPTIONS, method: 'apply' }).steps;
    expect(step).toMatchObject({ action: 'update', conflicts: [{ path: 'data.token', manager: 'vault' }] });
    expect(step.object.metadata.annotations).toEqual({ 'kube-primitives/bundle': 'shop' });
  });

  test('optionsFor gives one object its own options', () => {
    const desired = ['shop/a', 'shop/b'].map((id) => configMap(id, { data: { a: '1' } }));
    const live = desired.map((each) => ({ ...stored(each), data: { a: '2' } }));
    const only = (own) => (ref) => (ref.metadata.name === 'a' ? own : undefined);
    for (const own of [{ ignore: ['data.a'] }, { token: updateToken(desired[0], live[0]) }]) {
      expect(stepsOf(desired, live, { optionsFor: only(own) })).toEqual(['update ConfigMap/b']);
    }
  });
});

describe('identity', () => {
  test('has no version: the live copy in the desired one counts', () => {
    const crd = definition('Namespaced', ['v1', 'v2']);
    const next = { ...widget(), apiVersion: 'example.com/v2' };
    const live = [stored(crd), stored(widget()), stored(next)];
    for (const given of [live, live.toReversed()]) {
      const plan = planBundle([crd, next], given, { ...OPTIONS, inventory: [widget()] });
      expect(plan).toEqual({ steps: [], inventory: [expect.anything(), next] });
    }
  });

  test('the inventory keeps a version that can be read until the new one is served', () => {
    const desired = [definition('Namespaced', ['v1', 'v2']), { ...widget(), apiVersion: 'example.com/v2' }];
    expect(planBundle(desired, [stored(definition()), stored(widget())], OPTIONS).inventory[1]).toEqual(
      widget(),
    );
  });

  test.each([
    ['its definition', [definition('Cluster')]],
    ['the live object', undefined],
  ])('a stray namespace does not make a cluster-scoped object unwanted, by %s', (_, crds) => {
    expect(stepsOf([widget('shop/a')], [stored(widget('a'))], { crds, allowDataLoss: ['Widget'] })).toEqual(
      [],
    );
  });

  test('an unwanted object can still be read once its version is no longer served', () => {
    const crd = definition('Namespaced', ['v1', 'v2']);
    crd.spec.versions[0].served = false;
    const live = [stored(definition()), stored(widget())];
    expect(planBundle([crd], live, { ...OPTIONS, inventory: live }).inventory.slice(1)).toEqual([
      widget(),
      { ...widget(), apiVersion: 'example.com/v2' },
    ]);
  });

  test('live objects keep their namespaces while their definition is to become cluster-scoped', () => {
    const live = [definition(), widget('shop/a'), widget('other/a')].map((each) => stored(each));
    const options = { ...OPTIONS, inventory: live, allowDataLoss: ['Widget'] };
    expect(planBundle([definition('Cluster')], live, options).steps.slice(1)).toMatchObject([
      { action: 'delete', ref: widget('shop/a') },
      { action: 'delete', ref: widget('other/a') },
    ]);
  });

  test("a kind's name does not take its namespace away", () => {
    const policy = object('example.com/v1', 'AdminToolNetworkPolicy', 'shop/a');
    expect(planBundle([policy], [], OPTIONS).inventory).toEqual([policy]);
  });

  test('an object with and without its apiVersion is one object', () => {
    expect(stepsOf([configMap(), { ...configMap(), apiVersion: undefined }], [])).toEqual([
      'create ConfigMap/a',
    ]);
  });

  test('no namespace is the namespace default', () => {
    expect(stepsOf([configMap('a'), configMap('default/a')], [stored(configMap('default/a'))])).toEqual([]);
    const live = withMetadata(stored(configMap('default/a')), { namespace: undefined });
    expect(stepsOf([configMap('default/a')], [live])).toEqual([]);
  });

  test('lists are unwrapped', () => {
    const { apiVersion, kind, ...item } = stored(configMap());
    const live = [{ apiVersion, kind: 'ConfigMapList', items: [item] }];
    expect(planBundle([null, [configMap()]], live, OPTIONS).steps).toEqual([]);
  });
});

describe('pruning', () => {
  test('needs both the inventory and the annotation', () => {
    expect(brief([], [stored(configMap())], { inventory: [] })).toEqual({ steps: [], inventory: [] });
    expect(brief([], [stored(configMap(), 'other')])).toEqual({ steps: [], inventory: [] });
  });

  test.each([
    { 'helm.sh/resource-policy': 'keep' },
    { 'cli-utils.sigs.k8s.io/on-remove': 'keep' },
    { 'kustomize.toolkit.fluxcd.io/prune': 'Disabled' },
    { 'argocd.argoproj.io/sync-options': 'Validate=false, Prune=false' },
  ])('lets an object go that has %o', (mark) => {
    expect(brief([], [stored(annotated(configMap(), mark))])).toEqual({ steps: [], inventory: [] });
  });

  test('remembers a kept object, or the next plan would delete its Namespace', () => {
    const live = [stored(namespace()), stored(annotated(claim(), { 'helm.sh/resource-policy': 'keep' }))];
    expect(brief([], live, { allowDataLoss: ['Namespace'] })).toEqual({
      steps: ['blocked Namespace/shop in-use'],
      inventory: ['Namespace/shop', 'PersistentVolumeClaim/a'],
    });
  });

  test('waits while a wanted object is recreated', () => {
    const live = [stored(configMap('shop/a', { immutable: true })), stored(configMap('shop/old'))];
    expect(stepsOf([configMap('shop/a', { data: { a: '1' } })], live)).toEqual([
      'delete ConfigMap/a immutable',
      'wait ConfigMap/old order',
    ]);
  });

  test('takes a Namespace and a definition after their objects', () => {
    const allowDataLoss = ['Namespace', 'CustomResourceDefinition', 'Widget'];
    const live = [stored(namespace()), stored(definition()), terminating(stored(widget()))];
    expect(stepsOf([], live, { allowDataLoss })).toEqual([
      'wait Widget/a terminating',
      'wait Namespace/shop order',
      `wait ${CRD} order`,
    ]);
  });

  test('a blocked object blocks its Namespace and definition, and holds nothing else up', () => {
    const live = [namespace(), definition(), widget(), pod()].map((each) => stored(each));
    expect(stepsOf([], live, { allowDataLoss: ['Namespace', 'CustomResourceDefinition'] })).toEqual([
      'blocked Widget/a loses-data',
      'delete Pod/a unwanted',
      'blocked Namespace/shop in-use',
      `blocked ${CRD} in-use`,
    ]);
  });
});

describe('data', () => {
  test.each([
    ['PersistentVolumeClaim', claim()],
    ['PersistentVolumeClaim/shop/a', claim()],
    ['Namespace/shop', namespace()],
    ['Widget.example.com', widget()],
    ['Widget/a', widget('a')],
    ['Widget/default/a', widget('a')],
  ])('is deleted only if allowed, as by %s', (name, given) => {
    const actionOf = (allowDataLoss) => stepsOf([], [stored(given)], { allowDataLoss })[0].split(' ')[0];
    expect([[], [`${name}x`], [name]].map(actionOf)).toEqual(['blocked', 'blocked', 'delete']);
  });

  test('guards a recreate too', () => {
    expect(stepsOf([claim('shop/a', 'slow')], [stored(claim())])).toEqual([
      'blocked PersistentVolumeClaim/a loses-data',
    ]);
  });

  test('a definition is not recreated under its objects', () => {
    const options = { allowDataLoss: ['CustomResourceDefinition'], inventory: [] };
    expect(stepsOf([definition('Cluster')], [stored(definition())], options)).toEqual([
      `delete ${CRD} immutable`,
    ]);
    expect(stepsOf([definition('Cluster')], [stored(definition()), stored(widget())], options)).toEqual([
      `blocked ${CRD} in-use`,
    ]);
  });

  test.each([
    ['vault', [], 'blocked ConfigMap/a loses-data'],
    ['vault', ['vault'], 'delete ConfigMap/a unwanted'],
    ['me', [], 'delete ConfigMap/a unwanted'],
  ])('a key of %s, adopting %j, gives %s', (manager, adopt, step) => {
    expect(stepsOf([], [withKeyOf(manager)], { adopt })).toEqual([step]);
  });
});

describe('bad input gives problems, and so no step', () => {
  const live = [stored(configMap('shop/old'))];
  const page = { apiVersion: 'v1', kind: 'ConfigMapList', metadata: { continue: 'x' }, items: [] };

  test.each([
    [
      'no name',
      { desired: [withMetadata(configMap(), { name: undefined, generateName: 'a-' })] },
      'required',
    ],
    ['no kind', { desired: [{ metadata: { name: 'a' } }] }, 'missing-kind'],
    ['a misspelt kind', { desired: [{ ...configMap(), kind: 'Configmap' }] }, 'invalid-value'],
    ['a manifest that ends before its kind', { desired: [{ apiVersion: 'v1', data: {} }] }, 'missing-kind'],
    ['a map of objects', { desired: [{ shop: widget() }] }, 'wrapper'],
    ['text', { desired: ['kind: ConfigMap'] }, 'wrong-type'],
    ['a bad field', { desired: [configMap('shop/a', { data: [] })] }, 'wrong-type'],
    [
      'a bad object that waits',
      { desired: [definition(), withMetadata(widget(), { labels: 1 })] },
      'wrong-type',
    ],
    ['a repeat', { desired: [configMap(), configMap('shop/a', { data: { a: '1' } })] }, 'duplicate'],
    ['half a list', { desired: [page] }, 'partial-list'],
    ['an inventory of keys', { inventory: ['ConfigMap/shop/old'] }, 'wrong-type'],
    ['an inventory as text', { inventory: '[]' }, 'wrong-type'],
    ['an entry with no apiVersion', { inventory: [{ kind: 'Pod', metadata: { name: 'a' } }] }, 'required'],
    ['an entry with no name', { inventory: [{ apiVersion: 'v1', kind: 'Pod' }] }, 'required'],
    ['no bundle name', { name: '' }, 'invalid-value'],
    ['no field manager', { fieldManager: undefined }, 'required'],
    ['an unknown method', { method: 'patch' }, 'invalid-value'],
    ['a bad path', { ignore: ['a..b'] }, 'invalid-value'],
  ])('%s', (_, { desired = [], ...options }, code) => {
    expect(problemsOf(() => brief(desired, live, options)).map((problem) => problem.code)).toEqual([code]);
  });

  test('all at once, each with its object', () => {
    const desired = ['shop/b', 'shop/a'].map((id) => configMap(id, { data: [] }));
    expect(problemsOf(() => brief(desired, live))).toMatchObject([
      { object: 'ConfigMap/shop/a', path: 'data' },
      { object: 'ConfigMap/shop/b', path: 'data' },
    ]);
  });
});
