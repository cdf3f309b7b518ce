/** The fields of a JSON object or of a client's model, not yet checked. */
export type Fields = { readonly [field: string]: unknown };

/** Stands in for an absent object, so that readers need no `?.`. */
export const NO_FIELDS: Fields = /* @__PURE__ */ Object.freeze({});

/** Stands in for an absent list. */
export const NO_ITEMS: readonly never[] = [];

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

/**
 * Whether a value is a plain object or a class instance. A Map, Date, Promise or typed array is neither:
 * it would read as `{}`, which often means "everything".
 */
export function isFields(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  // The first test is the quick one, for parsed JSON. The second accepts models and objects of other realms.
  return value.constructor === Object || tagOf(value) === 'Object';
}

export function isDate(value: unknown): value is Date {
  return typeof value === 'object' && value !== null && tagOf(value) === 'Date';
}

/** `Object`, `Array`, `Map`, `Date`, …, for values of any realm. */
export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** `fields[key]` for a user-supplied key, which may be `constructor` or `__proto__`. */
export function getOwn(fields: Fields, key: string): unknown {
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** `fields[key] = value` for a user-supplied key: assigning to `__proto__` would change the prototype. */
export function setOwn<T>(fields: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') fields[key] = value;
  else Object.defineProperty(fields, key, { value, writable: true, enumerable: true, configurable: true });
}

/** An object that we made, and may still change. */
export type OwnFields = Record<string, unknown>;
