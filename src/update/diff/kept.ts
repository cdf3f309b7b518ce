import type { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import { overlaps } from '../fields/path-pattern.js';
import type { Settings } from '../read/settings.js';
import type { KeepDecision, KeepRule, RuleContext } from '../rules/kind-row.js';
import type { Parsed } from '../rules/kind-table.js';

/** The fields that are known to belong to others, from the kind's rules and the caller's `keep`. */
export class Kept {
  constructor(
    private readonly rules: readonly Parsed<KeepRule>[],
    private readonly settings: Settings,
    private readonly context: RuleContext,
  ) {}

  /** What to do with a live value that the desired object leaves unset. `undefined` if no rule applies. */
  decide(field: FieldPair): KeepDecision {
    if (this.keepsEvenIfSet(field)) return 'keep';
    const isInKeptPath = this.settings.keptPaths.some(
      (pattern) => pattern.length <= field.depth && overlaps(pattern, field),
    );
    return isInKeptPath ? 'keep' : this.decideByKind(field);
  }

  /** Whether the live side wins even against a value that we set. */
  keepsEvenIfSet(field: FieldPair): boolean {
    return this.rules.some(
      (rule) =>
        rule.evenIfSet &&
        rule.pattern.length <= field.depth &&
        overlaps(rule.pattern, field) &&
        this.run(rule, field) === 'keep',
    );
  }

  /** Whether a rule names an item of a list with no keys. Such a list is otherwise ours as a whole. */
  hasItem(item: FieldPair): boolean {
    const isNamed = this.settings.keptPaths.some(
      (pattern) => pattern.length === item.depth && overlaps(pattern, item),
    );
    return isNamed || this.decideByKind(item) === 'keep';
  }

  /** Whether one of the caller's paths leads to or through a field. */
  hasPathThrough(field: FieldPair): boolean {
    return this.settings.keptPaths.some((pattern) => overlaps(pattern, field));
  }

  /** True for a manager in `keep`, and for any that wrote through the scale subresource, as autoscalers do. */
  hasManager({ manager }: FieldSet): boolean {
    return manager.subresource === 'scale' || this.settings.keptManagers.includes(manager.name);
  }

  private decideByKind(field: FieldPair): KeepDecision {
    for (const rule of this.rules) {
      if (rule.pattern.length !== field.depth || !overlaps(rule.pattern, field)) continue;
      const decision = this.run(rule, field);
      if (decision !== undefined) return decision;
    }
    return undefined;
  }

  private run(rule: KeepRule, field: FieldPair): KeepDecision {
    return rule.decide ? rule.decide(field, this.context) : 'keep';
  }
}
