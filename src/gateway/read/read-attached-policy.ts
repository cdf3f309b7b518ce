import { append } from '../../internal/data/collections.js';
import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN, type Format } from '../../internal/kube/formats.js';
import { findKind, groupOf } from '../../internal/kube/kinds.js';
import type { Resources } from '../../internal/kube/resources.js';
import { foreignKindInfo } from '../../internal/kube/vendor-kinds.js';
import { distinctObjects } from '../../internal/read/distinct.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { type InputObject, readInputObject, readObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import { type Aged, readCreated } from './metadata.js';
import { type Reference, readReference } from './read-reference.js';
import { HOSTNAME, KIND, OBJECT_NAME, readFilledList, readItems, readPartly } from './schema.js';

/** A policy that attaches to other objects: a BackendTLSPolicy, or one of `options.policies`. */
export interface AttachedPolicySpec extends Aged {
  readonly key: string;
  /** Those whose kind and name are valid. */
  readonly targets: readonly PolicyTarget[];
  /** False if a target is malformed, so that we cannot tell which stored status entries are stale. */
  readonly hasAllTargets: boolean;
  /** False if the API server would refuse the policy. It still attaches, so that it fails closed. */
  readonly isValid: boolean;
  /** Present for a BackendTLSPolicy. */
  readonly validation: BackendValidation | undefined;
}

export interface PolicyTarget extends Reference {
  /** A listener, a rule or a Service's port. Absent for the whole object, and if it is malformed. */
  readonly sectionName: string | undefined;
}

/** A BackendTLSPolicy's `spec.validation`. */
export interface BackendValidation {
  readonly hostname: string;
  readonly authorities: readonly Reference[];
  readonly wellKnown: string | undefined;
  readonly subjectAltNames: readonly string[];
}

/** Reads `resources.backendTLSPolicies` and the items of `options.policies`, in no promised order. */
export function readAttachedPolicies(
  resources: Resources,
  others: readonly unknown[],
  problems: Problems,
): AttachedPolicySpec[] {
  const objects = [...readInputObjects(resources, 'backendTLSPolicies', problems)];
  const listAt = new Input(problems, undefined).at.in('options').in('policies');
  for (const [index, item] of others.entries()) {
    const object = readOtherPolicy(item, listAt.in(index));
    if (object) objects.push(object);
  }
  // Two projects may use one name for their kinds. Their objects then share a key, and are no duplicates.
  const byKind = new Map<string, InputObject[]>();
  for (const object of objects) append(byKind, object.info.groupKind, object);
  return [...byKind.values()].flatMap(distinctObjects).map(readAttachedPolicy);
}

function readOtherPolicy(item: unknown, at: FieldPath): InputObject | undefined {
  const fields = readObject(item, at);
  if (fields === undefined) return undefined;
  const apiVersion = at.string(at.required(fields.apiVersion, 'apiVersion'), 'apiVersion', OBJECT_NAME);
  const kind = at.string(at.required(fields.kind, 'kind'), 'kind', KIND);
  if (apiVersion === undefined || kind === undefined) return undefined;
  const info = findKind(groupOf(apiVersion), kind) ?? foreignKindInfo(apiVersion, kind);
  return readInputObject(fields, info, at);
}

function readAttachedPolicy(object: InputObject): AttachedPolicySpec {
  const created = readCreated(object);
  const at = object.at.in('spec');
  const isTls = object.info.field === 'backendTLSPolicies';
  // Another project's CRD may store a policy with no `spec`. It then has no targets.
  const spec = at.fields(isTls ? at.required(object.fields.spec) : (object.fields.spec ?? NO_FIELDS));
  const targets = readPartly(at, () => (spec ? readTargets(spec, { isTls }, at) : []));
  const validation = isTls && spec ? readValidation(spec.validation, at.in('validation')) : undefined;
  return {
    object,
    key: object.key,
    created,
    targets: targets.value.filter(({ namespace = object.namespace }) => namespace === object.namespace),
    hasAllTargets: spec !== undefined && targets.isValid,
    isValid: object.isValid,
    validation,
  };
}

function readTargets(spec: Fields, { isTls }: { isTls: boolean }, at: FieldPath): PolicyTarget[] {
  const read = (fields: Fields, itemAt: FieldPath): PolicyTarget | undefined => {
    if (isTls) itemAt.required(fields.group, 'group');
    const reference = readReference(
      fields,
      { group: fields.kind === 'Service' ? '' : GATEWAY_GROUP },
      itemAt,
    );
    const sectionName =
      itemAt.string(fields.sectionName, 'sectionName', isTls ? DNS_SUBDOMAIN : undefined) || undefined;
    return reference && { ...reference, sectionName };
  };
  if (isTls) readFilledList(spec.targetRefs, 'targetRefs', 16, at);
  // A list that is too long is still read: a BackendTLSPolicy that attached to nothing would mean plain text.
  const list = isTls && !Array.isArray(spec.targetRefs) ? undefined : spec.targetRefs;
  const targets = readItems(list, 'targetRefs', Number.POSITIVE_INFINITY, at, read);
  const single = at.fields(spec.targetRef, 'targetRef');
  const target = single && read(single, at.in('targetRef'));
  return target ? [...targets, target] : targets;
}

function readValidation(value: unknown, at: FieldPath): BackendValidation {
  const given = at.fields(at.required(value));
  if (given === undefined)
    return { hostname: '', authorities: [], wellKnown: undefined, subjectAltNames: [] };
  const hostname = at.string(at.required(given.hostname, 'hostname'), 'hostname', DNS_SUBDOMAIN) ?? '';
  const authorities = readItems(
    given.caCertificateRefs,
    'caCertificateRefs',
    8,
    at,
    ({ group, kind, name }, itemAt) => readReference({ group, kind, name }, {}, itemAt),
  );
  const wellKnown = at.string(given.wellKnownCACertificates, 'wellKnownCACertificates', OBJECT_NAME);
  const listsAuthorities = Array.isArray(given.caCertificateRefs) && given.caCertificateRefs.length > 0;
  if (listsAuthorities === !isAbsent(given.wellKnownCACertificates)) {
    at.report('invalid-value', 'needs exactly one of caCertificateRefs and wellKnownCACertificates');
  }
  const subjectAltNames = readItems(given.subjectAltNames, 'subjectAltNames', 5, at, readSubjectAltName);
  return { hostname, authorities, wellKnown, subjectAltNames };
}

const URI: Format = {
  expected: 'a URI, such as "spiffe://cluster.local/ns/shop/sa/db"',
  accepts: (text) => OBJECT_NAME.accepts(text) && /^[^:/?#]+:\/\//.test(text),
};

function readSubjectAltName(fields: Fields, at: FieldPath): string | undefined {
  const type = at.oneOf(at.required(fields.type, 'type'), 'type', ['Hostname', 'URI']);
  if (type === undefined) return undefined;
  const [field, format] = type === 'URI' ? (['uri', URI] as const) : (['hostname', HOSTNAME] as const);
  return at.string(at.required(fields[field], field), field, format);
}
