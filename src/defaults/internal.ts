// What other modules may import. It is not public API.

export { compareAmounts, readAmount } from './amount.js';
export type { DefaultsOptions } from './apply-defaults.js';
export { decodeStruct } from './decode.js';
export type { Layout } from './layout.js';
export { ObjectInput, type Role } from './object-input.js';
export { type ObjectType, readObjectType } from './object-type.js';
export { isSameQuantity } from './quantity.js';
export type { Schema } from './schema.js';
export { metadataShape, Shape } from './shapes.js';
export { storedForm } from './stored-form.js';
