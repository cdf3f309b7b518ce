import { append } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import { lazy } from '../../internal/data/lazy.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { badArgument, readArgument, refuseUnknownFields } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { Backends } from '../cluster/backends.js';
import type { Compiled } from '../connections/compiled.js';
import type { Filter } from '../connections/connections.js';
import type { PodOrWorkload } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import {
  ALL_PORTS,
  intersectPorts,
  type PortSet,
  PROTOCOLS,
  portRange,
  uniteAllPorts,
} from '../model/port-set.js';
import type { Service } from '../model/services.js';
import { nearMatches, suggest } from '../print/near-matches.js';
import { ownPortsOf, portsToService } from './answer-service.js';
import { relabelledNamespace } from './read-query.js';
import { resolveDestination } from './resolve.js';
import type { ServiceDestination } from './resolve-service.js';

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
  if (name !== undefined && !namespaces.has(name)) {
    const advice = suggest(nearMatches(name, namespaces.keys(), String), 'no object is in it');
    at.in('namespace').report('unknown-namespace', `${quote(name)} is no known namespace; ${advice}`);
  }
  const given = isAbsent(fields.endpoint)
    ? undefined
    : resolveDestination(compiled, fields.endpoint, 'endpoint', at);
  return {
    namespace: name,
    endpoint: given?.type === 'service' ? filteredService(compiled, given) : given,
    relabelled: given && relabelledNamespace(fields.endpoint, given),
    ports: port || protocol ? uniteAllPorts(ranges) : ALL_PORTS,
  };
}

/** A Service as a destination on its own ports. One whose pods are not known stays an address or a host. */
function filteredService(compiled: Compiled, to: ServiceDestination): Filter['endpoint'] {
  const { service, name } = to;
  if (service === undefined) return to.outside;
  const own = ownPortsOf(service);
  const samples = lazy(() => sampleBackends(compiled, service));
  const portsFrom = (source: PodOrWorkload): PortSet => {
    const ports = portsToService(compiled, source, to, () => samples()(source));
    return service.headless ? ports : intersectPorts(ports, own);
  };
  return { type: 'service', name, namespace: service.namespace, portsFrom };
}

/** Returns a function that gives the backends to evaluate for a source: itself, and two of each group. */
function sampleBackends({ cluster, graph }: Compiled, service: Service) {
  const all = new Set(cluster.index(Backends).of(service));
  const byText = new Map<string, PodOrWorkload[]>();
  for (const one of all) append(byText, `${graph.groups.textOf(one)} ${portsText(one.template.ports)}`, one);
  const samples = [...byText.values()].flatMap((alike) => alike.slice(0, 2));
  return (source: PodOrWorkload) => (all.has(source) ? [...samples, source] : samples);
}
