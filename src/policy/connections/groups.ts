import { append, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Address } from '../../ip/internal.js';
import { type AddressClass, AddressClasses } from '../cluster/address-classes.js';
import type { Cluster } from '../cluster/cluster.js';
import {
  anonymous,
  type DescribedPod,
  type Namespace,
  type PodOrWorkload,
  type Workload,
} from '../model/endpoints.js';
import type { Peer } from '../model/peers.js';
import { type PortSet, portRange, uniteAllPorts } from '../model/port-set.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import { PodClasses, sameLabelsText } from './pod-classes.js';

/** Endpoints that no policy can tell apart. */
export interface EndpointGroup {
  /** Stands for any one of them. At both ends of a connection it means two different pods. */
  readonly sample: Workload | DescribedPod;
  /** The lists of `Groups` that it is in. */
  readonly lists: GroupList[];
}

/** The groups that one peer can match. Equal peers give the very same list, so it can be a key. */
export type GroupList = readonly EndpointGroup[];

/** Sorts endpoints into groups, and finds the groups that a peer can match. */
export class Groups {
  readonly all: EndpointGroup[] = [];
  /** A host-network pod can match as a pod or as its node, so no list is complete for these. */
  readonly onHostNetwork: EndpointGroup[] = [];
  private readonly byEndpoint = new Map<PodOrWorkload, EndpointGroup>();
  private readonly bySelection = new Map<number, EndpointGroup[]>();
  private readonly byBlock: ReadonlyMap<number, GroupList>;
  /** By the list of blocks that hold an address. Groups with alike addresses have the very same list. */
  private readonly byBlockList = new Map<readonly number[], EndpointGroup[]>();
  private readonly bySameLabels = new Map<string, EndpointGroup[]>();
  private readonly portsByName = new Map<string, PortSet[]>();
  private readonly podClasses: PodClasses;
  private readonly addressClasses: AddressClasses;
  /** A pod's node can change a verdict only if the other end is a host-network pod. */
  private readonly nodesMatter: boolean;

  constructor(cluster: Cluster, endpoints: readonly PodOrWorkload[]) {
    this.podClasses = cluster.index(PodClasses);
    this.addressClasses = cluster.index(AddressClasses);
    this.nodesMatter = endpoints.some(({ type, template }) => type === 'pod' && template.hostNetwork);
    const byText = new Map<string, EndpointGroup>();
    for (const endpoint of endpoints) {
      this.byEndpoint.set(
        endpoint,
        getOrCreate(byText, this.textOf(endpoint), () => this.add(endpoint)),
      );
    }
    this.byBlock = this.listByBlock();
  }

  of(endpoint: PodOrWorkload): EndpointGroup {
    return this.byEndpoint.get(endpoint) as EndpointGroup;
  }

  /** Equal for endpoints that are alike. They need not be among those that were sorted. */
  textOf(endpoint: PodOrWorkload): string {
    const { template, addresses, node } = endpoint;
    const blocks = this.addressClassesOf(endpoint).map(({ text }) => text);
    const text = `${this.podClasses.classOf(template).text} ${blocks.sort().join(';')}`;
    if (!this.nodesMatter || endpoint.type !== 'pod') return text;
    const own = template.hostNetwork ? addressesText(addresses) : '';
    return `${text} ${node?.name} ${node && addressesText(node.addresses)} ${own}`;
  }

  /** Lists that together have every group that a peer matches. `subject` is needed only for `sameLabels`. */
  matching(peer: Peer, subject: Namespace | undefined): readonly GroupList[] {
    switch (peer.type) {
      case 'pods': {
        const number = this.podClasses.numberOf(peer);
        return number === undefined ? [this.all] : listIn(this.bySelection, number);
      }
      case 'ipBlock':
      case 'networks':
      case 'nodes':
        return listIn(this.byBlock, this.addressClasses.numberOf(peer));
      case 'sameLabels':
        return subject ? listIn(this.bySameLabels, sameLabelsText(peer.keys, subject)) : [this.all];
      case 'domainNames':
        return NO_ITEMS;
      case 'entity':
        return peer.entity === 'cluster' ? [this.all] : NO_ITEMS;
      case 'anyOf':
        return peer.peers.flatMap((part) => this.matching(part, subject));
      case 'allOf':
        return peer.peers
          .map((part) => this.matching(part, subject))
          .reduce((best, lists) => (totalLength(lists) < totalLength(best) ? lists : best), [this.all]);
      default:
        return [this.all];
    }
  }

  /** Every port that has this name in some group. */
  readonly portsNamed = memoize((name: string) => uniteAllPorts(this.portsByName.get(name) ?? NO_ITEMS));

  private add(endpoint: PodOrWorkload): EndpointGroup {
    const { template } = endpoint;
    const group: EndpointGroup = {
      sample: anonymous(endpoint) as Workload | DescribedPod,
      lists: [this.all],
    };
    const join = <K>(lists: Map<K, EndpointGroup[]>, key: K): void => {
      const list = getOrCreate(lists, key, (): EndpointGroup[] => []);
      if (list.at(-1) === group) return;
      list.push(group);
      group.lists.push(list);
    };
    this.all.push(group);
    if (template.hostNetwork) this.onHostNetwork.push(group);
    for (const number of this.podClasses.classOf(template).selections) join(this.bySelection, number);
    for (const keys of this.podClasses.sameLabelKeys)
      join(this.bySameLabels, sameLabelsText(keys, template.namespace));
    const classes = this.addressClassesOf(endpoint);
    const blocks =
      classes.length > 0 ? classes.flatMap((one) => one.blocks) : this.addressClasses.wholeFamilyBlocks();
    for (const list of blocks) append(this.byBlockList, list, group);
    for (const { name, protocol, port } of template.ports)
      append(this.portsByName, name, portRange(protocol, port, port));
    return group;
  }

  /** Blocks that hold the same groups share one list, since thousands of blocks may each hold every pod. */
  private listByBlock(): Map<number, GroupList> {
    const members = [...this.byBlockList.values()];
    const positionsByBlock = new Map<number, number[]>();
    for (const [position, blocks] of [...this.byBlockList.keys()].entries()) {
      for (const block of blocks) append(positionsByBlock, block, position);
    }
    const listOf = memoizeBy(
      (positions: readonly number[]) => positions.join(),
      (positions) => {
        const list = [...new Set(positions.flatMap((position) => members[position] ?? []))];
        for (const group of list) group.lists.push(list);
        return list;
      },
    );
    return new Map([...positionsByBlock].map(([block, positions]) => [block, listOf(positions)]));
  }

  /** None if the address is not known, or if no rule reads addresses. */
  private addressClassesOf(endpoint: PodOrWorkload): readonly AddressClass[] {
    const { addressClasses } = this;
    if (!addressClasses.hasBlocks) return NO_ITEMS;
    if (endpoint.type === 'workload') return [...addressClasses.samplesOf(endpoint).values()];
    return endpoint.addresses.length > 0 ? [addressClasses.classOf(endpoint.addresses)] : NO_ITEMS;
  }
}

function listIn<K>(lists: ReadonlyMap<K, GroupList>, key: K): readonly GroupList[] {
  const list = lists.get(key);
  return list ? [list] : NO_ITEMS;
}

function totalLength(lists: readonly GroupList[]): number {
  return lists.reduce((total, list) => total + list.length, 0);
}

export function addressesText(addresses: readonly Address[]): string {
  return addresses.map(({ text }) => text).join();
}
