import { append, compareText } from '../data/collections.js';
import type { OwnFields } from '../data/values.js';
import { canonicalText, copyFields, sortedText } from './copy.js';
import { type FieldPath, Input } from './field-path.js';
import { hasGeneratedName, InputObject } from './input-object.js';
import { Problems } from './problems.js';
import { useWireNames } from './renamed-fields.js';

/**
 * One object for each key, in no defined order. Equal duplicates count once. Different objects with one key
 * are a problem; the one that is kept is chosen by content, so the input order does not matter.
 */
export function distinctObjects(objects: readonly InputObject[]): readonly InputObject[] {
  // Indexed by namespace, then name, so that keys are built only for objects that share both.
  const byNamespace = new Map<string, Map<string, InputObject>>();
  let namespace: string | undefined;
  let byName = new Map<string, InputObject>();
  const sharingNames = new Set<InputObject>();
  for (const object of objects) {
    if (object.namespace !== namespace) {
      namespace = object.namespace;
      byName = byNamespace.get(namespace) ?? new Map();
      if (byName.size === 0) byNamespace.set(namespace, byName);
    }
    const earlier = byName.get(object.name);
    if (earlier === undefined) byName.set(object.name, object);
    else sharingNames.add(earlier).add(object);
  }
  if (sharingNames.size === 0) return objects;

  const duplicatesByKey = new Map<string, InputObject[]>();
  for (const object of sharingNames) append(duplicatesByKey, object.key, object);
  const others = objects.filter((object) => !sharingNames.has(object));
  return others.concat([...duplicatesByKey.values()].flatMap(resolveDuplicates));
}

function resolveDuplicates(duplicates: readonly InputObject[]): readonly InputObject[] {
  if (duplicates.length === 1) return duplicates;
  const different = duplicates
    .map((object) => ({ object, ...textsOf(object) }))
    .sort((a, b) => compareText(a.content, b.content) || compareText(a.form, b.form))
    .filter(({ content }, index, sorted) => content !== sorted[index - 1]?.content)
    .map(({ object }) => object);
  const named = different.filter((object) => !hasGeneratedName(object));
  if (named.length > 1) named[0]?.at.report('duplicate', 'is given more than once, with different content');
  // The server gives each object with `generateName` a name of its own, so all of them stay.
  return [...named.slice(0, 1), ...different.filter(hasGeneratedName)].map((object, index) => {
    const { problems, info, namespace, name, fields, metadata } = object;
    return index === 0
      ? object
      : new InputObject(problems, info, namespace, `${name}#${index + 1}`, fields, metadata);
  });
}

/**
 * Texts to compare duplicates by. `content` ignores how an object is spelt (null fields, `apiVersion`), and
 * `form` breaks ties between spellings. Problems found here are dropped, since later readers report them.
 */
function textsOf(object: InputObject): { content: string; form: string } {
  const copy = copyInputObject(object, new Input(new Problems(), object.fields).at);
  if (copy === undefined) return { content: '', form: '' };
  const metadata = { ...(copy.metadata as OwnFields), namespace: object.namespace };
  return {
    content: canonicalText({ ...copy, apiVersion: null, metadata }),
    form: sortedText(copy, 'keep-nulls'),
  };
}

/** A fresh copy of an object as wire JSON, with `apiVersion` and `kind`; `undefined` if it is beyond the limits. */
export function copyInputObject(object: InputObject, at: FieldPath = object.at): OwnFields | undefined {
  const fields = copyFields(object.fields, at);
  if (fields === undefined) return undefined;
  const copy: OwnFields = { apiVersion: '', kind: '', ...fields };
  copy.apiVersion ||= object.info.apiVersion;
  copy.kind = object.kind;
  copy.metadata ??= copyFields(object.metadata, at.in('metadata'));
  useWireNames(copy, at);
  return copy;
}
