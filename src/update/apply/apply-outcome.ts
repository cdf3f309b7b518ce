import { isFields } from '../../internal/data/values.js';
import { asIgnoreRules, Ignored } from '../diff/ignored.js';
import { Kept } from '../diff/kept.js';
import { type FieldAction, isCollection, type MergeRules, mayBeNewDefault } from '../diff/merge-rules.js';
import type { PlanContext } from '../diff/plan-context.js';
import type { FieldPair } from '../fields/field-pair.js';
import { isZero } from '../fields/json.js';
import type { Manager } from '../fields/managed-fields.js';

/** Compares the result of an apply with the live object. Every difference counts, unless the server would undo it. */
export class ApplyOutcome implements MergeRules {
  readonly kept: Kept;
  readonly ignored: Ignored;
  readonly ignoresMetadataOrder = false;

  constructor(
    readonly root: FieldPair,
    private readonly us: Manager | undefined,
    private readonly context: PlanContext,
  ) {
    const restored = context.pair.rules.kept.filter((rule) => rule.inApply === 'restored');
    this.kept = new Kept(
      restored.filter((rule) => !rule.evenIfSet),
      [],
      context,
    );
    this.ignored = new Ignored(
      [],
      asIgnoreRules(
        restored.filter((rule) => rule.evenIfSet),
        context,
      ),
    );
  }

  onLiveOnly(field: FieldPair): FieldAction {
    return (
      this.kept.decide(field) ?? (isCollection(field) || this.kept.hasItemIn(field) ? 'by-parts' : 'remove')
    );
  }

  keepsLiveValue(): boolean {
    return false;
  }

  /**
   * A field that is listed and absent was dropped: behind a closed gate, or as a zero value. An apply has
   * no stamp to show what we sent, so this is true only where the reason must still hold.
   */
  wasDropped(field: FieldPair): boolean {
    if (field.live !== undefined) return false;
    if (this.context.isPruned(field)) return true;
    const { desired, structField } = field;
    const isGated =
      structField?.isGated && (structField.isPointer || structField.shape.listKeys !== undefined);
    const listers = field.owners.filter((owner) => !owner.isInherited);
    if (isGated) return listers.length > 0;
    return (
      field.isUnknown &&
      isZero(desired) &&
      !isFields(desired) &&
      listers.some(({ manager }) => manager === this.us)
    );
  }

  mayBeServerChange(field: FieldPair): boolean {
    return mayBeNewDefault(field);
  }
}
