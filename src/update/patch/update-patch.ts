import { metadataShape, ObjectInput, readObjectType, type Shape } from '../../defaults/internal.js';
import { objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, isFields, type OwnFields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { copyFields } from '../../internal/read/copy.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { useWireNames } from '../../internal/read/renamed-fields.js';
import { isIdentical, namesIn } from '../fields/json.js';
import { readLiveObject, requireSameObject } from '../read/pair.js';
import type { JsonPatch } from '../read/plan-types.js';

type Operation = JsonPatch[number];

/** The server refuses a patch with more. */
const MOST_OPERATIONS = 10_000;

/**
 * The body of an `update` plan as a JSON patch, for clients that cannot PUT. It stores what the PUT would, and
 * the server refuses it if the object has changed since `live` was read. It holds a Secret's values: do not log it.
 *
 * @example updatePatch({ kind: 'ConfigMap', metadata: { resourceVersion: '7' }, data: { a: '1' } }, { data: {} })
 * // [{ op: 'replace', path: '/metadata/resourceVersion', value: '7' }, { op: 'remove', path: '/data/a' }]
 */
export function updatePatch(live: KubeObject, body: KubeObject): JsonPatch {
  const [before, after] = readObjects(live, body);
  const [old, next] = [objectAt(before, 'metadata') ?? {}, objectAt(after, 'metadata') ?? {}];
  const precondition = requireVersion(next.resourceVersion ?? old.resourceVersion);
  const ownership: Operation[] = next.managedFields
    ? [{ op: 'add', path: MANAGED_FIELDS, value: next.managedFields }]
    : [];
  for (const metadata of [old, next]) {
    delete metadata.resourceVersion;
    delete metadata.managedFields;
  }
  const diffTo = (depth: number): Operation[] => [
    ...precondition,
    ...diff(before, after, '', depth),
    ...ownership,
  ];
  const patch = diffTo(Number.POSITIVE_INFINITY);
  return patch.length <= MOST_OPERATIONS ? patch : diffTo(1);
}

export const MANAGED_FIELDS = '/metadata/managedFields';

/** The operation that makes the server answer 409 if the object has another resourceVersion. */
export function requireVersion(resourceVersion: unknown): JsonPatch {
  return resourceVersion
    ? [{ op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion }]
    : [];
}

/** Fresh copies with the API's field names, `apiVersion`, `kind` and `metadata`. */
function readObjects(live: unknown, body: unknown): [OwnFields, OwnFields] {
  const problems = new Problems();
  const unnamed = new Input(problems, undefined).at;
  const before = readLiveObject(live, unnamed.in('live'));
  const after = readObject(body, unnamed.in('body'));
  const names = { apiVersion: after?.apiVersion || before?.apiVersion, kind: after?.kind || before?.kind };
  const type = readObjectType(names, undefined, unnamed);
  if (!before || !after || !type) throw new InvalidInputError(problems.found);

  const copy = (fields: Fields, at: FieldPath): OwnFields => {
    const metadata = at.fields(fields.metadata, 'metadata') ?? {};
    at.in('metadata').string(metadata.resourceVersion, 'resourceVersion');
    const result =
      copyFields({ ...fields, apiVersion: type.apiVersion, kind: type.kind, metadata }, at) ?? {};
    if (!at.input.isValid) return result;
    useWireNames(result, at);
    dropNulls(result, type.shape);
    dropNulls(result.metadata, metadataShape());
    return result;
  };
  const inBody = new ObjectInput(problems, after, type, 'desired').at;
  const copies: [OwnFields, OwnFields] = [
    copy(before, new ObjectInput(problems, before, type, 'live').at),
    copy(after, inBody),
  ];
  requireSameObject(after, before, inBody);
  problems.settle();
  return copies;
}

/** In a built-in struct, null means absent. The server may not have the field, so a patch must not remove it. */
function dropNulls(value: unknown, shape: Shape | undefined): void {
  if (shape === undefined || shape.form === 'json') return;
  if (Array.isArray(value)) for (const item of value) dropNulls(item, shape.below(0));
  if (!isFields(value)) return;
  for (const name of Object.keys(value)) {
    if (value[name] === null && !shape.isMap) delete (value as OwnFields)[name];
    else dropNulls(value[name], shape.below(name));
  }
}

/** The operations that turn one value into another. Below `depth`, values are replaced whole, except `metadata`. */
function* diff(before: unknown, after: unknown, path: string, depth: number): Generator<Operation> {
  if (before === after) return;
  const descends = depth > 0 || path === '/metadata';
  if (after === undefined) yield { op: 'remove', path };
  else if (before === undefined) yield { op: 'add', path, value: after };
  else if (descends && Array.isArray(before) && Array.isArray(after))
    yield* diffLists(before, after, path, depth - 1);
  else if (descends && isFields(before) && isFields(after)) {
    for (const name of [...namesIn(before, after)].sort()) {
      const step = name.replaceAll('~', '~0').replaceAll('/', '~1');
      yield* diff(valueAt(before, name), valueAt(after, name), `${path}/${step}`, depth - 1);
    }
  } else if (!isIdentical(before, after)) yield { op: 'replace', path, value: after };
}

/** Skips a common end, so that to add or remove one item takes one operation. */
function* diffLists(
  before: readonly unknown[],
  after: readonly unknown[],
  path: string,
  depth: number,
): Generator<Operation> {
  let [oldEnd, newEnd] = [before.length, after.length];
  while (
    oldEnd !== newEnd &&
    oldEnd > 0 &&
    newEnd > 0 &&
    isIdentical(before[oldEnd - 1], after[newEnd - 1])
  ) {
    oldEnd--;
    newEnd--;
  }
  for (let index = oldEnd - 1; index >= newEnd; index--) yield { op: 'remove', path: `${path}/${index}` };
  for (let index = 0; index < newEnd; index++) {
    yield* diff(index < oldEnd ? before[index] : undefined, after[index], `${path}/${index}`, depth);
  }
}
