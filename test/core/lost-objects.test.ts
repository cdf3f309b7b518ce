import { describe, expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import { compilePolicies } from '../../src/policy/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';

const NETWORKING = 'networking.k8s.io/v1';
const GATEWAY = 'gateway.networking.k8s.io/v1';
const metadata = { name: 'deny' };
const policy = { apiVersion: NETWORKING, kind: 'NetworkPolicy', metadata, spec: { podSelector: {} } };
const problems = (documents, options?) => problemsOf(() => collectResources(deepFreeze(documents), options));

describe('a misspelt type', () => {
  test.each([
    [NETWORKING, 'NetworkPolcy', 'kind', 'NetworkPolicy'],
    [NETWORKING, 'NetworkPolicies', 'kind', 'NetworkPolicy'],
    [NETWORKING, 'networkpolicies', 'kind', 'NetworkPolicy'],
    [NETWORKING, 'NetwrokPolicy', 'kind', 'NetworkPolicy'],
    [NETWORKING, 'NetworkPollicy', 'kind', 'NetworkPolicy'],
    [NETWORKING, 'NetworkPolisy', 'kind', 'NetworkPolicy'],
    [undefined, 'NetworkPolcy', 'kind', 'NetworkPolicy'],
    [GATEWAY, 'GatewayClasses', 'kind', 'GatewayClass'],
    [GATEWAY, 'HTTPSRoute', 'kind', 'HTTPRoute'],
    ['v1', 'Pods', 'kind', 'Pod'],
    ['networking.k8.io/v1', 'NetworkPolicy', 'apiVersion', NETWORKING],
    ['Networking.K8s.io/v1', 'NetworkPolicy', 'apiVersion', NETWORKING],
    ['network.k8s.io/v1', 'NetworkPolicy', 'apiVersion', NETWORKING],
    [NETWORKING, 'HTTPRoute', 'apiVersion', GATEWAY],
  ])('%s %s is a problem at %s', (apiVersion, kind, path, meant) => {
    expect(problems([{ apiVersion, kind, metadata }])).toMatchObject([
      { code: 'invalid-value', path, message: expect.stringContaining(`expected "${meant}"`) },
    ]);
  });

  test.each(['netpol', 'Policy', 'NetwrkPolcy'])(
    '%s with the spec of a NetworkPolicy is a problem',
    (kind) => {
      expect(problems([{ ...policy, kind }])).toMatchObject([{ code: 'invalid-value', path: 'kind' }]);
    },
  );

  test('in both fields is two problems, and under onInvalid the policy stays', () => {
    const found: string[] = [];
    const document = { ...policy, apiVersion: 'networking.k8.io/v1', kind: 'NetworkPolcy' };
    const resources = collectResources([document], { onInvalid: ({ path }) => found.push(path) });
    expect([found, resources.networkPolicies?.length]).toEqual([['apiVersion', 'kind'], 1]);
  });

  test.each([
    [NETWORKING, 'IngressClass'],
    [GATEWAY, 'BackendLBPolicy'],
    ['gateway.networking.x-k8s.io/v1alpha1', 'XListenerSet'],
    ['networking.x-k8s.io/v1alpha1', 'HTTPRoute'],
    ['serving.knative.dev/v1', 'Service'],
    ['example.com/v1', 'Deployments'],
    ['example.com/v1', 'Status'],
    ['dynamodb.services.k8s.aws/v1alpha1', 'Table'],
    ['tools.sigs.k8s.io/v1', 'Service'],
    ['v1', 'Role'],
    [undefined, 'Mode'],
  ])('%s %s is a real kind of others, and is skipped', (apiVersion, kind) => {
    expect(collectResources([{ apiVersion, kind, metadata, status: 'Failure' }])).toEqual({});
  });
});

describe('what stands in place of objects', () => {
  const meta = 'meta.k8s.io/v1';
  test.each([
    [
      'a failure',
      { apiVersion: 'v1', kind: 'Status', status: 'Failure', message: 'Unauthorized' },
      'Unauthorized',
    ],
    ['a failure that has only a code', { apiVersion: meta, kind: 'Status', code: 403 }, 'failure'],
    ['an error and a warning', parseManifests('Warning: old\nerror: no such host'), 'no such host'],
    ['objects beside an apiVersion', { apiVersion: 'v1', objects: [policy] }, 'pass each'],
    ['a Table', { apiVersion: meta, kind: 'Table', rows: [] }, 'as=Table'],
    [
      'a list of metadata',
      { apiVersion: meta, kind: 'PartialObjectMetadataList', items: [{ metadata }] },
      'only metadata',
    ],
    ["one object's metadata", { apiVersion: meta, kind: 'PartialObjectMetadata', metadata }, 'only metadata'],
    ["kubectl's error", parseManifests('error: You must be logged in to the server'), 'logged in'],
    [
      'an error after a list',
      parseManifests('items: []\nkind: List\nError from server (Timeout): late'),
      'late',
    ],
    ['Resources', { networkPolicies: [policy] }, 'pass each'],
    ['a map of objects, as jsonnet gives', { shop: { policy }, empty: null }, 'pass each'],
    ["an HTTP client's reply", { status: 200, data: { kind: 'List', items: [policy] } }, 'pass each'],
  ])('%s is a problem', (_name, document, words) => {
    expect(problems([document])).toMatchObject([
      { code: 'wrapper', message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    ['missing-kind', 'documents[0].Kind', { Kind: 'NetworkPolicy', Metadata: metadata }],
    ['unknown-field', 'documents[0].objects', { kind: 'List', objects: [policy] }],
    ['unknown-field', 'documents[0].objects', { kind: 'List', items: [], objects: [policy] }],
    ['unknown-field', 'documents[0].item', { kind: 'List', item: policy }],
    ['unknown-field', 'documents[0].spec', { kind: 'List', spec: { items: [policy] } }],
  ])('%s at %s', (code, path, document) => {
    expect(problems([document])).toMatchObject([{ code, path }]);
  });

  test.each([
    ['a success', { apiVersion: 'v1', kind: 'Status', status: 'Success' }],
    ["a chart's values", { replicas: 2, error: 'page.html', extraObjects: [policy] }],
    ['values with a field kind', { kind: 'Deployments', replicas: 2 }],
    ['Chart.yaml', { apiVersion: 'v2', name: 'shop' }],
  ])('%s is skipped', (_name, document) => {
    expect(collectResources([document])).toEqual({});
  });

  test.each([
    [NETWORKING, 'NetworkPolicyList'],
    ['config.kubernetes.io/v1', 'ResourceList'],
  ])('%s %s is unwrapped even if it has a name', (apiVersion, kind) => {
    const list = { apiVersion, kind, metadata, items: [policy] };
    expect(collectResources([list])).toEqual({ networkPolicies: [policy] });
  });

  test('a list in a field that mixes kinds is a problem', () => {
    const workloads = [{ apiVersion: 'apps/v1', kind: 'DeploymentList', items: [] }];
    expect(problemsOf(() => compilePolicies({ workloads }))).toMatchObject([
      { code: 'wrapper', path: 'workloads[0]' },
    ]);
  });
});

describe('wholeLists', () => {
  const page = (name, listMetadata, apiVersion = NETWORKING) => ({
    apiVersion,
    kind: 'NetworkPolicyList',
    metadata: { resourceVersion: '7', ...listMetadata },
    items: [{ metadata: { name } }],
  });
  const first = page('a', { continue: 'token' });
  const wholeLists = true;

  test.each([
    ['alone', [first]],
    ["in client-node's spelling", [page('a', { _continue: 'token' })]],
    ['with a middle page', [first, page('b', { continue: 'next' })]],
    ['with the end of an older list', [first, page('b', { resourceVersion: '6' })]],
    ["with the end of Calico's list", [first, page('b', {}, 'projectcalico.org/v3')]],
  ])('a first page %s is one problem', (_name, documents) => {
    expect(problems(documents, { wholeLists })).toMatchObject([
      { code: 'partial-list', path: 'documents[0].metadata.continue' },
    ]);
  });

  test('pages may come in any order', () => {
    expect(
      collectResources([page('b', { continue: '' }), first], { wholeLists }).networkPolicies,
    ).toHaveLength(2);
  });

  test('the items stay without the option, and under onInvalid', () => {
    expect(collectResources([first]).networkPolicies).toHaveLength(1);
    expect(collectResources([first], { wholeLists, onInvalid() {} }).networkPolicies).toHaveLength(1);
  });

  test("kubectl's YAML that ends before its kind is a problem", () => {
    expect(problems([{ apiVersion: 'v1', items: [policy] }], { wholeLists })).toMatchObject([
      { code: 'partial-list' },
    ]);
  });

  test('the option must be a boolean', () => {
    expect(problems([], { wholeLists: 'yes' })).toMatchObject([{ path: 'options.wholeLists' }]);
  });
});
