import { getOrCreate } from '../../internal/data/collections.js';
import type { Address } from '../../ip/internal.js';
import type { PodOrWorkload, PodTemplate } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import { DIRECTIONS, type Rule, ruleKey } from '../model/policy.js';
import type { Tier } from '../model/stack.js';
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
  const ruleTexts = new Map<Rule, number>();
  const ruleText = (rule: Rule): number => numberOf(ruleKey(rule, (peer) => cluster.addressesOf(peer)));
  const tierTexts = new Map<Tier, number>();
  const tierText = ({ stage, isolators, rules }: Tier): number =>
    numberOf(
      `${stage} ${isolators.length > 0} ${rules.map((rule) => getOrCreate(ruleTexts, rule, ruleText))}`,
    );

  const templateText = (template: PodTemplate): number => {
    const stacks = DIRECTIONS.map((direction) =>
      cluster.stackOf({ template }, direction).tiers.map((tier) => getOrCreate(tierTexts, tier, tierText)),
    );
    const { namespace, labels, ports, hostNetwork, serviceAccount } = template;
    return numberOf(
      JSON.stringify([
        stacks,
        namespace.labels,
        labels,
        portsText(ports),
        hostNetwork,
        serviceAccount.labels,
      ]),
    );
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
