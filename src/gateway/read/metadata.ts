import { compareText } from '../../internal/data/collections.js';
import type { Source } from '../../internal/read/source.js';

export interface Aged {
  readonly source: Source;
  /** In whole seconds, as the API server keeps it. */
  readonly created: number | undefined;
}

export function readCreated(source: Source): number | undefined {
  const time = source.at.in('metadata').time(source.metadata.creationTimestamp, 'creationTimestamp');
  return time === undefined ? undefined : Math.floor(time / 1000);
}

export function readGeneration(source: Source): number | undefined {
  return source.at
    .in('metadata')
    .integer(source.metadata.generation, 'generation', 0, Number.MAX_SAFE_INTEGER);
}

/** The Gateway API's precedence: oldest first, then by `namespace/name`. An object not yet created is last. */
export function compareAge(a: Aged, b: Aged): number {
  if (a.created !== b.created) return (a.created ?? Number.MAX_VALUE) - (b.created ?? Number.MAX_VALUE);
  const { source: x } = a;
  const { source: y } = b;
  // The slash takes part: `a-b/x` comes before `a/x`.
  if (x.namespace !== y.namespace) return compareText(`${x.namespace}/`, `${y.namespace}/`);
  return compareText(x.name, y.name) || compareText(x.kind, y.kind);
}
