import { compareText, getOrCreate } from '../../internal/data/collections.js';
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
    const subjects = this.index.matching(pod).sort(ascending);
    return getOrCreate(this.stacksBySubjects, `${pod.hostNetwork} ${subjects}`, () => {
      const positions = new Set(subjects.flatMap((number) => this.positionsBySubject[number] ?? []));
      const tiers = this.tiersOf([...positions].sort(ascending)).filter(
        ({ stage }) => !pod.hostNetwork || stage === 'namespace',
      );
      return tiers.length === 0 ? EMPTY_STACK : makeStack(tiers);
    });
  }

  /** Every rule and isolator, whichever pods it selects. */
  get all(): Stack {
    this.everything ??= makeStack(this.tiersOf(this.runs.map((_, position) => position)));
    return this.everything;
  }

  private tiersOf(positions: readonly number[]): Tier[] {
    const runs = positions.map((position) => this.runs[position] as Run);
    const tiers: Tier[] = [];
    for (let start = 0, end = 0; start < runs.length; start = end) {
      const { tier } = runs[start] as Run;
      while (end < runs.length && compareTiers((runs[end] as Run).tier, tier) === 0) end++;
      const key = positions.slice(start, end).join();
      tiers.push(getOrCreate(this.tiersByRuns, key, () => joinRuns(tier, runs.slice(start, end))));
    }
    return tiers;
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

function joinRuns(tier: TierId, runs: readonly Run[]): Tier {
  const isolators = runs.flatMap((run) => run.isolators).sort((a, b) => compareText(a.policy, b.policy));
  return makeTier(
    tier,
    runs.flatMap((run) => run.rules),
    isolators,
  );
}

function ascending(a: number, b: number): number {
  return a - b;
}
