import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { collectResources, objectKey } from '../../src/core/index.js';
import { AddressSet } from '../../src/ip/index.js';
import { diffPolicies, lintPolicies, type PolicyModel, type PortRanges } from '../../src/policy/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { expectChecks } from '../support/policy-checks.js';
import { ALL, hasPort, modelOf, NONE } from '../support/policy-objects.js';
import { casePath, readCase } from '../support/shared-cases.js';

const json = (name: string) => JSON.parse(readCase(`policy/${name}`));

describe.each(['v1alpha1', 'v1alpha2'])('conformance of %s', (version) => {
  const { cluster, cases } = json(`conformance/${version}.json`);
  test.each<any>(cases)('$name', ({ objects, checks }) => {
    const byKey = new Map([...cluster, ...objects].map((object) => [objectKey(object), object]));
    expectChecks(modelOf([...byKey.values()]), checks);
  });
});

function pairsOf({
  endpoints,
  addresses,
  skip,
  allowed,
}: any): { from: string; to: string; open: PortRanges }[] {
  const skipped = new Set(skip.map(String));
  const pairs: [string, string][] = endpoints.flatMap((end: string) => [
    ...endpoints.filter((other: string) => other !== end).map((other: string) => [end, other]),
    ...addresses.flatMap((address: string) => [
      [end, address],
      [address, end],
    ]),
  ]);
  return pairs
    .filter((pair) => !skipped.has(String(pair)))
    .map(([from, to]) => ({
      from,
      to,
      open: allowed[from]?.[to] === 'all' ? ALL : { ...NONE, ...allowed[from]?.[to] },
    }));
}

function expectConnectivity(model: PolicyModel, expected: any): void {
  const pairs = pairsOf(expected);
  expect(pairs.length).toBeGreaterThan(0);
  expect(pairs.map(({ from, to }) => ({ from, to, open: model.allowedPorts(from, to) }))).toEqual(pairs);
  const wrong = [];
  for (const { from, to, open } of pairs) {
    for (const protocol of ['TCP', 'UDP', 'SCTP'] as const) {
      for (const port of expected.ports) {
        const query = { from, to, port, protocol };
        if (model.check(query).allowed !== hasPort(open, protocol, port)) wrong.push(query);
      }
    }
  }
  expect(wrong).toEqual([]);
}

describe.each(readdirSync(casePath('policy/connectivity')))('connectivity of %s', (file) => {
  const expected = json(`connectivity/${file}`);

  test('check and allowedPorts', () => expectConnectivity(modelOf(expected.objects), expected));

  test('connections', () => {
    // Without their owners, replicas are listed under the keys that the case uses.
    const model = modelOf(
      expected.objects.map((object: any) => ({
        ...object,
        metadata: { ...object.metadata, ownerReferences: null },
      })),
    );
    const rows = [...model.connections()];
    const keys = new Set(model.endpoints());
    const covers = (end: string, wanted: string) =>
      keys.has(end) || keys.has(wanted) ? end === wanted : AddressSet.from(end).has(wanted);
    const rowsByKey = new Map(
      [...keys].map((key) => [key, rows.filter(({ from, to }) => from === key || to === key)]),
    );
    const pairs = pairsOf(expected);
    const listed = pairs.map(({ from, to }) => {
      const own = rowsByKey.get(from) ?? rowsByKey.get(to);
      return {
        from,
        to,
        open: own?.find((row) => covers(row.from, from) && covers(row.to, to))?.ports ?? NONE,
      };
    });
    expect(listed).toEqual(pairs);
  });

  test('the diff from nothing opens just the connections', () => {
    const model = modelOf(expected.objects);
    expect(diffPolicies(modelOf([]), model)).toEqual(
      [...model.connections()].map(({ from, to, ports }) => ({ from, to, opened: ports, closed: NONE })),
    );
  });
});

describe('real manifests', () => {
  const real = (name: string) => parseManifests(readCase(`policy/real/${name}.yaml`));

  test.each([
    ['online-boutique', 'onlineboutique_workloads'],
    ['acs-security-demos', 'acs-security-demos'],
  ])('%s has the recorded connectivity', (name, recorded) => {
    expectConnectivity(modelOf(real(name)), json(`connectivity/${recorded}.json`));
  });

  test("kube-prometheus lets in the operator's Prometheus pods, which have no manifest", () => {
    const prometheus = { namespace: 'monitoring', labels: { 'app.kubernetes.io/name': 'prometheus' } };
    expectChecks(modelOf(real('kube-prometheus')), [
      { from: prometheus, to: 'monitoring/grafana', port: 3000, allowed: true },
      { from: 'monitoring/blackbox-exporter', to: 'monitoring/grafana', port: 3000, allowed: false },
      { from: '192.0.2.1', to: 'monitoring/node-exporter', port: 9100, allowed: true },
    ]);
  });
});

test.each([
  ['online-boutique', []],
  ['acs-security-demos', []],
  ['kube-prometheus', [{ code: 'selects-host-network', object: 'NetworkPolicy/monitoring/node-exporter' }]],
])('lint is quiet on %s, but for a policy that cannot work', (name, findings) => {
  expect(lintPolicies(collectResources(parseManifests(readCase(`policy/real/${name}.yaml`))))).toMatchObject(
    findings,
  );
});
