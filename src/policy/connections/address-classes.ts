import { getOrCreate } from '../../internal/data/collections.js';
import { type Address, type AddressSet, FAMILIES, holdsFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import { overlay, treeAt } from '../matrix/overlay.js';
import type { ResolvedPod, Workload } from '../model/endpoints.js';
import { isAddressPeer, simplePeersOf } from '../model/peers.js';
import { type Ranges, uniteAllRanges } from '../model/ranges.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';
import { AddressPieces } from './address-pieces.js';

/** Gives the same text to endpoints whose addresses are of the same families, and lie in the same blocks. */
type Classify = (addresses: readonly Address[]) => string;

/** With this few classes of address, it is cheaper to evaluate them all than to see which the rules read. */
const FEW_CLASSES = 4;

/** Tells which addresses no rule can tell apart. A block is the address set of a peer. */
export class AddressClasses {
  /** Whether any rule has an `ipBlock`, `networks` or `nodes` peer. */
  readonly hasBlocks: boolean;
  /** With no address, an endpoint is in the class of a pod that has the usual families and is in no narrower block. */
  readonly classOf: Classify;
  private readonly samplesByPods = new Map<readonly ResolvedPod[], readonly ResolvedPod[]>();

  constructor(private readonly cluster: Cluster) {
    const { blocks } = cluster.index(PolicyParts);
    this.hasBlocks = blocks.length > 0;
    this.classOf = classifierFor(cluster, blocks);
  }

  /** The first pod of each class among a workload's pods. Those with no address yet are left out. */
  samplesOf({ pods }: Workload): readonly ResolvedPod[] {
    return getOrCreate(this.samplesByPods, pods, () =>
      firstOfEachClass(
        pods.filter(({ addresses }) => addresses.length > 0),
        this.classOf,
      ),
    );
  }

  /** The same, or fewer if the blocks in these stacks treat some of them alike. */
  samplesFor(workload: Workload, stacks: readonly Stack[]): readonly ResolvedPod[] {
    const all = this.samplesOf(workload);
    if (all.length <= FEW_CLASSES) return all;
    const tiers = stacks.flatMap((stack) => stack.tiers).filter(({ usesAddresses }) => usesAddresses);
    const classifiers = tiers.map(this.classifierOfTier);
    return firstOfEachClass(all, (addresses) => classifiers.map((classOf) => classOf(addresses)).join(' '));
  }

  private readonly classifierOfTier = memoize(({ rules, uncertainRules = rules }: Tier): Classify => {
    const peers = uncertainRules.flatMap((rule) => rule.peers.flatMap(simplePeersOf));
    const blocks = peers.filter(isAddressPeer).map((peer) => this.cluster.addressesOf(peer));
    return classifierFor(this.cluster, blocks);
  });
}

function firstOfEachClass(pods: readonly ResolvedPod[], classOf: Classify): ResolvedPod[] {
  const byClass = new Map<string, ResolvedPod>();
  for (const pod of pods) getOrCreate(byClass, classOf(pod.addresses), () => pod);
  return [...byClass.values()];
}

function classifierFor(cluster: Cluster, blocks: readonly AddressSet[]): Classify {
  const pieces = new AddressPieces(blocks);
  // After the pieces, each family has a position for an unknown address. Only a block of the whole family holds it.
  const unknown = FAMILIES.map((family, index) => ({ family, position: pieces.all.length + index }));
  const positionsOf = (block: AddressSet): Ranges =>
    uniteAllRanges([
      pieces.piecesOf(block),
      ...unknown.flatMap(({ family, position }) =>
        holdsFamily(block, family) ? [[position, position]] : [],
      ),
    ]);
  const stretches = overlay(blocks, positionsOf);
  const numberOf = newNumbering();
  const usual = cluster.podFamilies().length > 0 ? cluster.podFamilies() : ['ipv4'];
  return (addresses) =>
    unknown
      .map(({ family, position }) => {
        const address = addresses.find((one) => one.family === family);
        if (address) return numberOf(treeAt(stretches, pieces.pieceOf(address)));
        return addresses.length === 0 && usual.includes(family) ? numberOf(treeAt(stretches, position)) : '';
      })
      .join();
}
