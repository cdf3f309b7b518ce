import { append, compareText } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { SelectablePod } from './pod-condition.js';
import type { PodSelection } from './pod-selection.js';
import type { Direction } from './policy.js';
import { SelectionIndex } from './selection-index.js';

export type UnmodelledCode =
  'unmodelled-kind' | 'unmodelled-field' | 'unresolved-reference' | 'ignored-by-plugin';

/** A policy, field or reference that verdicts do not take into account. */
export interface Unmodelled {
  readonly problem: InputProblem;
  /** What is not read, as canonical text, so that two models can tell whether it differs. */
  readonly content: string;
  /**
   * The sides that it could change in any way. Absent if there are none, or if its effect is given by uncertain rules.
   */
  readonly sides: UnknownSides | undefined;
}

export interface UnknownSides {
  /** Whose sides: those of some pods, of nodes, of every end that is no pod, or of one entity. */
  readonly ends: readonly PodSelection[] | 'nodes' | 'non-pods' | 'ingress' | 'health';
  readonly directions: readonly Direction[];
  /** Set if it can only deny, and so cannot change a side that already denies. */
  readonly onlyDenies?: boolean;
}

/** A cluster's entries, indexed by the ends whose sides they could change. */
export class UnmodelledIndex {
  /** The entries for ends that are not pods. */
  readonly ofOthers: readonly Unmodelled[];
  private readonly byObject = new Map<string | undefined, Unmodelled[]>();
  private readonly byPods = new SelectionIndex<Unmodelled>();

  /**
   * `all` is sorted by object and path. `support` has the Tiers, groups and network sets that the unread
   * policies could use. They have no effect by themselves, so only a diff looks at them.
   */
  constructor(
    readonly all: readonly Unmodelled[],
    readonly support: readonly Unmodelled[] = NO_ITEMS,
  ) {
    this.ofOthers = all.filter(({ sides }) => typeof sides?.ends === 'string');
    for (const entry of all) {
      append(this.byObject, entry.problem.object, entry);
      const ends = entry.sides?.ends;
      if (typeof ends === 'object') for (const selection of ends) this.byPods.add(selection, entry);
    }
  }

  ofObject(key: string): readonly Unmodelled[] {
    return this.byObject.get(key) ?? NO_ITEMS;
  }

  /** The entries that could change a pod's sides in any way. */
  ofPod(pod: SelectablePod): Unmodelled[] {
    return this.byPods.matching(pod);
  }
}

/** By object, and then by path. */
export function compareProblems(a: InputProblem, b: InputProblem): number {
  return (
    compareText(a.object ?? '', b.object ?? '') ||
    compareText(a.path, b.path) ||
    compareText(a.message, b.message)
  );
}
