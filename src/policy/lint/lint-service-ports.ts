import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { isPositive } from '../../labels/internal.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import { isAddressPeer, type Peer } from '../model/peers.js';
import { type PodSelection, selectsPod } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import {
  groupIntoRanges,
  intersectRanges,
  numbersIn,
  overlap,
  type Ranges,
  subtractRanges,
  uniteAllRanges,
} from '../model/ranges.js';
import { type Service, type ServicePort, targetPortOn } from '../model/services.js';
import type { Protocol } from '../model/types.js';
import { memoize } from '../print/memoize.js';
import { samplePodOf } from './covering.js';
import type { LintContext } from './lint-context.js';
import { allowsPort, destinationsOf, listedPortsOf, type NamedPort, portsPath } from './rule-ports.js';

/** Some pods of a Service, and the port on them to which one of its ports leads. */
interface Mapping {
  readonly service: Service;
  readonly pods: Ranges;
  readonly target: NamedPort;
}

/** What Services do with one port. */
interface PortUse {
  readonly protocol: Protocol;
  readonly port: number;
  /** Where it leads, as the port of a Service. */
  readonly mappings: Mapping[];
  /** The pods on which it is a Service's target. */
  readonly targeted: Ranges[];
}

/** Rules that allow a Service's port on its pods, and not the different port to which the Service leads. */
export function lintServicePorts(context: LintContext): InputProblem[] {
  const uses = findPortUses(context);
  if (uses.size === 0) return [];
  const mappingsFor = memoize((use: PortUse) => mappingFinder(context, use));
  return context.rules.flatMap((rule) => {
    if (rule.action !== 'allow' || rule.peers.every(isAddressPeer)) return [];
    const destinations = lazy(() =>
      uniteAllRanges(
        destinationsOf(rule)
          .filter((one) => isSpecific(context, rule, one))
          .map((one) => context.podsOf(one)),
      ),
    );
    return listedPortsOf(rule).flatMap(({ protocol, port }) => {
      const use = uses.get(portText(protocol, port));
      const mappings = use ? mappingsFor(use)(destinations()) : [];
      const isAllowed = ({ pods, target }: Mapping): boolean => isTargetAllowed(context, rule, pods, target);
      if (mappings.length === 0 || mappings.some(isAllowed)) return [];
      const { service, target } = sortBy(
        mappings,
        (one) => `${one.service.key} ${one.target.port}`,
      )[0] as Mapping;
      const message = `allows ${protocol} ${port}, the port of ${service.key}, but policies see the port on its pods, which is ${target.port}; allow ${protocol} ${target.port} instead`;
      return [{ code: 'service-port', object: rule.policy, path: portsPath(rule), message }];
    });
  });
}

/**
 * Returns a function that gives where a port leads on some destinations. It gives nothing if any of them listens
 * on the port, since a rule is then for that one.
 */
function mappingFinder(context: LintContext, use: PortUse): (destinations: Ranges) => Mapping[] {
  const index = new RangeSetIndex(use.mappings.map((mapping) => [mapping.pods, mapping]));
  const listening = uniteAllRanges([
    ...use.targeted,
    ...context.declaredPorts.numbered(use.protocol, use.port).values(),
  ]);
  return memoize((destinations) => {
    if (overlap(listening, destinations)) return [];
    return [...new Set(index.overlapping(destinations))].map((mapping) => ({
      ...mapping,
      pods: intersectRanges(mapping.pods, destinations),
    }));
  });
}

function portText(protocol: Protocol, port: number): string {
  return `${protocol} ${port}`;
}

function findPortUses(context: LintContext): Map<string, PortUse> {
  const uses = new Map<string, PortUse>();
  const useOf = (protocol: Protocol, port: number): PortUse =>
    getOrCreate(uses, portText(protocol, port), () => ({ protocol, port, mappings: [], targeted: [] }));
  for (const service of context.cluster.content.services) {
    const { namespace, selector, ports, problem } = service;
    if (selector === undefined || problem !== undefined) continue;
    const backends = subtractRanges(
      context.podsOf({ namespaces: namespace, pods: selector }),
      context.hostNetwork,
    );
    for (const servicePort of ports) {
      for (const mapping of mappingsOf(context, service, servicePort, backends)) {
        useOf(servicePort.protocol, servicePort.port).mappings.push(mapping);
        useOf(servicePort.protocol, mapping.target.port).targeted.push(mapping.pods);
      }
    }
  }
  return uses;
}

/** One for each number and name that the target has among the backends. */
function mappingsOf(
  context: LintContext,
  service: Service,
  servicePort: ServicePort,
  backends: Ranges,
): Mapping[] {
  const { protocol } = servicePort;
  const targetAt = (position: number): NamedPort | undefined => {
    const ports = context.list.templates[position]?.ports ?? NO_ITEMS;
    const port = service.headless ? servicePort.port : targetPortOn(servicePort, ports);
    const name = ports.find((one) => one.port === port && one.protocol === protocol)?.name ?? '';
    return port === undefined ? undefined : { name, protocol, port };
  };
  const alike = groupIntoRanges(numbersIn(backends), (position) => JSON.stringify(targetAt(position)));
  return [...alike.values()].map((pods) => ({
    service,
    pods,
    target: targetAt(pods[0] as number) as NamedPort,
  }));
}

/** Egress to anywhere, or to whole namespaces that are not given, may be meant for a pod that is not known. */
function isSpecific(context: LintContext, { direction, peers }: Rule, selection: PodSelection): boolean {
  if (direction === 'ingress') return true;
  if (peers.some(({ type }) => type === 'any')) return false;
  return (
    context.knowsAllOf(selection) || selection.pods.requirements.some(({ operator }) => isPositive(operator))
  );
}

/** Whether this rule allows the target port, or others do for the same peers and one of these destinations. */
function isTargetAllowed(context: LintContext, rule: Rule, destinations: Ranges, target: NamedPort): boolean {
  if (allowsPort(rule, target)) return true;
  const others = context.allowingRules(rule.direction);
  const coveringRules = (peer: Peer): readonly Rule[] => others.covering(target, peer);
  if (rule.direction === 'ingress') {
    const podsOf = (peer: Peer) => uniteAllRanges(coveringRules(peer).map((one) => context.subjectsOf(one)));
    return overlap(rule.peers.map(podsOf).reduce(intersectRanges), destinations);
  }
  const sources = rule.subjects.slice(0, 1).map(samplePodOf);
  const applies = ({ subjects }: Rule): boolean =>
    sources.some((source) => subjects.some((subject) => selectsPod(subject, source)));
  return rule.peers.every((peer) => coveringRules(peer).some(applies));
}
