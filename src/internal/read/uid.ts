import type { InputObject } from './input-object.js';

/** What tells an object from an earlier one of its name. Manifests have none. */
export function readUid(object: InputObject): string | undefined {
  const { uid } = object.metadata;
  return (typeof uid === 'string' ? uid : object.at.in('metadata').string(uid, 'uid')) || undefined;
}

/** Whether two uids, or other marks of identity, can be one object's. An absent one proves nothing. */
export function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}
