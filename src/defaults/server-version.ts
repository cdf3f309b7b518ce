import { objectAt } from '../internal/data/reach.js';
import type { OwnFields } from '../internal/data/values.js';
import type { FieldPath } from '../internal/read/field-path.js';
import type { ObjectType } from './object-type.js';

const VERSION = /^v?1\.(\d{1,4})(?:[.+-][\w.+-]*)?$/;
const DEFAULT_MINOR = 34;

/** The minor version in `options.serverVersion`: 37 for `1.37` or `v1.37.1+k3s1`, and 34 if it is absent. */
export function readServerMinor(serverVersion: unknown, inOptions: FieldPath): number {
  const at = inOptions.in('serverVersion');
  const text = at.string(serverVersion);
  if (text === undefined) return DEFAULT_MINOR;
  return Number(VERSION.exec(text)?.[1] ?? at.invalid('a version, such as "1.37" or "v1.37.1+k3s1"', text));
}

/** Adds the defaults that only newer servers give. Plans leave them out, so that a stamp suits every version. */
export function addNewerDefaults(stored: OwnFields, { id }: ObjectType, serverMinor: number): void {
  const rollingUpdate = objectAt(stored, 'spec', 'updateStrategy', 'rollingUpdate');
  if (id === 'StatefulSet' && serverMinor >= 37 && rollingUpdate) rollingUpdate.maxUnavailable ??= 1;
}
