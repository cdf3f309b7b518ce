import { append, getOrCreate } from '../../internal/data/collections.js';
import { type PodSelection, selectionKey, soleNamespaceOf } from '../model/pod-selection.js';
import type { Direction, Rule } from '../model/policy.js';
import { areDisjoint } from '../model/selector-logic.js';
import type { Tier } from '../model/stack.js';
import type { LintedCluster } from './plugin.js';

/** Some rules of one direction, for a lint that asks whether pods have any of them. */
export class RuleSet {
  /** Their subjects, by the one namespace that each is confined to. `undefined` has the others. */
  private readonly subjectsByNamespace = new Map<string | undefined, PodSelection[]>();
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly rules: ReadonlySet<Rule>,
    private readonly direction: Direction,
    private readonly cluster: LintedCluster,
  ) {
    const subjects = new Set([...rules].flatMap((rule) => rule.subjects));
    for (const subject of subjects) append(this.subjectsByNamespace, soleNamespaceOf(subject), subject);
  }

  /**
   * Whether a selection has a pod to which none of the rules applies. If none of its pods is given, it is
   * true only if no rule could apply to one.
   */
  missesPodOf(selection: PodSelection): boolean {
    return getOrCreate(this.answers, selectionKey(selection), () => {
      const { cluster, direction } = this;
      const templates = cluster.templatesOf(selection).filter(({ hostNetwork }) => !hostNetwork);
      if (templates.length === 0)
        return this.subjectsNear(selection).every((subject) => areDisjoint(subject, selection));
      const hasRule = ({ rules, uncertainRules }: Tier): boolean =>
        (uncertainRules ?? rules).some((rule) => this.rules.has(rule));
      return templates.some((template) => !cluster.stackOf(template, direction).tiers.some(hasRule));
    });
  }

  private subjectsNear(selection: PodSelection): PodSelection[] {
    const namespace = soleNamespaceOf(selection);
    const keys = namespace === undefined ? [...this.subjectsByNamespace.keys()] : [undefined, namespace];
    return keys.flatMap((key) => this.subjectsByNamespace.get(key) ?? []);
  }
}
