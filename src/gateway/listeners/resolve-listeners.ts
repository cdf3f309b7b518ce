import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { ListenerId, ListenerOptions, ListenerResolution } from '../model/types.js';
import { type ListenerSettings, readSettings } from '../options/settings.js';
import type { ListenerSpec } from '../read/read-listener.js';
import { explainRefusal } from './explain.js';
import { listResolved, type ResolvedListener, readCluster, resolve } from './resolution.js';
import type { DataPlaneMember } from './topology.js';

/**
 * Decides which listeners get their port and hostname: within a Gateway, across its ListenerSets, and under
 * `mergeGateways` across the Gateways of a class. Entries come by their owner's key, then as in its spec.
 *
 * It needs no GatewayClass and no Secret: a listener whose certificate is missing keeps its place. A
 * ListenerSet that its Gateway does not allow has no entries.
 *
 * @example resolveListeners({ gateways: [{ metadata: { name: 'main' }, spec: { gatewayClassName: 'ours', listeners: [{ name: 'web', port: 80, protocol: 'HTTP' }, { name: 'raw', port: 80, protocol: 'TCP' }] } }] })[0]?.reason
 * // 'ProtocolConflict'
 */
export function resolveListeners(resources: Resources, options?: ListenerOptions): ListenerResolution[] {
  requireResources(resources);
  const settings = readOptions(options, readSettings);
  const problems = new Problems();
  const cluster = readCluster(resources, settings, problems);
  problems.settle(options);
  return listResolved(resolve(cluster, settings)).map((resolved) => toResolution(resolved, settings));
}

type Draft = { -readonly [Field in keyof ListenerResolution]: ListenerResolution[Field] };

export function toResolution(resolved: ResolvedListener, settings: ListenerSettings): ListenerResolution {
  const { refusal, conflict } = resolved;
  const entry: Draft = toAcceptedEntry(resolved.spec, resolved.member, settings);
  const failure = explainRefusal(resolved, 'operator', settings);
  if (failure === undefined || refusal === undefined) return entry;
  entry.accepted = false;
  if (conflict)
    entry.conflict = { reason: conflict.reason, with: conflict.rivals.map(toId).sort(compareIds) };
  entry.reason = refusal === 'NotAllowed' ? 'Invalid' : refusal;
  entry.message = failure.message;
  return entry;
}

export function toAcceptedEntry(
  spec: ListenerSpec,
  { owner, gateway }: DataPlaneMember,
  settings: ListenerSettings,
): ListenerResolution {
  const { name, port, protocol, hostname } = spec;
  const entry: Draft =
    hostname === undefined
      ? { owner: owner.key, name, port, protocol, accepted: true }
      : { owner: owner.key, name, port, protocol, hostname, accepted: true };
  if (owner.uid !== undefined) entry.uid = owner.uid;
  if (owner !== gateway) entry.parent = gateway.key;
  if (settings.mergeGateways && gateway.className !== undefined) entry.gatewayClassName = gateway.className;
  return entry;
}

function toId({ member, spec }: ResolvedListener): ListenerId {
  return { owner: member.owner.key, name: spec.name };
}

function compareIds(a: ListenerId, b: ListenerId): number {
  return compareText(a.owner, b.owner) || compareText(a.name, b.name);
}
