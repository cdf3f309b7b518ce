import { getOrCreate } from '../../internal/data/collections.js';
import {
  type Address,
  type AddressSet,
  addressValue,
  FAMILIES,
  holdsFamily,
  type IpFamily,
  type NumericRange,
  type PerFamily,
  splitAddressSpace,
} from '../../ip/internal.js';
import type { ResolvedPod, Workload } from '../model/endpoints.js';
import { type AddressPeer, isAddressPeer, type NodesPeer } from '../model/peers.js';
import type { Cluster } from './cluster.js';
import { PolicyParts } from './policy-parts.js';
import { AddressIndex, RangeIndex } from './range-index.js';

/** The addresses of endpoints that use the same families, and lie in the same blocks. */
export interface AddressClass {
  /** Equal just for the same class. */
  readonly text: string;
  readonly families: string;
  /** The numbers of those blocks: a list for each family. */
  readonly blocks: readonly (readonly number[])[];
}

/** The blocks that hold an address, and a number that is the same for all addresses in just those. */
interface BlockList {
  readonly number: number;
  readonly blocks: readonly number[];
}

/** Tells which addresses no rule can tell apart. A block is the address set of a peer. */
export class AddressClasses {
  /** Whether any rule has an `ipBlock`, `networks` or `nodes` peer. */
  readonly hasBlocks: boolean;
  private readonly numbersByBlock = new Map<AddressSet, number>();
  private readonly index: AddressIndex<number>;
  /** The ranges that no block starts or ends within, so that each is looked up in `index` once. */
  private readonly pieces: PerFamily<RangeIndex<bigint, NumericRange>>;
  private readonly listsByPiece = new Map<NumericRange, BlockList>();
  private readonly listsByText = new Map<string, BlockList>();
  /** The blocks that are a whole family. Only those hold an address that is not known. */
  private readonly wholeFamilies: PerFamily<BlockList>;
  private readonly samplesByPods = new Map<readonly ResolvedPod[], ReadonlyMap<ResolvedPod, AddressClass>>();

  constructor(private readonly cluster: Cluster) {
    const entriesByText = new Map<string, [AddressSet, number]>();
    for (const peer of cluster.index(PolicyParts).peers.filter(isAddressPeer)) {
      const block = cluster.addressesOf(peer);
      if (this.numbersByBlock.has(block)) continue;
      const add = (): [AddressSet, number] => [block, entriesByText.size];
      this.numbersByBlock.set(block, getOrCreate(entriesByText, block.toString(), add)[1]);
    }
    const entries = [...entriesByText.values()];
    const blocks = entries.map(([block]) => block);
    const piecesOf = (family: IpFamily) =>
      new RangeIndex(splitAddressSpace(family, blocks, []).map((range) => ({ ...range, value: range })));
    const whole = (family: IpFamily) =>
      this.listOf(entries.flatMap(([block, number]) => (holdsFamily(block, family) ? [number] : [])));
    this.hasBlocks = entries.length > 0;
    this.index = new AddressIndex(entries);
    this.pieces = { ipv4: piecesOf('ipv4'), ipv6: piecesOf('ipv6') };
    this.wholeFamilies = { ipv4: whole('ipv4'), ipv6: whole('ipv6') };
  }

  /** One number for all peers with the same addresses. */
  numberOf(peer: AddressPeer | NodesPeer): number {
    return this.numbersByBlock.get(this.cluster.addressesOf(peer)) as number;
  }

  /** With no address, an endpoint is in the class of a pod that has the usual families and is in no narrower block. */
  classOf(addresses: readonly Address[]): AddressClass {
    const usual = this.cluster.podFamilies();
    const lists = FAMILIES.map((family) => {
      const address = addresses.find((one) => one.family === family);
      if (address) return this.blocksHolding(address);
      const isUsual = usual.length > 0 ? usual.includes(family) : family === 'ipv4';
      return addresses.length === 0 && isUsual ? this.wholeFamilies[family] : undefined;
    });
    return {
      text: lists.map((list) => list?.number).join(),
      families: lists.map((list) => list !== undefined).join(),
      blocks: lists.flatMap((list) => (list ? [list.blocks] : [])),
    };
  }

  /** The blocks that can match an endpoint with no address, in whichever family it is evaluated. */
  wholeFamilyBlocks(): readonly (readonly number[])[] {
    return FAMILIES.map((family) => this.wholeFamilies[family].blocks);
  }

  /** The first pod of each class among a workload's pods. Those with no address yet are left out. */
  samplesOf({ pods }: Workload): ReadonlyMap<ResolvedPod, AddressClass> {
    return getOrCreate(this.samplesByPods, pods, () => {
      const byText = new Map<string, [ResolvedPod, AddressClass]>();
      for (const pod of pods.filter(({ addresses }) => addresses.length > 0)) {
        const found = this.classOf(pod.addresses);
        if (!byText.has(found.text)) byText.set(found.text, [pod, found]);
      }
      return new Map(byText.values());
    });
  }

  private blocksHolding(address: Address): BlockList {
    const value = addressValue(address);
    const piece = this.pieces[address.family].overlapping(value, value)[0] as NumericRange;
    return getOrCreate(this.listsByPiece, piece, () => this.listOf(this.index.holding(address)));
  }

  private listOf(blocks: number[]): BlockList {
    blocks.sort((a, b) => a - b);
    return getOrCreate(this.listsByText, blocks.join(), () => ({ number: this.listsByText.size, blocks }));
  }
}
