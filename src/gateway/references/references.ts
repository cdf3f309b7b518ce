import { quote } from '../../internal/data/describe.js';
import { groupKind } from '../../internal/kube/kinds.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { BackendReference } from '../model/rule-types.js';
import type { ListenerSettings } from '../options/settings.js';
import { CONFIG_MAP, type GroupKind, isKind, SECRET, SERVICE } from '../read/read-reference.js';
import { explainBadAuthority, explainBadKeyPair } from './certificates.js';
import { type Grants, isGranted, readGrants } from './grants.js';

/** A kind that a reference may name. `find` says why the named object cannot be used, or gives `undefined`. */
export interface ReferenceTarget extends GroupKind {
  readonly find: (namespace: string, name: string) => string | undefined;
}

/**
 * The rules for one reference field: the kinds that it may name, and the condition's reason for each
 * failure.
 */
export interface ReferenceUsage {
  readonly targets: readonly ReferenceTarget[];
  readonly wrongKind: string;
  readonly unusable: string;
}

/** A kind whose objects are in `Resources`. */
export interface ListedTarget extends ReferenceTarget {
  /** By `namespace/name`. */
  readonly objects: ReadonlyMap<string, InputObject>;
}

export const MISSING = 'does not exist';

/** Checks references to other objects. */
export class ReferenceChecker {
  private readonly grants: Grants;
  /** Each field is read once, so that its problems are reported once. */
  private readonly targetsByField = new Map<string, ListedTarget>();

  constructor(
    private readonly resources: Resources,
    private readonly settings: ListenerSettings,
    private readonly problems: Problems,
  ) {
    this.grants = readGrants(resources, problems);
  }

  secrets(): ListedTarget {
    return this.readTarget('secrets', SECRET, explainBadKeyPair);
  }

  configMaps(): ListedTarget {
    return this.readTarget('configMaps', CONFIG_MAP, explainBadAuthority);
  }

  services(): ListedTarget {
    return this.readTarget('services', SERVICE, () => undefined);
  }

  /**
   * Why a reference does not resolve. The grant is checked first, so that status does not reveal what exists
   * in another namespace.
   */
  check(from: InputObject, reference: BackendReference, usage: ReferenceUsage): ConditionFailure | undefined {
    const namespace = reference.namespace ?? from.namespace;
    const target = usage.targets.find((known) => isKind(known, reference));
    const isPermitted =
      namespace === from.namespace ||
      this.settings.unchecked.has('referenceGrants') ||
      isGranted(this.grants, from, reference);
    // Certificates have one reason for both a wrong kind and bad content, and the API uses it only if the
    // reference is permitted. So for them a missing grant is reported first.
    if (target === undefined && (isPermitted || usage.wrongKind !== usage.unusable)) {
      const expected = usage.targets.map(printKind).join(' or ') || 'none';
      const message = `${printReference(reference, namespace)} is of an unsupported kind; expected ${expected}`;
      return { reason: usage.wrongKind, message };
    }
    if (!isPermitted) {
      const grant = `a ReferenceGrant in its namespace, from kind ${from.kind} in ${quote(from.namespace)}`;
      return { reason: 'RefNotPermitted', message: `${printReference(reference, namespace)} needs ${grant}` };
    }
    const cause = target?.find(namespace, reference.name);
    if (cause === undefined) return undefined;
    return { reason: usage.unusable, message: `${printReference(reference, namespace)} ${cause}` };
  }

  private readTarget(
    field: 'secrets' | 'configMaps' | 'services',
    { group, kind }: GroupKind,
    explain: (object: InputObject) => string | undefined,
  ): ListedTarget {
    const known = this.targetsByField.get(field);
    if (known) return known;
    const objects = new Map<string, InputObject>();
    for (const object of readInputObjects(this.resources, field, this.problems)) {
      objects.set(`${object.namespace}/${object.name}`, object);
    }
    const ifMissing = this.settings.unchecked.has(field) ? undefined : MISSING;
    // An object's content is checked once, and only if something refers to it.
    const causes = new Map<InputObject, string | undefined>();
    const find = (namespace: string, name: string): string | undefined => {
      const object = objects.get(`${namespace}/${name}`);
      if (object === undefined) return ifMissing;
      if (!causes.has(object)) causes.set(object, explain(object));
      return causes.get(object);
    };
    const target = { group, kind, find, objects };
    this.targetsByField.set(field, target);
    return target;
  }
}

export function printReference(reference: BackendReference, namespace: string): string {
  return `${printKind(reference)} ${quote(`${namespace}/${reference.name}`)}`;
}

export function printKind({ group, kind }: GroupKind): string {
  return groupKind(group, kind);
}
