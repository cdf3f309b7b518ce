import { describe, expect, test } from 'vitest';
import { collectResources } from '../../src/core/index.js';
import { compilePolicies } from '../../src/policy/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { fixture, fixtureText } from '../support/fixtures.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';
import { expectChecks } from '../support/policy-checks.js';
import { ALL, modelOf, tcp, workload } from '../support/policy-objects.js';

describe.each(['semantics', 'reports'])('%s', (file) => {
  test.each<any>(fixture(`policy/${file}.json`))('$name', ({ objects, checks }) => {
    expectChecks(modelOf(deepFreeze(objects)), checks);
  });
});

const NEIGHBOURS = [
  workload('default/a'),
  workload('default/b', { labels: { a: '', v: '' }, ports: [{ name: 'http', containerPort: 8080 }] }),
  workload('default/c', { labels: { constructor: 'x', toString: 'x', valueOf: 'x' } }),
  workload('other/d'),
];

const connectionsUnder = (policy: object) => [...modelOf([...NEIGHBOURS, policy]).connections()];

describe("the API server's verdicts", () => {
  const cases: any[] = fixture('policy/api-server.json');

  test.each(cases.filter(({ accepted }) => !accepted))('refuses $name', ({ object, paths }) => {
    const found = problemsOf(() => modelOf([object])).map(({ path }) => path);
    if (paths.length > 0) expect(found).toEqual(paths);
    else expect(found).toHaveLength(1);
  });

  // The server drops `_from`. We read it, since it is what client-node's models hold.
  const stored = cases.filter(({ accepted, name }) => accepted && name !== '_from sent as it is');
  test.each(stored)('reads $name as it is stored', ({ object, storedSpec }) => {
    const sent = { ...object, metadata: { name: object.metadata.name } };
    expect(connectionsUnder(sent)).toEqual(connectionsUnder({ ...sent, spec: storedSpec }));
  });
});

describe('loose forms', () => {
  const cases: any[] = fixture('clients/loose-forms.json');

  test.each(cases.filter(({ stored }) => stored))('$name', ({ sent, stored }) => {
    const metadata = { ...sent.metadata, namespace: stored.namespace };
    expect(connectionsUnder(sent)).toEqual(connectionsUnder({ ...sent, metadata, spec: stored.spec }));
    expect(compilePolicies({ networkPolicies: [sent] }).endpoints()).toEqual([]);
  });

  test.each(cases.filter(({ refused }) => refused))('refuses $name', ({ sent }) => {
    expect(problemsOf(() => compilePolicies({ networkPolicies: [sent] }))).toMatchObject([
      { object: 'NetworkPolicy/default/a' },
    ]);
  });
});

test("Helm's output opens TCP 80 on every pod, and leaves egress alone", () => {
  const documents = parseManifests(fixtureText('clients/helm-output.yaml'));
  const model = compilePolicies(collectResources(documents, { namespace: 'prod' }));
  expect(model.endpoints()).toEqual(['Deployment/prod/web']);
  expect(model.allowedPorts('192.0.2.1', 'prod/web')).toEqual(tcp(80));
  expect(model.allowedPorts('prod/web', { namespace: 'prod' })).toEqual(tcp(80));
  expect(model.allowedPorts('prod/web', '192.0.2.1')).toEqual(ALL);
});
