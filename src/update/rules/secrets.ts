import type { ObjectType } from '../../defaults/internal.js';
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';

export const HIDDEN = '(hidden)';

/** Even a misspelt field of a Secret may hold its values, so this lists what does not. */
const OPEN_FIELDS: readonly unknown[] = ['apiVersion', 'kind', 'metadata', 'type', 'immutable'];

/** Whether what is at a position must not be shown or hashed. */
export function holdsSecret(position: FieldPair, type: ObjectType): boolean {
  if (type.id !== 'Secret') return false;
  const [field, inner] = position.steps;
  // Annotations can hold the values too, as kubectl's copy of the last apply does.
  return !OPEN_FIELDS.includes(field) || (field === 'metadata' && inner === 'annotations');
}

/** A Secret with the names of its fields and keys in place of their values. */
export function withoutSecretValues(secret: Fields): Fields {
  const fields = Object.keys(secret).filter(
    (name) => !OPEN_FIELDS.includes(name) && secret[name] !== undefined,
  );
  const keys = Object.keys(objectAt(secret, 'data') ?? NO_FIELDS);
  return { type: secret.type, immutable: secret.immutable, fields: fields.sort(), keys: keys.sort() };
}
