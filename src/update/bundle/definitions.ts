import { append } from '../../internal/data/collections.js';
import { objectsAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, NO_ITEMS } from '../../internal/data/values.js';
import { groupKind } from '../../internal/kube/kinds.js';

/** The CustomResourceDefinitions that a plan knows, by the kind that they define. */
export class Definitions {
  private readonly live: ReadonlyMap<string, readonly Fields[]>;
  private readonly latest: ReadonlyMap<string, readonly Fields[]>;

  /** `desired` and `live` are objects of any kind. `crds` is the option. */
  constructor(desired: readonly Fields[], crds: readonly Fields[], live: readonly Fields[]) {
    this.live = byKind(live.filter(isDefinition));
    this.latest = new Map([...this.live, ...byKind(crds), ...byKind(desired.filter(isDefinition))]);
  }

  /** From the desired objects, else from the option `crds`, else from the live objects. */
  of(kind: string): readonly Fields[] {
    return this.latest.get(kind) ?? NO_ITEMS;
  }

  liveOf(kind: string): readonly Fields[] {
    return this.live.get(kind) ?? NO_ITEMS;
  }

  /** Each `apiVersion` in which the kind's definition serves it. */
  servedVersionsOf(kind: string): string[] {
    const [definition] = this.of(kind);
    return objectsAt(definition, 'spec', 'versions')
      .filter(({ served }) => served === true)
      .map(({ name }) => `${valueAt(definition, 'spec', 'group')}/${name}`);
  }
}

/** The kind that a CustomResourceDefinition defines, as in `Identity.groupKind`. */
export function kindDefinedBy(definition: Fields): string {
  const group = valueAt(definition, 'spec', 'group');
  const kind = valueAt(definition, 'spec', 'names', 'kind');
  return typeof group === 'string' && typeof kind === 'string' ? groupKind(group, kind) : '';
}

export function isEstablished(definition: Fields): boolean {
  return objectsAt(definition, 'status', 'conditions').some(
    ({ type, status }) => type === 'Established' && status === 'True',
  );
}

function isDefinition({ kind }: Fields): boolean {
  return kind === 'CustomResourceDefinition';
}

function byKind(definitions: readonly Fields[]): Map<string, Fields[]> {
  const definitionsByKind = new Map<string, Fields[]>();
  for (const definition of definitions) append(definitionsByKind, kindDefinedBy(definition), definition);
  return definitionsByKind;
}
