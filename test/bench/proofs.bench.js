// Proofs on real and generated policies, as times `JSON.parse` of the platform's objects. Each figure includes
// translating the compiled model, since nothing is kept between calls. A pattern as an argument picks figures by name.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  collectResources,
  compilePolicies,
  diffAccess,
  exposureOf,
  findAllowed,
  findDenied,
  ruleCoverage,
} from '../../dist/index.js';
import { bestTimes, cpuTime, report } from './measure.js';
import { grants, mesh, pigeons, platformObjects, policy, tenants } from './proof-models.js';

const cases = process.env.KUBE_PRIMITIVES_CASES ?? resolve(import.meta.dirname, '../../../shared/cases');
const platform = JSON.parse(readFileSync(resolve(cases, 'proofs/platform.json'), 'utf8'));
const compile = (objects) => compilePolicies(collectResources(objects));

const text = JSON.stringify(platformObjects(platform));
const [unit] = bestTimes([() => JSON.parse(text)], 20);
report("the unit: JSON.parse of the platform's objects", unit, { unit: 'ms' });

/** The best of three runs, or of one if that takes over two seconds. The target is a tenth of the limit. */
function measure(name, limit, isLimit, work) {
  if (!new RegExp(process.argv[2] ?? '').test(name)) return;
  let detail;
  const run = () =>
    cpuTime(() => {
      detail = work();
    });
  const first = run();
  const ratio = (first > 2000 ? first : Math.min(first, run(), run())) / unit;
  const target = isLimit ? `; target ≤ ${limit / 10} ${ratio <= limit / 10 ? 'met' : 'missed'}` : '';
  report(name, ratio, { atMost: limit, target: !isLimit, detail: `${detail}${target}` });
}

const ADMIN_RULE = {
  apiVersion: 'policy.networking.k8s.io/v1alpha1',
  kind: 'AdminNetworkPolicy',
  metadata: { name: 'no-ssh' },
  spec: {
    priority: 1,
    subject: { namespaces: {} },
    ingress: [
      {
        action: 'Deny',
        from: [{ pods: { namespaceSelector: {}, podSelector: { matchLabels: { risky: 'yes' } } } }],
      },
    ],
  },
};

const newPolicy = (namespace) =>
  policy(namespace, 'new', {
    podSelector: { matchLabels: { role: 'new' } },
    ingress: [
      {
        from: [{ namespaceSelector: {}, podSelector: { matchLabels: { role: 'caller' } } }],
        ports: [{ port: 8080 }],
      },
    ],
  });

function splitInTwo(object) {
  if (object.kind !== 'NetworkPolicy') return [object];
  const { metadata, spec } = object;
  return ['Exists', 'DoesNotExist'].map((operator, half) => {
    const matchExpressions = [...(spec.podSelector?.matchExpressions ?? []), { key: 'half', operator }];
    return policy(metadata.namespace, `${metadata.name}-${half}`, {
      ...spec,
      podSelector: { ...spec.podSelector, matchExpressions },
    });
  });
}

for (const [name, objects, open] of [
  ['platform', platformObjects(platform), platform.openToOutside],
  ['tenants', tenants(), []],
  ['grants', grants(), []],
  ['mesh', mesh(), []],
]) {
  const model = compile(objects);
  const isLimit = name === 'platform' || name === 'tenants';
  const names = objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  const closed = names.filter((one) => !open.includes(one)).map((namespace) => ({ namespace }));
  const diffTo = (later, expected) => {
    const after = compile(later);
    return () => {
      const { length } = diffAccess(model, after);
      assert(expected(length), `${name}: ${length} rows`);
      return `${length} rows`;
    };
  };

  measure(`${name}: nothing outside reaches the closed namespaces`, 250, true, () => {
    assert.equal(findAllowed(model, { from: { outside: true }, to: closed }), undefined);
    for (const namespace of open) assert(findAllowed(model, { from: { outside: true }, to: { namespace } }));
    return `${closed.length} closed, ${open.length} open`;
  });
  measure(
    `${name}: diff for one new policy`,
    300,
    true,
    diffTo([...objects, newPolicy(names[0])], (rows) => rows > 0),
  );
  measure(
    `${name}: diff for one new admin rule`,
    1400,
    isLimit,
    diffTo([...objects, ADMIN_RULE], (rows) => rows === 1),
  );
  measure(`${name}: exposure of every pod`, 600, isLimit, () => `${exposureOf(model).length} rows`);
  measure(
    `${name}: diff with each policy split in two`,
    1300,
    isLimit,
    diffTo(objects.flatMap(splitInTwo), (rows) => rows === 0),
  );
  measure(`${name}: a witness for each rule`, 800, isLimit, () => {
    const rules = ruleCoverage(model, []);
    return `${rules.filter(({ witness }) => witness).length} of ${rules.length} rules have one`;
  });
}

// With no default deny, each policy also isolates its own pods, so a row has 1,000 more exceptions.
for (const [name, make] of Object.entries({ grants, mesh })) {
  const objects = make({ hasDefaultDeny: false });
  const [before, after] = [objects, [...objects, newPolicy('shared')]].map(compile);
  measure(
    `${name}, no default deny: diff for one new policy`,
    300,
    true,
    () => `${diffAccess(before, after).length} rows`,
  );
}

const loft = compile(pigeons(12));
measure('13 pigeons in 12 holes', 900, true, () => {
  try {
    assert.equal(findDenied(loft, { from: { outside: true }, to: { namespace: 'loft' } }), undefined);
    return 'proved';
  } catch (error) {
    assert.equal(error.problems?.[0].code, 'too-complex');
    return 'too-complex';
  }
});
