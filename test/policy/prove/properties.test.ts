import fc from 'fast-check';
import { describe, test } from 'vitest';
import { objectKey } from '../../../src/core/index.js';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import type { PolicyOptions } from '../../../src/policy/index.js';
import { antreaObjects } from '../../support/antrea-clusters.js';
import { calicoObjects } from '../../support/calico-clusters.js';
import { ciliumObjects } from '../../support/cilium-clusters.js';
import { membersWithAccounts } from '../../support/plugin-clusters.js';
import { oneOf, partial, policies, policyOptions } from '../../support/policy-clusters.js';
import {
  connectionSets,
  edits,
  podFilters,
  RUNS,
  surroundings,
  tryCoverage,
  tryDiff,
  tryExposure,
  tryKeys,
  trySearches,
} from '../../support/proof-trials.js';

const podCidrs = oneOf(['10.0.0.0/24'], ['10.0.0.0/30', 'fd00::/120']);

describe.each([
  { name: "Kubernetes' four kinds", plugin: undefined, own: fc.constant([]) },
  { name: 'Cilium', plugin: cilium(), own: ciliumObjects },
  { name: 'Calico', plugin: calico(), own: calicoObjects },
  { name: 'Antrea', plugin: antrea(), own: antreaObjects },
])('$name, against check on each connection', ({ name, plugin, own }) => {
  const objects = fc.tuple(surroundings, policies, own).map((lists) => lists.flat() as any[]);
  const options = partial({
    podCidrs,
    ...(!plugin && { ipBlocks: oneOf('any-address', 'outside-only') }),
  }).map((given): PolicyOptions => ({ ...given, plugin }));

  test('a search gives a true witness, or there is none', () => {
    fc.assert(fc.property(objects, options, connectionSets, trySearches), RUNS);
  });

  test('the rows of an exposure are exact, and miss nothing', () => {
    fc.assert(fc.property(objects, options, podFilters, tryExposure), RUNS);
  });

  test('the rows of a diff are exact, and miss nothing', () => {
    fc.assert(fc.property(edits(objects), options, fc.constant({}), tryDiff), RUNS);
  });

  test('so are those of a diff from a model with other options and no plugin', () => {
    const earlier = policyOptions.map((given) => ({ ...given, plugin: undefined }));
    const states = fc.tuple(surroundings, policies, own).map(([around, plain, added]): [any[], any[]] => [
      [...around, ...plain],
      [...around, ...plain.slice(1), ...added],
    ]);
    fc.assert(fc.property(states, options, earlier, tryDiff), {
      ...RUNS,
      numRuns: Math.ceil(RUNS.numRuns / 2),
    });
  });

  test('a key has the verdicts that check gives it', () => {
    const given = fc.tuple(membersWithAccounts(), policies, own).map((lists) => lists.flat());
    const chosen = plugin ? fc.constant({ plugin }) : policyOptions;
    fc.assert(fc.property(given, chosen, tryKeys), RUNS);
  });

  test('coverage is what deleting each rule does', () => {
    const property = fc.property(objects, options, (given, chosen) => {
      // Under Antrea, deleting a rule would also move the later ones past those of equal priority.
      const untied = given.map((one, index) =>
        name === 'Antrea' && one.spec?.priority ? { ...one, spec: { ...one.spec, priority: index } } : one,
      );
      tryCoverage(untied, chosen, (policy, rule) =>
        untied.map((one) => (objectKey(one) === policy ? withoutRule(one, rule) : one)),
      );
    });
    fc.assert(property, { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 2) });
  });
});

/** Deletes a rule, and keeps the directions that the policy isolates where a field says which. */
function withoutRule(policy: any, path: string) {
  const copy = JSON.parse(JSON.stringify(policy));
  const { spec, apiVersion = '', kind } = copy;
  const hasEgress = spec?.egress?.length > 0;
  if (apiVersion.startsWith('projectcalico') && !spec.types?.length) {
    spec.types = hasEgress ? [...(spec.ingress?.length ? ['Ingress'] : []), 'Egress'] : ['Ingress'];
  } else if (kind === 'NetworkPolicy' && !apiVersion && !spec.policyTypes?.length) {
    spec.policyTypes = hasEgress ? ['Ingress', 'Egress'] : ['Ingress'];
  }
  const steps = path.match(/\w+/g) as string[];
  const index = Number(steps.pop());
  steps.reduce((value, step) => value[step], copy).splice(index, 1);
  // Cilium drops the whole object if one spec has no rule.
  const hasRule = (one: any) =>
    ['ingress', 'egress', 'ingressDeny', 'egressDeny'].some((list) => one[list]?.length > 0);
  if (copy.specs) copy.specs = copy.specs.filter(hasRule);
  // Antrea needs `appliedTo` on the spec if there is no rule to have it.
  if (apiVersion.includes('antrea') && !hasRule(spec)) spec.appliedTo ??= [{ podSelector: {} }];
  return copy;
}
