import { append, getOrCreate } from '../../internal/data/collections.js';
import { type PodSelection, selectionKey, soleNamespaceOf } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { type Ranges, subtractRanges, uniteAllRanges } from '../model/ranges.js';
import { areDisjoint } from '../model/selector-logic.js';
import type { LintedCluster } from './plugin.js';

/** Some rules of one direction, for a lint that asks whether pods have any of them. */
export class RuleSet {
  /** Their subjects, by the one namespace that each is confined to. `undefined` has the others. */
  private readonly subjectsByNamespace = new Map<string | undefined, PodSelection[]>();
  private readonly answers = new Map<string, boolean>();
  /** The given pods to which any of them applies. */
  private readonly pods: Ranges;

  constructor(
    rules: Iterable<Rule>,
    private readonly cluster: LintedCluster,
  ) {
    const subjects = new Set([...rules].flatMap((rule) => rule.subjects));
    for (const subject of subjects) append(this.subjectsByNamespace, soleNamespaceOf(subject), subject);
    this.pods = uniteAllRanges([...subjects].map(cluster.podsOf));
  }

  /**
   * Whether a selection has a pod to which none of the rules applies. If none of its pods is given, it is
   * true only if no rule could apply to one.
   */
  missesPodOf(selection: PodSelection): boolean {
    return getOrCreate(this.answers, selectionKey(selection), () => {
      const selected = this.cluster.podsOf(selection);
      return selected.length === 0
        ? this.subjectsNear(selection).every((subject) => areDisjoint(subject, selection))
        : subtractRanges(selected, this.pods).length > 0;
    });
  }

  private subjectsNear(selection: PodSelection): PodSelection[] {
    const namespace = soleNamespaceOf(selection);
    const keys = namespace === undefined ? [...this.subjectsByNamespace.keys()] : [undefined, namespace];
    return keys.flatMap((key) => this.subjectsByNamespace.get(key) ?? []);
  }
}
