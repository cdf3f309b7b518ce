import { listAt } from '../../internal/data/reach.js';
import type { FieldPair } from '../fields/field-pair.js';
import { overlaps, type PathPattern } from '../fields/path-pattern.js';
import type { KeepContext, KeepDecision, KeepRule } from '../rules/kind-row.js';
import type { Parsed } from '../rules/kind-table.js';

/** The fields that are known to belong to others, from the kind's rules and the caller's paths. */
export class Kept {
  constructor(
    private readonly rules: readonly Parsed<KeepRule>[],
    private readonly paths: readonly PathPattern[],
    private readonly context: KeepContext,
  ) {}

  /** What to do with a live value that the desired object leaves unset. `undefined` if no rule applies. */
  decide(field: FieldPair): KeepDecision {
    const isInKeptPath = this.paths.some(
      (pattern) => pattern.length <= field.depth && overlaps(pattern, field),
    );
    return isInKeptPath ? 'keep' : this.decideByKind(field);
  }

  /** Whether a rule names an item of a list with no keys. Such a list is otherwise ours as a whole. */
  hasItem(item: FieldPair): boolean {
    const isNamed = this.paths.some((pattern) => pattern.length === item.depth && overlaps(pattern, item));
    return isNamed || this.decideByKind(item) === 'keep';
  }

  hasItemIn(list: FieldPair): boolean {
    return listAt(list.live).some((_, index) => this.hasItem(list.item(undefined, index)));
  }

  /** Whether one of the caller's paths leads to or through a field. */
  hasPathThrough(field: FieldPair): boolean {
    return this.paths.some((pattern) => overlaps(pattern, field));
  }

  private decideByKind(field: FieldPair): KeepDecision {
    for (const rule of this.rules) {
      if (rule.pattern.length !== field.depth || !overlaps(rule.pattern, field)) continue;
      const decision = rule.decide ? rule.decide(field, this.context) : 'keep';
      if (decision !== undefined) return decision;
    }
    return undefined;
  }
}
