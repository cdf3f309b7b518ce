import { append, sortBy } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { isPositive } from '../../labels/internal.js';
import type { PodTemplate } from '../model/endpoints.js';
import { isAddressPeer, type Peer } from '../model/peers.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { type Service, type ServicePort, targetPortOn } from '../model/services.js';
import { rulesOf } from '../model/stack.js';
import { memoizeBy } from '../print/memoize.js';
import { coversPeer, samplePodOf } from './covering.js';
import type { LintContext } from './lint-context.js';
import { allowsPort, destinationsOf, listedPortsOf, portsPath } from './rule-ports.js';

/** A port of a Service, and the port of one pod to which it leads. */
interface Mapping {
  readonly service: Service;
  readonly servicePort: ServicePort;
  readonly template: PodTemplate;
  readonly target: number;
}

/** Rules that allow a Service's port on its pods, and not the different port to which the Service leads. */
export function lintServicePorts(context: LintContext): InputProblem[] {
  const byTemplate = findMappings(context);
  if (byTemplate.size === 0) return [];
  const servedPortsOf = memoizeBy(selectionKey, (selection) =>
    servedPorts(context.templatesOf(selection), byTemplate),
  );
  return context.rules.flatMap((rule) => {
    if (rule.action !== 'allow' || rule.peers.every(isAddressPeer)) return [];
    const destinations = lazy(() =>
      destinationsOf(rule)
        .filter((one) => isSpecific(context, rule, one))
        .map(servedPortsOf),
    );
    return listedPortsOf(rule).flatMap(({ protocol, port }) => {
      const key = `${protocol} ${port}`;
      // If any destination listens on the port, the rule is for that one.
      if (destinations().some(({ listening }) => listening.has(key))) return [];
      const mappings = destinations().flatMap((served) => served.mappings.get(key) ?? []);
      if (mappings.length === 0 || mappings.some((mapping) => isTargetAllowed(context, rule, mapping)))
        return [];
      const { service, target } = sortBy(mappings, (one) => `${one.service.key} ${one.target}`)[0] as Mapping;
      const message = `allows ${key}, the port of ${service.key}, but policies see the port on its pods, which is ${target}; allow ${protocol} ${target} instead`;
      return [{ code: 'service-port', object: rule.policy, path: portsPath(rule), message }];
    });
  });
}

function findMappings(context: LintContext): Map<PodTemplate, Mapping[]> {
  const byTemplate = new Map<PodTemplate, Mapping[]>();
  for (const service of context.cluster.content.services) {
    const { namespace, selector, headless, ports, problem } = service;
    if (selector === undefined || problem !== undefined) continue;
    for (const template of context.templatesOf({ namespaces: namespace, pods: selector })) {
      for (const servicePort of template.hostNetwork ? NO_ITEMS : ports) {
        const target = headless ? servicePort.port : targetPortOn(servicePort, template.ports);
        if (target !== undefined) append(byTemplate, template, { service, servicePort, template, target });
      }
    }
  }
  return byTemplate;
}

/** By protocol and port: what some pods listen on, and their Services' ports. */
function servedPorts(
  templates: readonly PodTemplate[],
  byTemplate: ReadonlyMap<PodTemplate, readonly Mapping[]>,
) {
  const listening = new Set<string>();
  const mappings = new Map<string, Mapping[]>();
  for (const template of templates) {
    for (const { protocol, port } of template.ports) listening.add(`${protocol} ${port}`);
    for (const mapping of byTemplate.get(template) ?? NO_ITEMS) {
      const { protocol, port } = mapping.servicePort;
      listening.add(`${protocol} ${mapping.target}`);
      append(mappings, `${protocol} ${port}`, mapping);
    }
  }
  return { listening, mappings };
}

/** Egress to anywhere, or to whole namespaces that are not given, may be meant for a pod that is not known. */
function isSpecific(context: LintContext, { direction, peers }: Rule, selection: PodSelection): boolean {
  if (direction === 'ingress') return true;
  if (peers.some(({ type }) => type === 'any')) return false;
  return (
    context.knowsAllOf(selection) || selection.pods.requirements.some(({ operator }) => isPositive(operator))
  );
}

/** Whether this rule allows the target port, or another does for the same peers. */
function isTargetAllowed(
  context: LintContext,
  rule: Rule,
  { servicePort, template, target }: Mapping,
): boolean {
  const { protocol } = servicePort;
  const name = template.ports.find((one) => one.port === target && one.protocol === protocol)?.name ?? '';
  const allowsTarget = (one: Rule): boolean => allowsPort(one, { name, protocol, port: target });
  if (allowsTarget(rule)) return true;
  const [governed] = rule.direction === 'ingress' ? [template] : rule.subjects.slice(0, 1).map(samplePodOf);
  const { cluster } = context;
  const others = rulesOf(cluster.stackOf({ template: governed }, rule.direction)).filter(allowsTarget);
  const isCovered = (peer: Peer): boolean =>
    others.some(({ peers }) => peers.some((wider) => coversPeer(wider, peer)));
  return others.length > 0 && rule.peers.every(isCovered);
}
