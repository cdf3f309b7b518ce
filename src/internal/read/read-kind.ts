import { quote } from '../data/describe.js';
import { type Fields, isFields } from '../data/values.js';
import { AUXILIARY_KINDS, groupOf, KINDS_BY_NAME, type KindInfo, type ResourceField } from '../kube/kinds.js';
import { findIntendedKind } from '../kube/typos.js';
import type { FieldPath } from './field-path.js';
import { atNamedObject } from './input-object.js';

/**
 * The kind of an object, if `Resources` holds it. `kind` is the default for an object that has none.
 * Returns `undefined` for other kinds, including one of the same name in another project's API group.
 * A misspelt kind or group is reported and still used. An auxiliary kind counts only within its own `field`.
 */
export function readKind(
  fields: Fields,
  kind: string | undefined,
  at: FieldPath,
  field?: ResourceField,
): KindInfo | undefined {
  const type = at.attempt(() => ({
    name: at.string(fields.kind, 'kind') || kind,
    apiVersion: at.string(fields.apiVersion, 'apiVersion'),
  }));
  if (type === undefined) return undefined;
  const { name, apiVersion } = type;
  if (!name)
    return at
      .in('kind')
      .report('missing-kind', 'is required; add it, also to an item taken from a list reply');
  const info = findIntendedKind(apiVersion, name) ?? findKindBySpec(fields);
  if (info === undefined || (info.field !== field && AUXILIARY_KINDS.includes(info))) return undefined;
  // Other files have a field `kind` too, such as a chart's values with `kind: Deployments`.
  if (name !== info.kind && !apiVersion && !hasMetadataOrSpec(fields)) return undefined;
  if (apiVersion && apiVersion !== info.apiVersion && groupOf(apiVersion) !== info.group) {
    atNamedObject(fields, info, at).in('apiVersion').invalid(quote(info.apiVersion), apiVersion);
  }
  if (name !== info.kind) atNamedObject(fields, info, at).in('kind').invalid(quote(info.kind), name);
  return info;
}

export function hasMetadataOrSpec(fields: Fields): boolean {
  return fields.metadata !== undefined || fields.spec !== undefined;
}

/** No other kind of NetworkPolicy's API has a `podSelector`, so this finds `netpol` and worse typos. */
function findKindBySpec({ apiVersion, spec }: Fields): KindInfo | undefined {
  const info = KINDS_BY_NAME.get('NetworkPolicy');
  return apiVersion === info?.apiVersion && isFields(spec) && spec.podSelector !== undefined
    ? info
    : undefined;
}
