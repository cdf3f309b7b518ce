import { getOwn, isFields, NO_ITEMS, type OwnFields } from './values.js';

// Ways into a decoded object, whose parts may be absent but are ours to change.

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

/** Gives a map the entries of another that it lacks. */
export function fillMap(holder: OwnFields, name: string, source: unknown): void {
  if (isFields(source)) holder[name] = { ...source, ...objectAt(holder, name) };
}
