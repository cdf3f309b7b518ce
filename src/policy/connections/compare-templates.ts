import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import { overlay, treeAt } from '../matrix/overlay.js';
import { TemplateList } from '../matrix/template-list.js';
import type { PodTemplate } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import { portNamesOf } from '../model/policy.js';
import { memoize } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';

/**
 * Returns a function that is true for two of these templates, in one namespace, if no policy can tell them apart.
 * That holds if the same selections select them, and the port names in rules resolve alike.
 */
export function compareTemplates(
  cluster: Cluster,
  templates: readonly PodTemplate[],
): (a: PodTemplate, b: PodTemplate) => boolean {
  if (templates.length === 0) return Object.is;
  const { distinctSelections, rules } = cluster.index(PolicyParts);
  const list = new TemplateList(cluster, templates);
  const stretches = overlay(distinctSelections(), list.pods.selectedBy);
  const usedNames = new Set(rules.flatMap(portNamesOf).map(({ name }) => name));
  const numberOf = newNumbering();
  const textOf = memoize((template: PodTemplate) => {
    const ports = portsText(template.ports.filter(({ name }) => usedNames.has(name)));
    return `${numberOf(treeAt(stretches, list.positionOf(template)))} ${template.hostNetwork} ${ports}`;
  });
  return (a, b) => a === b || textOf(a) === textOf(b);
}
