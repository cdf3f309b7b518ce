import { type SimplePeer, simplePeersOf } from '../model/peers.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import type { ClusterContent } from './content.js';

/** Every rule of every policy, also those that are only `possible`. */
export function allRules({ policies }: ClusterContent): Rule[] {
  return policies.flatMap(({ ingress, egress }) => ingress.concat(egress));
}

/** The simple peers of every rule. */
export function allPeers(content: ClusterContent): SimplePeer[] {
  return allRules(content).flatMap(({ peers }) => peers.flatMap(simplePeersOf));
}

/** Every subject, and every peer that selects pods. */
export function allSelections(content: ClusterContent): PodSelection[] {
  const scopes = [...allRules(content), ...content.policies.flatMap(({ isolators }) => isolators)];
  const subjects = [...new Set(scopes.map((scope) => scope.subjects))].flat();
  return [...subjects, ...allPeers(content).filter((peer) => peer.type === 'pods')];
}
