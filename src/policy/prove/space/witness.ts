import { setOwn } from '../../../internal/data/values.js';
import { nameOf, type PodOrWorkload } from '../../model/endpoints.js';
import type { Entity } from '../../model/peers.js';
import { DIRECTIONS, type Direction } from '../../model/policy.js';
import { PROTOCOLS, toPortRanges } from '../../model/port-set.js';
import type { Endpoint, PodDescription, PolicyQuery, Protocol } from '../../model/types.js';
import type { Variable } from '../search/formula.js';
import { ENDS, type End, type EndKind, otherEnd, type TextField } from './conditions.js';
import type { Space } from './space.js';
import { END_KINDS, NOT_GIVEN, PORT_NAMING, type TextVariables } from './variables.js';

interface WitnessContext {
  readonly space: Space;
  readonly narrowed: readonly Variable[];
  readonly port: number;
  readonly protocol: Protocol;
  /** Whether to name a given pod by its key where a description cannot say all about it. */
  readonly usesKeys: boolean;
}

/**
 * The solution that the variables hold, as a query for `check`. Only a narrowed label can be present.
 *
 * There are two queries if neither can say everything. A description has no node and is not on the host
 * network, while a key has no chosen address, added labels or namespace labels.
 */
export function witnessesOf(space: Space, narrowed: readonly Variable[]): PolicyQuery[] {
  const value = space.variables.port.value;
  const ranges = toPortRanges([value, value]);
  const protocol = PROTOCOLS.find((one) => ranges[one].length > 0) as Protocol;
  const port = ranges[protocol][0]?.[0] as number;
  const queryOf = (usesKeys: boolean): PolicyQuery => {
    const context = { space, narrowed, port, protocol, usesKeys };
    return { from: endpointOf(context, 'from'), to: endpointOf(context, 'to'), port, protocol };
  };
  return ENDS.some((end) => keyOf(space, end)) ? [queryOf(true), queryOf(false)] : [queryOf(false)];
}

function endpointOf(context: WitnessContext, end: End): Endpoint {
  const { space, usesKeys } = context;
  const { variables, addresses } = space;
  const kind = kindOf(space, end);
  const ip = (): string => addresses.addressOf(variables.address[end].value);
  if (kind === 'own-node' && !usesKeys) return { entity: 'host' };
  if (kind === 'outside' || kind === 'own-node') {
    const host = textOf(variables.host, end);
    return host === undefined ? ip() : { host, ip: ip() };
  }
  if (kind !== 'pod' && kind !== 'host-network-pod') return { entity: kind satisfies Entity };
  const key = usesKeys ? keyOf(space, end) : undefined;
  return key ?? { ...describePod(context, end, givenAt(space, end)), ip: ip() };
}

function kindOf({ variables }: Space, end: End): EndKind {
  return END_KINDS[variables.kind[end].value - 1] as EndKind;
}

function givenAt({ variables, givenPods }: Space, end: End): PodOrWorkload | undefined {
  return givenPods.objects[variables.given[end].value - NOT_GIVEN - 1];
}

/** The key of the given pod at an end, if its node or its being on the host network could matter. */
function keyOf(space: Space, end: End): string | undefined {
  const given = givenAt(space, end);
  if (given === undefined) return undefined;
  // Only the namespace tier sees a host-network pod, so a description would meet the other tiers' rules.
  const hasOtherTiers = (side: Direction): boolean =>
    space.last.cluster.wholeStack(side).tiers.some(({ stage }) => stage !== 'namespace');
  const matters =
    kindOf(space, otherEnd(end)) === 'own-node' ||
    (given.template.hostNetwork && DIRECTIONS.some(hasOtherTiers));
  return matters ? nameOf(given) : undefined;
}

function describePod(context: WitnessContext, end: End, given: PodOrWorkload | undefined): PodDescription {
  const { variables, models } = context.space;
  const namespace = textOf(variables.namespace, end) as string;
  const known = models.map(({ cluster }) => cluster.content.namespaces.get(namespace));
  const namespaceLabels = known.some((one) => one?.declared)
    ? undefined
    : labelsOf(context, 'namespaceLabel', end);
  // Even when empty, `namespaceLabels` tells `check` that an unknown name is no typo.
  const needsLabels =
    namespaceLabels && (known.includes(undefined) || Object.keys(namespaceLabels).length > 0);
  const serviceAccount = textOf(variables.serviceAccount, end) as string;
  const ports = end === 'to' ? portsOf(context, given) : [];
  return {
    namespace,
    ...(needsLabels && { namespaceLabels }),
    labels: labelsOf(context, 'podLabel', end),
    ...(serviceAccount !== 'default' && { serviceAccount }),
    ...(ports.length > 0 && { ports }),
  };
}

function portsOf({ space, port, protocol }: WitnessContext, given: PodOrWorkload | undefined) {
  const named = [...space.variables.portNames].filter(([, naming]) => naming.value !== PORT_NAMING.other);
  const ports =
    given?.template.ports.filter(({ name }) => name !== '') ??
    named.map(([name]) => ({ name, port, protocol }));
  return ports.map((one) => ({ name: one.name, containerPort: one.port, protocol: one.protocol }));
}

function labelsOf({ space, narrowed }: WitnessContext, field: TextField, end: End): Record<string, string> {
  const labels: Record<string, string> = {};
  for (const variable of narrowed) {
    const label = space.variables.labelOf(variable);
    const value =
      label?.field === field && label.text[end] === variable ? textOf(label.text, end) : undefined;
    if (label && value !== undefined) setOwn(labels, label.key, value);
  }
  return labels;
}

function textOf(text: TextVariables, end: End): string | undefined {
  return text.vocabulary.textOf(text[end].value);
}
