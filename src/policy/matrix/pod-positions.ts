import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { isPositive, type Requirement } from '../../labels/internal.js';
import {
  conditionKey,
  type LabelOwner,
  labelsOf,
  type PodCondition,
  passesTest,
  type SelectablePod,
  type TextTest,
} from '../model/pod-condition.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import {
  addToRanges,
  groupIntoRanges,
  intersectRanges,
  positionsWhere,
  pushRange,
  type Ranges,
  subtractRanges,
  uniteAllRanges,
} from '../model/ranges.js';
import { memoize, memoizeBy } from '../print/memoize.js';

/** The positions that have one label key. */
interface KeyPositions {
  readonly all: number[];
  readonly byValue: Map<string, number[]>;
}

/** The pods with each value that a requirement names, or with its key if it names none. */
interface NamedPods {
  readonly sets: readonly Ranges[];
  /** False if the requirement selects the other pods. */
  readonly areSelected: boolean;
}

/**
 * Finds the pods of a list that a selection selects, as ranges of positions. It combines the ranges of each
 * label, so a selection of all pods but one costs no more than a selection of one.
 */
export class PodPositions {
  /** The positions that have a pod. */
  readonly all: Ranges;
  private readonly byNamespace: ReadonlyMap<string, Ranges>;
  private readonly byKey = memoize((of: LabelOwner) => indexLabels(this.pods, of));

  constructor(private readonly pods: readonly (SelectablePod | undefined)[]) {
    this.all = positionsWhere(pods, (pod) => pod);
    this.byNamespace = groupIntoRanges(pods.keys(), (position) => pods[position]?.namespace.name);
  }

  inNamespace(name: string): Ranges {
    return this.byNamespace.get(name) ?? NO_ITEMS;
  }

  /** Equal selections give the very same set. */
  readonly selectedBy = memoizeBy(selectionKey, ({ namespaces, pods, where }: PodSelection): Ranges => {
    const isByName = typeof namespaces === 'string';
    const tests = pods.requirements.map((requirement) => this.lookUp('pod', requirement));
    for (const requirement of isByName ? NO_ITEMS : namespaces.requirements)
      tests.push(this.lookUp('namespace', requirement));
    // The requirement with the fewest ranges goes first, so that no step makes a long list.
    tests.sort((a, b) => countRanges(a) - countRanges(b));
    const found = tests.reduce(narrow, isByName ? this.inNamespace(namespaces) : this.all);
    return where ? this.meeting(where, found) : found;
  });

  /** The pods that any of the selections selects. */
  readonly selectedByAny = memoize((selections: readonly PodSelection[]) =>
    uniteAllRanges(selections.map(this.selectedBy)),
  );

  /** Those of some pods that meet a condition. */
  meeting(condition: PodCondition, among: Ranges): Ranges {
    switch (condition.type) {
      case 'allOf':
        return condition.conditions.reduce((found, part) => this.meeting(part, found), among);
      case 'anyOf':
        return uniteAllRanges(condition.conditions.map((part) => this.meeting(part, among)));
      case 'not':
        return subtractRanges(among, this.meeting(condition.condition, among));
      case 'label':
        return narrow(among, this.lookUp(condition.of, condition));
      default:
        return intersectRanges(among, this.passing(condition));
    }
  }

  private lookUp(of: LabelOwner, { key, operator, values }: Requirement): NamedPods {
    const found = this.byKey(of).get(key);
    const sets = values.length === 0 ? [found?.all] : values.map((value) => found?.byValue.get(value));
    return { sets: sets.filter((set) => set !== undefined), areSelected: isPositive(operator) };
  }

  private readonly passing = memoizeBy(conditionKey, (test: TextTest) => {
    const byValue = this.byKey(test.of).get(test.key)?.byValue ?? [];
    return uniteAllRanges([...byValue].flatMap(([value, found]) => (passesTest(test, value) ? [found] : [])));
  });
}

function narrow(among: Ranges, { sets, areSelected }: NamedPods): Ranges {
  const named = uniteAllRanges(sets.map((set) => intersectRanges(among, set)));
  return areSelected ? named : subtractRanges(among, named);
}

function countRanges({ sets }: NamedPods): number {
  return sets.reduce((count, { length }) => count + length / 2, 0);
}

function indexLabels(
  pods: readonly (SelectablePod | undefined)[],
  of: LabelOwner,
): Map<string, KeyPositions> {
  const byKey = new Map<string, KeyPositions>();
  for (const [position, pod] of pods.entries()) {
    const labels = pod ? labelsOf(pod, of) : NO_ITEMS;
    for (let index = 0; index < labels.length; index += 2) {
      const found = getOrCreate(byKey, labels[index] as string, newKeyPositions);
      // As in `labelValue`, the first of a repeated key counts.
      if (found.all.at(-1) === position) continue;
      pushRange(found.all, position, position);
      addToRanges(found.byValue, labels[index + 1] as string, position);
    }
  }
  return byKey;
}

function newKeyPositions(): KeyPositions {
  return { all: [], byValue: new Map() };
}
