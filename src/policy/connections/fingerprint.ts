import { lazy } from '../../internal/data/lazy.js';
import type { Address, AddressSet } from '../../ip/internal.js';
import { AddressClasses } from '../cluster/address-classes.js';
import type { Cluster } from '../cluster/cluster.js';
import type { PodOrWorkload, PodTemplate } from '../model/endpoints.js';
import { type AddressPeer, hasPart, type NodesPeer, type Peer } from '../model/peers.js';
import { portsText } from '../model/pod-ports.js';
import { DIRECTIONS, type Direction, type Rule, ruleKey } from '../model/policy.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import type { Graph } from './graph.js';
import { addressesText } from './groups.js';
import type { Numbering } from './numbering.js';

/**
 * Writes what the evaluator reads of an endpoint as a short text. Equal texts mean equal answers, also across
 * two models that share a `Numbering`.
 */
export class Fingerprints {
  private readonly cluster: Cluster;
  private readonly settings: number;

  constructor(
    private readonly graph: Graph,
    private readonly numberOf: Numbering,
  ) {
    const { cluster, behaviour } = graph.context;
    this.cluster = cluster;
    this.settings = numberOf(JSON.stringify([behaviour, cluster.podFamilies()]));
  }

  /** Two endpoints whose texts are both unchanged have the same ports between them. */
  forPods(endpoint: PodOrWorkload): string {
    const stacks = DIRECTIONS.map((direction) => this.podRules(this.cluster.stackOf(endpoint, direction)));
    return `${this.settings} ${stacks} ${this.identityOf(endpoint)} ${endpoint.node?.name} ${nodeText(endpoint)}`;
  }

  /** Endpoints with the same text have the same ports with everything that is not a pod. */
  forOutside(endpoint: PodOrWorkload, direction: Direction): string {
    const { template } = endpoint;
    const stack = this.cluster.stackOf(endpoint, direction);
    const ports = stack.usesPortNames && direction === 'ingress' ? portsText(template.ports) : '';
    const text = `${this.settings} ${direction} ${this.outsideRules(stack)} ${template.hostNetwork} ${ports} ${nodeText(endpoint)}`;
    const own = this.readsOwnPod(stack) ? this.identityOf(endpoint) : '';
    if (!stack.usesAddresses) return `${text} ${own}`;
    const families = this.addressListsOf(endpoint).map((list) => list.map(({ family }) => family).join('+'));
    return `${text} ${own} ${this.nodeAddresses().number} ${[...new Set(families)].sort()}`;
  }

  private identityOf(endpoint: PodOrWorkload): string {
    return `${this.templateNumber(endpoint.template)} ${this.addressListsOf(endpoint).map(addressesText).join(';')}`;
  }

  /** A pod's addresses, or those of one pod of each class in a workload. */
  private addressListsOf(endpoint: PodOrWorkload): (readonly Address[])[] {
    if (endpoint.type === 'pod') return [endpoint.addresses];
    const classes = this.cluster.index(AddressClasses);
    return classes.hasBlocks ? [...classes.samplesOf(endpoint).keys()].map(({ addresses }) => addresses) : [];
  }

  private readonly nodeAddresses = lazy(() => ({
    number: this.numberOf([...this.cluster.nodeAddresses()].sort().join()),
  }));

  private readonly templateNumber = memoize(
    ({ namespace, labels, ports, hostNetwork, serviceAccount }: PodTemplate) =>
      this.numberOf(
        JSON.stringify([namespace.labels, labels, portsText(ports), hostNetwork, serviceAccount.labels]),
      ),
  );

  private readonly setNumber = memoize((set: AddressSet) => this.numberOf(set.toString()));

  private readonly podRules = this.stackNumbers(
    (peer) =>
      (peer.type !== 'ipBlock' && peer.type !== 'networks' && peer.type !== 'domainNames') ||
      this.graph.groups.matching(peer, undefined).length > 0,
  );

  private readonly outsideRules = this.stackNumbers(({ type }) => type !== 'pods');

  private readonly tierReadsOwnPod = memoize(({ rules }: Tier) =>
    rules.some(({ peers }) => peers.some((peer) => hasPart(peer, ({ type }) => type === 'ownPod'))),
  );

  private readsOwnPod({ tiers }: Stack): boolean {
    return tiers.some(this.tierReadsOwnPod);
  }

  /** Returns a function that numbers stacks by what they do to some peers. The other peers are left out. */
  private stackNumbers(isRelevant: (peer: Peer) => boolean): (stack: Stack) => number {
    const addressesOf = (peer: AddressPeer | NodesPeer) => this.setNumber(this.cluster.addressesOf(peer));
    const ruleText = memoize((rule: Rule): string => {
      const peers = rule.peers.filter(isRelevant);
      if (peers.length === 0) return '';
      return `${this.numberOf(ruleKey(peers.length === rule.peers.length ? rule : { ...rule, peers }, addressesOf))},`;
    });
    const tierText = memoize(({ stage, isolators, rules }: Tier): string => {
      const text = rules.map(ruleText).join('');
      return isolators.length > 0 || text !== ''
        ? `${this.numberOf(`${stage} ${isolators.length > 0} ${text}`)},`
        : '';
    });
    return memoize(({ tiers }) => this.numberOf(tiers.map(tierText).join('')));
  }
}

function nodeText({ node }: PodOrWorkload): string {
  return node ? addressesText(node.addresses) : '';
}
