import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { Problems, sortProblems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import { readCluster } from '../cluster/read-cluster.js';
import { readPluginOption } from '../kinds/plugin.js';
import { subtractRanges } from '../model/ranges.js';
import type { LintOptions } from '../model/types.js';
import { unlessIndex } from '../print/table.js';
import { LintContext } from './lint-context.js';
import { lintDnsEgress } from './lint-dns-egress.js';
import { lintDnsIngress } from './lint-dns-ingress.js';
import { lintHiddenRules } from './lint-hidden-rules.js';
import { lintReopenedExcepts, lintVoidedPolicies } from './lint-overlaps.js';
import { lintPorts } from './lint-ports.js';
import { lintPriorities } from './lint-priorities.js';
import { lintSelectors } from './lint-selectors.js';
import { lintServicePorts } from './lint-service-ports.js';
import { lintSpelling } from './lint-spelling.js';
import { lintStrayDashes } from './lint-stray-dashes.js';
import { readWrittenPolicies } from './written-policies.js';

/** Each gives findings on the policies as they were read. */
const LINTS = [
  lintSelectors,
  lintPorts,
  lintServicePorts,
  lintDnsEgress,
  lintDnsIngress,
  lintPriorities,
  lintHiddenRules,
  lintUnderPlugin,
];

/** Each makes notes on the NetworkPolicies as they are written. */
const WRITTEN_LINTS = [lintStrayDashes, lintSpelling, lintVoidedPolicies, lintReopenedExcepts];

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
export function lintPolicies(resources: Resources, options?: LintOptions): InputProblem[];
/** With one argument, so that it can be passed to `map`. */
export function lintPolicies(resources: Resources): InputProblem[];
export function lintPolicies(resources: Resources, options?: LintOptions): InputProblem[] {
  const plugin = readOptions(unlessIndex(options), readPluginOption);
  requireResources(resources);
  const problems = new Problems({ keepNotes: true });
  const cluster = readCluster(resources, problems, { plugin, podCidrs: undefined });
  const context = new LintContext(cluster);
  // A policy that was refused has failed closed, so its rules are not the ones that its author wrote.
  const refused = new Set(problems.found.map(({ object }) => object));
  const findings = LINTS.flatMap((lint) => lint(context)).filter(({ object }) => !refused.has(object));
  const written = new Problems({ keepNotes: true });
  const writtenPolicies = readWrittenPolicies(resources, context, refused, written);
  for (const lint of WRITTEN_LINTS) lint(writtenPolicies, context);
  const unmodelled = cluster.content.unmodelled.all.map(({ problem }) => problem);
  return sortProblems(
    problems.found.concat(problems.notes ?? [], unmodelled, written.notes ?? [], distinct(findings)),
  );
}

/** One written rule may have been read as several, and each of those may give the same finding. */
function distinct(findings: readonly InputProblem[]): InputProblem[] {
  const keyOf = ({ object, path, code, message }: InputProblem): string =>
    `${object} ${path} ${code} ${message}`;
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

function lintUnderPlugin(context: LintContext): InputProblem[] {
  return context.cluster.content.lint({
    podsOf: (selection) => subtractRanges(context.podsOf(selection), context.hostNetwork),
  });
}
