import { append, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { AddressSet, FAMILIES, type IpFamily, uniteSets } from '../../ip/internal.js';
import { selects } from '../../labels/internal.js';
import type { PodOrWorkload, PodTemplate, ResolvedEndpoint, ResolvedPod } from '../model/endpoints.js';
import type { AddressPeer, NodesPeer, Peer } from '../model/peers.js';
import { makeServiceAccount, type ServiceAccount } from '../model/pod-condition.js';
import type { PodPort } from '../model/pod-ports.js';
import type { Direction, Rule } from '../model/policy.js';
import type { Service } from '../model/services.js';
import { EMPTY_STACK, type Stack } from '../model/stack.js';
import { StackIndex } from '../model/stack-index.js';
import type { ClusterContent } from './content.js';
import { Directory } from './directory.js';

const FEW_PORTS = 16;

/** A cluster's content, and the look-ups on it. */
export class Cluster {
  private readonly stackIndexes = new Map<Direction, StackIndex>();
  private readonly nodeAddressesBySelector = new Map<string, AddressSet>();
  private readonly unitedPeersByRule = new Map<Rule, readonly Peer[]>();
  private readonly portsByName = new WeakMap<PodTemplate, Map<string, PodPort[]>>();
  private readonly indexes = new Map<unknown, unknown>();
  private readonly byName: Directory<PodOrWorkload>;
  private readonly podsByAddress: Directory<ResolvedPod>;
  private readonly servicesByName: ReadonlyMap<string, Service>;
  private readonly servicesByAddress = new Map<string, Service[]>();
  private anyReplica: boolean | undefined = undefined;
  private allNodeAddresses: ReadonlySet<string> | undefined = undefined;
  private families: readonly IpFamily[] | undefined = undefined;

  constructor(readonly content: ClusterContent) {
    const { pods, workloads } = content;
    this.byName = new Directory(pods.length + workloads.length);
    this.podsByAddress = new Directory(pods.reduce((count, pod) => count + pod.addresses.length, 0));
    for (const one of [...pods, ...workloads]) {
      // `join` gives one flat string. A template literal gives a rope, which is slower to compare.
      this.byName.add([one.template.namespace.name, one.name].join('/'), one);
    }
    for (const pod of pods) {
      if (!pod.template.hostNetwork) for (const { text } of pod.addresses) this.podsByAddress.add(text, pod);
    }
    this.servicesByName = new Map(content.services.map((one) => [`${one.namespace}/${one.name}`, one]));
    for (const service of content.services) {
      for (const { text } of service.clusterIps) append(this.servicesByAddress, text, service);
    }
  }

  /** The cluster's one instance of an index, built on first use: `cluster.index(Replicas)`. */
  index<T>(Index: new (cluster: Cluster) => T): T {
    return getOrCreate(this.indexes, Index, () => new Index(this)) as T;
  }

  /** The tiers of an endpoint: the rules and isolators that select it. */
  stackOf({ template }: Pick<ResolvedEndpoint, 'template'>, direction: Direction): Stack {
    if (template === undefined) return EMPTY_STACK;
    if (direction === 'ingress') template.ingress ??= this.stackIndex(direction).stackOf(template);
    else template.egress ??= this.stackIndex(direction).stackOf(template);
    return template[direction] ?? EMPTY_STACK;
  }

  /** The tiers with every rule and isolator, whichever pods they select. */
  wholeStack(direction: Direction): Stack {
    return this.stackIndex(direction).all;
  }

  private stackIndex(direction: Direction): StackIndex {
    return getOrCreate(this.stackIndexes, direction, () => new StackIndex(this.content.policies, direction));
  }

  /** The addresses of all nodes, in canonical form: from Node objects, `hostIP`s and host-network pods. */
  nodeAddresses(): ReadonlySet<string> {
    if (this.allNodeAddresses === undefined) {
      const { nodes, pods } = this.content;
      const holders = new Set([
        ...nodes,
        ...pods.flatMap((pod) => pod.node ?? []),
        ...pods.filter((pod) => pod.template.hostNetwork),
      ]);
      this.allNodeAddresses = new Set(
        [...holders].flatMap(({ addresses }) => addresses.map(({ text }) => text)),
      );
    }
    return this.allNodeAddresses;
  }

  addressesOf(peer: AddressPeer | NodesPeer): AddressSet {
    if (peer.type !== 'nodes') return peer.addresses;
    const { selector } = peer;
    return getOrCreate(this.nodeAddressesBySelector, selector.text, () => {
      const nodes = this.content.nodes.filter(({ labels }) => selects(selector, labels));
      return AddressSet.from(nodes.flatMap(({ addresses }) => addresses.map(({ text }) => text)));
    });
  }

  /** A rule's peers, with all its ipBlocks merged into one. */
  unitedPeersOf(rule: Rule): readonly Peer[] {
    return getOrCreate(this.unitedPeersByRule, rule, ({ peers }) => {
      const addresses = uniteSets(peers.flatMap((peer) => (peer.type === 'ipBlock' ? [peer.addresses] : [])));
      return [{ type: 'ipBlock', addresses }, ...peers.filter(({ type }) => type !== 'ipBlock')];
    });
  }

  /** Ports of a pod that include all with this name, in order. A long list is indexed by name. */
  portsToSearch(template: PodTemplate, name: string): readonly PodPort[] {
    if (template.ports.length <= FEW_PORTS) return template.ports;
    let index = this.portsByName.get(template);
    if (index === undefined) {
      index = new Map();
      for (const port of template.ports) append(index, port.name, port);
      this.portsByName.set(template, index);
    }
    return index.get(name) ?? NO_ITEMS;
  }

  /** The pods and workloads called `namespace/name`. Objects of several kinds may share a name. */
  named(name: string): readonly PodOrWorkload[] {
    return this.byName.get(name);
  }

  podNamed(name: string): ResolvedPod | undefined {
    return this.byName.get(name).find((one) => one.type === 'pod');
  }

  /** The pods that own an address, given in canonical form. A finished or host-network pod owns none. */
  podsAt(address: string): readonly ResolvedPod[] {
    return this.podsByAddress.get(address);
  }

  /** The Service called `namespace/name`. */
  serviceNamed(name: string): Service | undefined {
    return this.servicesByName.get(name);
  }

  /** The Services that have a cluster IP, given in canonical form. Only manifests can have several. */
  servicesAt(address: string): readonly Service[] {
    return this.servicesByAddress.get(address) ?? NO_ITEMS;
  }

  /** A service account, with the labels of its object if that is given. */
  serviceAccountOf(namespace: string, name: string): ServiceAccount {
    return this.content.serviceAccounts.get(`${namespace}/${name}`) ?? makeServiceAccount(name);
  }

  /** Whether a workload controls any pod. */
  hasReplicas(): boolean {
    this.anyReplica ??= this.content.pods.some(({ owner }) => owner !== undefined);
    return this.anyReplica;
  }

  /**
   * The address families that pods use, possibly none. A pod with no known address is assumed to use these.
   */
  podFamilies(): readonly IpFamily[] {
    this.families ??= FAMILIES.filter((family) =>
      this.content.pods.some(
        ({ template, addresses }) => !template.hostNetwork && addresses.some((one) => one.family === family),
      ),
    );
    return this.families;
  }
}
