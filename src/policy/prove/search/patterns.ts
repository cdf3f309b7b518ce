// Patterns of text. `*` is any characters but dots, `**` is any characters, and either may be none.
import { getOrCreate } from '../../../internal/data/collections.js';
import type { Format } from '../../../internal/kube/formats.js';
import { Budget } from './budget.js';

const MOST_STEPS = 3_000_000;
const ADVICE = 'too many text patterns test the same name';

/** The characters of names and label values. Those of one group differ only if a pattern spells them. */
const CHARACTER_GROUPS = [
  'abcdefghijklmnopqrstuvwxyz',
  '123456789',
  '0',
  '.',
  '-',
  '_',
  'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
];

/** A position in a pattern that is read from its end. `token` is `undefined` once all of it is read. */
interface Position {
  readonly id: number;
  readonly token: string | undefined;
  readonly next: Position | undefined;
}

/** Tells which of some patterns a text fits, by reading the text backwards: most patterns fix its end. */
export class PatternMatcher {
  private readonly start: readonly Position[];
  /** The pattern that each final position belongs to. */
  private readonly patternsByEnd = new Map<Position, string>();
  private readonly afterStep = new Map<readonly Position[], Map<string, readonly Position[]>>();
  private readonly states = new Map<string, readonly Position[]>();
  private readonly budget = new Budget(MOST_STEPS, ADVICE);

  constructor(patterns: Iterable<string>) {
    let count = 0;
    const firsts = [...patterns].map((pattern) => {
      let position: Position = { id: count++, token: undefined, next: undefined };
      this.patternsByEnd.set(position, pattern);
      for (const token of pattern.match(/\*\*+|./gs) ?? []) position = { id: count++, token, next: position };
      return position;
    });
    this.start = this.stateOf(firsts);
  }

  /** The patterns that a text fits. */
  match(text: string): string[] {
    return this.patternsIn([...text].reduceRight((state, last) => this.step(state, last), this.start));
  }

  /**
   * Texts of the format: for each combination of patterns that a text can fit, two that fit just those, or
   * the only one. Any other text behaves like one of them.
   */
  samples(format: Format): string[] {
    const samples: string[] = [];
    const counts = new Map<string, number>();
    const visits = new Map<readonly Position[], Map<string, number>>();
    const queue: [text: string, state: readonly Position[]][] = [['', this.start]];
    for (const [text, state] of queue) {
      if (format.accepts(text) && countUp(counts, this.patternsIn(state).join(' ')) <= 2) {
        samples.push(text);
      }
      for (const first of charactersFor(state)) {
        this.budget.spend(4);
        const longer = first + text;
        if (!format.accepts(longer) && !format.accepts(`a${longer}`) && !format.accepts(`1${longer}`))
          continue;
        const next = this.step(state, first);
        // Whether the format allows a character depends only on the kind of its neighbour.
        const kind = /[a-z1-9]/i.test(first) ? 'letter or digit' : first;
        const seen = getOrCreate(visits, next, () => new Map<string, number>());
        if (countUp(seen, kind) <= 2) queue.push([longer, next]);
      }
    }
    return samples;
  }

  private patternsIn(state: readonly Position[]): string[] {
    return state.flatMap((position) => this.patternsByEnd.get(position) ?? []);
  }

  private step(state: readonly Position[], character: string): readonly Position[] {
    const known = getOrCreate(this.afterStep, state, () => new Map<string, readonly Position[]>());
    return getOrCreate(known, character, () => {
      this.budget.spend(state.length);
      const reached = state.flatMap((position) => {
        if (!isWildcard(position)) return position.token === character ? (position.next ?? []) : [];
        return character !== '.' || position.token !== '*' ? position : [];
      });
      return this.stateOf(reached);
    });
  }

  /** The positions, with those past a wildcard that matches nothing. Equal states are one object. */
  private stateOf(positions: readonly Position[]): readonly Position[] {
    const all = new Set(positions);
    for (const position of all) if (position.next && isWildcard(position)) all.add(position.next);
    const state = [...all].sort((a, b) => a.id - b.id);
    return getOrCreate(this.states, state.map(({ id }) => id).join(), () => state);
  }
}

function isWildcard({ token }: Position): boolean {
  return token?.startsWith('*') === true;
}

/** The characters that a state tells apart, and two of each group to stand for the rest. */
function charactersFor(state: readonly Position[]): Set<string> {
  const asked = new Set(state.flatMap((position) => (isWildcard(position) ? [] : (position.token ?? []))));
  const spare = CHARACTER_GROUPS.flatMap((characters) =>
    [...characters].filter((one) => !asked.has(one)).slice(0, 2),
  );
  return new Set([...spare, ...asked]);
}

function countUp(counts: Map<string, number>, key: string): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}
