/** An intersection with a list this short is not worth remembering. */
const SHORT_LIST = 8;

/** Intersects lists that never change. It takes time in the shorter one, and once for each long pair. */
export class Intersections<T> {
  private readonly sets = new WeakMap<readonly T[], ReadonlySet<T>>();
  private readonly results = new WeakMap<readonly T[], WeakMap<readonly T[], readonly T[]>>();

  of(a: readonly T[], b: readonly T[]): readonly T[] {
    if (a.length > b.length) return this.of(b, a);
    if (a.length === 0 || a === b) return a;
    const known = this.results.get(a)?.get(b);
    if (known) return known;
    const set = this.sets.get(b) ?? new Set(b);
    this.sets.set(b, set);
    const common = a.filter((item) => set.has(item));
    if (a.length > SHORT_LIST) this.results.set(a, (this.results.get(a) ?? new WeakMap()).set(b, common));
    return common;
  }
}
