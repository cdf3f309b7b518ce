import { readServerMinor } from '../../defaults/internal.js';
import { NO_FIELDS } from '../../internal/data/values.js';
import type { Format } from '../../internal/kube/formats.js';
import { readArgument, requireOptions } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type PathPattern, parsePathPattern } from '../fields/path-pattern.js';
import type { UpdateOptions } from './plan-types.js';

/** `UpdateOptions`, checked. */
export interface Settings {
  readonly crds: unknown;
  readonly serverMinor: number;
  readonly fieldManager: string | undefined;
  readonly adopted: readonly string[];
  readonly ignoredPaths: readonly PathPattern[];
  readonly keptPaths: readonly PathPattern[];
  readonly keptManagers: readonly string[];
  readonly stamps: boolean;
  /** The digests of the differences that the token accepts. */
  readonly token: ReadonlySet<string> | undefined;
}

export const TOKEN_VERSION = 't1';

const EXPECTED_PATH = 'a path, such as spec.paused, spec.containers[*].env or metadata.labels["a.b/c"]';

const MANAGER_NAME: Format = {
  expected: 'a field manager name of 1 to 128 characters',
  accepts: (text) => text !== '' && text.length <= 128,
};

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
    serverMinor: readServerMinor(options?.serverVersion, at),
    fieldManager: at.string(options?.fieldManager, 'fieldManager', MANAGER_NAME),
    adopted: at.items(options?.adopt, 'adopt', readString),
    ignoredPaths: at.items(options?.ignore, 'ignore', readPath).flatMap(withDataPath),
    keptPaths: inKeep.items(keep.paths, 'paths', readPath).flatMap(withDataPath),
    keptManagers: inKeep.items(keep.managers, 'managers', readString),
    stamps: at.boolean(options?.stamp, 'stamp') ?? true,
    token: readToken(at.string(options?.token, 'token')),
  };
}

function readString(item: unknown, at: FieldPath): string | undefined {
  return at.string(at.required(item));
}

function readPath(item: unknown, at: FieldPath): PathPattern | undefined {
  const text = readString(item, at);
  return text === undefined ? undefined : (parsePathPattern(text) ?? at.invalid(EXPECTED_PATH, text));
}

/** Plans see a Secret's `stringData` as `data`, so a path into the first also names the second. */
function withDataPath(path: PathPattern): PathPattern[] {
  return path[0] === 'stringData' ? [path, ['data', ...path.slice(1)]] : [path];
}

/** A token of another version accepts nothing, which costs one write. */
function readToken(text: string | undefined): ReadonlySet<string> | undefined {
  const prefix = `${TOKEN_VERSION}.`;
  return text?.startsWith(prefix) ? new Set(text.slice(prefix.length).split('.')) : undefined;
}
