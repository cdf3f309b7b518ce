import { NO_FIELDS } from '../internal/data/values.js';
import { joinKey, type KeyParts } from '../internal/kube/kinds.js';
import type { KubeObject } from '../internal/kube/object-types.js';
import { keyFormOf } from '../internal/kube/vendor-kinds.js';
import { badArgument, requireOptions } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { readObject } from '../internal/read/input-object.js';
import { Problems } from '../internal/read/problems.js';

/**
 * An object's key: `Kind/namespace/name`, or `Kind/name` for a cluster-scoped kind. A namespaced object
 * with no namespace is in `default`, and a kind that we do not know counts as namespaced. `options.kind`
 * is for an object that has none, such as an item of a list reply.
 *
 * Another project's kind with the name of one of ours has its group: `NetworkPolicy.crd.antrea.io/shop/db`.
 *
 * @example objectKey({ kind: 'Pod', metadata: { name: 'web' } }) // 'Pod/default/web'
 */
export function objectKey(object: KubeObject, options?: { readonly kind?: string | undefined }): string {
  requireOptions(options);
  const problems = new Problems();
  const at = new Input(problems, object).at;
  const fields = readObject(object, at);
  if (fields === undefined) throw new InvalidInputError(problems.found);
  const kind = at.string(fields.kind || options?.kind || undefined, 'kind');
  const metadata = at.fields(fields.metadata, 'metadata') ?? NO_FIELDS;
  const inMetadata = at.in('metadata');
  const name = inMetadata.string(
    inMetadata.required(metadata.name || metadata.generateName || undefined, 'name'),
    'name',
  );
  const namespace = inMetadata.string(metadata.namespace, 'namespace') || 'default';
  if (!fields.kind && !options?.kind)
    at.in('kind').report('missing-kind', 'is required, here or as options.kind');
  if (kind === undefined || name === undefined || problems.found.length > 0)
    throw new InvalidInputError(problems.found);
  const { keyKind, namespaced } = keyFormOf(fields.apiVersion, kind);
  return joinKey(keyKind, namespaced ? namespace : '', name);
}

/**
 * The parts of a key.
 *
 * @example parseKey('NetworkPolicy/shop/db') // { kind: 'NetworkPolicy', namespace: 'shop', name: 'db' }
 */
export function parseKey(key: string): KeyParts {
  const parts = typeof key === 'string' ? key.split('/', 4) : [];
  const [kind, second, third] = parts;
  if (!kind || !second || third === '' || parts.length > 3) {
    throw badArgument('key', '"Kind/namespace/name" or "Kind/name"', key);
  }
  return third === undefined ? { kind, name: second } : { kind, namespace: second, name: third };
}
