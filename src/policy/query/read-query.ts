import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { badArgument, readArgument, refuseUnknownFields } from '../../internal/read/arguments.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import type { Compiled } from '../connections/compiled.js';
import type { Filter } from '../connections/connections.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { readPortNumber } from '../model/pod-ports.js';
import { ALL_PORTS, type PortSet, PROTOCOLS, portRange, uniteAllPorts } from '../model/port-set.js';
import { editDistance, nearMatches, suggest } from '../print/near-matches.js';
import { resolveEndpoint } from './resolve.js';

/** A `PolicyQuery` that has been checked and resolved. */
export interface Query {
  readonly from: ResolvedEndpoint;
  readonly to: ResolvedEndpoint;
  readonly port: PortSet;
}

/** Throws for a bad query. It may have other fields, such as the expected answer in a table of tests. */
export function readQuery(compiled: Compiled, query: unknown): Query {
  if (!isFields(query)) throw badArgument('query', '{ from, to, port }', query);
  const at = new Input(new Problems(), query).at;
  const port = readPortNumber(query, 'port', at) ?? 1;
  const protocol = at.oneOf(query.protocol, 'protocol', PROTOCOLS) ?? 'TCP';
  for (const name in query) {
    // A misspelt `protocol` would ask about TCP.
    if (name.length < 5 || name === 'protocol' || isAbsent(query[name])) continue;
    if (name === 'proto' || editDistance(name, 'protocol', 2) <= 2) {
      at.in(name).report('unknown-field', 'is not a field; did you mean protocol?');
    }
  }
  const { from, to } = resolveEndpoints(compiled, query.from, query.to, at);
  return { from, to, port: portRange(protocol, port, port) };
}

/** Throws unless both endpoints are known. */
export function readEndpoints(
  compiled: Compiled,
  from: unknown,
  to: unknown,
): { from: ResolvedEndpoint; to: ResolvedEndpoint } {
  return resolveEndpoints(compiled, from, to, new Input(new Problems(), [from, to]).at);
}

function resolveEndpoints(compiled: Compiled, source: unknown, destination: unknown, at: FieldPath) {
  const from = resolveEndpoint(compiled, source, 'from', at);
  const to = resolveEndpoint(compiled, destination, 'to', at);
  if (from && to && at.input.isValid) return { from, to };
  throw new InvalidInputError(at.input.problems.found);
}

/** Throws for a bad filter. */
export function readFilter(compiled: Compiled, filter: unknown): Filter {
  const fields = filter ?? NO_FIELDS;
  if (!isFields(fields)) throw badArgument('filter', 'an object', filter);
  return readArgument(fields, undefined, (at) => readFilterFields(compiled, fields, at));
}

function readFilterFields(compiled: Compiled, fields: Fields, at: FieldPath): Filter {
  refuseUnknownFields(fields, ['namespace', 'endpoint', 'port', 'protocol'], at);
  const port = at.integer(fields.port, 'port', 1, LAST_PORT);
  const protocol = at.oneOf(fields.protocol, 'protocol', PROTOCOLS);
  const ranges = (protocol ? [protocol] : PROTOCOLS).map((one) =>
    portRange(one, port ?? 1, port ?? LAST_PORT),
  );

  const { namespaces } = compiled.cluster.content;
  const name = at.string(fields.namespace, 'namespace');
  const namespace = name === undefined ? undefined : namespaces.get(name);
  if (name !== undefined && namespace === undefined) {
    const advice = suggest(nearMatches(name, namespaces.keys(), String), 'no object is in it');
    at.in('namespace').report('unknown-namespace', `${quote(name)} is no known namespace; ${advice}`);
  }
  const endpoint = isAbsent(fields.endpoint)
    ? undefined
    : resolveEndpoint(compiled, fields.endpoint, 'endpoint', at);
  return { namespace, endpoint, ports: port || protocol ? uniteAllPorts(ranges) : ALL_PORTS };
}
