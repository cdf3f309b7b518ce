import { describe, expect, test } from 'vitest';
import { planUpdate, type UpdateOptions } from '../../../src/update/index.js';
import { problemsOf } from '../../support/inputs.js';
import { edited, pointerValue } from '../../support/pointers.js';
import { CRDS, changedBy, sample, withoutManagedFields, withoutStamp } from '../../support/update-samples.js';

const { desired, stored } = sample('Deployment/typical');
const POD = '/spec/template/spec';
const OWNED_POD = 'spec template spec';
const OWNED_CONTAINER = `${OWNED_POD} containers k:{"name":"shop"}`;
const changed = edited(desired, { set: { '/spec/minReadySeconds': 5 } });

const pathsOf = (ours: any, live: any, options?: UpdateOptions) =>
  planUpdate(ours, live, options).changes.map(({ path }) => path);

describe('a field that only the live object has', () => {
  const set = { [`${POD}/hostPID`]: true };
  const ours = changedBy('my-operator', stored, set, `${OWNED_POD} hostPID`);
  const theirs = changedBy('kubectl-edit', stored, set, `${OWNED_POD} hostPID`);

  test.each([
    { rule: "stays if it is nobody's", live: edited(stored, { set }), wanted: changed, stays: true },
    {
      rule: 'stays if it is ours and the desired object is unchanged',
      live: ours,
      wanted: desired,
      stays: true,
    },
    {
      rule: 'stays if only our labels changed',
      live: ours,
      wanted: edited(desired, { set: { '/metadata/labels/a': 'b' } }),
      stays: true,
    },
    { rule: 'goes if it is ours and the desired object changed', live: ours, wanted: changed, stays: false },
    { rule: "goes if it is another manager's", live: theirs, wanted: desired, stays: false },
    { rule: 'goes without managedFields', live: withoutManagedFields(ours), wanted: desired, stays: false },
    { rule: 'goes without a stamp', live: withoutStamp(ours), wanted: desired, stays: false },
  ])('$rule', ({ live, wanted, stays }) => {
    expect(pathsOf(wanted, live).includes('spec.template.spec.hostPID')).toBe(!stays);
  });

  test('is reported with its manager', () => {
    expect(planUpdate(desired, theirs).changes).toStrictEqual([
      { path: 'spec.template.spec.hostPID', live: true, desired: undefined, manager: 'kubectl-edit' },
    ]);
  });

  test('goes if a cache emptied the entries of managedFields', () => {
    const live = edited(stored, { set: { ...set, '/metadata/managedFields/0/fieldsV1': undefined } });
    expect(pathsOf(desired, live)).toEqual(['spec.template.spec.hostPID']);
  });
});

test('a value that we set is enforced, even against our own manager', () => {
  const live = edited(stored, { set: { [`${POD}/containers/0/args/1`]: '--debug' } });
  expect(planUpdate(desired, live).changes).toEqual([
    {
      path: 'spec.template.spec.containers[0].args[1]',
      live: '--debug',
      desired: '--log-level=info',
      manager: 'my-operator',
    },
  ]);
});

test('peers that a client dropped from a policy come back, though the list is still ours', () => {
  const policy = sample('NetworkPolicy/shop');
  expect(pathsOf(policy.desired, edited(policy.stored, { unset: ['/spec/ingress/1/from'] }))).toEqual([
    'spec.ingress[1].from',
  ]);
});

describe('a field that only the desired object has', () => {
  const lacking = edited(stored, { unset: [`${POD}/securityContext/runAsNonRoot`] });
  const path = 'spec.template.spec.securityContext.runAsNonRoot';

  test('was dropped by the server while it is still listed, and goes along with the next write', () => {
    expect(pathsOf(desired, lacking)).toEqual([]);
    const { object } = planUpdate(edited(desired, { set: { '/metadata/labels/a': 'b' } }), lacking);
    expect(object.spec).toEqual(stored.spec);
  });

  test('was removed once it is not', () => {
    const listed =
      '/metadata/managedFields/0/fieldsV1/f:spec/f:template/f:spec/f:securityContext/f:runAsNonRoot';
    expect(pathsOf(desired, edited(lacking, { unset: [listed] }))).toEqual([path]);
  });

  test('is sent once if we do not know it', () => {
    const misspelt = edited(desired, { set: { '/spec/replica': 2 } });
    const { changes, object } = planUpdate(misspelt, stored);
    expect(changes.map((change) => change.path)).toEqual(['spec.replica']);
    expect(pathsOf(misspelt, edited(object, { unset: ['/spec/replica'] }))).toEqual([]);
  });

  test('is a change if it repeats the key of a list item that is listed', () => {
    const rich = sample('Deployment/rich');
    expect(
      pathsOf(
        rich.desired,
        edited(rich.stored, {
          set: {
            [`${POD}/containers/0/env`]: pointerValue(rich.stored, `${POD}/containers/0/env`).toSpliced(2, 1),
          },
        }),
      ),
    ).toEqual(['spec.template.spec.containers[0].env[2]']);
  });
});

describe('lists with keys', () => {
  const [shop] = stored.spec.template.spec.containers;
  const injected = edited(stored, {
    set: { [`${POD}/containers`]: [{ ...shop, name: 'first' }, shop, { ...shop, name: 'last' }] },
  });

  test('keep injected items where they were', () => {
    const { changes, object } = planUpdate(
      edited(desired, { set: { [`${POD}/containers/0/image`]: 'shop:4' } }),
      injected,
    );
    expect(changes.map(({ path }) => path)).toEqual(['spec.template.spec.containers[1].image']);
    expect(object.spec.template.spec.containers.map(({ name, image }: any) => [name, image])).toEqual([
      ['first', shop.image],
      ['shop', 'shop:4'],
      ['last', shop.image],
    ]);
  });

  test('keep an injected item when the last of ours goes', () => {
    const live = edited(stored, { set: { [`${POD}/volumes/-`]: { name: 'injected', emptyDir: {} } } });
    const { object } = planUpdate(edited(desired, { unset: [`${POD}/volumes`] }), live);
    expect(object.spec.template.spec.volumes).toEqual([{ name: 'injected', emptyDir: {} }]);
  });

  test('get their order back', () => {
    const live = edited(stored, { set: { [`${POD}/containers/0/env`]: shop.env.toReversed() } });
    expect(planUpdate(desired, live)).toMatchObject({
      changes: [{ path: 'spec.template.spec.containers[0].env' }],
      object: { spec: stored.spec },
    });
  });
});

describe("the object's own metadata", () => {
  const owner = (uid: string, controller = false) => ({
    apiVersion: 'v1',
    kind: 'Shop',
    name: 'shop',
    uid,
    controller,
  });
  const metadata = (suffix: string) => ({
    labels: { [suffix]: 'a' },
    annotations: { [suffix]: 'a' },
    finalizers: [`example.com/${suffix}`],
    ownerReferences: [owner(suffix)],
  });

  test.each(['v1 ConfigMap', 'example.com/v1 Unknown'])(
    "of a %s loses what we set and keeps others', with no managedFields",
    (type) => {
      const [apiVersion, kind] = type.split(' ');
      const live: any = planUpdate({ apiVersion, kind, metadata: metadata('ours') }, undefined).object;
      const others = metadata('others');
      Object.assign(live.metadata.labels, others.labels);
      Object.assign(live.metadata.annotations, others.annotations);
      live.metadata.finalizers.unshift(...others.finalizers);
      live.metadata.ownerReferences.unshift(...others.ownerReferences);
      expect(pathsOf({ metadata: metadata('ours') }, live)).toEqual([]);
      const stamp = { 'kube-primitives/stamp': expect.any(String) };
      expect(planUpdate({ metadata: {} }, live).object?.metadata).toEqual({
        ...others,
        annotations: { ...others.annotations, ...stamp },
      });
    },
  );

  const unlabelled = edited(desired, { unset: ['/metadata/labels/app.kubernetes.io~1name'] });

  test("keeps a finalizer that another program added under our manager's name", () => {
    const live = changedBy(
      'my-operator',
      stored,
      { '/metadata/finalizers': ['a/b'] },
      'metadata finalizers v:"a/b"',
    );
    expect(pathsOf(changed, live)).toEqual(['spec.minReadySeconds']);
  });

  test('keeps a label of ours that another has changed, or applies too', () => {
    const label = 'metadata labels app.kubernetes.io/name';
    expect(pathsOf(unlabelled, stored)).toEqual(['metadata.labels["app.kubernetes.io/name"]']);
    expect(
      pathsOf(
        unlabelled,
        changedBy('other', stored, { '/metadata/labels/app.kubernetes.io~1name': 'b' }, label),
      ),
    ).toEqual([]);
    expect(
      pathsOf(unlabelled, changedBy({ manager: 'other', operation: 'Apply' }, stored, {}, label)),
    ).toEqual([]);
  });

  test('loses a label by managedFields where the stamp has too many to list', () => {
    const labels = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`label${index}`, 'a']));
    const many = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { labels } };
    const created = edited(planUpdate(many, undefined).object, { set: { '/metadata/managedFields': [] } });
    const live = changedBy(
      'us',
      created,
      { '/metadata/labels/others': 'a' },
      'metadata labels label7',
      'metadata annotations kube-primitives/stamp',
    );
    expect(pathsOf(many, live)).toEqual([]);
    expect(pathsOf(edited(many, { unset: ['/metadata/labels/label7'] }), live)).toEqual([
      'metadata.labels.label7',
    ]);
  });

  test('has one controller after that was deleted and made again', () => {
    const owned = (uid: string) => ({ kind: 'ConfigMap', metadata: { ownerReferences: [owner(uid, true)] } });
    expect(planUpdate(owned('new'), owned('old')).object?.metadata.ownerReferences).toEqual([
      owner('new', true),
    ]);
  });

  test('gets no new finalizer while it is being deleted', () => {
    const finalized = edited(desired, { set: { '/metadata/finalizers': ['a/b'] } });
    expect(pathsOf(finalized, stored)).toEqual(['metadata.finalizers[0]']);
    expect(
      pathsOf(finalized, edited(stored, { set: { '/metadata/deletionTimestamp': '2025-01-02T03:04:05Z' } })),
    ).toEqual([]);
  });
});

describe('what the server and its controllers own', () => {
  test.each<[string, string, unknown]>([
    ['Deployment/plain', '/spec/replicas', 7],
    [
      'DaemonSet/agent',
      '/spec/template/metadata/annotations',
      { 'kubectl.kubernetes.io/restartedAt': 'now' },
    ],
    ['Widget/bare', '/spec/size', 7],
    ['Pod/plain', '/spec/nodeName', 'first'],
    ['Pod/plain', '/spec/containers/0/resources/limits', { cpu: '1' }],
    ['Pod/plain', '/spec/imagePullSecrets', [{ name: 'registry' }]],
    ['Pod/gated', '/spec/schedulingGates', undefined],
    ['ServiceAccount/builder', '/secrets/1', { name: 'builder-token-abcde' }],
    ['ServiceAccount/builder', '/imagePullSecrets', [{ name: 'builder-dockercfg-abcde' }]],
    ['ClusterRole/gathered', '/rules', [{ verbs: ['get'] }]],
    ['MutatingWebhookConfiguration/check', '/webhooks/0/clientConfig/caBundle', 'YQ=='],
    [
      'MutatingWebhookConfiguration/check',
      '/webhooks/0/namespaceSelector/matchExpressions',
      [{ key: 'control-plane', operator: 'Exists' }],
    ],
    ['PersistentVolumeClaim/filled', '/spec/storageClassName', 'fast'],
    ['PersistentVolume/disk', '/spec/claimRef', { name: 'data' }],
    ['Node/second', '/spec/taints', [{ key: 'gpu', effect: 'NoSchedule' }]],
    ['Namespace/shop', '/spec/finalizers', ['openshift.io/origin', 'kubernetes']],
  ])('%s keeps %s, with nothing to tell whose it is', (name, pointer, value) => {
    const wanted = edited(sample(name).desired, { set: { '/metadata/labels/added': 'yes' } });
    const live = edited(withoutStamp(withoutManagedFields(sample(name).stored)), {
      set: { [pointer]: value },
    });
    const { changes, object } = planUpdate(wanted, live, { crds: CRDS });
    expect(changes.map(({ path }) => path)).toEqual(['metadata.labels.added']);
    expect(pointerValue(object, pointer)).toEqual(value);
  });

  test('replicas are enforced once they are set, even to the default', () => {
    expect(pathsOf(edited(desired, { set: { '/spec/replicas': 1 } }), stored)).toEqual(['spec.replicas']);
  });

  test('an autoscaler keeps the size of a custom resource whose definition we lack', () => {
    const widget = sample('Widget/bare');
    const live = changedBy(
      { manager: 'autoscaler', subresource: 'scale' },
      widget.stored,
      { '/spec/size': 7 },
      'spec size',
    );
    expect(pathsOf(widget.desired, live)).not.toContain('spec.size');
  });

  test('a Service drops what its new type has no use for', () => {
    const service = sample('Service/balanced');
    const { object } = planUpdate(
      {
        ...service.desired,
        spec: { type: 'ExternalName', externalName: 'example.com', ports: [{ port: 443 }] },
      },
      service.stored,
    );
    expect(object.spec).toEqual({
      type: 'ExternalName',
      externalName: 'example.com',
      sessionAffinity: 'None',
      ports: [{ port: 443, protocol: 'TCP', targetPort: 443 }],
    });
  });

  test('a headless Service that gains a selector falls back to one address family', () => {
    const service = sample('Service/bare');
    const { object } = planUpdate(
      edited(service.desired, { set: { '/spec/selector': { app: 'shop' } } }),
      service.stored,
    );
    expect([object.spec.ipFamilyPolicy, object.spec.ipFamilies]).toEqual(['SingleStack', undefined]);
  });
});

describe('keep', () => {
  const tuned = changedBy(
    'tuner',
    stored,
    {
      [`${POD}/containers/0/resources/limits`]: { cpu: '2', memory: '1Gi' },
      [`${POD}/containers/0/imagePullPolicy`]: 'Always',
    },
    `${OWNED_CONTAINER} resources limits cpu`,
    `${OWNED_CONTAINER} resources limits memory`,
    `${OWNED_CONTAINER} imagePullPolicy`,
  );
  const container = 'spec.template.spec.containers[0]';

  test.each([
    { managers: ['tuner'] },
    { paths: ['spec.template'] },
    { paths: ['spec.template.spec.containers[*].resources', `${container}.imagePullPolicy`] },
    {
      paths: [
        'spec.*.spec.containers[name=shop].resources["limits"].cpu',
        'spec.template.spec.containers[*].*',
      ],
    },
  ])('%j leaves what we do not set, defaults too, and enforces what we do', (keep) => {
    expect(pathsOf(desired, tuned)).toHaveLength(3);
    expect(pathsOf(desired, tuned, { keep })).toEqual([`${container}.resources.limits.memory`]);
  });

  test('a path for another item keeps nothing', () => {
    expect(
      pathsOf(desired, tuned, { keep: { paths: ['spec.template.spec.containers[name=other]'] } }),
    ).toHaveLength(3);
  });

  test('a path keeps its part of an object that otherwise goes', () => {
    const live = edited(withoutManagedFields(stored), {
      set: { [`${POD}/dnsConfig`]: { searches: ['a'], nameservers: ['10.0.0.1'] } },
    });
    const { object } = planUpdate(desired, live, {
      keep: { paths: ['spec.template.spec.dnsConfig.searches'] },
    });
    expect(object.spec.template.spec.dnsConfig).toEqual({ searches: ['a'] });
  });

  test('a path to items keeps those that others add to a list with no keys', () => {
    const live = edited(stored, { set: { [`${POD}/containers/0/args/-`]: '--trace' } });
    const keep = { paths: [`${container}.args[*]`] };
    expect(pathsOf(desired, live, { keep })).toEqual([]);
    const longer = edited(desired, { set: { [`${POD}/containers/0/args/-`]: '--new' } });
    expect(
      pointerValue(planUpdate(longer, live, { keep }).object, `${POD}/containers/0/args`).slice(2),
    ).toEqual(['--new', '--trace']);
  });

  test("a kept manager's choice of type is not mixed with the defaults of ours", () => {
    const live = changedBy('tuner', stored, { '/spec/strategy': { type: 'Recreate' } }, 'spec strategy type');
    expect(planUpdate(changed, live, { keep: { managers: ['tuner'] } }).object.spec.strategy).toEqual({
      type: 'Recreate',
    });
  });

  test.each<[any, string, string]>([
    [{ keep: { paths: ['/spec/replicas'] } }, 'invalid-value', 'options.keep.paths[0]'],
    [{ keep: { paths: ['spec..a'] } }, 'invalid-value', 'options.keep.paths[0]'],
    [{ keep: { paths: ['a["\\x"]'] } }, 'invalid-value', 'options.keep.paths[0]'],
    [{ keep: { paths: 'spec' } }, 'wrong-type', 'options.keep.paths'],
    [{ keep: { path: [] } }, 'unknown-field', 'options.keep.path'],
    [{ keep: { path: null } }, 'unknown-field', 'options.keep.path'],
    [{ keep: ['spec'] }, 'wrong-type', 'options.keep'],
    [{ stamp: 'no' }, 'wrong-type', 'options.stamp'],
    [{ token: 1 }, 'wrong-type', 'options.token'],
    [{ crds: {} }, 'wrong-type', 'options.crds'],
    ['crds', 'wrong-type', 'options'],
  ])('%j is a problem', (options, code, path) => {
    expect(problemsOf(() => planUpdate(desired, stored, options))).toMatchObject([{ code, path }]);
  });
});
