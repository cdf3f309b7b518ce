import { getOrCreate } from '../../internal/data/collections.js';
import type { Address } from '../../ip/internal.js';
import type { PodOrWorkload, PodTemplate } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import { DIRECTIONS, type Peer, type Policy, type Rule } from '../model/policy.js';
import { selectionKey } from '../model/selection-index.js';
import { policiesOf } from '../model/stack.js';
import type { Compiled } from './compiled.js';

/**
 * The keys of the listed ends that came, went, or may be judged otherwise in the later model. Between any
 * two others, the evaluation sees just the same in both.
 */
export function changedKeys(earlier: Compiled, later: Compiled): Set<string> {
  const numbersByText = new Map<string, number>();
  const shorten = (text: string): number => getOrCreate(numbersByText, text, () => numbersByText.size);
  const printEarlier = fingerprinter(earlier, shorten);
  const printLater = fingerprinter(later, shorten);
  const changed = new Set<string>();
  for (const [key, was] of earlier.endpoints.listed) {
    const is = later.endpoints.listed.get(key);
    if (is === undefined || printEarlier(was) !== printLater(is)) changed.add(key);
  }
  for (const key of later.endpoints.listed.keys()) if (!earlier.endpoints.listed.has(key)) changed.add(key);
  return changed;
}

/** Writes out all that the evaluation can see of an end. `shorten` numbers the parts that many ends share. */
function fingerprinter({ cluster, behaviour }: Compiled, shorten: (text: string) => number) {
  const peerText = (peer: Peer): string => {
    if (peer.type === 'any') return peer.type;
    if (peer.type === 'pods') return selectionKey(peer);
    if (peer.type === 'domainNames') return `${peer.type} ${peer.names}`;
    return `${peer.type} ${peer.type === 'nodes' && peer.selector.text} ${cluster.addressesOf(peer)}`;
  };
  const ruleText = ({ action, ports, portNames, peers }: Rule): string =>
    JSON.stringify([action, ports, portNames, peers.map(peerText)]);
  const policyText = ({ tier, ingress, egress }: Policy): number =>
    shorten(`${tier} ${ingress.map(ruleText)} / ${egress.map(ruleText)}`);

  const policyTexts = new Map<Policy, number>();
  const profileText = (template: PodTemplate): number => {
    const stacks = DIRECTIONS.map((direction) =>
      policiesOf(cluster.stackOf({ template }, direction)).map((policy) =>
        getOrCreate(policyTexts, policy, policyText),
      ),
    );
    const { namespace, labels, ports, hostNetwork } = template;
    return shorten(JSON.stringify([stacks, namespace.labels, labels, portsText(ports), hostNetwork]));
  };

  const profileTexts = new Map<PodTemplate, number>();
  const world = shorten(`${behaviour.hostNetwork} ${behaviour.ipBlocks} ${cluster.podFamilies()}`);
  return ({ template, addresses, node }: PodOrWorkload): string => {
    const where = `${addressesText(addresses)} ${node?.name} ${node && addressesText(node.addresses)}`;
    return `${world} ${getOrCreate(profileTexts, template, profileText)} ${where}`;
  };
}

function addressesText(addresses: readonly Address[]): string {
  return addresses.map(({ text }) => text).join();
}
