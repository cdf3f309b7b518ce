import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { badArgument, readArgument, refuseUnknownFields } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { Compiled } from '../connections/compiled.js';
import type { FilteredService, ResolvedConnectionFilter } from '../connections/filter.js';
import type { OutsideEndpoint, ResolvedEndpoint } from '../model/endpoints.js';
import { DIRECTIONS } from '../model/policy.js';
import { ALL_PORTS, intersectPorts, PROTOCOLS, portRange, uniteAllPorts } from '../model/port-set.js';
import { nearMatches, suggest } from '../print/near-matches.js';
import { ownPortsOf, portsToService } from './answer-service.js';
import { relabelledNamespace, resolveEndpoints } from './read-query.js';
import { resolveDestination, resolveEndpoint } from './resolve.js';
import type { Destination } from './resolve-service.js';
import { serviceReach } from './service-reach.js';

/** Throws for a bad filter. */
export function readFilter(compiled: Compiled, filter: unknown): ResolvedConnectionFilter {
  const fields = filter ?? NO_FIELDS;
  if (!isFields(fields)) throw badArgument('filter', 'an object', filter);
  return readArgument(fields, undefined, (at) => readFilterFields(compiled, fields, at));
}

function readFilterFields(compiled: Compiled, fields: Fields, at: FieldPath): ResolvedConnectionFilter {
  refuseUnknownFields(fields, ['namespace', 'endpoint', 'from', 'to', 'port', 'protocol'], at);
  const port = at.integer(fields.port, 'port', 1, LAST_PORT);
  const protocol = at.oneOf(fields.protocol, 'protocol', PROTOCOLS);
  const ranges = (protocol ? [protocol] : PROTOCOLS).map((one) =>
    portRange(one, port ?? 1, port ?? LAST_PORT),
  );

  const { namespaces } = compiled.cluster.content;
  const name = at.string(fields.namespace, 'namespace');
  if (name !== undefined && !namespaces.has(name)) {
    const advice = suggest(nearMatches(name, namespaces.keys(), String), 'no object is in it');
    at.in('namespace').report('unknown-namespace', `${quote(name)} is no known namespace; ${advice}`);
  }
  return {
    namespace: name,
    ends: readEnds(compiled, fields, at),
    ports: port || protocol ? uniteAllPorts(ranges) : ALL_PORTS,
  };
}

function readEnds(compiled: Compiled, fields: Fields, at: FieldPath): ResolvedConnectionFilter['ends'] {
  const [field, another] = (['endpoint', 'from', 'to'] as const).filter((name) => !isAbsent(fields[name]));
  if (field === undefined) return undefined;
  if (field === 'endpoint' && another) {
    return at.in(another).report('invalid-value', 'cannot be given with endpoint; give both from and to');
  }
  if (another) {
    const { from, to } = resolveEndpoints(compiled, fields.from, fields.to, at);
    return { from, to: asFiltered(compiled, to) };
  }
  const given = (field === 'from' ? resolveEndpoint : resolveDestination)(compiled, fields[field], field, at);
  const directions = { endpoint: DIRECTIONS, from: ['egress'], to: ['ingress'] } as const;
  return (
    given && {
      endpoint: asFiltered(compiled, given),
      directions: directions[field],
      relabelled: relabelledNamespace(fields[field], given),
    }
  );
}

/** A Service is listed on its own ports only. One whose pods are not known stays an address or a host. */
function asFiltered(compiled: Compiled, to: Destination): ResolvedEndpoint | FilteredService {
  if (to.type !== 'service') return to;
  const { service } = to;
  if (service === undefined) return to.outside as OutsideEndpoint;
  const own = service.headless ? ALL_PORTS : ownPortsOf(service);
  return {
    ...to,
    service,
    portsFrom: (source) => intersectPorts(portsToService(compiled, source, to), own),
    portsFromEach: (sources) => serviceReach(compiled, sources, to, service),
  };
}
