import { type ObjectType, readObjectType } from '../../defaults/internal.js';
import { valueAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import { groupKind, groupOf, isKubernetesGroup, joinKey } from '../../internal/kube/kinds.js';
import { findIntendedKind } from '../../internal/kube/typos.js';
import { findVendorKind, keyFormOf } from '../../internal/kube/vendor-kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readKind } from '../../internal/read/read-kind.js';
import type { ObjectRef } from './bundle-types.js';
import type { Definitions } from './definitions.js';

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
  /** Whether its API group is one of Kubernetes' own. */
  readonly isKubernetesKind: boolean;
  readonly type: ObjectType;
  readonly ref: ObjectRef;
}

interface KnownKind extends Pick<Identity, 'groupKind' | 'isKubernetesKind' | 'type'> {
  readonly keyKind: string;
  readonly scope: 'cluster' | 'namespace' | 'unknown';
}

/** Reads identities. It learns the scope of a custom kind from its definition, or else from a live object. */
export class IdentityReader {
  /** The kinds that have a live object. */
  private readonly liveKinds = new Set<string>();
  /** Those of them that are cluster-scoped. */
  private readonly clusterKinds = new Set<string>();
  private readonly kindsByType = new Map<string, KnownKind>();

  constructor(
    private readonly definitions: Definitions,
    live: readonly Fields[],
  ) {
    for (const { apiVersion, kind, metadata } of live) {
      // The server gives every object a uid, and every namespaced one a namespace.
      if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !valueAt(metadata, 'uid')) continue;
      const name = groupKind(groupOf(apiVersion), kind);
      this.liveKinds.add(name);
      if (!valueAt(metadata, 'namespace')) this.clusterKinds.add(name);
    }
  }

  /** `at` is the object's position in its argument. */
  read(fields: Fields, at: FieldPath): Identity | undefined {
    const known = this.kindOf(fields, at);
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
      isKubernetesKind: known.isKubernetesKind,
      namespace,
      type,
      ref: {
        apiVersion: type.apiVersion,
        kind: type.kind,
        metadata: hasNamespace ? { name, namespace } : { name },
      },
    };
  }

  private kindOf(fields: Fields, at: FieldPath): KnownKind | undefined {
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
    const { keyKind } = keyFormOf(type.apiVersion, type.kind);
    const isKubernetesKind = isKubernetesGroup(group);
    return { type, groupKind: kind, keyKind, isKubernetesKind, scope: this.scopeOf(type, kind) };
  }

  private scopeOf({ apiVersion, kind, shape, clusterScoped }: ObjectType, name: string): KnownKind['scope'] {
    // A new scope cannot take effect until the kind's live objects are gone.
    const [live] = this.liveKinds.has(name) ? this.definitions.liveOf(name) : [];
    const definition = live ?? this.definitions.of(name)[0];
    if (definition) return valueAt(definition, 'spec', 'scope') === 'Cluster' ? 'cluster' : 'namespace';
    if (shape) return clusterScoped ? 'cluster' : 'namespace';
    // The scope of a vendor's kind that has no plugin is only a guess.
    const vendorKind = findVendorKind({ apiVersion, kind });
    const known = vendorKind?.plugin ? vendorKind : findIntendedKind(apiVersion, kind);
    const isCluster = clusterScoped || known?.namespaced === false || this.clusterKinds.has(name);
    return isCluster ? 'cluster' : 'unknown';
  }
}

export function copyRef(ref: ObjectRef): ObjectRef {
  return { ...ref, metadata: { ...ref.metadata } };
}
