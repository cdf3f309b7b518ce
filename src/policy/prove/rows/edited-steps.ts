import { append } from '../../../internal/data/collections.js';
import { type SideStep, withRuns } from '../rules/steps.js';

interface Pair {
  readonly steps: readonly [SideStep, SideStep];
  /** In each list, where its run starts. */
  readonly runs: readonly [number, number];
}

/**
 * The steps of two lists that the other list has too, in an order that decides alike. A connection whose
 * verdict differs must be decided, or passed on, by one of the other steps.
 */
export function unchangedSteps(earlier: readonly SideStep[], later: readonly SideStep[]): Set<SideStep> {
  const keyOf = ({ tier, action, formula }: SideStep): string => `${tier} ${action} ${formula.id}`;
  const unpaired = new Map<string, [SideStep, number][]>();
  for (const entry of withRuns(later).reverse()) append(unpaired, keyOf(entry[0]), entry);
  const pairs = withRuns(earlier).flatMap(([step, run]): Pair[] => {
    const match = unpaired.get(keyOf(step))?.pop();
    return match ? [{ steps: [step, match[0]], runs: [run, match[1]] }] : [];
  });
  // Order matters only between runs.
  pairs.sort((a, b) => a.runs[0] - b.runs[0] || a.runs[1] - b.runs[1]);
  return new Set(longestInOrder(pairs).flatMap(({ steps }) => steps));
}

/** The most pairs whose runs in the later list never go back, by patience sorting. */
function longestInOrder(pairs: readonly Pair[]): Pair[] {
  const tops: Pair[] = [];
  const previous = new Map<Pair, Pair | undefined>();
  for (const pair of pairs) {
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tops[middle] as Pair).runs[1] <= pair.runs[1]) low = middle + 1;
      else high = middle;
    }
    previous.set(pair, tops[low - 1]);
    tops[low] = pair;
  }
  const longest: Pair[] = [];
  for (let pair = tops.at(-1); pair; pair = previous.get(pair)) longest.push(pair);
  return longest;
}
