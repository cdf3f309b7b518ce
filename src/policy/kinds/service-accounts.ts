import type { Fields } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readLabels } from '../../internal/read/label-list.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { makeServiceAccount, type ServiceAccount } from '../model/pod-condition.js';

/** The account of the pod spec at `at`. `serviceAccount` is the older name of the field. */
export function readServiceAccountName(spec: Fields, at: FieldPath): string {
  const read = (field: string): string | undefined =>
    spec[field] === '' ? undefined : at.string(spec[field], field, DNS_SUBDOMAIN);
  return read('serviceAccountName') ?? read('serviceAccount') ?? 'default';
}

/** The given accounts, by `namespace/name`. */
export function readServiceAccounts(resources: Resources, problems: Problems): Map<string, ServiceAccount> {
  const objects = readInputObjects(resources, 'serviceAccounts', problems);
  return new Map(objects.map((object) => [`${object.namespace}/${object.name}`, readServiceAccount(object)]));
}

export function readServiceAccount({ name, metadata, at }: InputObject): ServiceAccount {
  return makeServiceAccount(name, readLabels(metadata.labels, at.in('metadata')));
}
