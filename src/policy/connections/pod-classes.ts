import { getOrCreate } from '../../internal/data/collections.js';
import { type AddressSet, FAMILIES, holdsAddress, holdsFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import type { PodTemplate, ResolvedEndpoint } from '../model/endpoints.js';
import { isAddressPeer, type Peer, simplePeersOf } from '../model/peers.js';
import { portsText } from '../model/pod-ports.js';
import type { PodSelection } from '../model/pod-selection.js';
import { selectionKey } from '../model/pod-selection.js';
import { SelectionIndex } from '../model/selection-index.js';

/**
 * Tells which pods no policy can tell apart. Pods are alike if the same selectors select them, the port
 * names that rules use resolve alike on them, and the same blocks hold their addresses.
 */
export class PodClasses {
  /** Whether any rule has an `ipBlock`, `networks` or `nodes` peer. */
  readonly addressesMatter: boolean;
  private readonly numbersByKey = new Map<string, number>();
  private readonly numbersBySelection = new Map<PodSelection, number>();
  private readonly selections = new SelectionIndex<number>();
  private readonly portNames = new Set<string>();
  private readonly blocks: readonly AddressSet[];
  private readonly seen = new Map<PodTemplate, { selections: readonly number[]; text: string }>();

  constructor(private readonly cluster: Cluster) {
    const blocksByText = new Map<string, AddressSet>();
    const addPeer = (peer: Peer): void => {
      if (peer.type === 'pods') this.numberOf(peer);
      else if (isAddressPeer(peer)) {
        const addresses = cluster.addressesOf(peer);
        blocksByText.set(addresses.toString(), addresses);
      }
    };
    for (const { subjects, ingress, egress } of cluster.content.policies) {
      for (const subject of subjects) this.numberOf(subject);
      for (const { peers, portNames, exceptPorts } of ingress.concat(egress)) {
        peers.flatMap(simplePeersOf).forEach(addPeer);
        for (const { name } of portNames.concat(exceptPorts?.portNames ?? [])) this.portNames.add(name);
      }
    }
    this.blocks = [...blocksByText.values()];
    this.addressesMatter = this.blocks.length > 0;
  }

  /** One number for all subjects and peers that select in the same way. */
  numberOf(selection: PodSelection): number {
    let number = this.numbersBySelection.get(selection);
    if (number === undefined) {
      const next = this.numbersByKey.size;
      number = getOrCreate(this.numbersByKey, selectionKey(selection), () => next);
      this.numbersBySelection.set(selection, number);
      if (number === next) this.selections.add(selection, number);
    }
    return number;
  }

  /** The numbers of the subjects and peers that select a template. */
  selectionsOf(template: PodTemplate): readonly number[] {
    return this.classify(template).selections;
  }

  /** Equal for templates that are alike. */
  templateText(template: PodTemplate): string {
    return this.classify(template).text;
  }

  /** Equal for endpoints that have the same families, and are in the same blocks. */
  addressText({ addresses }: ResolvedEndpoint): string {
    if (!this.addressesMatter) return '';
    const assumed = this.cluster.podFamilies();
    const texts = FAMILIES.map((family) => {
      const address = addresses.find((one) => one.family === family);
      const isAssumed =
        addresses.length === 0 && (assumed.length > 0 ? assumed.includes(family) : family === 'ipv4');
      if (address === undefined && !isAssumed) return '-';
      let text = '';
      this.blocks.forEach((block, index) => {
        if (address ? holdsAddress(block, address) : holdsFamily(block, family)) text += `${index},`;
      });
      return text;
    });
    return texts.join(' ');
  }

  private classify(template: PodTemplate): { selections: readonly number[]; text: string } {
    return getOrCreate(this.seen, template, ({ hostNetwork, ports }) => {
      const selections = this.selections.matching(template).sort((a, b) => a - b);
      const named = portsText(ports.filter(({ name }) => this.portNames.has(name)));
      return { selections, text: `${selections} ${hostNetwork} ${named}` };
    });
  }
}
