import { describe, expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import { diffPolicies, lintPolicies } from '../../src/policy/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';
import { ALL, hasPort, modelOf, NONE, networkPolicy } from '../support/policy-objects.js';
import { controller } from '../support/policy-services.js';
import { readCase } from '../support/shared-cases.js';

const json = (name: string) => JSON.parse(readCase(name));
const yaml = (name: string): any => parseManifests(readCase(name))[0];
const lint = (objects: unknown[]) => lintPolicies(collectResources(objects));
const caveatsOf = ({ egress, ingress }: any): string[] =>
  [...new Set<string>([...egress.caveats, ...ingress.caveats])].sort();

describe('diffs over replicas', () => {
  const { objects, cases } = yaml('stress/replicas.yaml');
  test.each<any>(cases)('$name', ({ add, opened, closed, stillAllowed }) => {
    const [before, after] = [modelOf(objects), modelOf([...objects, add])];
    const rows = (gained: string[][], lost: string[][]) => [
      ...gained.map(([from, to]) => ({ from, to, opened: ALL, closed: NONE })),
      ...lost.map(([from, to]) => ({ from, to, opened: NONE, closed: ALL })),
    ];
    expect(diffPolicies(before, after)).toEqual(rows(opened, closed));
    expect(diffPolicies(after, before)).toEqual(rows(closed, opened));
    for (const [from, to] of stillAllowed) {
      expect([before, after].map((model) => model.check({ from, to, port: 80 }).allowed)).toEqual([
        true,
        true,
      ]);
    }
  });
});

describe('the lint, after bug reports', () => {
  test.each<any>(yaml('reports/cases.yaml').lint)('$id', ({ objects, some, none, check }) => {
    const { object, code, path = '', mentions = '' } = some ?? none;
    const alike = lint(objects).filter(
      (one) =>
        one.object === object &&
        one.code === (code ?? one.code) &&
        one.path.startsWith(path) &&
        one.message.includes(mentions),
    );
    expect(alike.length > 0).toBe(some !== undefined);
    const verdict = check && modelOf(objects).check(check);
    if (verdict)
      expect(verdict.allowed === check.allowedOrCaveat || caveatsOf(verdict).length > 0).toBe(true);
  });
});

describe('semantics', () => {
  const cases: any[] = json('proofs/semantics.json');
  test.each(cases.filter(({ checks }) => checks))('checks: $name', ({ objects, options, checks }) => {
    const model = modelOf(objects, options);
    for (const query of checks) {
      if (query.throws) {
        expect(problemsOf(() => model.check(query))).toMatchObject([{ code: query.throws }]);
        continue;
      }
      const verdict = model.check(query);
      const caveats = caveatsOf(verdict).filter((one) => one === 'service' || one === 'runtime-label');
      expect({ ...query, allowed: verdict.allowed, caveats }, model.explain(query)).toMatchObject(query);
      expect(hasPort(model.allowedPorts(query.from, query.to), 'TCP', query.port)).toBe(query.allowed);
    }
  });

  const CODES = /^(dns-blocked|split-\w+|egress-not-isolated|empty-list|voids-policy|reopened-except)$/;
  test.each(cases.filter((one) => one.lint))('lint: $name', ({ objects, checks, lint: expected }) => {
    const findings = lint(objects).filter(
      ({ code }) => CODES.test(code) || (checks && code === 'selects-nothing'),
    );
    expect(findings).toMatchObject(expected);
  });
});

describe('what a controller manager made', () => {
  const { pods, services, addedLabels } = json('proofs/controllers.json');
  const client = { namespace: 'other' };
  const only = (podSelector: object, ...ingress: object[]) => [
    networkPolicy('shop/closed'),
    networkPolicy('shop/open', { podSelector, ingress }),
  ];

  // A headless Service maps no port, whatever its EndpointSlices say.
  const proxied = services.filter(
    ({ service, backends }: any) => Object.keys(backends).length > 0 && !service.spec.clusterIP,
  );
  test.each<any>(proxied)('the backends of $service.metadata.name', ({ service, backends }) => {
    const [{ port, protocol }] = service.spec.ports;
    const found: Record<string, number> = {};
    for (const { metadata } of pods) {
      for (const target of [80, 5050, 6060, 7070, 8080, 9090]) {
        const policies = only({ matchLabels: metadata.labels }, { ports: [{ port: target, protocol }] });
        const query = { from: client, to: `Service/shop/${service.metadata.name}`, port, protocol };
        if (modelOf([...pods, service, ...policies]).check(query).allowed) found[metadata.name] = target;
      }
    }
    expect(found).toEqual(backends);
  });

  test.each<any>(services.filter((one: any) => !proxied.includes(one)))(
    '$service.metadata.name maps no port',
    ({ service }) => {
      const model = modelOf([...pods, service, ...only({}, { ports: [{ port: 8080 }] })]);
      const [firstLine, , ingress] = model
        .explain({ from: client, to: { host: `${service.metadata.name}.shop.svc` }, port: 80 })
        .split('\n');
      if (service.spec.clusterIP === 'None') expect(firstLine).toMatch(/is denied/);
      else expect(ingress).toMatch(/is not a pod/);
    },
  );

  const allKeys = [...new Set<string>(addedLabels.flatMap((one: any) => one.pods.flatMap(Object.keys)))];
  test.each<any>(addedLabels)('the labels of the $kind $name', ({ kind, name, pods: made, ...spec }) => {
    const object = controller(kind, `shop/${name}`, {
      ...spec,
      replicas: made.length,
      completions: made.length,
    });
    const query = { from: client, to: `shop/${name}`, port: 80 };
    const mayBeSelected = (podSelector: object): boolean => {
      const objects = [object, ...only(podSelector, {})];
      const { allowed, ingress } = modelOf(objects).check(query);
      const possible = allowed || ingress.caveats.includes('runtime-label');
      expect(lint(objects).some(({ code }) => code === 'selects-nothing')).toBe(!possible);
      return possible;
    };
    for (const matchLabels of made)
      expect(mayBeSelected({ matchLabels: { ...matchLabels, app: name } })).toBe(true);
    const present = allKeys.filter((key) =>
      mayBeSelected({ matchExpressions: [{ key, operator: 'Exists' }] }),
    );
    expect(present.sort()).toEqual(Object.keys(made[0]).sort());
  });
});

test('the findings on a large platform', () => {
  const { labels, specs, namespaces } = json('proofs/platform.json');
  const objects = namespaces.flatMap(([name, labelSet, own]: [string, number, number[]]) => [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: labels[labelSet] } },
    ...own.map((spec, index) => networkPolicy(`${name}/p${index}`, specs[spec])),
  ]);
  // Nearly every policy selects the namespace of the ingress controllers, which is not given.
  expect(lint(objects)).toMatchObject([
    {
      code: 'selects-nothing',
      object: 'NetworkPolicy/ns97/p2',
      message: expect.stringContaining('name=ns95'),
    },
  ]);
});
