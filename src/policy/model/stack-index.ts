import { getOrCreate } from '../../internal/data/collections.js';
import type { SelectablePod } from './pod-condition.js';
import { selectionKey } from './pod-selection.js';
import {
  compareTiers,
  type Direction,
  type Isolator,
  type Policy,
  type PolicyScope,
  type Rule,
  type Subject,
  type TierId,
} from './policy.js';
import { SelectionIndex } from './selection-index.js';
import { EMPTY_STACK, makeStack, makeTier, type Stack, type Tier } from './stack.js';

/** Consecutive rules and isolators of a policy that have the same subjects and tier. */
interface Run {
  readonly subjects: readonly Subject[];
  readonly tier: TierId;
  readonly rules: Rule[];
  readonly isolators: Isolator[];
}

/** Finds the rules and isolators of one direction that select a pod, and arranges them in tiers. */
export class StackIndex {
  /** Sorted by tier, and then in written order. */
  private readonly runs: readonly Run[];
  /** Gives a number for each distinct subject. */
  private readonly index = new SelectionIndex<number>();
  /** For each such number, the positions in `runs` that have that subject. */
  private readonly positionsBySubject: number[][] = [];
  /** Pods share a stack if the same subjects select them. */
  private readonly stacksBySubjects = new Map<string, Stack>();
  /** Pods share a tier if the same runs select them, so admin rules are not copied for each pod. */
  private readonly tiersByRuns = new Map<string, Tier>();
  private everything: Stack | undefined = undefined;

  constructor(policies: readonly Policy[], direction: Direction) {
    this.runs = policies
      .flatMap((policy) => runsOf(policy, direction))
      .sort((a, b) => compareTiers(a.tier, b.tier));
    const numbersByKey = new Map<string, number>();
    this.runs.forEach(({ subjects }, position) => {
      for (const subject of subjects) {
        const number = getOrCreate(numbersByKey, selectionKey(subject), () => {
          this.index.add(subject, numbersByKey.size);
          return this.positionsBySubject.push([]) - 1;
        });
        this.positionsBySubject[number]?.push(position);
      }
    });
  }

  /** Only the `namespace` stage can select a host-network pod. */
  stackOf(pod: SelectablePod & { readonly hostNetwork: boolean }): Stack {
    const subjects = this.index.matching(pod);
    if (subjects.length === 0) return EMPTY_STACK;
    const stack = getOrCreate(this.stacksBySubjects, subjects.sort(ascending).join(), () => {
      const positions: number[] = [];
      for (const subject of subjects)
        for (const position of this.positionsBySubject[subject] ?? []) positions.push(position);
      return makeStack(this.tiersOf(positions.sort(ascending)));
    });
    return pod.hostNetwork ? makeStack(stack.tiers.filter(({ stage }) => stage === 'namespace')) : stack;
  }

  /** Every rule and isolator, whichever pods it selects. */
  get all(): Stack {
    this.everything ??= makeStack(this.tiersOf(this.runs.map((_, position) => position)));
    return this.everything;
  }

  /** `positions` are ascending, and may repeat. */
  private tiersOf(positions: readonly number[]): Tier[] {
    const groups: { readonly tier: TierId; readonly positions: number[] }[] = [];
    for (const position of positions) {
      const { tier } = this.runs[position] as Run;
      const last = groups.at(-1);
      if (last === undefined || compareTiers(last.tier, tier) !== 0)
        groups.push({ tier, positions: [position] });
      else if (last.positions.at(-1) !== position) last.positions.push(position);
    }
    return groups.map((group) =>
      getOrCreate(this.tiersByRuns, group.positions.join(), () => this.joinRuns(group.tier, group.positions)),
    );
  }

  private joinRuns(tier: TierId, positions: readonly number[]): Tier {
    const rules: Rule[] = [];
    const isolators: Isolator[] = [];
    for (const position of positions) {
      const run = this.runs[position] as Run;
      for (const rule of run.rules) rules.push(rule);
      for (const isolator of run.isolators) isolators.push(isolator);
    }
    // A list that was grown has room to spare, and a cluster keeps these for each set of pods.
    return makeTier(tier, rules.slice(), isolators.slice());
  }
}

function runsOf(policy: Policy, direction: Direction): Run[] {
  const runs: Run[] = [];
  const runFor = ({ subjects, tier }: PolicyScope): Run => {
    const last = runs.at(-1);
    if (last?.subjects === subjects && last.tier === tier) return last;
    const run = { subjects, tier, rules: [], isolators: [] };
    runs.push(run);
    return run;
  };
  for (const rule of policy[direction]) runFor(rule).rules.push(rule);
  for (const isolator of policy.isolators) {
    if (isolator.direction === direction) runFor(isolator).isolators.push(isolator);
  }
  return runs;
}

function ascending(a: number, b: number): number {
  return a - b;
}
