// `connections` evaluates all endpoints at once, and `allowedPorts` one pair. The two must agree under every
// plugin and filter. The clusters are large enough for their endpoints to be reordered.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { type Endpoint, formatPorts, type PolicyModel } from '../../../src/policy/index.js';
import { antreaObjects } from '../../support/antrea-clusters.js';
import { calicoObjects } from '../../support/calico-clusters.js';
import { ciliumObjects } from '../../support/cilium-clusters.js';
import { membersWithAccounts } from '../../support/plugin-clusters.js';
import { HOSTS, policies, policyOptions } from '../../support/policy-clusters.js';
import { modelOf, NONE } from '../../support/policy-objects.js';
import { service } from '../../support/policy-services.js';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: 12 * Number(process.env.SCALE ?? 1) };

const SERVICES = [
  service('x/proxied', {
    selector: { app: 'a' },
    clusterIP: '10.96.0.1',
    ports: [
      { name: 'number', port: 1, targetPort: 80 },
      { name: 'name', port: 2, targetPort: 'http' },
    ],
  }),
  service('x/headless', { selector: { app: 'b' }, clusterIP: 'None' }),
  service('y/unbacked', { selector: { app: 'c', tier: 'a' }, ports: [{ port: 81 }] }),
];

const SOURCES: Endpoint[] = [
  '10.0.1.1',
  '192.0.2.1',
  'fd00::c8',
  { entity: 'host' },
  { entity: 'remote-node' },
  { namespace: 'x', labels: { app: 'a' } },
  { namespace: 'y', labels: { tier: 'b' }, namespaceLabels: { app: 'a' } },
];
const DESTINATIONS: Endpoint[] = [
  ...SOURCES,
  ...HOSTS.map((host) => ({ host })),
  ...SERVICES.map(({ metadata }) => `Service/${metadata.namespace}/${metadata.name}`),
];

/** Compares the ports that some rows give each listed endpoint at one end with those that are expected. */
function compare(model: PolicyModel, filter: { from: Endpoint } | { to: Endpoint }): number {
  const rows = [...model.connections(filter)];
  const others = model
    .endpoints()
    .filter((key) => !key.startsWith('Pod/') || key !== Object.values(filter)[0]);
  const listed = others.map(
    (key) => rows.find((row) => ('from' in filter ? row.to : row.from) === key)?.ports,
  );
  const allowed = others.map((key) =>
    'from' in filter ? model.allowedPorts(filter.from, key) : model.allowedPorts(key, filter.to),
  );
  expect(
    listed.map((ports = NONE) => formatPorts(ports)),
    JSON.stringify(filter),
  ).toEqual(allowed.map((ports) => formatPorts(ports)));
  return allowed.filter((ports) => !['all ports', 'no ports'].includes(formatPorts(ports))).length;
}

describe.each([
  ['no plugin', policies, policyOptions],
  ['Cilium', ciliumObjects, fc.constant({ plugin: cilium() })],
  ['Calico', calicoObjects, fc.constant({ plugin: calico() })],
  ['Antrea', antreaObjects, fc.constant({ plugin: antrea() })],
] as const)('with %s', (_, ownObjects, options) => {
  const models = fc
    .tuple(membersWithAccounts({ replicas: true, fewest: 24 }), ownObjects, options)
    .map(([members, own, given]) =>
      modelOf(JSON.parse(JSON.stringify([...members, ...own, ...SERVICES])), given),
    );

  test('the rows from and to any endpoint are those of allowedPorts', () => {
    let partlyOpen = 0;
    const property = fc.property(models, (model) => {
      for (const from of [...model.endpoints(), ...SOURCES]) partlyOpen += compare(model, { from });
      for (const to of [...model.endpoints().slice(0, 4), ...DESTINATIONS])
        partlyOpen += compare(model, { to });
    });
    fc.assert(property, RUNS);
    expect(partlyOpen).toBeGreaterThan(20);
  });

  test('a namespace keeps just the rows with an end in it', () => {
    const property = fc.property(models, (model) => {
      const isInX = (end: string) => /^[A-Z]\w+\/x\//.test(end);
      expect([...model.connections({ namespace: 'x' })]).toEqual(
        [...model.connections()].filter(({ from, to }) => isInX(from) || isInX(to)),
      );
    });
    fc.assert(property, RUNS);
  });
});
