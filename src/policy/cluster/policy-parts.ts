import { lazy } from '../../internal/data/lazy.js';
import type { AddressSet } from '../../ip/internal.js';
import { isAddressPeer, type SimplePeer, simplePeersOf } from '../model/peers.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import type { Rule, Subject } from '../model/policy.js';
import type { Cluster } from './cluster.js';

/** The parts of all policies, in no fixed order. Rules that are only `possible` count too. */
export class PolicyParts {
  readonly rules: Rule[] = [];
  /** The simple peers of every rule. */
  readonly peers: SimplePeer[] = [];
  /** Every subject, and every peer that selects pods. */
  readonly selections: PodSelection[] = [];
  /** The address sets of the `ipBlock`, `networks` and `nodes` peers. Some may be equal. */
  readonly blocks: readonly AddressSet[];
  /** One of each group of equal selections. */
  readonly distinctSelections = lazy(() => [
    ...new Map(this.selections.map((selection) => [selectionKey(selection), selection])).values(),
  ]);

  constructor(cluster: Cluster) {
    const subjectLists = new Set<readonly Subject[]>();
    for (const { ingress, egress, isolators } of cluster.content.policies) {
      for (const rule of ingress.concat(egress)) this.rules.push(rule);
      for (const { subjects } of isolators) subjectLists.add(subjects);
    }
    for (const { subjects, peers } of this.rules) {
      subjectLists.add(subjects);
      for (const peer of peers) for (const part of simplePeersOf(peer)) this.peers.push(part);
    }
    for (const subjects of subjectLists) for (const subject of subjects) this.selections.push(subject);
    for (const peer of this.peers) if (peer.type === 'pods') this.selections.push(peer);
    this.blocks = [...new Set(this.peers.filter(isAddressPeer).map((peer) => cluster.addressesOf(peer)))];
  }
}
