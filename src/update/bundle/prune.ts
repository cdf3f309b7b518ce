// The steps for the objects that the bundle had and no longer wants.
import { NO_FIELDS } from '../../internal/data/values.js';
import type { Problems } from '../../internal/read/problems.js';
import { rulesOf } from '../rules/kind-table.js';
import { bundleNameOf, isMarkedToKeep } from './annotations.js';
import type { BundleSettings } from './bundle-settings.js';
import type { BundleStep } from './bundle-types.js';
import { kindDefinedBy } from './definitions.js';
import { deletion, hasOthersKeys, isDataLossAllowed, isTerminating } from './deletion.js';
import { copyRef, type Identity } from './identity.js';
import type { Bundle, BundleEntry, LiveEntry } from './read-bundle.js';
import { precedesCustomResources } from './stages.js';

export interface Pruning {
  /** In the reverse order of writes. */
  readonly steps: readonly BundleStep[];
  /** The objects that stay in the inventory although they are not desired. */
  readonly inInventory: ReadonlySet<BundleEntry>;
}

export function planPruning(
  { entries }: Bundle,
  writes: readonly BundleStep[],
  settings: BundleSettings,
  problems: Problems,
): Pruning {
  const unwanted = new Set(entries.filter((entry) => isUnwanted(entry, settings.name)).reverse());
  if (unwanted.size === 0) return { steps: [], inInventory: unwanted };

  const staying = entries.filter((entry) => !unwanted.has(entry) && (entry.desired || isPresent(entry)));
  const pruner = new Pruner(staying, writes, settings, problems);
  const steps = [...unwanted].flatMap(({ live }) => (live ? pruner.stepFor(live) : []));
  // An object that we do not prune stays in the inventory while its Namespace or definition is still to be pruned.
  // Otherwise the next plan would not see it, and would delete it together with them.
  const containers = new Set([...unwanted].map(({ live }) => live && asContainer(live)));
  const contained = staying.filter(
    ({ identity, isInInventory }) =>
      isInInventory && containersOf(identity).some((name) => containers.has(name)),
  );
  return { steps, inInventory: new Set([...unwanted, ...contained]) };
}

function isUnwanted({ desired, live, isInInventory }: BundleEntry, name: string): boolean {
  if (desired || !live || !isInInventory) return false;
  return bundleNameOf(live.fields) === name && !isMarkedToKeep(live.fields);
}

function isPresent({ live }: BundleEntry): boolean {
  return live !== undefined && !isTerminating(live);
}

/** Takes objects in the reverse order of writes, so it knows each object before its Namespace or definition. */
class Pruner {
  /** The containers that hold an object which is wanted or stays. */
  private readonly inUse: Set<string>;
  /** The containers that hold an object which is being pruned. */
  private readonly emptying = new Set<string>();
  private readonly hasUnfinishedWrites: boolean;
  private isPruningCustomResources = false;

  constructor(
    staying: readonly BundleEntry[],
    writes: readonly BundleStep[],
    private readonly settings: BundleSettings,
    private readonly problems: Problems,
  ) {
    this.inUse = new Set(staying.flatMap(({ identity }) => containersOf(identity)));
    this.hasUnfinishedWrites = writes.some(({ action }) => action === 'wait' || action === 'delete');
  }

  stepFor(live: LiveEntry): BundleStep {
    const step = this.decide(live);
    // A blocked object stays, so nothing waits for it to go.
    const isBlocked = step.action === 'blocked';
    for (const name of containersOf(live.identity)) (isBlocked ? this.inUse : this.emptying).add(name);
    const isCustomResource = live.identity.type.shape === undefined;
    if (isCustomResource && !isBlocked) this.isPruningCustomResources = true;
    return step;
  }

  private decide(live: LiveEntry): BundleStep {
    const { identity } = live;
    const ref = copyRef(identity.ref);
    const container = asContainer(live) ?? '';
    if (isTerminating(live)) return { ref, action: 'wait', reason: 'terminating' };
    if (this.inUse.has(container)) return { ref, action: 'blocked', reason: 'in-use' };
    if (this.losesData(live) && !isDataLossAllowed(identity, this.settings)) {
      return { ref, action: 'blocked', reason: 'loses-data' };
    }
    // A custom resource's operator must keep running until it has removed its finalizers.
    const operatorMayNeedIt = this.isPruningCustomResources && precedesCustomResources(identity);
    const mustWait = this.hasUnfinishedWrites || operatorMayNeedIt || this.emptying.has(container);
    return mustWait ? { ref, action: 'wait', reason: 'order' } : deletion(live, 'unwanted');
  }

  private losesData(live: LiveEntry): boolean {
    const { type, ref } = live.identity;
    if (type.id === 'Namespace' || rulesOf(type).losesData?.(live.fields)) return true;
    return hasOthersKeys(live, this.settings.optionsFor(ref), NO_FIELDS, this.problems);
  }
}

/** The containers of an object are its Namespace and its definition: to delete either deletes the object. */
function containersOf({ namespace, groupKind }: Identity): string[] {
  return [`namespace ${namespace}`, `kind ${groupKind}`];
}

/** The name by which `containersOf` refers to this object, if it is a container. */
function asContainer({ identity, fields }: LiveEntry): string | undefined {
  if (identity.type.id === 'Namespace') return `namespace ${identity.ref.metadata.name}`;
  return identity.type.id === 'CustomResourceDefinition' ? `kind ${kindDefinedBy(fields)}` : undefined;
}
