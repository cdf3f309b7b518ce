import type { ObjectType } from '../../defaults/internal.js';
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';

export const HIDDEN = '(hidden)';

/** The fields of a Secret that are safe to show. Any other, even a misspelt one, may hold its values. */
const PUBLIC_FIELDS: readonly unknown[] = ['apiVersion', 'kind', 'metadata', 'type', 'immutable'];

/** Whether a field's value must not be shown or hashed. */
export function holdsSecret(field: FieldPair, type: ObjectType): boolean {
  if (!type.isSecret) return false;
  const [outer, inner] = field.steps;
  // Annotations can hold the values too, as kubectl's copy of the last apply does.
  return !PUBLIC_FIELDS.includes(outer) || (outer === 'metadata' && inner === 'annotations');
}

/** A Secret with the names of its fields and keys in place of their values. */
export function withoutSecretValues(secret: Fields): Fields {
  const fields = Object.keys(secret).filter(
    (name) => !PUBLIC_FIELDS.includes(name) && secret[name] !== undefined,
  );
  const keys = Object.keys(objectAt(secret, 'data') ?? NO_FIELDS);
  return { type: secret.type, immutable: secret.immutable, fields: fields.sort(), keys: keys.sort() };
}
