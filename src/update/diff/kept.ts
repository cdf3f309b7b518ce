import type { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import { overlaps } from '../fields/path-pattern.js';
import type { Settings } from '../read/settings.js';
import type { OthersRule, RuleContext } from '../rules/others.js';

/** What is known to be others': by our table of kinds, and by the caller's `keep`. */
export class Kept {
  constructor(
    private readonly rules: readonly OthersRule[],
    private readonly settings: Settings,
    private readonly situation: RuleContext,
  ) {}

  /** `true` to keep a value that we leave unset, `false` to remove it, `undefined` where no rule speaks. */
  ruling(position: FieldPair): boolean | undefined {
    if (this.overrules(position)) return true;
    const isAbove = this.settings.keptPaths.some(
      (pattern) => pattern.length <= position.depth && overlaps(pattern, position),
    );
    return isAbove || this.tableRuling(position);
  }

  /** Whether the live side wins even against a value that we set. */
  overrules(position: FieldPair): boolean {
    return this.rules.some(
      (rule) =>
        rule.evenIfSet &&
        rule.pattern.length <= position.depth &&
        overlaps(rule.pattern, position) &&
        (rule.keeps?.(position, this.situation) ?? !rule.keeps),
    );
  }

  /** Whether a rule names an item of a list with no keys. Such a list is otherwise ours as a whole. */
  hasItem(item: FieldPair): boolean {
    const isNamed = this.settings.keptPaths.some(
      (pattern) => pattern.length === item.depth && overlaps(pattern, item),
    );
    return isNamed || this.tableRuling(item) === true;
  }

  /** Whether one of the caller's paths leads to or through a position. */
  hasPathThrough(position: FieldPair): boolean {
    return this.settings.keptPaths.some((pattern) => overlaps(pattern, position));
  }

  /** Whoever uses the scale subresource is an autoscaler, or acts as one. */
  hasManager({ manager }: FieldSet): boolean {
    return manager.subresource === 'scale' || this.settings.keptManagers.includes(manager.name);
  }

  private tableRuling(position: FieldPair): boolean | undefined {
    for (const rule of this.rules) {
      if (rule.pattern.length !== position.depth || !overlaps(rule.pattern, position)) continue;
      const ruling = rule.keeps ? rule.keeps(position, this.situation) : true;
      if (ruling !== undefined) return ruling;
    }
    return undefined;
  }
}
