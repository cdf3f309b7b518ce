import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { ListenerOptions, ListenerResolution } from '../model/types.js';
import { readHistory } from '../options/history.js';
import { type ListenerSettings, readSettings } from '../options/settings.js';
import { readNamespaces } from '../read/namespaces.js';
import { type ListenerOwner, readOwners } from '../read/read-owner.js';
import { readEntries } from '../read/stored-status.js';
import type { GatewayCluster } from './resolution.js';
import { toAcceptedEntry } from './resolve-listeners.js';
import { findDataPlanes } from './topology.js';

/**
 * Recovers `previous` from stored status, for a controller that has just started: the listeners whose
 * status says `Accepted=True` for their object's current generation.
 *
 * Status holds no port or hostname, so older status proves nothing. All the listeners of an object that
 * was edited while the controller was down count as new; to avoid that, store `previous` yourself.
 *
 * @example recoverListeners({ gateways: [] }) // []
 */
export function recoverListeners(resources: Resources, options?: ListenerOptions): ListenerResolution[] {
  requireResources(resources);
  const settings = readOptions(options, readSettings);
  const problems = new Problems();
  const { owners } = readOwners(resources, problems);
  const entries = recover({ owners, namespaceOf: readNamespaces(resources, problems) }, settings);
  problems.settle(options);
  return entries;
}

/** Under `keep-serving` with no `previous`, adds the history that stored status shows. */
export function withRecoveredHistory<S extends ListenerSettings>(cluster: GatewayCluster, settings: S): S {
  if (!settings.keepServing || settings.history) return settings;
  return withHistory(settings, recover(cluster, settings));
}

/** Under `keep-serving`, replaces the history with `previous`, which must be a result of this module. */
export function withHistory<S extends ListenerSettings>(
  settings: S,
  previous: readonly ListenerResolution[],
): S {
  if (!settings.keepServing) return settings;
  return { ...settings, history: readHistory(previous, new Input(new Problems(), undefined).at) };
}

function recover(
  cluster: Pick<GatewayCluster, 'owners' | 'namespaceOf'>,
  settings: ListenerSettings,
): ListenerResolution[] {
  const members = findDataPlanes(cluster.owners, cluster.namespaceOf, settings).flat();
  return members
    .sort((a, b) => compareText(a.owner.key, b.owner.key))
    .flatMap((member) => {
      if (member.permission === 'not-allowed') return [];
      const names = readAcceptedNames(member.owner);
      const accepted = member.owner.listeners.filter(
        (spec) => spec.malformed !== 'identity' && names.has(spec.name),
      );
      return accepted.map((spec) => toAcceptedEntry(spec, member, settings));
    });
}

function readAcceptedNames({ object, generation }: ListenerOwner): Set<unknown> {
  const names = new Set<unknown>();
  if (generation === undefined) return names;
  const at = object.at.in('status');
  for (const { fields, at: itemAt } of readEntries(
    at.fields(object.fields.status)?.listeners,
    at.in('listeners'),
  )) {
    const conditions = readEntries(fields.conditions, itemAt.in('conditions'));
    const accepted = conditions.find((condition) => condition.fields.type === 'Accepted')?.fields;
    if (accepted?.status === 'True' && accepted.observedGeneration === generation) names.add(fields.name);
  }
  return names;
}
