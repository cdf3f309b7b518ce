import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { compilePolicies } from '../../../src/policy/index.js';
import { computeSpans, createNodeFeed, createSpanTracker } from '../../../src/span/index.js';
import { ciliumPolicy } from '../../support/cilium-objects.js';
import { problemsOf } from '../../support/inputs.js';
import {
  antreaGroup,
  antreaPolicy,
  CALICO_CRD,
  calicoPolicy,
  calicoTier,
  service,
  serviceAccount,
} from '../../support/plugin-objects.js';
import { app, networkPolicy, pod } from '../../support/policy-objects.js';
import { added, deleted, modified } from '../../support/watch-events.js';

const PODS = [
  pod('shop/web', { spec: { nodeName: 'n1' } }),
  pod('shop/db', { spec: { nodeName: 'n2', serviceAccountName: 'db' } }),
];
const trackerOf = (plugin, ...objects) =>
  createSpanTracker(collectResources([...PODS, ...objects]), { plugin });
const where = ({ code, object }) => `${code} ${object}`;
const withUid = (object, uid) => ({ ...object, metadata: { ...object.metadata, uid } });
const CALICO_KEY = 'NetworkPolicy.projectcalico.org/shop/a';

describe('policies that are not read', () => {
  const istio = {
    apiVersion: 'security.istio.io/v1',
    kind: 'AuthorizationPolicy',
    metadata: { namespace: 'shop', name: 'a' },
  };
  const objects = [
    calicoPolicy('shop/a', { selector: 1 }),
    calicoTier('early'),
    istio,
    networkPolicy('shop/a'),
  ];
  const listed = ['unmodelled-kind AuthorizationPolicy/shop/a', `unmodelled-kind ${CALICO_KEY}`];

  test.each([createSpanTracker, createNodeFeed])('%o lists them as they come and go', (create) => {
    const target = create(collectResources(objects));
    expect(target.unmodelled().map(where)).toEqual(listed);
    expect(target.apply([deleted(istio)])).toEqual([]);
    expect(target.unmodelled().map(where)).toEqual(listed.slice(1));
    target.apply([added(withUid(istio, 'new')), deleted(withUid(istio, 'old'))]);
    target.replace({ networkPolicies: [] });
    expect(target.unmodelled().map(where)).toEqual(listed);
    target.replace({ vendorObjects: [] });
    expect(target.unmodelled()).toEqual([]);
  });

  test('they have no span, and the tracker lists what the model does', () => {
    const resources = collectResources(objects);
    for (const options of [{}, { plugin: cilium() }]) {
      expect([...computeSpans(resources, options).keys()]).toEqual(['NetworkPolicy/shop/a']);
      expect(createSpanTracker(resources, options).unmodelled()).toEqual(
        compilePolicies(resources, options).unmodelled(),
      );
    }
  });

  test('without a plugin, nothing in them or in a ServiceAccount is a problem', () => {
    const events = [
      { ...istio, metadata: { name: 'Not valid', uid: 1 } },
      { kind: 'ServiceAccount' },
      pod('shop/a', { spec: { serviceAccountName: 1 } }),
    ];
    expect(createSpanTracker().apply(events.map(added))).toEqual([]);
  });

  test("one that was listed among Kubernetes' own goes with a relist of that field", () => {
    const tracker = createSpanTracker({ networkPolicies: [calicoPolicy('shop/a')] });
    expect(tracker.unmodelled().map(where)).toEqual(listed.slice(1));
    tracker.replace({ networkPolicies: [] });
    expect(tracker.unmodelled()).toEqual([]);
  });
});

test('a node stays in a span while any of its subjects has a pod there', () => {
  const specs = ['web', 'db'].map((name) => ({ endpointSelector: app(name), ingress: [{}] }));
  const tracker = trackerOf(
    cilium(),
    ciliumPolicy('shop/a', specs),
    pod('shop/db-2', { labels: { app: 'db' }, spec: { nodeName: 'n1' } }),
  );
  expect(tracker.apply([deleted(PODS[0])])).toEqual([]);
  expect(tracker.selectedPods('CiliumNetworkPolicy/shop/a', 'n1')).toEqual(['Pod/shop/db-2']);
  expect(tracker.apply([deleted(pod('shop/db-2'))])).toEqual([
    { policy: 'CiliumNetworkPolicy/shop/a', added: [], removed: ['n1'] },
  ]);
});

test("a span follows a service account's labels", () => {
  const tracker = trackerOf(calico(), calicoPolicy('shop/a', { serviceAccountSelector: 'trusted == "yes"' }));
  const { kind, ...listedAccount } = serviceAccount('shop/db', { trusted: 'yes' });
  expect(tracker.apply([{ type: 'ADDED', kind, object: listedAccount }])).toEqual([
    { policy: CALICO_KEY, added: ['n2'], removed: [] },
  ]);
  expect(tracker.replace({ serviceAccounts: [] })).toEqual([
    { policy: CALICO_KEY, added: [], removed: ['n2'] },
  ]);
});

test("of Calico's two views the v3 one counts, whichever event comes last", () => {
  const v3 = calicoPolicy('shop/a', { selector: 'app == "web"' });
  const tracker = trackerOf(calico(), v3);
  expect(
    tracker.apply([
      added(calicoPolicy('shop/a', { selector: 'app == "db"', types: ['Ingress'] }, CALICO_CRD)),
    ]),
  ).toEqual([]);
  expect(tracker.apply([deleted(v3)])).toEqual([{ policy: CALICO_KEY, added: ['n2'], removed: ['n1'] }]);
});

test('a span follows a group, its child and a Service, and says which is missing', () => {
  const policy = 'ClusterNetworkPolicy.crd.antrea.io/a';
  const tracker = trackerOf(antrea(), antreaPolicy('a', { appliedTo: [{ group: 'parent' }] }));
  const web = service('shop/front', { selector: { app: 'web' } });
  for (const object of [
    antreaGroup('parent', { childGroups: ['child'] }),
    antreaGroup('child', { serviceReference: { namespace: 'shop', name: 'front' } }),
  ]) {
    expect(tracker.unmodelled()).toMatchObject([{ code: 'unresolved-reference' }]);
    expect(tracker.apply([added(object)])).toEqual([]);
  }
  expect(tracker.apply([added(web)])).toEqual([{ policy, added: ['n1'], removed: [] }]);
  expect(tracker.unmodelled()).toEqual([]);
  expect(tracker.apply([modified(service('shop/front', { selector: { app: 'db' } }))])).toEqual([
    { policy, added: ['n2'], removed: ['n1'] },
  ]);
  expect(tracker.apply([deleted(web)])).toEqual([{ policy, added: [], removed: ['n2'] }]);
});

test('an invalid subject refuses the whole batch, and under onInvalid reaches every node that it may have meant', () => {
  const bad = calicoPolicy('shop/a', { selector: 1 });
  const tracker = trackerOf(calico());
  expect(problemsOf(() => tracker.apply([added(calicoPolicy('shop/good')), added(bad)]))).toMatchObject([
    { object: CALICO_KEY, path: 'spec.selector' },
  ]);
  expect(tracker.policiesOn('n1')).toEqual([]);
  expect(
    computeSpans(collectResources([...PODS, bad]), { plugin: calico(), onInvalid() {} }).get(CALICO_KEY),
  ).toEqual(new Set(['n1', 'n2']));
});

test('a policy that the plugin drops has an empty span and is listed, with its unrendered variable', () => {
  const tracker = trackerOf(calico(), calicoPolicy('shop/a', { selector: `app == \${APP}` }));
  expect(tracker.spanOf(CALICO_KEY)).toEqual(new Set());
  expect(tracker.unmodelled()).toMatchObject([
    { code: 'ignored-by-plugin', message: expect.stringContaining('unrendered variable') },
  ]);
});

test('what is not a plugin is refused', () => {
  expect(problemsOf(() => computeSpans({}, { plugin: 'cilium' }))).toMatchObject([
    { path: 'options.plugin' },
  ]);
});
