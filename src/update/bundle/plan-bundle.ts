import { Problems } from '../../internal/read/problems.js';
import { readBundleSettings } from './bundle-settings.js';
import type { BundleOptions, BundlePlan, ObjectRef } from './bundle-types.js';
import type { Definitions } from './definitions.js';
import { copyRef } from './identity.js';
import { planPruning } from './prune.js';
import { type BundleEntry, readBundle } from './read-bundle.js';
import { planWanted } from './wanted.js';

/**
 * Plans one pass over a set of objects: what to create, update and delete now, in order, and what must wait.
 * `live` is what exists of the desired objects and of the last inventory. Both take documents as
 * `collectResources` does, of any kind.
 *
 * Store `inventory`, carry out `steps` in order, stop at a failure, and plan again until only `blocked`
 * steps are left. A problem in any object throws, so a bad manifest never causes a delete.
 *
 * @example planBundle([{ kind: 'ConfigMap', metadata: { name: 'a' } }], [], { name: 'shop', fieldManager: 'me' }).steps[0]?.action
 * // 'create'
 */
export function planBundle(
  desired: Iterable<unknown>,
  live: Iterable<unknown>,
  options: BundleOptions,
): BundlePlan {
  const settings = readBundleSettings(options);
  const problems = new Problems();
  const bundle = readBundle(desired, live, settings, problems);
  const writes = planWanted(bundle, settings, problems);
  const pruning = planPruning(bundle, writes, settings, problems);
  problems.settle();
  return {
    steps: [...writes, ...pruning.steps],
    inventory: bundle.entries
      .filter((entry) => entry.desired || pruning.inInventory.has(entry))
      .flatMap((entry) => refsToStore(entry, bundle.definitions)),
  };
}

/**
 * An object that exists is stored in the version in which it was read, since the desired one may not be served
 * yet. An unwanted object whose definition is about to stop serving that version is stored in a new one too.
 * Otherwise the next pass could not read it, and it would never be pruned.
 */
function refsToStore({ identity, desired, live }: BundleEntry, definitions: Definitions): ObjectRef[] {
  const { ref, groupKind } = live?.identity ?? identity;
  const served = desired ? [] : definitions.servedVersionsOf(groupKind);
  const [apiVersion] = served;
  if (apiVersion === undefined || served.includes(ref.apiVersion)) return [copyRef(ref)];
  return [copyRef(ref), copyRef({ ...ref, apiVersion })];
}
