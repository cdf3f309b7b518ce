import type { InputObject } from './input-object.js';

/** The `uid`, which distinguishes an object from an earlier one with the same name. Manifests have none. */
export function readUid(object: InputObject): string | undefined {
  const { uid } = object.metadata;
  return (typeof uid === 'string' ? uid : object.at.in('metadata').string(uid, 'uid')) || undefined;
}

/** Whether two uids (or other identifiers) may belong to the same object. True if either is absent. */
export function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}
