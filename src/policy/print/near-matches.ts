import { append, compareText } from '../../internal/data/collections.js';

const MOST_MATCHES = 5;
const LONGEST_NAME = 400;

/** The names of the candidates whose spelling is near to a text, the nearest first. */
export function nearMatches<T>(
  text: string,
  candidates: Iterable<T>,
  nameOf: (candidate: T) => string,
  spellingOf: (candidate: T) => string = nameOf,
): string[] {
  if (text === '' || text.length > LONGEST_NAME) return [];
  const wanted = text.toLowerCase();
  const limit = Math.min(3, Math.ceil(wanted.length / 6));
  const found: { name: string; distance: number }[] = [];
  for (const candidate of candidates) {
    const spelling = spellingOf(candidate).toLowerCase();
    const distance = editDistance(wanted, spelling, limit);
    // A name that starts with the text, as a pod's does with its workload's, ranks just after any typo.
    if (distance <= limit || spelling.startsWith(wanted)) found.push({ name: nameOf(candidate), distance });
  }
  return found.sort((a, b) => a.distance - b.distance || compareText(a.name, b.name)).map(({ name }) => name);
}

/**
 * How many letters must be added, dropped, changed or swapped. A distance over `limit` is given as `limit +
 * 1`.
 */
export function editDistance(a: string, b: string, limit: number, aAt = 0, bAt = 0): number {
  if (Math.abs(a.length - aAt - (b.length - bAt)) > limit) return limit + 1;
  let i = aAt;
  let j = bAt;
  for (; i < a.length && a[i] === b[j]; i++) j++;
  if (i === a.length || j === b.length) return a.length - i + (b.length - j);
  if (limit === 0) return 1;
  const isSwap = a[i] === b[j + 1] && a[i + 1] === b[j];
  const after = (skipA: number, skipB: number): number => editDistance(a, b, limit - 1, i + skipA, j + skipB);
  return 1 + Math.min(after(1, 1), after(1, 0), after(0, 1), isSwap ? after(2, 2) : limit);
}

/** The end of a message that offers near matches, or else the fallback. */
export function suggest(matches: readonly string[], fallback: string): string {
  const few = [...new Set(matches)].slice(0, MOST_MATCHES);
  return few.length > 0 ? `did you mean ${few.join(' or ')}?` : fallback;
}

/**
 * Whether two names are one key stroke apart, and not siblings such as `team-a` and `team-b`, or `eu1-db`
 * and `eu2-db`.
 */
function isTypo(a: string, b: string): boolean {
  if (a.length <= 3 || editDistance(a, b, 1) !== 1) return false;
  return a.slice(0, -1) !== b.slice(0, -1) && a.replace(/\d/g, '') !== b.replace(/\d/g, '');
}

/** Finds the names of which a text could be a typo. Two such names are equal once each loses at most a letter. */
export class TypoIndex {
  private readonly namesByShortening = new Map<string, string[]>();

  constructor(names: Iterable<string>) {
    for (const name of names)
      for (const short of shortenings(name)) append(this.namesByShortening, short, name);
  }

  /** The first such name in sorted order. */
  nearest(text: string): string | undefined {
    const candidates = shortenings(text).flatMap((short) => this.namesByShortening.get(short) ?? []);
    return candidates.filter((name) => isTypo(name, text)).sort()[0];
  }
}

/** A name, and each way to drop one letter from it. */
function shortenings(name: string): string[] {
  if (name.length > LONGEST_NAME) return [];
  return [name, ...Array.from(name, (_, index) => name.slice(0, index) + name.slice(index + 1))];
}
