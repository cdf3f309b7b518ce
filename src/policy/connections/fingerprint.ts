import { getOrCreate } from '../../internal/data/collections.js';
import type { Address } from '../../ip/internal.js';
import type { PodOrWorkload, PodTemplate } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import { DIRECTIONS, type Peer, type Policy, type Rule } from '../model/policy.js';
import { selectionKey } from '../model/selection-index.js';
import { policiesOf } from '../model/stack.js';
import type { Compiled } from './compiled.js';

/**
 * The keys of the listed endpoints that were added, removed, or may be evaluated differently in the later
 * model. Any pair of other endpoints has the same ports in both.
 */
export function changedKeys(earlier: Compiled, later: Compiled): Set<string> {
  const numbersByText = new Map<string, number>();
  const numberOf = (text: string): number => getOrCreate(numbersByText, text, () => numbersByText.size);
  const printEarlier = fingerprinter(earlier, numberOf);
  const printLater = fingerprinter(later, numberOf);
  const changed = new Set<string>();
  for (const [key, was] of earlier.endpoints.listed) {
    const is = later.endpoints.listed.get(key);
    if (is === undefined || printEarlier(was) !== printLater(is)) changed.add(key);
  }
  for (const key of later.endpoints.listed.keys()) if (!earlier.endpoints.listed.has(key)) changed.add(key);
  return changed;
}

/**
 * Returns a function that writes all that the evaluator reads of an endpoint as one text. `numberOf` replaces
 * long parts, which many endpoints share, by a number.
 */
function fingerprinter({ cluster, behaviour }: Compiled, numberOf: (text: string) => number) {
  const peerText = (peer: Peer): string => {
    if (peer.type === 'any') return peer.type;
    if (peer.type === 'pods') return selectionKey(peer);
    if (peer.type === 'domainNames') return `${peer.type} ${peer.names}`;
    return `${peer.type} ${peer.type === 'nodes' && peer.selector.text} ${cluster.addressesOf(peer)}`;
  };
  const ruleText = ({ action, ports, portNames, peers }: Rule): string =>
    JSON.stringify([action, ports, portNames, peers.map(peerText)]);
  const policyText = ({ tier, ingress, egress }: Policy): number =>
    numberOf(`${tier} ${ingress.map(ruleText)} / ${egress.map(ruleText)}`);

  const policyTexts = new Map<Policy, number>();
  const templateText = (template: PodTemplate): number => {
    const stacks = DIRECTIONS.map((direction) =>
      policiesOf(cluster.stackOf({ template }, direction)).map((policy) =>
        getOrCreate(policyTexts, policy, policyText),
      ),
    );
    const { namespace, labels, ports, hostNetwork } = template;
    return numberOf(JSON.stringify([stacks, namespace.labels, labels, portsText(ports), hostNetwork]));
  };

  const templateTexts = new Map<PodTemplate, number>();
  const settings = numberOf(`${behaviour.hostNetwork} ${behaviour.ipBlocks} ${cluster.podFamilies()}`);
  return ({ template, addresses, node }: PodOrWorkload): string => {
    const where = `${addressesText(addresses)} ${node?.name} ${node && addressesText(node.addresses)}`;
    return `${settings} ${getOrCreate(templateTexts, template, templateText)} ${where}`;
  };
}

function addressesText(addresses: readonly Address[]): string {
  return addresses.map(({ text }) => text).join();
}
