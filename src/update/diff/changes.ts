import { compareText } from '../../internal/data/collections.js';
import { isAbsent } from '../../internal/data/values.js';
import { copyJson } from '../../internal/read/copy.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { Pair } from '../read/pair.js';
import type { FieldChange } from '../read/plan-types.js';
import { HIDDEN, holdsSecret } from '../rules/secrets.js';

/** The plan's `changes`: sorted by path, with copied values, and with a Secret's values hidden. */
export function listChanges(differences: readonly FieldPair[], { type, at }: Pair): FieldChange[] {
  const changes = differences.map((field): FieldChange => {
    const isHidden = holdsSecret(field, type);
    const show = (value: unknown): unknown => {
      if (isAbsent(value)) return undefined;
      return isHidden ? HIDDEN : copyJson(value, field.step, at);
    };
    const change = { path: field.path, live: show(field.live), desired: show(field.desired) };
    const manager = isAbsent(field.live) ? undefined : managerOf(field);
    return manager ? { ...change, manager } : change;
  });
  return changes.sort((a, b) => compareText(a.path, b.path));
}

/** A whole list or object can have several owners. Prefer the one that added it. */
function managerOf({ owners }: FieldPair): string | undefined {
  const setters = owners.filter((owner) => owner.setsValue);
  return (setters.length > 0 ? setters : owners).map((owner) => owner.manager.name).sort()[0];
}
