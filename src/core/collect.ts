import { append, compareText } from '../internal/data/collections.js';
import { describe } from '../internal/data/describe.js';
import { MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_LARGE } from '../internal/data/limits.js';
import { type Fields, isAbsent, isFields, type OwnFields } from '../internal/data/values.js';
import { DNS_LABEL } from '../internal/kube/formats.js';
import type { ResourceField } from '../internal/kube/kinds.js';
import type { Resources } from '../internal/kube/resources.js';
import { badArgument, requireIterable, requireOptions } from '../internal/read/arguments.js';
import { copyInputObject, distinctObjects } from '../internal/read/distinct.js';
import type { ReadOptions } from '../internal/read/errors.js';
import { type FieldPath, Input } from '../internal/read/field-path.js';
import { type InputObject, readInputObject, readKind, readObject } from '../internal/read/input-object.js';
import { Problems } from '../internal/read/problems.js';
import { addClientAliases } from '../internal/read/renamed-fields.js';

/** Options of `collectResources`. */
export interface CollectOptions extends ReadOptions {
  /** The namespace of objects that name none, as `kubectl -n` gives it. */
  readonly namespace?: string | undefined;
}

/**
 * Sorts mixed documents by API group and kind. It unwraps lists and nested arrays, skips empty documents
 * and other kinds, and counts equal duplicates once. The objects come back as copies that are safe to send
 * through any client, in the order of their keys.
 *
 * Skipping a policy would read as "all allowed", so these are problems: a string, a wrapper or YAML
 * Document, an object with `metadata` or `spec` but no `kind`, and two different objects with one key.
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
  const collector = new Collector(namespace);
  let index = 0;
  for (const document of documents) collector.addDocument(document, index++);

  const keyed = distinctObjects(collector.objects).map((object) => ({ key: object.key, object }));
  const objectsByField = new Map<ResourceField, Fields[]>();
  for (const { object } of keyed.sort((a, b) => compareText(a.key, b.key))) {
    append(objectsByField, object.info.field, sendableCopy(object));
  }
  collector.problems.settle(options);
  return Object.fromEntries(objectsByField);
}

/** The type that a list such as `PodList` implies for its items. */
interface ItemType {
  readonly apiVersion: unknown;
  readonly kind: string;
}

class Collector {
  readonly problems = new Problems();
  readonly objects: InputObject[] = [];
  /** Lists that are being unwrapped, or have been. This detects cycles, and reads a shared list once. */
  private readonly unwrapped = new Map<readonly unknown[], 'open' | 'done'>();

  constructor(private readonly namespace: string | undefined) {}

  addDocument(document: unknown, index: number): void {
    this.add(document, undefined, new Input(this.problems, document).at.in('documents').in(index), 1);
  }

  private add(value: unknown, type: ItemType | undefined, at: FieldPath, depth: number): void {
    if (isAbsent(value)) return;
    if (Array.isArray(value)) {
      this.addItems(value, type, at, depth);
    } else if (typeof value === 'string') {
      at.report(
        'wrong-type',
        `expected a Kubernetes object; got ${describe(value)}; parseManifests reads text`,
      );
    } else {
      const fields = readObject(value, at);
      if (fields && isList(fields)) this.addItems(fields.items, itemTypeOf(fields), at.in('items'), depth);
      else if (fields) this.addObject(fields, type, at);
    }
  }

  private addItems(items: unknown, type: ItemType | undefined, at: FieldPath, depth: number): void {
    if (!Array.isArray(items)) {
      at.list(items);
      return;
    }
    const state = this.unwrapped.get(items);
    const excess = state === 'open' || depth > MAX_DEPTH ? TOO_DEEP : items.length > MAX_VALUES && TOO_LARGE;
    if (excess) at.input.at.in('documents').report(excess.code, excess.message);
    if (excess || (state === 'done' && type === undefined)) return;
    this.unwrapped.set(items, 'open');
    for (let index = 0; index < items.length; index++) {
      const item: unknown = items[index];
      this.add(item, Array.isArray(item) ? undefined : type, at.in(index), depth + 1);
    }
    this.unwrapped.set(items, 'done');
  }

  private addObject(given: Fields, type: ItemType | undefined, at: FieldPath): void {
    const isKubeObject = type || given.kind || given.metadata !== undefined || given.spec !== undefined;
    if (!isKubeObject) return;
    let fields =
      type && !given.kind
        ? { ...given, kind: type.kind, apiVersion: given.apiVersion || type.apiVersion }
        : given;
    const info = readKind(fields, undefined, at);
    if (info === undefined) return;
    const { metadata } = fields;
    if (this.namespace && info.namespaced && isFields(metadata) && (metadata.namespace ?? '') === '') {
      fields = { ...fields, metadata: { ...metadata, namespace: this.namespace } };
    }
    const object = readInputObject(fields, info, at);
    if (object) this.objects.push(object);
  }
}

/** A custom resource may have a kind ending in `List`, or a field `items`. Unlike a list, it has a name. */
function isList({ kind, items, metadata, spec }: Fields): boolean {
  if (typeof kind !== 'string') return Array.isArray(items) && metadata === undefined && spec === undefined;
  // kubectl takes whatever has items for a list, however its kind is spelt.
  return (
    kind === 'List' ||
    ((Array.isArray(items) || kind.endsWith('List')) && !(isFields(metadata) && metadata.name))
  );
}

function itemTypeOf({ apiVersion, kind }: Fields): ItemType | undefined {
  return typeof kind === 'string' && /.List$/.test(kind.slice(-5))
    ? { apiVersion, kind: kind.slice(0, -4) }
    : undefined;
}

/** An object too large to copy is handed on as it is, so that under `onInvalid` a policy still isolates. */
function sendableCopy(object: InputObject): Fields {
  const copy: OwnFields | undefined = copyInputObject(object);
  if (copy) addClientAliases(copy, object.at);
  return copy ?? object.fields;
}
