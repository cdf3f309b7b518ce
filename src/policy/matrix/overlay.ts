// A thousand rules may each apply to nearly all of a thousand pods. A list of rules for each pod would then
// have a million entries. So each pod gets a tree of its rules, and pods share the subtrees that are equal:
//
//     position   0    1    2    3          position 0 has ((a b) c)
//     item a     ●────●────●────●          position 1 has ((a b) d), with the same (a b)
//     item b     ●────●         ●          position 2 has (a d)
//     item c     ●
//     item d          ●────●

import { combineByHalves, firstIndexWhere, getOrCreate } from '../../internal/data/collections.js';
import { countInRanges, type Ranges, sameRanges } from '../model/ranges.js';
import { memoize } from '../print/memoize.js';

/** Some items, in their given order. Positions that have the same items have the very same tree. */
export type ItemTree<T> = ItemLeaf<T> | ItemPair<T>;

interface ItemLeaf<T> {
  readonly item: T;
  /** How many positions have this tree, as the whole of theirs or as a part. */
  width: number;
}

interface ItemPair<T> {
  readonly earlier: ItemTree<T>;
  readonly later: ItemTree<T>;
  width: number;
}

/** Consecutive positions that have the same items. */
export interface Stretch<T> {
  readonly first: number;
  readonly last: number;
  readonly tree: ItemTree<T>;
}

/** Consecutive items that have the same positions. */
interface Layer<T> {
  readonly items: T[];
  readonly positions: Ranges;
}

/** For items that each cover some positions: the items at each position, ascending. Positions with none are left out. */
export function overlay<T>(items: readonly T[], positionsOf: (item: T) => Ranges): Stretch<T>[] {
  // The rules of one policy have the same positions. One layer for them all reads those ranges only once.
  const layers: Layer<T>[] = [];
  for (const item of items) {
    const positions = positionsOf(item);
    const last = layers.at(-1);
    if (last && sameRanges(last.positions, positions)) last.items.push(item);
    else layers.push({ items: [item], positions });
  }
  return combineByHalves(layers, stretchesOf, merge) ?? [];
}

/** Lays overlays over each other, in order. Each tree of theirs becomes one item, which `itemOf` makes. */
export function overlayTrees<T, U>(
  overlays: readonly Stretch<T>[][],
  itemOf: (tree: ItemTree<T>) => U,
): Stretch<U>[] {
  const leafOf = memoize((tree: ItemTree<T>) => ({ item: itemOf(tree), width: tree.width }));
  const withLeaves = (stretches: readonly Stretch<T>[]): Stretch<U>[] =>
    stretches.map(({ first, last, tree }) => ({ first, last, tree: leafOf(tree) }));
  return combineByHalves(overlays, withLeaves, merge) ?? [];
}

/** The tree of one position, by binary search. */
export function treeAt<T>(stretches: readonly Stretch<T>[], position: number): ItemTree<T> | undefined {
  const found = stretches[firstIndexWhere(stretches, ({ last }) => last >= position)];
  return found !== undefined && found.first <= position ? found.tree : undefined;
}

/** Returns a function that combines the values of a tree's items. It computes each subtree once. */
export function foldItems<T, V>(
  valueFor: (item: T, width: number) => V,
  combine: (earlier: V, later: V, width: number) => V,
): (tree: ItemTree<T>) => V {
  const fold: (tree: ItemTree<T>) => V = memoize((tree) =>
    'item' in tree
      ? valueFor(tree.item, tree.width)
      : combine(fold(tree.earlier), fold(tree.later), tree.width),
  );
  return fold;
}

function stretchesOf<T>({ items, positions }: Layer<T>): Stretch<T>[] {
  const width = countInRanges(positions);
  const tree = combineByHalves<T, ItemTree<T>>(
    items,
    (item) => ({ item, width }),
    (earlier, later) => ({ earlier, later, width }),
  ) as ItemTree<T>;
  const stretches: Stretch<T>[] = [];
  for (let index = 0; index < positions.length; index += 2) {
    stretches.push({ first: positions[index] as number, last: positions[index + 1] as number, tree });
  }
  return stretches;
}

const END = { first: 2 ** 30, last: 2 ** 30 };

function merge<T>(earlier: readonly Stretch<T>[], later: readonly Stretch<T>[]): Stretch<T>[] {
  const merged: Stretch<T>[] = [];
  const pairOf = pairMaker<T>();
  for (let i = 0, j = 0, next = 0; i < earlier.length || j < later.length; ) {
    const a = earlier[i] ?? (END as Stretch<T>);
    const b = later[j] ?? (END as Stretch<T>);
    const first = Math.max(next, Math.min(a.first, b.first));
    const inA = a.first <= first;
    const inB = b.first <= first;
    const last = Math.min(inA ? a.last : a.first - 1, inB ? b.last : b.first - 1);
    const tree = inA && inB ? pairOf(a.tree, b.tree, last - first + 1) : inA ? a.tree : b.tree;
    merged.push({ first, last, tree });
    if (a.last === last) i++;
    if (b.last === last) j++;
    next = last + 1;
  }
  return merged;
}

/** Returns a function that gives one pair for the same two trees, and adds up its width. */
function pairMaker<T>(): (earlier: ItemTree<T>, later: ItemTree<T>, width: number) => ItemTree<T> {
  const pairs = new Map<ItemTree<T>, Map<ItemTree<T>, ItemPair<T>>>();
  return (earlier, later, width) => {
    const byLater = getOrCreate(pairs, earlier, () => new Map<ItemTree<T>, ItemPair<T>>());
    const pair = getOrCreate(byLater, later, () => ({ earlier, later, width: 0 }));
    pair.width += width;
    return pair;
  };
}
