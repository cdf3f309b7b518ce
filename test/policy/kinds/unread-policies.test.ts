import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { cilium } from '../../../src/plugins/index.js';
import { compilePolicies, lintPolicies } from '../../../src/policy/index.js';
import { cidrGroup, ciliumPolicy } from '../../support/cilium-objects.js';
import { CALICO_CRD, calicoPolicy } from '../../support/plugin-objects.js';
import { modelOf, networkPolicy, node, pod } from '../../support/policy-objects.js';

const CLUSTER = [node('one', ['192.168.0.1']), pod('shop/web'), pod('shop/db'), pod('ops/tool')];
const ENDS = ['shop/web', 'ops/tool', '192.168.0.1', '203.0.113.1'];

function object(apiVersion: string, kind: string, namespace?: string) {
  return { apiVersion, kind, metadata: { namespace, name: 'p' }, spec: {} };
}

/** The sides that have the caveat, among those of each end against another pod. */
function flaggedSides(...objects: object[]): string[] {
  const model = modelOf([...CLUSTER, pod('other/peer'), ...objects]);
  return ENDS.flatMap((end) => [
    ...(model.check({ from: 'other/peer', to: end, port: 80 }).ingress.caveats.includes('unmodelled')
      ? [`to ${end}`]
      : []),
    ...(model.check({ from: end, to: 'other/peer', port: 80 }).egress.caveats.includes('unmodelled')
      ? [`from ${end}`]
      : []),
  ]);
}

const IN_SHOP = ['to shop/web', 'from shop/web'];
const EVERY_POD = [...IN_SHOP, 'to ops/tool', 'from ops/tool'];

test.each([
  [object('cilium.io/v2', 'CiliumNetworkPolicy', 'shop'), IN_SHOP],
  [object('cilium.io/v2', 'CiliumClusterwideNetworkPolicy'), EVERY_POD],
  [object('k8s.ovn.org/v1', 'EgressFirewall', 'shop'), IN_SHOP],
  [object('networking.k8s.aws/v1alpha1', 'ClusterNetworkPolicy'), EVERY_POD],
  [object('security.istio.io/v1', 'AuthorizationPolicy', 'shop'), ['to shop/web']],
  [object('security.istio.io/v1', 'AuthorizationPolicy', 'istio-system'), ['to shop/web', 'to ops/tool']],
  [object('projectcalico.org/v3', 'HostEndpoint'), ['to 192.168.0.1', 'from 192.168.0.1']],
  [object('projectcalico.org/v3', 'StagedNetworkPolicy', 'shop'), []],
  [cidrGroup('g', []), []],
])('$kind in $metadata.namespace marks just the sides that it could change', (given, sides) => {
  expect(flaggedSides(given)).toEqual(sides);
  expect(modelOf([given]).unmodelled()).toHaveLength(sides.length > 0 ? 1 : 0);
});

test('an AuthorizationPolicy cannot change a side that denies', () => {
  expect(
    flaggedSides(object('security.istio.io/v1', 'AuthorizationPolicy', 'shop'), networkPolicy('shop/deny')),
  ).toEqual([]);
});

test('unmodelled() is sorted, names the plugin to pass, and is never sent to onInvalid', () => {
  const resources = collectResources([
    calicoPolicy('shop/db'),
    calicoPolicy('shop/db', {}, CALICO_CRD),
    ciliumPolicy('shop/db', { egress: 'junk' }),
  ]);
  const expected = [
    {
      code: 'unmodelled-kind',
      object: 'CiliumNetworkPolicy/shop/db',
      path: '',
      message: expect.stringContaining('plugin: cilium()'),
    },
    {
      code: 'unmodelled-kind',
      object: 'NetworkPolicy.projectcalico.org/shop/db',
      path: '',
      message: expect.stringContaining('plugin: calico()'),
    },
  ];
  expect(compilePolicies(resources, { onInvalid: () => expect.unreachable() }).unmodelled()).toEqual(
    expected,
  );
  expect(lintPolicies(resources)).toEqual(expected);
});

test('explain names what is not modelled', () => {
  const model = modelOf([...CLUSTER, ciliumPolicy('shop/db', { ingress: [{}] })]);
  expect(model.explain({ from: 'shop/web', to: 'shop/db', port: 80 }).split('\n').slice(-2)).toEqual([
    expect.stringContaining('Caveat (unmodelled)'),
    expect.stringContaining('CiliumNetworkPolicy/shop/db is not read'),
  ]);
});

test.each([cilium, 'cilium', { name: 'cilium' }])('the option plugin refuses %s', (plugin) => {
  expect(() => compilePolicies({}, { plugin } as any)).toThrow('options.plugin');
  expect(() => lintPolicies({}, { plugin } as any)).toThrow('options.plugin');
});
