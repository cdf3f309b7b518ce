import { getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { labelValue } from '../../internal/read/label-list.js';
import { holdsFamily, type IpFamily } from '../../ip/internal.js';
import { addressIn, matchesPeer } from '../evaluate/match.js';
import { type EvaluationContext, isNode, isOwnNode, isWorld, podOf, type Side } from '../evaluate/side.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import type { AddressPeer, Entity, EntityPeer, NodesPeer, Peer, SameLabelsPeer } from '../model/peers.js';
import { allOf, labelTest } from '../model/pod-condition.js';
import type { PolicyScope, Rule, TierId } from '../model/policy.js';
import {
  addToRanges,
  groupIntoRanges,
  intersectRanges,
  numbersIn,
  positionsWhere,
  pushRange,
  type Ranges,
  rangeBelow,
  subtractRanges,
  uniteAllRanges,
  uniteRanges,
} from '../model/ranges.js';
import { memoize } from '../print/memoize.js';
import { AddressPositions } from './address-positions.js';
import { HostPositions } from './host-positions.js';
import { PodPositions } from './pod-positions.js';

/**
 * Numbered endpoints. It finds all that a subject selects or a peer matches, as `evaluate/match.ts` does for
 * one. It knows only the behaviour that a model can have, and not the choices that are tried for caveats.
 */
export class EndpointList {
  readonly all: Ranges;
  readonly pods: PodPositions;
  /** Those that policies treat as pods. */
  readonly asPods: Ranges;
  /** Those that are nodes: by their address, as host-network pods, or as entities. */
  readonly nodes = lazy(() => this.where((endpoint) => isNode(this.context, endpoint)));
  private readonly hostNetwork: Ranges;
  private readonly podsOffHostNetwork = new Map<Ranges, Ranges>();
  private readonly world = lazy(() => this.where((endpoint) => isWorld(this.context, endpoint)));
  private readonly addresses = memoize(
    (family: IpFamily) => new AddressPositions(this.endpoints.map((one) => addressIn(one, family))),
  );
  private readonly hosts = lazy(
    () => new HostPositions(this.endpoints.map((one) => (one.type === 'outside' ? one.host : undefined))),
  );
  private readonly byEntity = lazy(() =>
    groupIntoRanges(this.endpoints.keys(), (position) => {
      const endpoint = this.at(position);
      return endpoint.type === 'outside' ? endpoint.entity : undefined;
    }),
  );

  constructor(
    readonly context: EvaluationContext,
    readonly endpoints: readonly ResolvedEndpoint[],
  ) {
    this.all = rangeBelow(endpoints.length);
    this.pods = new PodPositions(endpoints.map(({ template }) => template));
    this.asPods = this.where((endpoint) => podOf(endpoint, context.behaviour));
    this.hostNetwork = this.where(({ template }) => template?.hostNetwork);
  }

  at(position: number): ResolvedEndpoint {
    return this.endpoints[position] as ResolvedEndpoint;
  }

  where(test: (endpoint: ResolvedEndpoint) => unknown): Ranges {
    return positionsWhere(this.endpoints, test);
  }

  /** The endpoints in whose stack a rule or an isolator is. */
  selectedBy({ subjects, tier }: PolicyScope): Ranges {
    return this.inTier(this.pods.selectedByAny(subjects), tier);
  }

  /** Those of them to which it applies. */
  governedBy(scope: PolicyScope): Ranges {
    return this.onlyPods(this.selectedBy(scope));
  }

  /** The endpoints that a peer of a rule matches. Of `side`, only the subject and the family count. */
  matchedBy(peer: Peer, rule: Rule, side: Side): Ranges {
    const ofParts = (parts: readonly Peer[]) => parts.map((part) => this.matchedBy(part, rule, side));
    switch (peer.type) {
      case 'pods':
        return this.onlyPods(this.inTier(this.pods.selectedBy(peer), rule.tier));
      case 'any':
        return this.all;
      case 'ipBlock':
      case 'networks':
      case 'nodes':
        return this.matchedByAddress(peer, side.family);
      case 'domainNames':
        return this.context.behaviour.domainNames === 'nothing' ? NO_ITEMS : this.hosts().matchedBy(peer);
      case 'entity':
        return this.matchedByEntity(peer, side);
      case 'sameLabels':
        return this.withSameLabels(peer, side);
      case 'allOf':
        return ofParts(peer.peers).reduce(intersectRanges, this.all);
      case 'anyOf':
        return uniteAllRanges(ofParts(peer.peers));
      case 'not':
        return subtractRanges(this.all, this.matchedBy(peer.peer, rule, side));
      case 'ownPod':
        return matchesPeer(peer, rule, side) ? this.all : NO_ITEMS;
    }
  }

  /** The endpoints that are the subject's own node. */
  ownNodeOf(side: Side): Ranges {
    const { node } = side.subject;
    const names = node ? [node.name, ...node.addresses.map(({ text }) => text)] : [];
    const candidates = names.map((name) => this.nonPodsByName().get(name) ?? NO_ITEMS);
    const found: number[] = [];
    for (const position of numbersIn(uniteAllRanges([...candidates, this.entity('host')]))) {
      if (isOwnNode({ ...side, peer: this.at(position) })) pushRange(found, position, position);
    }
    return found;
  }

  /** The pods that declare a port of this name. */
  withPortNamed(name: string): Ranges {
    return this.byPortName().get(name) ?? NO_ITEMS;
  }

  /** Only the `namespace` stage can select a host-network pod. */
  private inTier(pods: Ranges, { stage }: TierId): Ranges {
    return stage === 'namespace' ? pods : this.withoutHostNetwork(pods);
  }

  private onlyPods(pods: Ranges): Ranges {
    return this.context.behaviour.hostNetwork === 'node' ? this.withoutHostNetwork(pods) : pods;
  }

  /** The same set gives the very same result, so that what is remembered for it is found again. */
  private withoutHostNetwork(pods: Ranges): Ranges {
    if (this.hostNetwork.length === 0) return pods;
    return getOrCreate(this.podsOffHostNetwork, pods, () => subtractRanges(pods, this.hostNetwork));
  }

  private matchedByAddress(peer: AddressPeer | NodesPeer, family: IpFamily): Ranges {
    const set = this.context.cluster.addressesOf(peer);
    const addresses = this.addresses(family);
    const known = addresses.heldBy(set);
    const held = holdsFamily(set, family)
      ? uniteRanges(known, subtractRanges(this.all, addresses.all))
      : known;
    if (peer.type === 'nodes') return this.matchedAsNodes(peer, held);
    const ipBlocks = peer.type === 'ipBlock' ? this.context.behaviour.ipBlocks : 'any-address';
    if (ipBlocks === 'any-address') return held;
    return ipBlocks === 'world-only'
      ? intersectRanges(held, this.world())
      : subtractRanges(held, this.asPods);
  }

  /** An address or a host name counts by its address alone. Any other endpoint must be a node. */
  private matchedAsNodes({ selector }: NodesPeer, held: Ranges): Ranges {
    const { plain, nodes } = this.forNodesPeers();
    const matched = selector.requirements.length === 0 ? nodes : intersectRanges(held, nodes);
    return uniteRanges(intersectRanges(held, plain), matched);
  }

  private readonly forNodesPeers = lazy(() => {
    const plain = this.where((one) => one.type === 'outside' && one.entity === undefined);
    return { plain, nodes: uniteRanges(this.hostNetwork, subtractRanges(this.nodes(), plain)) };
  });

  private matchedByEntity({ entity }: EntityPeer, side: Side): Ranges {
    if (entity === 'world') return this.world();
    if (entity === 'cluster') return subtractRanges(this.all, this.world());
    if (entity === 'host') return this.ownNodeOf(side);
    return entity === 'remote-node'
      ? subtractRanges(this.nodes(), this.ownNodeOf(side))
      : this.entity(entity);
  }

  private entity(name: Entity): Ranges {
    return this.byEntity().get(name) ?? NO_ITEMS;
  }

  private withSameLabels({ keys }: SameLabelsPeer, { subject }: Side): Ranges {
    const tests = keys.map((key) => {
      const value = labelValue(subject.template?.namespace.labels ?? NO_ITEMS, key);
      return labelTest('namespace', { key, operator: 'In', values: value === undefined ? [] : [value] });
    });
    return this.pods.meeting(allOf(tests), this.asPods);
  }

  /** By their node's name, and by each of their addresses. */
  private readonly nonPodsByName = lazy(() => {
    const byName = new Map<string, number[]>();
    for (const position of numbersIn(subtractRanges(this.all, this.asPods))) {
      const { node, addresses } = this.at(position);
      if (node) addToRanges(byName, node.name, position);
      for (const { text } of addresses) addToRanges(byName, text, position);
    }
    return byName;
  });

  private readonly byPortName = lazy(() => {
    const byName = new Map<string, number[]>();
    for (const [position, { template }] of this.endpoints.entries()) {
      for (const { name } of template?.ports ?? NO_ITEMS) addToRanges(byName, name, position);
    }
    return byName;
  });
}
