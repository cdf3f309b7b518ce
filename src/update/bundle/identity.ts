import { type ObjectType, readObjectType } from '../../defaults/internal.js';
import { append } from '../../internal/data/collections.js';
import { valueAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { groupKind, groupOf, joinKey } from '../../internal/kube/kinds.js';
import { findVendorKind, foreignKeyKind } from '../../internal/kube/vendor-kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readKind } from '../../internal/read/input-object.js';
import { findCollectedKind } from '../../internal/read/lists.js';
import type { ObjectRef } from './bundle-types.js';

/** Which object a desired object, a live one or an entry of the inventory stands for. */
export interface Identity {
  /** Group, kind, namespace and name. It has no version, since each version shows the same object. */
  readonly id: string;
  /** As `objectKey` gives it. */
  readonly key: string;
  /** `Shop.example.com`, or `Pod` for the core group. */
  readonly groupKind: string;
  /** `""` for a cluster-scoped kind. */
  readonly namespace: string;
  readonly type: ObjectType;
  readonly ref: ObjectRef;
}

interface KnownKind extends Pick<Identity, 'groupKind' | 'type'> {
  readonly keyKind: string;
  readonly scope: 'cluster' | 'namespace' | 'unknown';
}

/** Reads identities. It learns the scope of a custom kind from its definition, or else from a live object. */
export class IdentityReader {
  private readonly definitionsByKind = new Map<string, readonly Fields[]>();
  private readonly clusterKinds = new Set<string>();
  private readonly kindsByType = new Map<string, KnownKind>();

  /** Of the lists of `definitions`, the first that defines a kind counts. */
  constructor(definitions: readonly (readonly Fields[])[], live: readonly Fields[]) {
    for (const list of [...definitions].reverse()) {
      const byKind = new Map<string, Fields[]>();
      for (const definition of list) append(byKind, kindDefinedBy(definition), definition);
      for (const [kind, found] of byKind) this.definitionsByKind.set(kind, found);
    }
    for (const { apiVersion, kind, metadata } of live) {
      // The server gives every object a uid, and every namespaced one a namespace.
      if (!valueAt(metadata, 'uid') || valueAt(metadata, 'namespace')) continue;
      if (typeof apiVersion === 'string' && typeof kind === 'string') {
        this.clusterKinds.add(groupKind(groupOf(apiVersion), kind));
      }
    }
  }

  definitionsOf(kind: string): readonly Fields[] {
    return this.definitionsByKind.get(kind) ?? NO_ITEMS;
  }

  /** `at` is the object's position in its argument. */
  read(fields: Fields, at: FieldPath): Identity | undefined {
    const known = this.readKind(fields, at);
    const metadata = at.fields(fields.metadata, 'metadata') ?? NO_FIELDS;
    const inMetadata = at.in('metadata');
    const name = inMetadata.string(metadata.name, 'name');
    const given = inMetadata.string(metadata.namespace, 'namespace');
    if (!metadata.name)
      inMetadata.in('name').report('required', 'is required: a bundle finds its objects by name');
    if (known === undefined || !name) return undefined;

    const { type, scope } = known;
    const namespace = scope === 'cluster' ? '' : given || 'default';
    // An object of unknown scope may be cluster-scoped, so it is not given a namespace.
    const hasNamespace = scope === 'namespace' || (scope === 'unknown' && Boolean(given));
    return {
      id: joinKey(known.groupKind, namespace, name),
      key: joinKey(known.keyKind, namespace, name),
      groupKind: known.groupKind,
      namespace,
      type,
      ref: {
        apiVersion: type.apiVersion,
        kind: type.kind,
        metadata: hasNamespace ? { name, namespace } : { name },
      },
    };
  }

  private readKind(fields: Fields, at: FieldPath): KnownKind | undefined {
    const { apiVersion, kind } = fields;
    if (typeof apiVersion !== 'string' || typeof kind !== 'string') return this.readNewKind(fields, at);
    const cacheKey = `${apiVersion} ${kind}`;
    const known = this.kindsByType.get(cacheKey) ?? this.readNewKind(fields, at);
    if (known) this.kindsByType.set(cacheKey, known);
    return known;
  }

  private readNewKind(fields: Fields, at: FieldPath): KnownKind | undefined {
    // `readKind` reports a misspelt kind or group, which would make the real object look unwanted.
    const type = at.attempt(() => {
      const read = readObjectType(fields, undefined, at);
      if (read && !read.shape) readKind(fields, undefined, at);
      return read;
    });
    if (type === undefined) return undefined;
    const group = groupOf(type.apiVersion);
    const kind = groupKind(group, type.kind);
    const isForeign = !type.shape && (findVendorKind(fields) || !findCollectedKind(fields));
    const keyKind = isForeign ? foreignKeyKind(group, type.kind) : type.kind;
    return { type, groupKind: kind, keyKind, scope: this.scopeOf(type, kind) };
  }

  private scopeOf({ apiVersion, kind, shape, clusterScoped }: ObjectType, name: string): KnownKind['scope'] {
    const [definition] = this.definitionsOf(name);
    if (definition) return valueAt(definition, 'spec', 'scope') === 'Cluster' ? 'cluster' : 'namespace';
    if (shape) return clusterScoped ? 'cluster' : 'namespace';
    const isCluster = clusterScoped || findCollectedKind({ apiVersion, kind })?.namespaced === false;
    return isCluster || this.clusterKinds.has(name) ? 'cluster' : 'unknown';
  }
}

/** The kind that a CustomResourceDefinition defines, as in `Identity.groupKind`. */
export function kindDefinedBy(definition: Fields): string {
  const group = valueAt(definition, 'spec', 'group');
  const kind = valueAt(definition, 'spec', 'names', 'kind');
  return typeof group === 'string' && typeof kind === 'string' ? groupKind(group, kind) : '';
}
