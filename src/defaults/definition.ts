import { valueAt } from '../internal/data/reach.js';
import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../internal/data/values.js';
import { groupOf } from '../internal/kube/kinds.js';
import { badArgument } from '../internal/read/arguments.js';
import { canonicalText, copyFields } from '../internal/read/copy.js';
import { type FieldPath, Input } from '../internal/read/field-path.js';
import { atNamedObject, readObject } from '../internal/read/input-object.js';
import type { Problems } from '../internal/read/problems.js';
import { useWireNames } from '../internal/read/renamed-fields.js';
import { Schema } from './schema.js';

/** What a CustomResourceDefinition says of one version of its kind. */
export interface Definition {
  readonly schema: Schema;
  /** The schema of the storage version, if the server converts this served version to it with no webhook. */
  readonly storageSchema: Schema | undefined;
  /** The `apiVersion` of every version in the definition, served or not. */
  readonly apiVersions: readonly string[];
  readonly clusterScoped: boolean;
  /** With a status subresource, the server ignores `status` in a POST or PUT. */
  readonly ignoresStatus: boolean;
  /** False for an old definition that has `spec.preserveUnknownFields`. */
  readonly prunes: boolean;
  /** The field that the scale subresource sets, as in `.spec.replicas`. */
  readonly replicasPath: string | undefined;
}

const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', namespaced: false };

/** The items of `options.crds`. */
export function requireDefinitions(crds: unknown): readonly unknown[] {
  if (Array.isArray(crds)) return crds;
  if (isAbsent(crds)) return NO_ITEMS;
  throw badArgument('options.crds', 'a list of CustomResourceDefinitions', crds);
}

/** The definition of a kind's version, if it is among `crds`. Only as much of each is read as is needed. */
export function findDefinition(
  crds: readonly unknown[],
  apiVersion: string,
  kind: string,
  problems: Problems,
): Definition | undefined {
  const matches: { readonly spec: Fields; readonly at: FieldPath }[] = [];
  for (const [index, item] of crds.entries()) {
    const inList = new Input(problems, item).at.in('options').in('crds').in(index);
    const crd = isAbsent(item) ? undefined : readObject(item, inList);
    if (crd === undefined || (crd.kind && crd.kind !== CRD.kind)) continue;
    const spec = inList.fields(crd.spec, 'spec');
    if (spec?.group !== groupOf(apiVersion)) continue;
    const at = atNamedObject(crd, CRD, inList).in('spec');
    if (at.fields(spec.names, 'names')?.kind === kind) matches.push({ spec, at });
  }
  const [first] = matches;
  if (first === undefined) return undefined;
  if (matches.length > 1 && new Set(matches.map(({ spec, at }) => contentOf(spec, at))).size > 1) {
    first.at.input.report('duplicate', '', 'is given more than once, with different content');
  }
  return readDefinition(first.spec, apiVersion.slice(apiVersion.indexOf('/') + 1), first.at);
}

function contentOf(spec: Fields, at: FieldPath): string {
  const copy = { ...CRD, spec: copyFields({ versions: spec.versions, scope: spec.scope }, at) ?? null };
  useWireNames(copy, at.input.at);
  return canonicalText(copy);
}

function readDefinition(spec: Fields, name: string, inSpec: FieldPath): Definition | undefined {
  const versions = inSpec.items(spec.versions, 'versions', (item, at) => {
    const version = at.fields(item);
    return version && { version, at };
  });
  const found = versions.find(({ version }) => version.name === name);
  if (found === undefined) return undefined;
  const { version, at } = found;
  const schema = readSchema(version, at);
  const storage = versions.find(({ version }) => version.storage === true) ?? found;
  const isStoredAsOther =
    version.served === true && storage !== found && valueAt(spec, 'conversion', 'strategy') !== 'Webhook';
  const { status, scale } = at.fields(version.subresources, 'subresources') ?? NO_FIELDS;
  const atScale = at.in('subresources').in('scale');
  return {
    schema: schema ?? new Schema(NO_FIELDS, at),
    storageSchema: isStoredAsOther ? readSchema(storage.version, storage.at) : undefined,
    apiVersions: versions.flatMap(({ version }) =>
      typeof version.name === 'string' ? `${spec.group}/${version.name}` : [],
    ),
    clusterScoped: inSpec.string(spec.scope, 'scope') === 'Cluster',
    ignoresStatus: !isAbsent(status),
    replicasPath: atScale.string(atScale.fields(scale)?.specReplicasPath, 'specReplicasPath'),
    prunes: schema !== undefined && !inSpec.boolean(spec.preserveUnknownFields, 'preserveUnknownFields'),
  };
}

function readSchema(version: Fields, inVersion: FieldPath): Schema | undefined {
  const at = inVersion.in('schema').in('openAPIV3Schema');
  const root = at.fields(inVersion.fields(version.schema, 'schema')?.openAPIV3Schema);
  return root && new Schema(root, at);
}
