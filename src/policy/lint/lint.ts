import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { Problems, sortProblems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import { readCluster } from '../cluster/read-cluster.js';
import { readPluginOption } from '../kinds/plugin.js';
import type { LintOptions } from '../model/types.js';
import { LintContext, serviceTemplatesOf } from './lint-context.js';
import { lintDns } from './lint-dns.js';
import { lintHiddenRules, lintPriorities } from './lint-order.js';
import { lintPorts } from './lint-ports.js';
import { lintSelectors } from './lint-selectors.js';

const LINTS = [lintSelectors, lintPorts, lintDns, lintPriorities, lintHiddenRules, lintUnderPlugin];

/**
 * Finds the mistakes in policies that the API server would store without a word, and reports what it would
 * refuse in place of throwing. Findings are coded, and sorted by object. They include the entries of
 * `unmodelled()`.
 *
 * The resources may be one application's alone: a selector that reaches beyond them is not reported.
 *
 * @example lintPolicies({ networkPolicies: [{ metadata: { name: 'db' }, spec: { ingress: [{ form: [] }] } }] })[0]?.code
 * // 'unknown-field'
 */
export function lintPolicies(resources: Resources, options?: LintOptions): InputProblem[] {
  const plugin = readOptions(options, readPluginOption);
  requireResources(resources);
  const problems = new Problems({ keepNotes: true });
  const cluster = readCluster(resources, problems, { plugin, podCidrs: undefined });
  const context = new LintContext(cluster, serviceTemplatesOf(cluster));
  // A policy that was refused has failed closed, so its rules are not the ones that its author wrote.
  const refused = new Set(problems.found.map(({ object }) => object));
  const findings = LINTS.flatMap((lint) => lint(context)).filter(({ object }) => !refused.has(object));
  const unmodelled = cluster.content.unmodelled.all.map(({ problem }) => problem);
  return sortProblems(problems.found.concat(problems.notes ?? [], unmodelled, findings));
}

function lintUnderPlugin(context: LintContext): InputProblem[] {
  const { cluster } = context;
  return cluster.content.lint({
    templatesOf: (selection) => context.templatesOf(selection),
    stackOf: (template, direction) => cluster.stackOf({ template }, direction),
  });
}
