import type { Fields } from '../internal/data/values.js';
import { groupOf, isClusterScoped, KINDS_BY_NAME } from '../internal/kube/kinds.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { type Definition, findDefinition, requireDefinitions } from './definition.js';
import { builtInVersions, type Shape } from './shapes.js';

/** All that we know of an object from its `apiVersion` and `kind`. */
export interface ObjectType {
  readonly apiVersion: string;
  readonly kind: string;
  /** The key in tables of rules: the kind if it is built in, else `group/Kind`. */
  readonly id: string;
  /** Its values must not appear in messages, changes or digests. */
  readonly isSecret: boolean;
  /** Also false for a kind whose scope we do not know. */
  readonly clusterScoped: boolean;
  /** The struct of a built-in kind. */
  readonly shape: Shape | undefined;
  /** The definition of a custom resource, where the caller gave it. */
  readonly definition: Definition | undefined;
}

/** Reads an object's type. `apiVersion` may be left out if the kind has only one stable version. */
export function readObjectType(fields: Fields, crds: unknown, at: FieldPath): ObjectType | undefined {
  const definitions = requireDefinitions(crds);
  const names = at.attempt(() => ({
    kind: at.string(fields.kind, 'kind'),
    given: at.string(fields.apiVersion, 'apiVersion'),
  }));
  if (names === undefined) return undefined;
  const { kind, given } = names;
  if (!kind) {
    return at.in('kind').report('missing-kind', 'is required: items of a list reply have none, so add it');
  }
  const apiVersion = given || onlyVersionOf(kind);
  if (!apiVersion) return at.in('apiVersion').report('required', 'is required');

  const shape = builtInVersions(kind)?.get(apiVersion);
  const definition = shape ? undefined : findDefinition(definitions, apiVersion, kind, at.input.problems);
  const id = shape ? kind : `${groupOf(apiVersion)}/${kind}`;
  // Another project's kind may share its name with one of ours, and not its scope.
  const isOurs = shape !== undefined || /\.(?:k8s|openshift)\.io\//.test(apiVersion);
  const clusterScoped = definition ? definition.clusterScoped : isOurs && isClusterScoped(kind);
  return { apiVersion, kind, id, isSecret: id === 'Secret', clusterScoped, shape, definition };
}

function onlyVersionOf(kind: string): string | undefined {
  const stable = [...(builtInVersions(kind)?.keys() ?? [])].filter((version) => !version.includes('beta'));
  return stable.length === 1 ? stable[0] : KINDS_BY_NAME.get(kind)?.apiVersion;
}
