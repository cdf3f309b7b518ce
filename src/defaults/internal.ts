// What other modules may import. It is not public API.

export { compareAmounts, readAmount } from './amount.js';
export type { DefaultsOptions } from './apply-defaults.js';
export { decodeStruct, decodeValue } from './decode.js';
export type { Layout } from './layout.js';
export { ObjectInput, type Role } from './object-input.js';
export { type ObjectType, readObjectType } from './object-type.js';
export { SECURITY_CONTEXT_CONSTRAINTS } from './openshift.js';
export { isSameQuantity } from './quantity.js';
export type { CelRule, Schema } from './schema.js';
export { sentForm, setsNothing } from './sent-form.js';
export { readServerMinor } from './server-version.js';
export { type Field, metadataShape, Shape } from './shapes.js';
export { storedForm } from './stored-form.js';
