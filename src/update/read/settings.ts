import { NO_FIELDS } from '../../internal/data/values.js';
import { readArgument, requireOptions } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type PathPattern, parsePathPattern } from '../fields/path-pattern.js';
import type { UpdateOptions } from './plan-types.js';

/** `UpdateOptions`, checked. */
export interface Settings {
  readonly crds: unknown;
  readonly keptPaths: readonly PathPattern[];
  readonly keptManagers: readonly string[];
  readonly stamps: boolean;
  /** The digests of the differences that the token accepts. */
  readonly token: ReadonlySet<string> | undefined;
}

export const TOKEN_VERSION = 't1';

const EXPECTED_PATH = 'a path, such as spec.paused, spec.containers[*].env or metadata.labels["a.b/c"]';

export function readSettings(options: UpdateOptions | undefined): Settings {
  requireOptions(options);
  // Only `keep` is checked against the size limits, since `crds` may hold all of a cluster's definitions.
  return readArgument(options?.keep, 'options', (at) => readFields(options, at));
}

function readFields(options: UpdateOptions | undefined, at: FieldPath): Settings {
  const keep = at.fields(options?.keep, 'keep') ?? NO_FIELDS;
  const inKeep = at.in('keep');
  // With a misspelt field, plans would remove what the caller meant to keep. So even a null one is refused.
  for (const name of Object.keys(keep)) {
    if (name === 'paths' || name === 'managers' || keep[name] === undefined) continue;
    inKeep.in(name).report('unknown-field', 'is not a field of keep; expected paths or managers');
  }
  return {
    crds: options?.crds,
    keptPaths: inKeep.items(keep.paths, 'paths', (item, inItem) => {
      const text = inItem.string(inItem.required(item));
      return text === undefined ? undefined : (parsePathPattern(text) ?? inItem.invalid(EXPECTED_PATH, text));
    }),
    keptManagers: inKeep.items(keep.managers, 'managers', (item, inItem) =>
      inItem.string(inItem.required(item)),
    ),
    stamps: at.boolean(options?.stamp, 'stamp') ?? true,
    token: readToken(at.string(options?.token, 'token')),
  };
}

/** A token of another version accepts nothing, which costs one write. */
function readToken(text: string | undefined): ReadonlySet<string> | undefined {
  const prefix = `${TOKEN_VERSION}.`;
  return text?.startsWith(prefix) ? new Set(text.slice(prefix.length).split('.')) : undefined;
}
