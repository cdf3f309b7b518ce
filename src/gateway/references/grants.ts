import { getOrCreate } from '../../internal/data/collections.js';
import { NO_FIELDS } from '../../internal/data/values.js';
import { DNS_LABEL } from '../../internal/kube/formats.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import type { BackendReference } from '../model/rule-types.js';
import { readGroupKind } from '../read/read-reference.js';
import { OBJECT_NAME, readFilledList } from '../read/schema.js';

/**
 * What the ReferenceGrants allow. Each grant's targets are indexed by each of its own referrers, so the
 * `from` of one grant never combines with the `to` of another.
 *
 *     target namespace/referrer kind/referrer namespace → group/kind/name, or group/kind/ for every name
 */
export type Grants = ReadonlyMap<string, ReadonlySet<string>>;

export function readGrants(resources: Resources, problems: Problems): Grants {
  const grants = new Map<string, Set<string>>();
  for (const object of readInputObjects(resources, 'referenceGrants', problems)) {
    const spec = object.at.fields(object.at.required(object.fields.spec, 'spec'), 'spec');
    const hasValidMetadata = object.isValid;
    if (spec === undefined) continue;
    const at = object.at.in('spec');
    const referrers = at.items(readFilledList(spec.from, 'from', 16, at), 'from', readReferrer);
    const targets = at.items(readFilledList(spec.to, 'to', 16, at), 'to', readTarget);
    for (const referrer of hasValidMetadata ? referrers : []) {
      const granted = getOrCreate(grants, `${object.namespace}/${referrer}`, () => new Set<string>());
      for (const target of targets) granted.add(target);
    }
  }
  return grants;
}

/** Whether an object may refer to one in another namespace. */
export function isGranted(
  grants: Grants,
  from: InputObject,
  { group, kind, namespace, name }: BackendReference,
): boolean {
  const granted = grants.get(`${namespace}/${from.kind}/${from.namespace}`);
  return (
    granted !== undefined && (granted.has(`${group}/${kind}/`) || granted.has(`${group}/${kind}/${name}`))
  );
}

function readReferrer(item: unknown, at: FieldPath): string | undefined {
  const fields = at.fields(item ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  const type = readGroupKind(fields, {}, at);
  const namespace = at.string(at.required(fields.namespace, 'namespace'), 'namespace', DNS_LABEL);
  return type?.group === GATEWAY_GROUP && namespace !== undefined ? `${type.kind}/${namespace}` : undefined;
}

function readTarget(item: unknown, at: FieldPath): string | undefined {
  // An invalid name reads as absent, which would grant every name. So such an entry grants nothing.
  return at.attempt(() => {
    const fields = at.fields(item ?? NO_FIELDS);
    if (fields === undefined) return undefined;
    const type = readGroupKind(fields, {}, at);
    const name = at.string(fields.name, 'name', OBJECT_NAME) ?? '';
    return type && `${type.group}/${type.kind}/${name}`;
  });
}
