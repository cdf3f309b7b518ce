import { append, compareText } from '../data/collections.js';
import type { OwnFields } from '../data/values.js';
import { canonicalText, copyFields, sortedText } from './copy.js';
import { Input, type Place } from './place.js';
import { Problems } from './problems.js';
import { useWireNames } from './renamed-fields.js';
import { hasGeneratedName, Source } from './source.js';

/**
 * One source for each key, in no promised order. Equal repeats count once. Different objects with one key
 * are a problem, and which of them stays depends on their content, never on their order.
 */
export function distinctSources(sources: readonly Source[]): readonly Source[] {
  // Namespace, then name: no key has to be built or hashed for an object that has no twin.
  const byNamespace = new Map<string, Map<string, Source>>();
  let namespace: string | undefined;
  let byName = new Map<string, Source>();
  const suspects = new Set<Source>();
  for (const source of sources) {
    if (source.namespace !== namespace) {
      namespace = source.namespace;
      byName = byNamespace.get(namespace) ?? new Map();
      if (byName.size === 0) byNamespace.set(namespace, byName);
    }
    const earlier = byName.get(source.name);
    if (earlier === undefined) byName.set(source.name, source);
    else suspects.add(earlier).add(source);
  }
  if (suspects.size === 0) return sources;

  const twinsByKey = new Map<string, Source[]>();
  for (const source of suspects) append(twinsByKey, source.key, source);
  const others = sources.filter((source) => !suspects.has(source));
  return others.concat([...twinsByKey.values()].flatMap(settleTwins));
}

function settleTwins(twins: readonly Source[]): readonly Source[] {
  if (twins.length === 1) return twins;
  const different = twins
    .map((source) => ({ source, ...textsOf(source) }))
    .sort((a, b) => compareText(a.content, b.content) || compareText(a.form, b.form))
    .filter(({ content }, index, sorted) => content !== sorted[index - 1]?.content)
    .map(({ source }) => source);
  const named = different.filter((source) => !hasGeneratedName(source));
  if (named.length > 1) named[0]?.at.report('duplicate', 'is given more than once, with different content');
  // The server gives each object with `generateName` a name of its own, so all of them stay.
  return [...named.slice(0, 1), ...different.filter(hasGeneratedName)].map((source, index) => {
    const { problems, info, namespace, name, fields, metadata } = source;
    return index === 0
      ? source
      : new Source(problems, info, namespace, `${name}#${index + 1}`, fields, metadata);
  });
}

/**
 * `content` is the same for every form of one object; `form` settles which of those we keep. The object's
 * faults are for whoever reads it to report.
 */
function textsOf(source: Source): { content: string; form: string } {
  const copy = copySource(source, new Input(new Problems(), source.fields).at);
  if (copy === undefined) return { content: '', form: '' };
  const metadata = { ...(copy.metadata as OwnFields), namespace: source.namespace };
  return {
    content: canonicalText({ ...copy, apiVersion: null, metadata }),
    form: sortedText(copy, 'keep-nulls'),
  };
}

/** A fresh copy of a source as wire JSON, with `apiVersion` and `kind`; none if it is beyond the limits. */
export function copySource(source: Source, at: Place = source.at): OwnFields | undefined {
  const fields = copyFields(source.fields, at);
  if (fields === undefined) return undefined;
  const copy: OwnFields = { apiVersion: '', kind: '', ...fields };
  copy.apiVersion ||= source.info.apiVersion;
  copy.kind = source.kind;
  copy.metadata ??= copyFields(source.metadata, at.in('metadata'));
  useWireNames(copy, at);
  return copy;
}
