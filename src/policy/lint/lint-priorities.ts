import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { impliedNamespaceLabels } from '../../internal/read/label-list.js';
import type { ParsedSelector } from '../../labels/internal.js';
import { selectorOfLabels } from '../cluster/read-controller.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { Policy } from '../model/policy.js';
import { areDisjoint } from '../model/selector-logic.js';
import type { LintContext } from './lint-context.js';

/** Admin policies of one tier and priority that could select the same pod. */
export function lintPriorities({ policies }: LintContext): InputProblem[] {
  const byRank = new Map<string, Policy[]>();
  for (const policy of sortBy(
    policies.filter(({ tieGroup }) => tieGroup),
    ({ name }) => name,
  )) {
    append(byRank, `${policy.tieGroup?.tier} ${policy.tieGroup?.priority}`, policy);
  }
  return [...byRank.values()].flatMap((equal) => {
    const earlier = new EarlierSubjects();
    return equal.flatMap((policy) => {
      const [tied] = policy.subjects.flatMap((subject) => earlier.overlapping(subject) ?? []);
      for (const subject of policy.subjects) earlier.add({ policy, subject, position: earlier.size });
      if (tied === undefined) return [];
      const message = `${tied.policy.key} also has priority ${policy.tieGroup?.priority} and can select the same pods, so which of them wins is undefined; give them different priorities`;
      return [{ code: 'equal-priority', object: policy.key, path: 'spec.priority', message }];
    });
  });
}

interface Entry {
  readonly policy: Policy;
  readonly subject: PodSelection;
  readonly position: number;
}

/** The entries that require one of some values for a label, and those that do not. */
interface LabelEntries {
  readonly byValue: Map<string, Entry[]>;
  readonly others: Entry[];
  /** How many of all entries have been sorted into the two. */
  sorted: number;
}

/** Finds a subject that overlaps a given one. Subjects that require different values of a label are not tried. */
class EarlierSubjects {
  private readonly entries: Entry[] = [];
  private readonly byLabel = new Map<string, LabelEntries>();

  get size(): number {
    return this.entries.length;
  }

  add(entry: Entry): void {
    this.entries.push(entry);
  }

  /** The first that overlaps. */
  overlapping(subject: PodSelection): Entry | undefined {
    const overlaps = (entry: Entry): boolean => !areDisjoint(entry.subject, subject);
    const [first] = this.entries;
    if (first === undefined || overlaps(first)) return first;
    const choices = [...requiredValuesOf(subject)].map(([label, values]) => {
      const { byValue, others } = this.entriesOf(label);
      return [others, ...values.map((value) => byValue.get(value) ?? [])];
    });
    const sizeOf = (lists: readonly Entry[][]): number => lists.reduce((size, list) => size + list.length, 0);
    const fewest = choices.reduce(
      (best, lists) => (sizeOf(lists) < sizeOf(best) ? lists : best),
      [this.entries],
    );
    return fewest.flatMap((list) => list.find(overlaps) ?? []).sort((a, b) => a.position - b.position)[0];
  }

  private entriesOf(label: string): LabelEntries {
    const found = getOrCreate(
      this.byLabel,
      label,
      (): LabelEntries => ({ byValue: new Map(), others: [], sorted: 0 }),
    );
    for (const entry of this.entries.slice(found.sorted)) {
      const values = requiredValuesOf(entry.subject).get(label);
      if (values === undefined) found.others.push(entry);
      else for (const value of values) append(found.byValue, value, entry);
    }
    found.sorted = this.entries.length;
    return found;
  }
}

/** The values of each `In` requirement, by the label's owner and key. */
function requiredValuesOf({ namespaces, pods }: PodSelection): Map<string, readonly string[]> {
  const ofOwner = (owner: string, { requirements }: ParsedSelector) =>
    requirements
      .filter(({ operator }) => operator === 'In')
      .map(({ key, values }) => [`${owner} ${key}`, values] as const);
  const selector =
    typeof namespaces === 'string' ? selectorOfLabels(impliedNamespaceLabels(namespaces)) : namespaces;
  return new Map([...ofOwner('namespace', selector), ...ofOwner('pod', pods)]);
}
