import { compareText } from '../../internal/data/collections.js';
import type { InputObject } from '../../internal/read/input-object.js';

export interface Aged {
  readonly object: InputObject;
  /** In whole seconds, as the API server keeps it. */
  readonly created: number | undefined;
}

export function readCreated(object: InputObject): number | undefined {
  const time = object.at.in('metadata').time(object.metadata.creationTimestamp, 'creationTimestamp');
  return time === undefined ? undefined : Math.floor(time / 1000);
}

export function readGeneration(object: InputObject): number | undefined {
  return object.at
    .in('metadata')
    .integer(object.metadata.generation, 'generation', 0, Number.MAX_SAFE_INTEGER);
}

/** The Gateway API's precedence: oldest first, then by `namespace/name`. An object not yet created is last. */
export function compareAge(a: Aged, b: Aged): number {
  if (a.created !== b.created) return (a.created ?? Number.MAX_VALUE) - (b.created ?? Number.MAX_VALUE);
  const { object: x } = a;
  const { object: y } = b;
  // The slash takes part: `a-b/x` comes before `a/x`.
  if (x.namespace !== y.namespace) return compareText(`${x.namespace}/`, `${y.namespace}/`);
  return compareText(x.name, y.name) || compareText(x.kind, y.kind);
}
