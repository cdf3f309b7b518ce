import { RangeIndex } from '../cluster/range-index.js';
import type { Action } from '../model/policy.js';
import type { Ranges } from '../model/ranges.js';
import { memoize } from '../print/memoize.js';
import { foldItems, type ItemTree, overlay } from './overlay.js';
import type { PortMap, PortMaps } from './port-map.js';

/** A rule whose ends are positions: those of one end are rows, and those of the other are columns. */
export interface MatrixRule {
  readonly rows: Ranges;
  /** The ports that it matches in each column. */
  readonly columns: PortMap;
  /** About how many ranges of columns that has. */
  readonly size: number;
  readonly action: Action;
}

/** Some rules of one tier, in order. */
type Rules = ItemTree<MatrixRule>;

/** The rules of one row: a tree for each tier in which it has any, the last tier first. */
type RowRules = readonly Rules[];

/** What it costs to combine some rules, as a number of ranges. */
interface Cost {
  readonly size: number;
  /** For each row, if the rows that share a subtree also share its cost. */
  readonly perRow: number;
  /** False if a row should apply the two halves one after the other, since that costs much less. */
  readonly combines: boolean;
}

/**
 * Tiers of rules, evaluated for one row and all columns at once. The first rule of a tier that matches decides,
 * and `pass` or no match goes on to the next tier. After the last, all is allowed.
 */
export class RuleMatrix {
  private readonly trees: RangeIndex<number, { readonly tier: number; readonly rules: Rules }>;

  constructor(
    private readonly maps: PortMaps,
    tiers: readonly (readonly MatrixRule[])[],
  ) {
    this.trees = new RangeIndex(
      tiers.flatMap((all, tier) =>
        overlay(all, ({ rows }) => rows).map(({ first, last, tree }) => ({
          first,
          last,
          value: { tier, rules: tree },
        })),
      ),
    );
  }

  rulesOf(row: number): RowRules {
    const tiers = this.trees.overlapping(row, row).sort((a, b) => b.tier - a.tier);
    return tiers.map(({ rules }) => rules);
  }

  /** About what it costs each row to evaluate these rules for all columns. Rows with the same rules share that. */
  costPerRow(tiers: RowRules): number {
    const size = tiers.reduce((total, rules) => total + this.costOf(rules).size, 0);
    return size / tiers.reduce((fewest, { width }) => Math.min(fewest, width), Number.POSITIVE_INFINITY);
  }

  /**
   * Those of the asked ports that the rules of a row allow. It works from the last rule to the first, each
   * overruling those after it. So rules that deny or pass cost nothing where the later ones allow nothing.
   */
  allowed(tiers: RowRules, asked: PortMap): PortMap {
    const { maps } = this;
    const overrule = (byLaterRules: PortMap, rules: Rules, byLaterTiers: PortMap): PortMap => {
      if ('earlier' in rules && !this.costOf(rules).combines)
        return overrule(overrule(byLaterRules, rules.later, byLaterTiers), rules.earlier, byLaterTiers);
      const kept =
        byLaterRules === maps.none ? byLaterRules : maps.subtract(byLaterRules, this.matchedBy(rules));
      const passed =
        byLaterTiers === maps.none ? byLaterTiers : maps.intersect(byLaterTiers, this.passedBy(rules));
      return maps.unite(maps.unite(kept, passed), maps.intersect(asked, this.allowedBy(rules)));
    };
    return asked === maps.none ? asked : tiers.reduce((later, rules) => overrule(later, rules, later), asked);
  }

  private readonly matchedBy = foldItems<MatrixRule, PortMap>(
    ({ columns }) => columns,
    (earlier, later) => this.maps.unite(earlier, later),
  );
  private readonly allowedBy = this.decidedBy('allow');
  private readonly passedBy = this.decidedBy('pass');

  /** Returns a function that gives the ports whose first match among some rules has this action. */
  private decidedBy(action: Action): (rules: Rules) => PortMap {
    const decided: (rules: Rules) => PortMap = memoize((rules) => {
      const { maps } = this;
      if ('item' in rules) return rules.item.action === action ? rules.item.columns : maps.none;
      const [earlier, later] = [decided(rules.earlier), decided(rules.later)];
      if (later === maps.none) return earlier;
      const matched = this.matchedBy(rules.earlier);
      return maps.unite(earlier, earlier === matched ? later : maps.subtract(later, matched));
    });
    return decided;
  }

  /** A long list of rules that many rows share is not combined again with the few rules of each row. */
  private readonly costOf = foldItems<MatrixRule, Cost>(
    ({ size }, width) => ({ size, perRow: size / width, combines: true }),
    (earlier, later, width) => {
      const size = earlier.size + later.size;
      const inHalves = earlier.perRow + later.perRow;
      return { size, perRow: Math.min(size / width, inHalves), combines: size / width <= 2 * (inHalves + 1) };
    },
  );
}
