// A workload has no address, but its live pods do. On each port it gets the answer that all their addresses
// give. Where they disagree, it gets the answer for an unknown address. So only the rules of the two ends count.

import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { type AddressClass, AddressClasses } from '../cluster/address-classes.js';
import type { Cluster } from '../cluster/cluster.js';
import { openPorts } from '../evaluate/evaluate.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { ResolvedEndpoint, ResolvedPod, Workload } from '../model/endpoints.js';
import { isAddressPeer, simplePeersOf } from '../model/peers.js';
import { intersectPorts, type PortSet, samePorts, uniteAllPorts, unitePorts } from '../model/port-set.js';
import type { Stack, Tier } from '../model/stack.js';

/** Those of the asked ports that are open between two endpoints. */
export function portsBetween(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  asked: PortSet,
): PortSet {
  const variants = addressVariants(context, from, to);
  if (variants === undefined) return openPorts(context, from, to, asked);
  return agreedPorts(variants.from, from, (source) =>
    agreedPorts(variants.to, to, (destination) => openPorts(context, source, destination, asked)),
  );
}

function agreedPorts(
  variants: readonly ResolvedEndpoint[],
  unknown: ResolvedEndpoint,
  portsOf: (variant: ResolvedEndpoint) => PortSet,
): PortSet {
  const sets = variants.map(portsOf);
  const common = sets.reduce(intersectPorts);
  const any = uniteAllPorts(sets);
  return samePorts(common, any) ? common : unitePorts(common, intersectPorts(any, portsOf(unknown)));
}

/**
 * Each end as a list of copies, one for each address of its pods that could get another answer. `undefined`
 * if both can be evaluated as they are.
 */
export function addressVariants(
  { cluster }: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
): Record<'from' | 'to', readonly ResolvedEndpoint[]> | undefined {
  if (!hasPods(from) && !hasPods(to)) return undefined;
  const stacks = [cluster.stackOf(from, 'egress'), cluster.stackOf(to, 'ingress')];
  if (!stacks.some(({ usesAddresses }) => usesAddresses)) return undefined;
  const variantsOf = (endpoint: ResolvedEndpoint): ResolvedEndpoint[] => {
    const pods =
      endpoint.type === 'workload' ? cluster.index(WorkloadAddresses).distinctPods(endpoint, stacks) : [];
    return pods.length === 0 ? [endpoint] : pods.map(({ addresses }) => ({ ...endpoint, addresses }));
  };
  return { from: variantsOf(from), to: variantsOf(to) };
}

function hasPods(endpoint: ResolvedEndpoint): boolean {
  return endpoint.type === 'workload' && endpoint.pods.length > 0;
}

/** With this few classes of address, it is cheaper to evaluate them all than to see which the rules read. */
const FEW_CLASSES = 4;

/** One pod for each class of address in a workload. */
interface Samples {
  readonly byFamilies: ReadonlyMap<string, readonly Sample[]>;
  /** By the block's number. A dual-stack pod is there once for each of its addresses that the block holds. */
  readonly byBlock: ReadonlyMap<number, readonly { readonly sample: Sample; readonly family: number }[]>;
}

interface Sample {
  readonly pod: ResolvedPod;
  readonly families: string;
}

/** Finds the pods of a workload whose addresses some rules tell apart, without visiting the others. */
class WorkloadAddresses {
  private readonly classes: AddressClasses;
  private readonly samplesByPods = new Map<readonly ResolvedPod[], Samples>();
  private readonly blocksByTier = new Map<Tier, readonly number[]>();

  constructor(cluster: Cluster) {
    this.classes = cluster.index(AddressClasses);
  }

  /** Of the pods that the blocks in these stacks treat alike, the first by name. */
  distinctPods(workload: Workload, stacks: readonly Stack[]): ResolvedPod[] {
    const all = this.classes.samplesOf(workload);
    if (all.size <= FEW_CLASSES) return [...all.keys()];
    const { byFamilies, byBlock } = getOrCreate(this.samplesByPods, workload.pods, () => indexSamples(all));
    const texts = new Map<Sample, string>();
    for (const block of new Set(
      stacks.flatMap(({ tiers }) => tiers.flatMap((tier) => this.blocksOf(tier))),
    )) {
      for (const { sample, family } of byBlock.get(block) ?? NO_ITEMS) {
        texts.set(sample, `${texts.get(sample) ?? sample.families} ${block}/${family}`);
      }
    }
    for (const [families, samples] of byFamilies) {
      const inNoBlock = samples.find((sample) => !texts.has(sample));
      if (inNoBlock) texts.set(inNoBlock, families);
    }
    const podsByText = new Map<string, ResolvedPod>();
    for (const [{ pod }, text] of sortBy([...texts], ([sample]) => sample.pod.name)) {
      if (!podsByText.has(text)) podsByText.set(text, pod);
    }
    return [...podsByText.values()];
  }

  private blocksOf(tier: Tier): readonly number[] {
    return getOrCreate(this.blocksByTier, tier, ({ rules, uncertainRules = rules }) => {
      const peers = uncertainRules.flatMap((rule) => rule.peers.flatMap(simplePeersOf));
      return peers.filter(isAddressPeer).map((peer) => this.classes.numberOf(peer));
    });
  }
}

function indexSamples(classesByPod: ReadonlyMap<ResolvedPod, AddressClass>): Samples {
  const byFamilies = new Map<string, Sample[]>();
  const byBlock = new Map<number, { sample: Sample; family: number }[]>();
  for (const [pod, { families, blocks }] of classesByPod) {
    const sample = { pod, families };
    append(byFamilies, families, sample);
    for (const [family, list] of blocks.entries())
      for (const block of list) append(byBlock, block, { sample, family });
  }
  return { byFamilies, byBlock };
}
