// Policies never see a Service. They see the backend that it picks, and the target port.

import { NO_ITEMS } from '../../internal/data/values.js';
import type { Address } from '../../ip/internal.js';
import { assumedBackend, Backends } from '../cluster/backends.js';
import { portsBetween } from '../connections/pair-ports.js';
import type { EvaluationContext } from '../evaluate/side.js';
import {
  anonymous,
  inNamespace,
  isSamePod,
  nameOf,
  type OutsideEndpoint,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { DIRECTIONS } from '../model/policy.js';
import {
  ALL_PORTS,
  type PortSet,
  portRange,
  samePorts,
  subtractPorts,
  uniteAllPorts,
} from '../model/port-set.js';
import { type Service, type ServicePort, targetPortOn } from '../model/services.js';
import { printPorts } from '../print/format-ports.js';
import { type Answer, answerPair, sidesThatDiffer, withCaveat } from './answer.js';
import type { ServiceDestination } from './resolve-service.js';

export interface ServiceAnswer extends Answer {
  /** A sentence on what was evaluated in place of the Service. */
  readonly route?: string;
}

/** A connection to a Service is allowed if one to any of its backends is. */
export function answerService(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ServiceDestination,
  port: PortSet,
): ServiceAnswer {
  const { service, outside } = to;
  const mapped = service && servicePortOf(service, port);
  if (service === undefined || (mapped === undefined && !service.headless)) {
    const cause = service ? 'The Service has no such port' : 'The pods behind this Service are not known';
    const answer = withCaveat(
      answerPair(context, from, outside as OutsideEndpoint, port),
      'service',
      DIRECTIONS,
    );
    return { ...answer, route: `${cause}, so it was evaluated as a destination outside the cluster.` };
  }
  const answerFor = (backend: ResolvedEndpoint): Answer[] => {
    if (mapped === undefined) return [answerPair(context, from, backend, port)];
    const target = targetPortOn(mapped, backend.template?.ports ?? NO_ITEMS);
    return target
      ? [answerThroughProxy(context, from, backend, portRange(mapped.protocol, target, target))]
      : [];
  };
  const answers = backendsOf(context, to, service).flatMap(answerFor);
  if (answers.length === 0) {
    const assumed = answerFor(
      inNamespace(assumedBackend(context.cluster, service), to.namespace),
    )[0] as Answer;
    const route = `No given pod is a backend, so the Service is assumed to lead to ${printTarget(assumed)}.`;
    return { ...withCaveat(assumed, 'service', DIRECTIONS), route };
  }
  const best = answers.reduce((one, other) => (opennessOf(other) > opennessOf(one) ? other : one));
  const opposite = answers.filter(({ verdict }) => verdict.allowed !== best.verdict.allowed);
  const [denied] = opposite;
  const route = `The Service leads to ${printTarget(best)}${denied ? `, but also to ${printTarget(denied)}, which is denied` : ''}.`;
  return { ...withCaveat(best, 'service', sidesThatDiffer(best, opposite)), route };
}

/** The ports on which `answerService` allows a connection. */
export function portsToService(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ServiceDestination,
): PortSet {
  const { service, outside } = to;
  if (service?.headless) {
    const given = backendsOf(context, to, service);
    const backends =
      given.length > 0 ? given : [inNamespace(assumedBackend(context.cluster, service), to.namespace)];
    return uniteAllPorts(backends.map((backend) => portsBetween(context, from, backend, ALL_PORTS)));
  }
  const own = (service?.ports ?? []).map(({ protocol, port }) => portRange(protocol, port, port));
  const open = own.filter((port) => answerService(context, from, to, port).verdict.allowed);
  const others = subtractPorts(ALL_PORTS, uniteAllPorts(own));
  return uniteAllPorts(outside ? [...open, portsBetween(context, from, outside, others)] : open);
}

export function ownPortsOf({ ports }: Service): PortSet {
  return uniteAllPorts(ports.map(({ protocol, port }) => portRange(protocol, port, port)));
}

/** The entry of a Service that maps one port. A headless Service maps none. */
function servicePortOf({ ports, headless }: Service, asked: PortSet): ServicePort | undefined {
  return headless
    ? undefined
    : ports.find(({ protocol, port }) => samePorts(portRange(protocol, port, port), asked));
}

/** A Service's given backends, each as a connection to the Service reaches it. */
export function backendsOf(
  { cluster }: EvaluationContext,
  { outside, namespace }: ServiceDestination,
  service: Service,
): ResolvedEndpoint[] {
  // A cluster IP leads to the pods' addresses of its own family.
  const clusterIps = outside?.addresses.length ? outside.addresses : service.clusterIps;
  const isReached = (address: Address): boolean => clusterIps.some(({ family }) => family === address.family);
  return cluster
    .index(Backends)
    .of(service)
    .map((backend) => {
      const addresses = backend.addresses.filter(isReached);
      const isNarrowed = addresses.length > 0 && addresses.length < backend.addresses.length;
      return inNamespace(isNarrowed ? { ...backend, addresses } : backend, namespace);
    });
}

/**
 * A pod can always reach itself, but through a Service an admin policy can stop it. Plugins differ on whether
 * other policies can.
 */
function answerThroughProxy(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  backend: ResolvedEndpoint,
  port: PortSet,
): Answer {
  const answer = answerPair(context, from, backend, port);
  if (!isSamePod(from, backend)) return answer;
  const asAnother = answerPair(context, from, anonymous(backend), port);
  const denying = sidesThatDiffer(answer, [asAnother]);
  const isStopped = denying.some((side) => asAnother.verdict[side].tier === 'admin');
  return isStopped ? asAnother : withCaveat(answer, 'service', denying);
}

/** Whether a pod cannot reach a port of its own through a Service. */
export function isStoppedAtProxy(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  backend: ResolvedEndpoint,
  port: PortSet,
): boolean {
  const hasAdminTier = DIRECTIONS.some((direction) =>
    context.cluster.wholeStack(direction).tiers.some(({ stage }) => stage === 'admin'),
  );
  return hasAdminTier && !answerThroughProxy(context, from, backend, port).verdict.allowed;
}

/** Ranks a certain allow above one with a caveat, and a denial that a caveat could turn above a certain one. */
function opennessOf({ verdict }: Answer): number {
  const decisions = [verdict.egress, verdict.ingress];
  if (verdict.allowed) return decisions.every(({ caveats }) => caveats.length === 0) ? 3 : 2;
  return decisions.some(({ allowed, caveats }) => !allowed && caveats.length === 0) ? 0 : 1;
}

function printTarget({ sides, port }: Answer): string {
  return `${nameOf(sides.ingress.subject)} on ${printPorts(port)}`;
}
