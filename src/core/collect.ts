import { append, compareText } from '../internal/data/collections.js';
import { type Fields, isFields } from '../internal/data/values.js';
import { DNS_LABEL } from '../internal/kube/formats.js';
import { AUXILIARY_KINDS, type KindInfo, type ResourceField } from '../internal/kube/kinds.js';
import type { Resources } from '../internal/kube/resources.js';
import { badArgument, readFlag, requireIterable, requireOptions } from '../internal/read/arguments.js';
import { copyFields, sortedText } from '../internal/read/copy.js';
import { copyInputObject, distinctObjects } from '../internal/read/distinct.js';
import { visitDocuments } from '../internal/read/documents.js';
import type { ReadOptions } from '../internal/read/errors.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { type InputObject, readInputObject } from '../internal/read/input-object.js';
import { ListPages } from '../internal/read/list-pages.js';
import { findCollectedKind } from '../internal/read/lists.js';
import { Problems } from '../internal/read/problems.js';
import { readKind } from '../internal/read/read-kind.js';
import { addClientAliases } from '../internal/read/renamed-fields.js';
import { identifyUnchecked } from '../internal/read/vendor-objects.js';

/** Options of `collectResources`. */
export interface CollectOptions extends ReadOptions {
  /** The namespace of objects that name none, as `kubectl -n` gives it. */
  readonly namespace?: string | undefined;
  /** Reports `partial-list` for a page of a list whose last page is not among the documents. */
  readonly wholeLists?: boolean | undefined;
}

/**
 * Sorts mixed documents by API group and kind. It unwraps lists and nested arrays, skips empty documents
 * and other kinds, and counts equal duplicates once. The objects come back as copies that are safe to send
 * through any client, in the order of their keys.
 *
 * Skipping a policy would read as "all allowed", so these are problems: a string, a wrapper or YAML
 * Document, a failed request's reply, a missing or misspelt `kind`, and two different objects with one key.
 * Objects for `vendorObjects`, `serviceAccounts`, `endpoints` and `backendTLSPolicies` are kept unchecked,
 * duplicates too. The function that reads them reports their problems.
 *
 * @example collectResources([{ kind: 'Pod', metadata: { name: 'web' } }, null]).pods?.length // 1
 */
export function collectResources(documents: Iterable<unknown>, options?: CollectOptions): Resources {
  requireOptions(options);
  requireIterable(documents, 'documents', 'a list of objects, as parseManifests returns');
  const namespace = options?.namespace || undefined;
  if (namespace !== undefined && (typeof namespace !== 'string' || !DNS_LABEL.accepts(namespace))) {
    throw badArgument('options.namespace', DNS_LABEL.expected, namespace);
  }
  const pages = readFlag(options, 'wholeLists') ? new ListPages() : undefined;
  const problems = new Problems();
  const collector = new Collector(namespace);
  visitDocuments(documents, 'documents', problems, {
    kinds: 'collected',
    object: (fields, at) => collector.add(fields, at),
    list: (fields, at) => pages?.add(fields, at),
  });
  pages?.reportPartial();
  const resources = collector.toResources();
  problems.settle(options);
  return resources;
}

/** An object, and the copy of it that is returned. */
interface Entry {
  readonly key: string;
  readonly field: ResourceField;
  /** Absent for an object beyond the limits. */
  readonly copy: Fields | undefined;
  readonly given: Fields;
}

class Collector {
  private readonly checked: InputObject[] = [];
  private readonly unchecked: InputObject[] = [];

  constructor(private readonly namespace: string | undefined) {}

  add(fields: Fields, at: FieldPath): void {
    const checkedKind = readKind(fields, undefined, at);
    if (checkedKind) {
      const object = readInputObject(this.withNamespace(fields, checkedKind), checkedKind, at);
      if (object) this.checked.push(object);
      return;
    }
    const info = findCollectedKind(fields);
    if (info && (info.field === 'vendorObjects' || AUXILIARY_KINDS.includes(info))) {
      this.unchecked.push(identifyUnchecked(this.withNamespace(fields, info), info));
    }
  }

  toResources(): Resources {
    const entries = [
      ...distinctObjects(this.checked).map((object) => toEntry(object, sendableCopy(object))),
      ...this.unchecked.map((object) => toEntry(object, uncheckedCopy(object))),
    ];
    const objectsByField = new Map<ResourceField, Fields[]>();
    // An object too large to copy is handed on as it is, so that under `onInvalid` a policy still isolates.
    for (const { field, copy, given } of entries.sort(compareEntries))
      append(objectsByField, field, copy ?? given);
    return Object.fromEntries(objectsByField);
  }

  private withNamespace(fields: Fields, info: KindInfo): Fields {
    const { metadata } = fields;
    const needsOne =
      this.namespace && info.namespaced && isFields(metadata) && (metadata.namespace ?? '') === '';
    return needsOne ? { ...fields, metadata: { ...metadata, namespace: this.namespace } } : fields;
  }
}

function toEntry(object: InputObject, copy: Fields | undefined): Entry {
  return { key: object.key, field: object.info.field, copy, given: object.fields };
}

/** Duplicates are ordered by content, so that the input order does not matter. */
function compareEntries(a: Entry, b: Entry): number {
  return (
    compareText(a.key, b.key) ||
    compareText(sortedText(a.copy, 'keep-nulls'), sortedText(b.copy, 'keep-nulls'))
  );
}

function sendableCopy(object: InputObject): Fields | undefined {
  const copy = copyInputObject(object);
  if (copy) addClientAliases(copy, object.at);
  return copy;
}

/** A misspelt `kind` stays as it is, for the reader to report. */
function uncheckedCopy({ fields, info, at }: InputObject): Fields | undefined {
  const copy = copyFields(fields, at);
  if (copy && info.apiVersion) copy.apiVersion ||= info.apiVersion;
  return copy;
}
