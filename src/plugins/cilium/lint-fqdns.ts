import type { InputProblem } from '../../internal/read/errors.js';
import { type LintedCluster, type Policy, type Rule, RuleSet } from '../../policy/internal.js';

/**
 * Cilium learns a name's addresses only from DNS replies that pass its proxy, which takes a `rules.dns` rule.
 */
export function lintFqdns(
  policies: readonly Policy[],
  dnsRules: ReadonlySet<Rule>,
  cluster: LintedCluster,
): InputProblem[] {
  const message =
    'matches nothing, since no rule lets Cilium see DNS replies; allow port 53 to the DNS pods with rules: { dns: [{ matchPattern: "*" }] }';
  const proxied = new RuleSet(dnsRules, cluster);
  return policies.flatMap(({ key, egress }) => {
    const byName = egress.filter(({ peers }) => peers[0]?.type === 'domainNames');
    const paths = byName
      .filter(({ subjects }) => subjects.some((subject) => proxied.missesPodOf(subject)))
      .map(({ path }) => path);
    return [...new Set(paths)].map((path) => ({
      code: 'fqdn-without-dns',
      object: key,
      path: `${path}.toFQDNs`,
      message,
    }));
  });
}
