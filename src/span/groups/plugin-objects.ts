import equal from 'fast-deep-equal';
import { addUnder, type Bucket, removeUnder } from '../../internal/data/bucket.js';
import { sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { PodSelection, SpanInput } from '../../policy/internal.js';
import { type Edit, type PluginObject, Removal, type StoredIdentity } from '../events/batch.js';

/** The part of a policy that decides its span. */
export interface PolicySubjects extends StoredIdentity {
  /** It applies to the pods that any of these selects. */
  readonly subjects: readonly PodSelection[];
}

/**
 * Stores the objects that a plugin reads, or that nobody does, and turns their edits into edits of policies'
 * subjects. A subject may refer to a group or a Service. Each policy is resolved again when an object that it
 * looked up is added, changed or removed.
 */
export class PluginObjects {
  /** For each key, the object in each API group that has it, sorted by group. */
  private readonly viewsByKey = new Map<string, PluginObject[]>();
  private readonly referencesByPolicy = new Map<string, ReadonlySet<string>>();
  private readonly policiesByReference = new Map<string, Bucket<string>>();
  private readonly unmodelledByKey = new Map<string, readonly InputProblem[]>();

  /** Gives an edit for each policy whose subjects may have changed. */
  apply(edits: readonly Edit<PluginObject>[]): Edit<PolicySubjects>[] {
    const inputsBefore = new Map<string, SpanInput | undefined>();
    for (const edit of edits) {
      if (!inputsBefore.has(edit.name)) inputsBefore.set(edit.name, this.activeView(edit.name)?.input);
      this.store(edit);
    }
    const results: Edit<PolicySubjects>[] = [];
    const stale = new Set(inputsBefore.keys());
    for (const [key, before] of inputsBefore) {
      const after = this.activeView(key)?.input;
      if (before?.type === 'policy' && after?.type !== 'policy')
        results.push(new Removal('', key, undefined));
      if (!equal(referenceOf(before), referenceOf(after)))
        for (const policy of this.policiesByReference.get(key) ?? NO_ITEMS) stale.add(policy);
    }
    for (const key of stale) {
      const subjects = this.resolve(key);
      if (subjects) results.push({ namespace: '', name: key, uid: undefined, subjects });
    }
    return results;
  }

  *all(): Iterable<PluginObject> {
    for (const views of this.viewsByKey.values()) yield* views;
  }

  /** Sorted by object and path, without repeats. */
  unmodelled(): InputProblem[] {
    const problems = [...this.unmodelledByKey.values()].flat();
    const byText = new Map(problems.map((one) => [`${one.object}\0${one.path}\0${one.message}`, one]));
    return sortBy([...byText], ([text]) => text).map(([, problem]) => ({ ...problem }));
  }

  private store(edit: Edit<PluginObject>): void {
    const views = this.viewsByKey.get(edit.name) ?? NO_ITEMS;
    const isReplaced = (view: PluginObject): boolean =>
      view.namespace === edit.namespace && (!(edit instanceof Removal) || edit.appliesTo(view));
    const next = views.filter((view) => !isReplaced(view)).concat(edit instanceof Removal ? NO_ITEMS : edit);
    if (next.length === 0) this.viewsByKey.delete(edit.name);
    else this.viewsByKey.set(edit.name, next.length > 1 ? sortBy(next, ({ namespace }) => namespace) : next);
  }

  /** Of an object that is read in two API groups, the last counts: `example.org`, and not `crd.example.org`. */
  private activeView(key: string): PluginObject | undefined {
    let active: PluginObject | undefined;
    for (const view of this.viewsByKey.get(key) ?? NO_ITEMS) if (view.input) active = view;
    return active;
  }

  /** Brings a key's references and unmodelled entries up to date. Gives its subjects if it is a policy. */
  private resolve(key: string): readonly PodSelection[] | undefined {
    const active = this.activeView(key);
    const references = new Set<string>();
    const lookUp = (reference: string): unknown => {
      references.add(reference);
      return referenceOf(this.activeView(reference)?.input);
    };
    const resolved = active?.input?.type === 'policy' ? active.input.subjects(lookUp) : undefined;
    this.setReferences(key, references);

    const unmodelled = [...(resolved?.unresolved ?? NO_ITEMS)];
    for (const view of this.viewsByKey.get(key) ?? NO_ITEMS)
      if (view === active || view.input === undefined) unmodelled.push(...view.unmodelled);
    if (unmodelled.length > 0) this.unmodelledByKey.set(key, unmodelled);
    else this.unmodelledByKey.delete(key);
    return resolved?.selections;
  }

  private setReferences(policy: string, references: ReadonlySet<string>): void {
    for (const key of this.referencesByPolicy.get(policy) ?? NO_ITEMS)
      removeUnder(this.policiesByReference, key, policy);
    for (const key of references) addUnder(this.policiesByReference, key, policy);
    if (references.size > 0) this.referencesByPolicy.set(policy, references);
    else this.referencesByPolicy.delete(policy);
  }
}

function referenceOf(input: SpanInput | undefined): unknown {
  return input?.type === 'reference' ? input.value : undefined;
}
