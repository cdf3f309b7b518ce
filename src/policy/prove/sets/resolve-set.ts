// What a set means in a model.
import { append } from '../../../internal/data/collections.js';
import { quote } from '../../../internal/data/describe.js';
import { type FieldPath, Input } from '../../../internal/read/field-path.js';
import { Problems } from '../../../internal/read/problems.js';
import { AddressSet } from '../../../ip/internal.js';
import type { ParsedSelector } from '../../../labels/internal.js';
import { selectorOfLabels } from '../../cluster/read-controller.js';
import type { Compiled } from '../../connections/compiled.js';
import { podOf } from '../../evaluate/side.js';
import type { PodOrWorkload, ResolvedEndpoint } from '../../model/endpoints.js';
import type { Entity } from '../../model/peers.js';
import { EVERY_PORT } from '../../model/policy.js';
import { type Service, serviceNameOfHost } from '../../model/services.js';
import { resolveDestination, resolveEndpoint } from '../../query/resolve.js';
import {
  ANYTHING,
  all,
  any,
  type ConnectionCondition,
  ENDS,
  type End,
  hasAddress,
  hasHost,
  hasName,
  hasText,
  inNamespaces,
  isKind,
  meetsSelector,
  NOTHING,
  not,
  OUTSIDE_KINDS,
  onPorts,
  POD_KINDS,
} from '../space/conditions.js';
import type { EndInput, SetInput } from './read-set.js';
import { refuseUnknownPorts, targetPortsOf } from './service-ports.js';

/** Where an end stands in a set. */
interface EndContext {
  readonly model: Compiled;
  readonly end: End;
  readonly isException: boolean;
}

interface ResolvedEnd {
  readonly condition: ConnectionCondition;
  /** Set for a Service that maps its ports. */
  readonly service?: Service | undefined;
}

/** The condition for a set. Unknown names are reported where they stand. */
export function resolveSet(model: Compiled, set: SetInput, isException = false): ConnectionCondition {
  const { sameNamespaceLabels: keys, ports } = set;
  const [sources, destinations] = ENDS.map((end) =>
    resolveEnds({ model, end, isException }, set[end] ?? [{ at: set.at }]),
  ) as [ResolvedEnd[], ResolvedEnd[]];
  const services = destinations.flatMap(({ service }) => service ?? []);
  const direct = destinations.flatMap(({ condition, service }) => (service ? [] : [condition]));
  if (ports) refuseUnknownPorts(services, ports, direct.length === 0, set.at.in('ports'));
  const throughServices = destinations.flatMap(({ condition, service }) =>
    service ? [all([condition, targetPortsOf(service, ports ?? EVERY_PORT)])] : [],
  );
  return all([
    any(sources.map(({ condition }) => condition)),
    any([all([any(direct), onPorts(ports ?? EVERY_PORT)]), ...throughServices]),
    ...(keys ? ENDS.map((end) => isKind(end, POD_KINDS)) : []),
    ...(keys ?? []).map((key): ConnectionCondition => ({ type: 'sameLabel', key })),
    ...set.except.map((exception) => not(resolveSet(model, exception, true))),
  ]);
}

/** The condition that an end is one of the pods that a user names. A Service is the pods that it selects. */
export function resolvePods(model: Compiled, inputs: readonly EndInput[], end: End): ConnectionCondition {
  const named = resolveEnds({ model, end, isException: false }, inputs, resolveDestination);
  return all([isKind(end, POD_KINDS), any(named.map(({ condition }) => condition))]);
}

/**
 * Entries that differ only in `namespace` become one, so that a list of 1,000 namespaces is a single test.
 */
function resolveEnds(
  context: EndContext,
  inputs: readonly EndInput[],
  resolve = context.end === 'to' ? resolveDestination : resolveEndpoint,
): ResolvedEnd[] {
  const alike = new Map<unknown, EndInput[]>();
  for (const input of inputs) {
    refuseMistakes(context.model, input);
    append(
      alike,
      input.namespace === undefined ? input : JSON.stringify({ ...input, namespace: '', at: '' }),
      input,
    );
  }
  return [...alike.values()].map((same) => {
    const input = same[0] as EndInput;
    if (input.name !== undefined) return resolveName(context, input.name, input.at, resolve);
    return {
      condition: filterCondition(
        context.end,
        input,
        same.flatMap(({ namespace }) => namespace ?? []),
      ),
    };
  });
}

function resolveName(
  context: EndContext,
  name: string,
  at: FieldPath,
  resolve: typeof resolveDestination,
): ResolvedEnd {
  const found = resolve(context.model, name, undefined, at);
  if (found?.type !== 'service') return { condition: found ? namedCondition(context, found, name) : NOTHING };
  const { service } = found;
  if (service?.selector === undefined) {
    at.report(
      'unknown-endpoint',
      `${quote(name)} is a Service whose pods are not known; ask about their addresses`,
    );
    return { condition: NOTHING };
  }
  const condition = selected(context.end, service.namespace, service.selector);
  return { condition, service: service.headless ? undefined : service };
}

function namedCondition(context: EndContext, endpoint: ResolvedEndpoint, name: string): ConnectionCondition {
  const { model, end, isException } = context;
  if (endpoint.type === 'outside' && endpoint.entity) return isEntity(end, [endpoint.entity]);
  if (endpoint.type === 'outside' && endpoint.host) return hasHost(end, [endpoint.host]);
  if (endpoint.type === 'outside' || !podOf(endpoint, model.behaviour))
    return outsideCondition(context, endpoint);
  const object = endpoint as PodOrWorkload;
  if (!isException) return { type: 'given', end, object, name };
  const { namespace, labels } = object.template;
  const selector = object.type === 'workload' ? object.selector : undefined;
  return selected(end, namespace.name, selector ?? selectorOfLabels(labels));
}

/** An address, or a host-network pod, which is its node. */
function outsideCondition(
  { model, end, isException }: EndContext,
  { type, addresses }: ResolvedEndpoint,
): ConnectionCondition {
  if (type !== 'workload' && addresses.length > 0) {
    return all([
      isKind(end, OUTSIDE_KINDS),
      hasAddress(end, AddressSet.from(addresses.map(({ text }) => text))),
    ]);
  }
  // Where policies tell nodes from the world, a node whose address is not known is no outside address.
  if (model.behaviour.ipBlocks === 'world-only') return isKind(end, ['remote-node']);
  // It could have any outside address. To except them all would hide the whole internet from a proof.
  const possible = isException ? hasAddress(end, AddressSet.from(model.cluster.nodeAddresses())) : ANYTHING;
  return all([isKind(end, OUTSIDE_KINDS), possible]);
}

function selected(end: End, namespace: string, selector: ParsedSelector): ConnectionCondition {
  return all([
    isKind(end, POD_KINDS),
    inNamespaces(end, [namespace]),
    meetsSelector(end, 'podLabel', selector),
  ]);
}

function isEntity(end: End, entities: readonly Entity[]): ConnectionCondition {
  return isKind(end, entities.includes('host') ? [...entities, 'own-node'] : entities);
}

/** `names` stands for the field `namespace`. */
function filterCondition(end: End, input: EndInput, names: readonly string[]): ConnectionCondition {
  const { namespaces, pods, cidrs, outside, hosts, hostPatterns, serviceAccounts, entities } = input;
  const anyText = (pattern: string): string => pattern.replace(/\*+/g, '**');
  const ofPods = [
    names.length > 0 && inNamespaces(end, names),
    namespaces && meetsSelector(end, 'namespaceLabel', namespaces),
    pods && meetsSelector(end, 'podLabel', pods),
    serviceAccounts && hasName(end, 'serviceAccount', serviceAccounts.map(anyText)),
    ...(['podLabel', 'namespaceLabel'] as const).map((field) => {
      const patterns = input[`${field}Patterns`];
      return (
        patterns && all(patterns.map(([key, pattern]) => hasText(end, field, key, [], [anyText(pattern)])))
      );
    }),
  ].filter((part) => part !== undefined && part !== false);
  return all([
    ...(ofPods.length > 0 || outside === false ? [isKind(end, POD_KINDS), ...ofPods] : []),
    outside ? isKind(end, OUTSIDE_KINDS) : ANYTHING,
    cidrs ? hasAddress(end, cidrs) : ANYTHING,
    hosts ? hasHost(end, hosts.map(anyText)) : ANYTHING,
    hostPatterns ? hasHost(end, hostPatterns) : ANYTHING,
    entities ? isEntity(end, entities) : ANYTHING,
  ]);
}

/** Whether `check` refuses this namespace, because it is unknown and its name is close to a known one. */
export function isTakenForTypo(model: Compiled, namespace: string): boolean {
  if (model.cluster.content.namespaces.has(namespace)) return false;
  const { at } = new Input(new Problems(), namespace);
  resolveEndpoint(model, { namespace }, 'namespace', at);
  return !at.input.isValid;
}

/** Reports a namespace that `check` takes for a typo, and a host that it takes for a Service. */
function refuseMistakes(model: Compiled, { namespace, hosts = [], at }: EndInput): void {
  if (namespace !== undefined && !model.cluster.content.namespaces.has(namespace)) {
    resolveEndpoint(model, { namespace }, undefined, at);
  }
  for (const [index, host] of hosts.entries()) {
    const service = host.startsWith('*') ? undefined : serviceNameOfHost(host);
    if (service === undefined) continue;
    const advice = `write ${quote(`Service/${service}`)} in place of { hosts }`;
    at.in('hosts')
      .in(index)
      .report('invalid-value', `${quote(host)} is a Service, which leads to pods; ${advice}`);
  }
}
