import { expect, test } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import { Problems } from '../../src/internal/read/problems.js';
import { readInputObjects } from '../../src/internal/read/read-resources.js';
import { readVendorObjects } from '../../src/internal/read/vendor-objects.js';
import { deepFreeze } from '../support/inputs.js';

const object = (apiVersion, kind, name: unknown = 'a', spec = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
});
const calico = object('crd.projectcalico.org/v1', 'NetworkPolicy');
const cilium = object('cilium.io/v2', 'CiliumNetworkPolicy');

test.each([
  ['cilium.io/v2', 'CiliumNetworkPolicy', 'vendorObjects', 'CiliumNetworkPolicy/shop/a'],
  ['cilium.io/v2', 'CiliumNetworkPolcy', 'vendorObjects', 'CiliumNetworkPolcy/shop/a'],
  ['cilium.io/v2', 'CiliumClusterwideNetworkPolicy', 'vendorObjects', 'CiliumClusterwideNetworkPolicy/a'],
  ['cilium.io/v2alpha1', 'CiliumCIDRGroup', 'vendorObjects', 'CiliumCIDRGroup/a'],
  ['projectcalico.org/v3', 'NetworkPolicy', 'vendorObjects', 'NetworkPolicy.projectcalico.org/shop/a'],
  ['crd.projectcalico.org/v1', 'NetworkPolicy', 'vendorObjects', 'NetworkPolicy.projectcalico.org/shop/a'],
  ['projectcalico.org/v3', 'Tier', 'vendorObjects', 'Tier/a'],
  ['projectcalico.org/v3', 'HostEndpoint', 'vendorObjects', 'HostEndpoint/a'],
  ['crd.antrea.io/v1beta1', 'ClusterNetworkPolicy', 'vendorObjects', 'ClusterNetworkPolicy.crd.antrea.io/a'],
  ['crd.antrea.io/v1beta1', 'Group', 'vendorObjects', 'Group/shop/a'],
  ['k8s.ovn.org/v1', 'EgressFirewall', 'vendorObjects', 'EgressFirewall/shop/a'],
  ['security.istio.io/v1', 'AuthorizationPolicy', 'vendorObjects', 'AuthorizationPolicy/shop/a'],
  ['example.com/v1', 'GlobalFQDNNetworkPolicy', 'vendorObjects', 'GlobalFQDNNetworkPolicy/a'],
  ['v1', 'ServiceAccount', 'serviceAccounts', 'ServiceAccount/shop/a'],
  ['v1', 'Endpoints', 'endpoints', 'Endpoints/shop/a'],
  ['discovery.k8s.io/v1', 'EndpointSlice', 'endpoints', 'EndpointSlice/shop/a'],
  ['gateway.networking.k8s.io/v1alpha3', 'BackendTLSPolicy', 'backendTLSPolicies', 'BackendTLSPolicy/shop/a'],
])('%s %s goes into %s as %s', (apiVersion, kind, field, key) => {
  const resources = collectResources(deepFreeze([object(apiVersion, kind)]), { namespace: 'shop' });
  expect(Object.keys(resources)).toEqual([field]);
  expect(resources[field].map((each) => objectKey(each))).toEqual([key]);
});

test.each([
  ['projectcalico.org/v3', 'StagedNetworkPolicy', 'StagedNetworkPolicy/default/a'],
  ['networking.istio.io/v1', 'Gateway', 'Gateway.networking.istio.io/default/a'],
  ['longhorn.io/v1beta2', 'Node', 'Node.longhorn.io/default/a'],
  ['user.openshift.io/v1', 'Group', 'Group/default/a'],
])('%s %s is skipped, and its key is %s', (apiVersion, kind, key) => {
  expect([collectResources([object(apiVersion, kind)]), objectKey(object(apiVersion, kind))]).toEqual([
    {},
    key,
  ]);
});

const malformed = [
  cilium,
  cilium,
  object('cilium.io/v2', 'CiliumNetworkPolicy', 'a', { ingress: [] }),
  object('cilium.io/v2', 'CiliumNetworkPolicy', 'Not A Name'),
  { apiVersion: 'cilium.io/v2', kind: 'CiliumNetworkPolicy' },
];

test('duplicates and bad names are kept, in an order that the input does not change', () => {
  const documents = [...malformed, object('v1', 'serviceaccount', 7)];
  const resources = collectResources(documents);
  expect([resources.vendorObjects?.length, resources.serviceAccounts?.length]).toEqual([5, 1]);
  expect(collectResources([...documents].reverse())).toStrictEqual(resources);
});

function read(resources, isRead) {
  const problems = new Problems();
  const keys = readVendorObjects(resources, problems, () => isRead).map(({ key }) => key);
  return { keys: keys.sort(), codes: problems.found.map(({ code }) => code).sort() };
}

test('their problems are reported only where their kind is read', () => {
  const keys = ['Not A Name', 'a'].map((name) => `CiliumNetworkPolicy/default/${name}`);
  expect(read({ vendorObjects: malformed }, true)).toEqual({
    keys,
    codes: ['duplicate', 'invalid-value', 'required'],
  });
  expect(read({ vendorObjects: malformed }, false)).toEqual({
    keys: ['CiliumNetworkPolicy/default/(unnamed)', ...keys],
    codes: [],
  });
});

test("a plugin's object in networkPolicies counts as in vendorObjects", () => {
  const resources = { networkPolicies: [{ ...calico, kind: undefined }, cilium] };
  const problems = new Problems();
  expect([readInputObjects(resources, 'networkPolicies', problems), problems.found]).toEqual([[], []]);
  expect(read(resources, true).keys).toEqual([
    'CiliumNetworkPolicy/default/a',
    'NetworkPolicy.projectcalico.org/default/a',
  ]);
});

test("Calico's two views of one object are no duplicate", () => {
  const { keys, codes } = read(
    { vendorObjects: [calico, object('projectcalico.org/v3', 'NetworkPolicy', 'a', { order: 1 })] },
    true,
  );
  expect([keys.length, codes]).toEqual([2, []]);
});

test.each([
  ['required', { ...calico, apiVersion: undefined }],
  ['missing-kind', { ...calico, kind: undefined }],
  ['wrong-kind', object('networking.k8s.io/v1', 'NetworkPolicy')],
  ['wrapper', { apiVersion: 'cilium.io/v2', kind: 'CiliumNetworkPolicyList', items: [cilium] }],
  ['wrong-type', 'kind: Tier'],
])('an item of vendorObjects that may hide a policy is %s', (code, item) => {
  expect(read({ vendorObjects: [item] }, false)).toEqual({ keys: [], codes: [code] });
});

test('items of endpoints need no kind', () => {
  const endpoints = [{ metadata: { name: 'a' }, addressType: 'IPv4' }, { metadata: { name: 'a' } }];
  expect(
    readInputObjects({ endpoints }, 'endpoints', new Problems())
      .map(({ key }) => key)
      .sort(),
  ).toEqual(['EndpointSlice/default/a', 'Endpoints/default/a']);
});
