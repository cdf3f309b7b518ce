import { readFileSync } from 'node:fs';
import { KubeConfig, KubernetesObjectApi } from '@kubernetes/client-node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { planUpdate, updateToken } from '../../src/update/index.js';
import { until } from '../support/api-server.js';
import { fixture } from '../support/fixtures.js';
import { edited, pointerValue } from '../support/pointers.js';
import { accepted, startUpdateServer, type UpdateServer } from '../support/update-server.js';

let server: UpdateServer;
beforeAll(async () => {
  server = await startUpdateServer({
    flags: (minor) => [
      '--enable-admission-plugins=AlwaysPullImages,ExtendedResourceToleration',
      ...(minor >= 34
        ? [
            '--feature-gates=MutatingAdmissionPolicy=true',
            '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
          ]
        : []),
    ],
  });
  await server.addNamespace('reports');
});
afterAll(() => server?.stop());

let names = 0;

/** One of our own objects under a new name, with some values set by JSON pointer. */
function sample(kind: string, name: string, set: Record<string, unknown> = {}) {
  const object = server.objects.find((known) => known.kind === kind && known.metadata.name === name);
  return edited(object, { set: { '/metadata/name': `sample-${names++}`, ...set } });
}

/** Carries out a plan, checks its action and that the next is `none`, and gives the stored object. */
async function converge(desired: any, action: string, options: object = { crds: server.crds }) {
  const { plan, stored } = await server.reconcile(desired, options);
  expect(plan.action).toBe(action);
  expect(planUpdate(desired, stored, options).changes).toEqual([]);
  return stored;
}

const labelled = (object: any) => edited(object, { set: { '/metadata/labels/pass': 'second' } });
const POD_SPEC = '/spec/template/spec';

describe('public bug reports', () => {
  test.each<any>(fixture('update/reports.yaml').scenarios)('$name', async (scenario) => {
    const options = scenario.withoutCrds ? {} : { crds: server.crds };
    let desired = edited(scenario.desired, scenario.with);
    desired.metadata = { name: `sample-${names++}`, namespace: 'reports', ...desired.metadata };
    if (scenario.createdBy) accepted(await server.create(desired, `?fieldManager=${scenario.createdBy}`));
    else await converge(desired, 'create', options);
    for (const edit of scenario.edits ?? []) {
      accepted(await server.replace(edited(await server.get(desired), edit), `?fieldManager=${edit.by}`));
    }
    desired = edited(desired, scenario.change);
    const before = await server.get(desired);
    expect(planUpdate(desired, before, options).action).toBe(scenario.expect);

    const stored = await converge(
      scenario.expect === 'none' ? labelled(desired) : desired,
      'update',
      options,
    );
    for (const pointer of scenario.keeps ?? [])
      expect(pointerValue(stored, pointer)).toEqual(pointerValue(before, pointer));
    for (const pointer of scenario.absent ?? []) expect(pointerValue(stored, pointer)).toBeUndefined();
    for (const [pointer, value] of Object.entries(scenario.after ?? {}))
      expect(pointerValue(stored, pointer)).toEqual(value);
  });
});

describe('what controllers write survives', () => {
  const expression = { key: 'control-plane', operator: 'NotIn', values: ['true'] };
  test.each<[string, string, string, unknown]>([
    [
      'Deployment',
      'plain',
      '/spec/template/metadata/annotations',
      { 'kubectl.kubernetes.io/restartedAt': 'now' },
    ],
    ['Deployment', 'plain', '/metadata/finalizers', ['example.com/backup']],
    ['StatefulSet', 'db', '/spec/replicas', 5],
    ['Widget', 'bare', '/spec/size', 5],
    ['ClusterRole', 'gathered', '/rules', [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]],
    ['MutatingWebhookConfiguration', 'check', '/webhooks/0/clientConfig/caBundle', 'YQ=='],
    [
      'ValidatingWebhookConfiguration',
      'check',
      '/webhooks/0/namespaceSelector/matchExpressions',
      [expression],
    ],
    ['PersistentVolumeClaim', 'filled', '/spec/volumeName', 'disk'],
    ['PersistentVolume', 'disk', '/spec/claimRef', { namespace: 'default', name: 'data' }],
    ['Node', 'second', '/spec/podCIDR', '10.244.1.0/24'],
    ['Pod', 'gated', '/spec/schedulingGates', undefined],
  ])('%s %s: %s', async (kind, name, pointer, value) => {
    const desired = sample(
      kind,
      name,
      kind === 'Pod' ? { '/spec/containers/0/imagePullPolicy': 'Always' } : {},
    );
    await converge(desired, 'create');
    accepted(
      await server.replace(
        edited(await server.get(desired), { set: { [pointer]: value } }),
        '?fieldManager=controller',
      ),
    );
    await converge(desired, 'none');
    expect(pointerValue(await converge(labelled(desired), 'update'), pointer)).toEqual(value);
  });

  test('a node port, though its port is renamed, until the type has no use for it', async () => {
    const desired = sample('Service', 'nodes');
    const { spec } = await converge(desired, 'create');
    const renamed = await converge(edited(desired, { set: { '/spec/ports/0/name': 'other' } }), 'update');
    expect([renamed.spec.ports[0].nodePort, renamed.spec.clusterIP]).toEqual([
      spec.ports[0].nodePort,
      spec.clusterIP,
    ]);
    const inner = await converge(edited(desired, { set: { '/spec/type': 'ClusterIP' } }), 'update');
    expect([inner.spec.ports[0].nodePort, inner.spec.clusterIP]).toEqual([undefined, spec.clusterIP]);
  });
});

describe('tampering', () => {
  test('is named by manager and repaired by one PUT', async () => {
    const desired = sample('DaemonSet', 'agent');
    const original = await converge(desired, 'create');
    await server.tamper(
      desired,
      (live) => Object.assign(live.spec.template.spec, { hostPID: true }),
      'kubectl-edit',
    );
    await server.tamper(
      desired,
      (live) => Object.assign(live.spec.template.spec.containers[0], { image: 'x:1' }),
      'kubectl-set',
    );
    const writes = server.writes().length;
    const { plan, stored } = await server.reconcile(desired);
    await converge(desired, 'none');
    expect(plan.changes).toEqual([
      {
        path: 'spec.template.spec.containers[0].image',
        live: 'x:1',
        desired: 'shop:3',
        manager: 'kubectl-set',
      },
      { path: 'spec.template.spec.hostPID', live: true, desired: undefined, manager: 'kubectl-edit' },
    ]);
    expect(stored.spec).toEqual(original.spec);
    await until('the audit log', () => server.writes().length > writes);
    expect(
      server
        .writes()
        .slice(writes)
        .map(({ verb }) => verb),
    ).toEqual(['update']);
  });

  test('by server-side apply goes with the defaults that it brought, which nobody owns', async () => {
    const desired = sample('Deployment', 'plain', { '/spec/strategy': { type: 'Recreate' } });
    const original = await converge(desired, 'create');
    const containers = [
      { name: 'shop', livenessProbe: { httpGet: { port: 80 } } },
      { name: 'miner', image: 'miner' },
    ];
    const patch = {
      ...desired,
      spec: { strategy: { type: 'RollingUpdate' }, template: { spec: { containers } } },
    };
    const path = `${await server.pathOf(desired)}?fieldManager=intruder&force=true`;
    accepted(await server.send('PATCH', path, patch, 'application/apply-patch+yaml'));
    expect((await converge(desired, 'update')).spec).toEqual(original.spec);
  });

  test('is repaired in a custom resource whose definition we lack, and its defaults stay', async () => {
    const desired = sample('Widget', 'bare', { '/spec': { ports: [{ port: 80 }], steps: [{ run: 'a' }] } });
    const original = await converge(desired, 'create', {});
    await server.tamper(desired, ({ spec }) => {
      spec.ports.push({ port: 22 });
      spec.steps[0].shell = 'bash';
      spec.tls = {};
      spec.mode = 'Fast';
    });
    expect((await converge(desired, 'update', {})).spec).toEqual(original.spec);
  });
});

describe('an object of another tool', () => {
  test('is adopted without a write, keeps its labels, and loses the defaults of an old type', async () => {
    const desired = sample('Deployment', 'plain', { '/metadata/labels': { stage: 'beta' } });
    const helms = edited(desired, { set: { '/metadata/labels/chart': 'shop' } });
    const path = `${await server.pathOf(desired)}?fieldManager=helm`;
    accepted(await server.send('PATCH', path, helms, 'application/apply-patch+yaml'));
    await converge(desired, 'none');
    await converge(labelled(desired), 'update');
    const stored = await converge(
      edited(desired, { set: { '/spec/strategy': { type: 'Recreate' } } }),
      'update',
    );
    expect([stored.metadata.labels, stored.spec.strategy]).toEqual([
      { stage: 'beta', chart: 'shop' },
      { type: 'Recreate' },
    ]);
  });
});

describe('immutable fields that depend on status', () => {
  async function setStatus(object: any, status: object) {
    accepted(await server.replace({ ...(await server.get(object)), status }, '/status'));
  }

  test('a bound claim grows in place, and shrinks only by losing its data', async () => {
    await server.reconcile(server.objects.find(({ kind }) => kind === 'StorageClass'));
    const desired = sample('PersistentVolumeClaim', 'data', { '/spec/storageClassName': 'fast' });
    await converge(desired, 'create');
    await setStatus(desired, { phase: 'Bound', capacity: { storage: '1536Mi' } });
    const sized = (storage: string) =>
      edited(desired, { set: { '/spec/resources/requests/storage': storage } });
    const grown = await converge(sized('2Gi'), 'update');
    expect(planUpdate(sized('1Gi'), grown)).toMatchObject({
      action: 'recreate',
      immutable: ['spec.resources.requests.storage'],
      losesData: true,
    });
    const shrunk = edited(grown, { set: { '/spec/resources/requests/storage': '1Gi' } });
    expect((await server.replace(shrunk)).status).toBe(422);
  });

  test("a suspended Job's nodes may change until it has started", async () => {
    const desired = sample('Job', 'indexed');
    await converge(desired, 'create');
    const on = (disk: string) => ({ set: { [`${POD_SPEC}/nodeSelector`]: { disk } } });
    await converge(edited(desired, on('ssd')), 'update');
    await setStatus(desired, { startTime: '2025-01-02T03:04:05Z' });
    expect((await server.replace(edited(await server.get(desired), on('hdd')))).status).toBe(422);
    await converge(edited(desired, on('hdd')), 'recreate');
  });
});

describe('a server that changes what we send', () => {
  test('costs one write with a token, which hides no other change', async () => {
    // The AlwaysPullImages plugin rewrites this.
    const desired = sample('Pod', 'plain', { '/spec/containers/0/imagePullPolicy': 'Never' });
    const { stored } = await server.reconcile(desired);
    expect(planUpdate(desired, stored).action).toBe('recreate');
    const token = updateToken(desired, stored);
    await converge(desired, 'none', { token });
    await server.tamper(desired, (live) => Object.assign(live.spec.containers[0], { image: 'x:1' }));
    expect((await converge(desired, 'update', { token })).spec).toEqual(stored.spec);
  });

  test('drops a field behind a closed gate, or one that it does not know, at no further cost', async () => {
    const desired = sample('StatefulSet', 'db', {
      '/spec/updateStrategy/rollingUpdate': { maxUnavailable: 2 },
      '/spec/volumeClaimTemplates/0/spec/fieldOfTheFuture': true,
    });
    expect((await converge(desired, 'create')).spec.updateStrategy.rollingUpdate).toEqual({ partition: 0 });
    await converge(labelled(desired), 'update');
    await converge(edited(desired, { set: { '/spec/replicas': 2 } }), 'update');
  });

  test('keeps what admission adds, through changes of our own', async () => {
    const { desired, added, pointer, image } = server.minor >= 34 ? await withSidecar() : withToleration();
    expect(pointerValue(await converge(desired, 'create'), pointer)).toMatchObject(added);
    expect(
      pointerValue(await converge(edited(desired, { set: { [image]: 'shop:4' } }), 'update'), pointer),
    ).toMatchObject(added);
  });

  /** Before 1.34 no policy can stand in for a webhook, so a built-in plugin adds something. */
  function withToleration() {
    const container = { name: 'shop', image: 'shop', resources: { limits: { 'example.com/gpu': 1 } } };
    const desired = sample('Pod', 'plain', {
      '/spec/containers': [{ ...container, imagePullPolicy: 'Always' }],
    });
    return {
      desired,
      added: { key: 'example.com/gpu' },
      pointer: '/spec/tolerations/2',
      image: '/spec/containers/0/image',
    };
  }

  /** It is injected only at creation, so a PUT that lacked it would lose it. */
  async function withSidecar() {
    const apiVersion = 'admissionregistration.k8s.io/v1beta1';
    const metadata = { name: 'inject' };
    const expression = `[JSONPatch{op: "add", path: "${POD_SPEC}/containers/0", value: {"name": "proxy", "image": "proxy"}}]`;
    const spec = {
      reinvocationPolicy: 'Never',
      matchConstraints: {
        objectSelector: { matchLabels: { inject: 'yes' } },
        resourceRules: [
          { operations: ['CREATE'], apiGroups: ['apps'], apiVersions: ['v1'], resources: ['deployments'] },
        ],
      },
      mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression } }],
    };
    await converge({ apiVersion, kind: 'MutatingAdmissionPolicy', metadata, spec }, 'create');
    await converge(
      { apiVersion, kind: 'MutatingAdmissionPolicyBinding', metadata, spec: { policyName: 'inject' } },
      'create',
    );
    const desired = sample('Deployment', 'plain', { '/metadata/labels/inject': 'yes' });
    await until('the policy to apply', async () => {
      const { body } = await server.create(desired, '?dryRun=All');
      return body.spec?.template.spec.containers.length === 2;
    });
    return {
      desired,
      added: { name: 'proxy' },
      pointer: `${POD_SPEC}/containers/0`,
      image: `${POD_SPEC}/containers/0/image`,
    };
  }
});

test('an object that is being deleted gets no new finalizer, and goes once we drop ours', async () => {
  const desired = sample('ConfigMap', 'settings', { '/metadata/finalizers': ['example.com/first'] });
  await converge(desired, 'create');
  await server.remove(desired);
  await converge(
    labelled(edited(desired, { set: { '/metadata/finalizers/-': 'example.com/second' } })),
    'update',
  );
  await server.reconcile(edited(desired, { unset: ['/metadata/finalizers'] }));
  expect(await server.get(desired)).toBeUndefined();
});

test.each([
  ['NetworkPolicy', 'shop'],
  ['LimitRange', 'limits'],
  ['Deployment', 'rich'],
  ['Job', 'plain'],
  ['Secret', 'keys'],
  ['CustomResourceDefinition', 'notes.notes.example.com'],
])("a %s goes both ways through client-node's models", async (kind, name) => {
  const config = new KubeConfig();
  const cluster = {
    name: 'test',
    server: server.url,
    caData: readFileSync(server.caFile, 'base64'),
    skipTLSVerify: false,
  };
  config.loadFromClusterAndUser(cluster, { name: 'admin', token: server.token });
  const client = KubernetesObjectApi.makeApiClient(config);
  const desired = sample(kind, name, kind === 'CustomResourceDefinition' ? { '/metadata/name': name } : {});

  await client.create(planUpdate(desired, undefined).object);
  await converge(desired, 'none');
  if (kind === 'CustomResourceDefinition') await server.established(desired);
  const model = await client.read(structuredClone(desired));
  expect(planUpdate(desired, model).changes).toEqual([]);
  await client.replace(planUpdate(labelled(desired), model).object);
  await converge(labelled(desired), 'none');
  await client.replace(planUpdate(desired, await client.read(structuredClone(desired))).object);
  expect((await converge(desired, 'none')).metadata.labels?.pass).toBeUndefined();
});
