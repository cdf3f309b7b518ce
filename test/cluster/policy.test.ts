import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { InputProblem } from '../../src/core/index.js';
import { compilePolicies, diffPolicies } from '../../src/policy/index.js';
import { type ApiServer, startApiServer } from '../support/api-server.js';
import { networkPolicy, pod } from '../support/policy-objects.js';

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server?.stop());

/** Mostly a good value, so that many policies have no fault or just one. */
const mostly = (good: unknown[], odd: unknown[]) =>
  fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...good) },
    { weight: 1, arbitrary: fc.constantFrom(...odd) },
  );
const orOdd = (good: fc.Arbitrary<unknown>, odd: unknown[]) =>
  fc.oneof({ weight: 20, arbitrary: good }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
const object = (fields: Record<string, fc.Arbitrary<unknown>>, requiredKeys: string[] = []) =>
  orOdd(fc.record(fields, { requiredKeys }), [null, {}, [], 'text']);
const list = (item: fc.Arbitrary<unknown>) => orOdd(fc.array(item, { maxLength: 2 }), [null, {}, 'text']);

const value = mostly(['a', 'b', ''], [null, 'a b', '-a', 'a'.repeat(64), 1, true]);
const requirement = fc.oneof(
  object(
    {
      key: mostly(['app', 'a.b/c'], ['', 'a/b/c', 'A.b/c', null]),
      operator: mostly(['In', 'NotIn'], ['in', 'Gt', '']),
      values: orOdd(fc.tuple(value), [[], null, 'a']),
    },
    ['key', 'operator', 'values'],
  ),
  object(
    {
      key: fc.constant('app'),
      operator: fc.constantFrom('Exists', 'DoesNotExist'),
      values: mostly([[], null], [['a']]),
    },
    ['key', 'operator'],
  ),
);
const selector = object({ matchLabels: object({ app: value }), matchExpressions: list(requirement) });
const ipBlock = object(
  {
    cidr: mostly(
      ['10.0.0.0/8', '0.0.0.0/0', '10.1.2.3/8', '010.0.0.0/8'],
      ['10.0.0.1', '', '::/0', '10.0.0.0/33', null],
    ),
    except: list(mostly(['10.1.0.0/16', '10.0.0.1/32'], ['10.0.0.0/8', '11.0.0.0/16', 'fd00::/8', '', null])),
  },
  ['cidr'],
);
const peer = fc.oneof(
  { weight: 5, arbitrary: object({ podSelector: selector, namespaceSelector: selector }, ['podSelector']) },
  { weight: 5, arbitrary: object({ ipBlock }, ['ipBlock']) },
  { weight: 1, arbitrary: object({ ipBlock, namespaceSelector: selector }) },
);
const port = object({
  protocol: mostly(['TCP', 'UDP', 'SCTP', null], ['tcp', '', 'ICMP', 6]),
  port: mostly(
    [80, 1, 65535, 'http', 'a-1', null],
    [0, -1, 65536, 1.5, '80', '', 'a--b', '-a', 'HTTP', '1-1', 'a'.repeat(16), true],
  ),
  endPort: mostly([null, null, null, 80, 65535], [0, 79, 65536, '90']),
});
const spec = object({
  podSelector: selector,
  policyTypes: orOdd(fc.array(mostly(['Ingress', 'Egress'], ['ingress', '', null]), { maxLength: 3 }), [
    null,
    'Ingress',
  ]),
  ingress: list(object({ from: list(peer), ports: list(port) })),
  egress: list(object({ to: list(peer), ports: list(port) })),
});

const pods = ['a', 'b', ''].map((app, index) =>
  pod(`default/pod-${index}`, {
    labels: { app },
    ips: [`10.${index}.0.1`],
    ports: [{ name: 'http', containerPort: 8080 }],
  }),
);

test('we refuse just the NetworkPolicies that the server refuses, and read the rest as it stores them', async () => {
  const counts = { accepted: 0, refused: 0 };
  const property = fc.asyncProperty(spec, async (given) => {
    const sent = { ...networkPolicy('default/policy'), spec: given as object };
    const problems: InputProblem[] = [];
    const model = compilePolicies(
      { pods, networkPolicies: [sent] },
      { onInvalid: (problem) => problems.push(problem) },
    );
    const { status, body } = await server.create(sent, '?dryRun=All');
    expect(problems.length === 0, JSON.stringify([problems, body.message])).toBe(status === 201);
    if (status === 201)
      expect(diffPolicies(model, compilePolicies({ pods, networkPolicies: [body] }))).toEqual([]);
    counts[status === 201 ? 'accepted' : 'refused']++;
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(500);
});
