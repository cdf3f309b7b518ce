import { compareText } from '../../internal/data/collections.js';
import { isAbsent } from '../../internal/data/values.js';
import { copyJson } from '../../internal/read/copy.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { Pair } from '../read/pair.js';
import type { FieldChange } from '../read/plan-types.js';
import { HIDDEN, holdsSecret } from '../rules/secrets.js';

/** Differences as users see them: sorted, so that the order of keys does not show, and sharing nothing. */
export function listChanges(differences: readonly FieldPair[], { type, at }: Pair): FieldChange[] {
  const changes = differences.map((position): FieldChange => {
    const isHidden = holdsSecret(position, type);
    const show = (value: unknown): unknown => {
      if (isAbsent(value)) return undefined;
      return isHidden ? HIDDEN : copyJson(value, position.step, at);
    };
    const change = { path: position.path, live: show(position.live), desired: show(position.desired) };
    const manager = isAbsent(position.live) ? undefined : managerOf(position);
    return manager ? { ...change, manager } : change;
  });
  return changes.sort((a, b) => compareText(a.path, b.path));
}

/** A whole list or object can have several owners. The one that put it there comes first. */
function managerOf({ claims }: FieldPair): string | undefined {
  const creators = claims.filter((claim) => claim.isCreator);
  return (creators.length > 0 ? creators : claims).map((claim) => claim.manager.name).sort()[0];
}
