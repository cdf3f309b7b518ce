import type { Action } from '../model/policy.js';
import type { Ranges } from '../model/ranges.js';
import { memoize } from '../print/memoize.js';
import { foldItems, type ItemTree, overlay, overlayTrees, type Stretch, treeAt } from './overlay.js';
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

/** Some consecutive rules of one tier, or some consecutive tiers. */
type Rules = ItemTree<MatrixRule | RowTier>;

/** All the rules that a row has in one tier. */
interface RowTier {
  readonly tier: Rules;
}

/** What it costs to combine some rules, as a number of ranges. */
interface Cost {
  readonly size: number;
  /** For each row, if the rows that share a subtree also share its cost. */
  readonly perRow: number;
  /** False if a row should apply the two halves one after the other, since that costs much less. */
  readonly isCheapWhole: boolean;
  /** How many whole tiers they have. */
  readonly tiers: number;
}

const FEW_TIERS = 4;

/**
 * Tiers of rules, evaluated for one row and all columns at once. The first rule of a tier that matches decides,
 * and `pass` or no match goes on to the next tier. After the last, all is allowed.
 */
export class RuleMatrix {
  private readonly stretches: readonly Stretch<MatrixRule | RowTier>[];

  constructor(
    private readonly maps: PortMaps,
    tiers: readonly (readonly MatrixRule[])[],
  ) {
    const overlays = tiers.map((rules) => overlay(rules, ({ rows }) => rows));
    this.stretches = overlayTrees(overlays, (tier) => ({ tier }));
  }

  /** About what it costs to evaluate a row for all columns. Rows with the same rules share that. */
  costOfRow(row: number): number {
    const rules = treeAt(this.stretches, row);
    return rules ? this.costOf(rules).size / rules.width : 0;
  }

  /**
   * Those of the asked ports that the rules of a row allow. It works from the last rule to the first, each
   * overruling those after it. So rules that deny or pass cost nothing where the later ones allow nothing, and
   * rules that allow or pass cost nothing where the later ones allow everything.
   */
  allowed(row: number, asked: PortMap): PortMap {
    const { maps } = this;
    const overrule = (byLaterRules: PortMap, rules: Rules, byLaterTiers: PortMap): PortMap => {
      if ('item' in rules && 'tier' in rules.item)
        return overrule(byLaterRules, rules.item.tier, byLaterRules);
      if (byLaterRules === asked && byLaterTiers === asked && !this.denies(rules)) return asked;
      if (!('item' in rules || this.combines(rules)))
        return overrule(overrule(byLaterRules, rules.later, byLaterTiers), rules.earlier, byLaterTiers);
      const kept =
        byLaterRules === maps.none ? byLaterRules : maps.subtract(byLaterRules, this.matchedBy(rules));
      const passed =
        byLaterTiers === maps.none ? byLaterTiers : maps.intersect(byLaterTiers, this.passedBy(rules));
      return maps.unite(maps.unite(kept, passed), maps.intersect(asked, this.allowedBy(rules)));
    };
    const rules = treeAt(this.stretches, row);
    return rules === undefined || asked === maps.none ? asked : overrule(asked, rules, maps.none);
  }

  /** A few tiers are applied one by one, since the last often leaves nothing for the others to deny. */
  private combines(rules: Rules): boolean {
    const { tiers, isCheapWhole } = this.costOf(rules);
    return isCheapWhole && (tiers === 0 || tiers > FEW_TIERS);
  }

  private readonly denies: (rules: Rules) => boolean = foldItems(
    (item) => ('tier' in item ? this.denies(item.tier) : item.action === 'deny'),
    (earlier, later) => earlier || later,
  );

  /** Seen from outside a tier, what it passes is not matched. */
  private readonly matchedBy: (rules: Rules) => PortMap = foldItems(
    (item) =>
      'tier' in item ? this.maps.subtract(this.matchedBy(item.tier), this.passedBy(item.tier)) : item.columns,
    (earlier, later) => this.maps.unite(earlier, later),
  );
  private readonly allowedBy = this.decidedBy('allow');
  private readonly passedBy = this.decidedBy('pass');

  /** Returns a function that gives the ports whose first match among some rules has this action. */
  private decidedBy(action: Action): (rules: Rules) => PortMap {
    const ofItem = (item: MatrixRule | RowTier): PortMap => {
      if ('tier' in item) return action === 'pass' ? this.maps.none : decided(item.tier);
      return item.action === action ? item.columns : this.maps.none;
    };
    const decided: (rules: Rules) => PortMap = memoize((rules) => {
      const { maps } = this;
      if ('item' in rules) return ofItem(rules.item);
      const [earlier, later] = [decided(rules.earlier), decided(rules.later)];
      if (later === maps.none) return earlier;
      const matched = this.matchedBy(rules.earlier);
      return maps.unite(earlier, earlier === matched ? later : maps.subtract(later, matched));
    });
    return decided;
  }

  /** A long list of rules that many rows share is not combined again with the few rules of each row. */
  private readonly costOf: (rules: Rules) => Cost = foldItems<MatrixRule | RowTier, Cost>(
    (item, width) =>
      'tier' in item
        ? { ...this.costOf(item.tier), tiers: 1 }
        : { size: item.size, perRow: item.size / width, isCheapWhole: true, tiers: 0 },
    (earlier, later, width) => {
      const size = earlier.size + later.size;
      const inHalves = earlier.perRow + later.perRow;
      const isCheapWhole = size / width <= 2 * (inHalves + 1);
      return {
        size,
        perRow: Math.min(size / width, inHalves),
        isCheapWhole,
        tiers: earlier.tiers + later.tiers,
      };
    },
  );
}
