import { describe, quote } from '../../internal/data/describe.js';
import { isFields, NO_ITEMS } from '../../internal/data/values.js';
import { KINDS } from '../../internal/kube/kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { isCidr, parseAddress } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { Replicas } from '../cluster/replicas.js';
import type { EvaluationContext } from '../evaluate/side.js';
import {
  ENTITIES,
  ENTITY_PREFIX,
  entityEndpoint,
  nameOf,
  outsideEndpoint,
  type PodOrWorkload,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { serviceNameOfHost } from '../model/services.js';
import { nearMatches, suggest } from '../print/near-matches.js';
import { readDescription } from './read-description.js';
import {
  type Destination,
  resolveServiceAddress,
  resolveServiceKey,
  SERVICE_PREFIX,
} from './resolve-service.js';

const ENDPOINT = 'a key, "namespace/name", an address, { namespace, labels } or { host }';

/** As `resolveEndpoint`, for the end that accepts a connection. That can also be a Service. */
export function resolveDestination(
  context: EvaluationContext,
  endpoint: unknown,
  field: string | undefined,
  at: FieldPath,
): Destination | undefined {
  const { cluster } = context;
  if (typeof endpoint === 'string' && endpoint.startsWith(SERVICE_PREFIX)) {
    return resolveServiceKey(cluster, endpoint, at.in(field));
  }
  const resolved = resolveEndpoint(context, endpoint, field, at);
  return resolved?.type === 'outside' ? resolveServiceAddress(cluster, resolved) : resolved;
}

/**
 * The endpoint that a user names. An unknown or ambiguous name is a problem, so that a typo never reads as
 * "denied".
 */
export function resolveEndpoint(
  { cluster }: EvaluationContext,
  endpoint: unknown,
  field: string | undefined,
  at: FieldPath,
): ResolvedEndpoint | undefined {
  if (isFields(endpoint)) return readDescription(cluster, endpoint, at.in(field));
  if (typeof endpoint !== 'string')
    return at.in(field).report('wrong-type', `expected ${ENDPOINT}; got ${describe(endpoint)}`);
  const found = endpoint.includes('/') ? findByName(cluster, endpoint) : findByAddress(cluster, endpoint);
  if (found.length === 1) return found[0];
  if (found.length === 0) {
    const entity = ENTITIES.find((one) => endpoint === ENTITY_PREFIX + one);
    return entity
      ? entityEndpoint(entity)
      : at.in(field).report('unknown-endpoint', explainUnknown(cluster, endpoint));
  }
  const keys = found.map(nameOf).sort().slice(0, 10);
  return at
    .in(field)
    .report('ambiguous-endpoint', `${quote(endpoint)} could be ${keys.join(' or ')}; give the whole key`);
}

/** A given object comes first, then a workload that is known from its pods, then a StatefulSet's replica. */
function findByName(cluster: Cluster, text: string): readonly PodOrWorkload[] {
  const slash = text.indexOf('/');
  const kind = text.includes('/', slash + 1) ? text.slice(0, slash) : undefined;
  const name = kind === undefined ? text : text.slice(slash + 1);
  const sameName = cluster.named(name);
  const given = kind === undefined ? sameName : sameName.filter((one) => one.kind === kind);
  const [first] = given;
  if (given.length > 1 || (first && (first.type === 'pod' || !cluster.hasReplicas()))) return given;

  const replicas = cluster.index(Replicas);
  if (first) return [replicas.workload(nameOf(first)) ?? first];
  const kinds = kind === undefined ? KINDS.map((info) => info.kind) : [kind];
  const implied = kinds.flatMap((one) => replicas.workload(`${one}/${name}`) ?? []);
  const replica = implied.length === 0 && kinds.includes('Pod') && replicas.statefulReplicaNamed(name);
  return replica ? [replica] : implied;
}

function findByAddress(cluster: Cluster, text: string): readonly ResolvedEndpoint[] {
  const address = parseAddress(text);
  if (address === undefined) return NO_ITEMS;
  const pods = cluster.podsAt(address.text);
  if (pods.length === 0) return [outsideEndpoint(address.text, address)];
  // With that address alone, a dual-stack pod is evaluated in its family.
  return pods.map((pod) => (pod.addresses.length === 1 ? pod : { ...pod, addresses: [address] }));
}

function explainUnknown(cluster: Cluster, text: string): string {
  if (isCidr(text)) return `${quote(text)} is a CIDR; ask about one address in it`;
  if (text.startsWith(SERVICE_PREFIX)) return `${quote(text)} is a Service, which can only be a destination`;
  if (serviceNameOfHost(text)) return `${quote(text)} is a Service's host name; give it as { host }`;
  const { pods, workloads } = cluster.content;
  const known = [...cluster.index(Replicas).workloads, ...workloads, ...pods];
  // Compare as many parts of each key as the text has. Also offer the same name in another namespace or kind.
  const parts = text.split('/', 4);
  const sameName = known.filter(({ name }) => name === parts.at(-1)).map(nameOf);
  const near = nearMatches(text, known, nameOf, (one) =>
    nameOf(one).split('/').slice(-parts.length).join('/'),
  );
  const matches = near
    .slice(0, 3)
    .concat(sameName.sort(), near.slice(3), cluster.serviceNamed(text)?.key ?? []);
  return `${quote(text)} is no pod, workload or address; ${suggest(matches, `expected ${ENDPOINT}`)}`;
}
