import { quote } from '../../internal/data/describe.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import { NameMap } from '../model/name-map.js';
import type { Settings } from '../options/settings.js';
import {
  CONFIG_MAP,
  type GroupKind,
  isKind,
  type Reference,
  SECRET,
  SERVICE,
} from '../read/read-reference.js';
import { explainBadAuthority, explainBadKeyPair } from './certificates.js';
import { type Grants, isGranted, readGrants } from './grants.js';

/** A kind that a reference may name. `find` says what is wrong with one object, if anything is. */
export interface Target extends GroupKind {
  readonly find: (namespace: string, name: string) => string | undefined;
}

/** One use of references: what they may name, and the API's reasons for those that fail. */
export interface Usage {
  readonly targets: readonly Target[];
  readonly wrongKind: string;
  readonly unusable: string;
}

export const MISSING = 'does not exist';

/** Judges references to other objects. */
export class References {
  private readonly grants: Grants;

  constructor(
    private readonly resources: Resources,
    private readonly settings: Settings,
    private readonly problems: Problems,
  ) {
    this.grants = readGrants(resources, problems);
  }

  secrets(): Target {
    return this.readTarget('secrets', SECRET, explainBadKeyPair);
  }

  configMaps(): Target {
    return this.readTarget('configMaps', CONFIG_MAP, explainBadAuthority);
  }

  services(): Target {
    return this.readTarget('services', SERVICE, () => undefined);
  }

  /** Why a reference does not resolve. Permission comes before existence, which it must not give away. */
  check(from: InputObject, reference: Reference, usage: Usage): ConditionFailure | undefined {
    const namespace = reference.namespace ?? from.namespace;
    const target = usage.targets.find((known) => isKind(known, reference));
    const isPermitted =
      namespace === from.namespace ||
      this.settings.unchecked.has('referenceGrants') ||
      isGranted(this.grants, from, reference);
    // For a certificate the API has one reason for kind and content, and keeps it for permitted references.
    if (target === undefined && (isPermitted || usage.wrongKind !== usage.unusable)) {
      const expected = usage.targets.map(printKind).join(' or ') || 'none';
      const message = `${print(reference, namespace)} is of an unsupported kind; expected ${expected}`;
      return { reason: usage.wrongKind, message };
    }
    if (!isPermitted) {
      const grant = `a ReferenceGrant in its namespace, from kind ${from.kind} in ${quote(from.namespace)}`;
      return { reason: 'RefNotPermitted', message: `${print(reference, namespace)} needs ${grant}` };
    }
    const flaw = target?.find(namespace, reference.name);
    if (flaw === undefined) return undefined;
    return { reason: usage.unusable, message: `${print(reference, namespace)} ${flaw}` };
  }

  private readTarget(
    field: 'secrets' | 'configMaps' | 'services',
    { group, kind }: GroupKind,
    explain: (object: InputObject) => string | undefined,
  ): Target {
    // An object's content is judged once, and only if something refers to it.
    const entries = new NameMap<{ unjudged: InputObject | undefined; flaw: string | undefined }>();
    for (const object of readInputObjects(this.resources, field, this.problems)) {
      entries.set(object.namespace, object.name, { unjudged: object, flaw: undefined });
    }
    const ifMissing = this.settings.unchecked.has(field) ? undefined : MISSING;
    const find = (namespace: string, name: string): string | undefined => {
      const entry = entries.get(namespace, name);
      if (entry === undefined) return ifMissing;
      if (entry.unjudged) entry.flaw = explain(entry.unjudged);
      entry.unjudged = undefined;
      return entry.flaw;
    };
    return { group, kind, find };
  }
}

function print(reference: Reference, namespace: string): string {
  return `${printKind(reference)} ${quote(`${namespace}/${reference.name}`)}`;
}

export function printKind({ group, kind }: GroupKind): string {
  return group === '' ? kind : `${kind}.${group}`;
}
