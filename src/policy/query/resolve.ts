import { describe, quote } from '../../internal/data/describe.js';
import { isFields, NO_ITEMS } from '../../internal/data/values.js';
import { KINDS } from '../../internal/kube/kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { isCidr, parseAddress } from '../../ip/internal.js';
import type { Compiled } from '../connections/compiled.js';
import { nameOf, outsideEndpoint, type PodOrWorkload, type ResolvedEndpoint } from '../model/endpoints.js';
import { nearMatches, suggest } from '../print/near-matches.js';
import { readDescription } from './read-description.js';

const ENDPOINT = 'a key, "namespace/name", an address, { namespace, labels } or { host }';

/**
 * The endpoint that a user names. An unknown or ambiguous name is a problem, so that a typo never reads as
 * "denied".
 */
export function resolveEndpoint(
  compiled: Compiled,
  endpoint: unknown,
  field: string,
  at: FieldPath,
): ResolvedEndpoint | undefined {
  if (isFields(endpoint)) return readDescription(compiled.cluster, endpoint, at.in(field));
  if (typeof endpoint !== 'string')
    return at.in(field).report('wrong-type', `expected ${ENDPOINT}; got ${describe(endpoint)}`);
  const found = endpoint.includes('/') ? findByName(compiled, endpoint) : findByAddress(compiled, endpoint);
  if (found.length === 1) return found[0];
  if (found.length === 0) return at.in(field).report('unknown-endpoint', explainUnknown(compiled, endpoint));
  const keys = found.map(nameOf).sort().slice(0, 10);
  return at
    .in(field)
    .report('ambiguous-endpoint', `${quote(endpoint)} could be ${keys.join(' or ')}; give the whole key`);
}

function findByName(compiled: Compiled, text: string): readonly PodOrWorkload[] {
  const { cluster } = compiled;
  const slash = text.indexOf('/');
  const kind = text.includes('/', slash + 1) ? text.slice(0, slash) : undefined;
  const name = kind === undefined ? text : text.slice(slash + 1);
  const sameName = cluster.named(name);
  const given = kind === undefined ? sameName : sameName.filter((one) => one.kind === kind);
  if (given.length > 1 || given[0]?.kind === 'Pod' || !cluster.hasReplicas()) return given;

  // The listed endpoints include workloads known only from their pods, and have their replicas' addresses.
  const { listed } = compiled.endpoints;
  if (given[0]) return [listed.get(nameOf(given[0])) ?? given[0]];
  const kinds = kind === undefined ? KINDS.map((info) => info.kind) : [kind];
  return kinds.flatMap((one) => listed.get(`${one}/${name}`) ?? []);
}

function findByAddress({ cluster }: Compiled, text: string): readonly ResolvedEndpoint[] {
  const address = parseAddress(text);
  if (address === undefined) return NO_ITEMS;
  const pods = cluster.podsAt(address.text);
  if (pods.length === 0) return [outsideEndpoint(address.text, address)];
  // With that address alone, a dual-stack pod is evaluated in its family.
  return pods.map((pod) => (pod.addresses.length === 1 ? pod : { ...pod, addresses: [address] }));
}

function explainUnknown(compiled: Compiled, text: string): string {
  if (isCidr(text)) return `${quote(text)} is a CIDR; ask about one address in it`;
  const { pods, workloads } = compiled.cluster.content;
  const listed = compiled.cluster.hasReplicas() ? [...compiled.endpoints.listed.values()] : [];
  const known = [...listed, ...workloads, ...pods];
  // Compare as many parts of each key as the text has. Also offer the same name in another namespace or kind.
  const parts = text.split('/', 4);
  const sameName = known.filter(({ name }) => name === parts.at(-1)).map(nameOf);
  const near = nearMatches(text, known, nameOf, (one) =>
    nameOf(one).split('/').slice(-parts.length).join('/'),
  );
  const matches = near.slice(0, 3).concat(sameName.sort(), near.slice(3));
  return `${quote(text)} is no pod, workload or address; ${suggest(matches, `expected ${ENDPOINT}`)}`;
}
