import { describe, joinPath } from '../data/describe.js';
import { isAbsent, isFields, NO_ITEMS } from '../data/values.js';
import { KINDS, type ResourceField } from '../kube/kinds.js';
import type { Resources } from '../kube/resources.js';
import { badArgument } from './arguments.js';
import { distinctObjects } from './distinct.js';
import { InvalidInputError } from './errors.js';
import { type FieldPath, Input } from './field-path.js';
import { atNamedObject, type InputObject, readInputObject, readKind, readObject } from './input-object.js';
import type { Problems } from './problems.js';

/** Throws unless the argument is `Resources`. A misspelt field would read as "no policies". */
export function requireResources(resources: Resources, path = 'resources'): void {
  const value: unknown = resources;
  if (!isFields(value)) throw badArgument(path, 'Resources, as collectResources returns', value);
  const unknown = Object.keys(value).filter(
    (name) => !KINDS.some(({ field }) => field === name) && holdsObjects(name, value[name]),
  );
  if (unknown.length === 0) return;
  const message = 'is not a field of Resources; collectResources sorts objects into the right ones';
  throw new InvalidInputError(
    unknown.sort().map((name) => ({ code: 'unknown-field', path: joinPath(path, name), message })),
  );
}

/** Whether an unknown field holds Kubernetes objects, or is `metadata`: then one object was passed. */
function holdsObjects(name: string, value: unknown): boolean {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (!isFields(first)) return false;
  return name === 'metadata' || first.metadata !== undefined || first.items !== undefined;
}

/** What one field of `Resources` holds. */
export interface ResourceList {
  /** One for each key, in no defined order. */
  readonly objects: readonly InputObject[];
  /** True if an item was too malformed to identify. An object that seems to be missing may be that item. */
  readonly mayHaveLost: boolean;
}

/** Reads the identity of each object in one field of `Resources`. */
export function readResourceList(
  resources: Resources,
  field: ResourceField,
  problems: Problems,
): ResourceList {
  const at = new Input(problems, undefined).at.in(field);
  const list = readList(resources[field], at);
  const kinds = KINDS.filter((info) => info.field === field);
  const kind = kinds.length === 1 ? kinds[0]?.kind : undefined;
  const objects: InputObject[] = [];
  for (let index = 0; index < list.length; index++) {
    const object = readItem(list[index], field, kind, at.in(index));
    if (object) objects.push(object);
  }
  // The problems of an object that has a key are reported on that object, not on the list.
  return { objects: distinctObjects(objects), mayHaveLost: !at.input.isValid };
}

/** The `objects` of `readResourceList`. */
export function readInputObjects(
  resources: Resources,
  field: ResourceField,
  problems: Problems,
): readonly InputObject[] {
  return readResourceList(resources, field, problems).objects;
}

function readList(list: unknown, at: FieldPath): readonly unknown[] {
  if (Array.isArray(list)) return list;
  const fix = isFields(list) && Array.isArray(list.items) ? '; pass its .items' : '';
  if (!isAbsent(list)) at.report('wrong-type', `expected a list; got ${describe(list)}${fix}`);
  return NO_ITEMS;
}

function readItem(
  item: unknown,
  field: ResourceField,
  kind: string | undefined,
  at: FieldPath,
): InputObject | undefined {
  const fields = readObject(item, at);
  if (fields === undefined) return undefined;
  const info = readKind(fields, kind, at);
  if (info?.field === field) return readInputObject(fields, info, at);
  if (info)
    atNamedObject(fields, info, at)
      .in('kind')
      .report('wrong-kind', `belongs in ${info.field}, not in ${field}`);
  else if (
    kind !== undefined &&
    typeof fields.kind === 'string' &&
    fields.kind !== '' &&
    fields.kind !== kind
  ) {
    at.in('kind').report('wrong-kind', `expected ${kind}; got ${describe(fields.kind)}`);
  }
  return undefined;
}
