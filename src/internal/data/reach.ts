import { getOwn, isFields, NO_ITEMS, type OwnFields } from './values.js';

// Reads nested fields of our own copy of an object. Any step of a path may be absent.

export function valueAt(root: unknown, ...path: readonly string[]): unknown {
  let value = root;
  for (const name of path) value = isFields(value) ? getOwn(value, name) : undefined;
  return value;
}

export function objectAt(root: unknown, ...path: readonly string[]): OwnFields | undefined {
  const value = valueAt(root, ...path);
  return isFields(value) ? value : undefined;
}

export function listAt(root: unknown, ...path: readonly string[]): readonly unknown[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : NO_ITEMS;
}

export function objectsAt(root: unknown, ...path: readonly string[]): readonly OwnFields[] {
  return listAt(root, ...path).filter(isFields);
}

/** Adds the entries of `defaults` to the map `holder[name]`. Existing entries stay. */
export function fillMap(holder: OwnFields, name: string, defaults: unknown): void {
  if (isFields(defaults)) holder[name] = { ...defaults, ...objectAt(holder, name) };
}
