import { isAbsent, isFields } from '../../internal/data/values.js';
import { badArgument } from '../../internal/read/arguments.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import { selectorOfLabels } from '../cluster/read-controller.js';
import type { EvaluationContext } from '../evaluate/side.js';
import { inNamespace, type Namespace, type ResolvedEndpoint } from '../model/endpoints.js';
import { readPortNumber } from '../model/pod-ports.js';
import { type PortSet, PROTOCOLS, portRange, subtractPorts } from '../model/port-set.js';
import { printPorts } from '../print/format-ports.js';
import { editDistance } from '../print/near-matches.js';
import { ownPortsOf } from './answer-service.js';
import { resolveDestination, resolveEndpoint } from './resolve.js';
import type { Destination, ServiceDestination } from './resolve-service.js';

/** A `PolicyQuery` that has been checked and resolved. */
export interface Query {
  readonly from: ResolvedEndpoint;
  readonly to: Destination;
  /** For a Service, its own port. */
  readonly port: PortSet;
}

/** Throws for a bad query. It may have other fields, such as the expected answer in a table of tests. */
export function readQuery(context: EvaluationContext, query: unknown): Query {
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
  const { from, to } = resolveEndpoints(context, query.from, query.to, at);
  const asked = portRange(protocol, port, port);
  if (to.type === 'service') requireServicePorts(to, asked, at.in('port'));
  if (!at.input.isValid) throw new InvalidInputError(at.input.problems.found);
  return { from, to, port: asked };
}

/** A Service that is named by its key must have the ports that are asked about. */
function requireServicePorts({ service, outside }: ServiceDestination, asked: PortSet, at: FieldPath): void {
  if (outside || service === undefined || service.headless) return;
  const own = ownPortsOf(service);
  const missing = subtractPorts(asked, own);
  if (missing.length === 0) return;
  const message = `${service.key} has no port ${printPorts(missing)}; give one of its own (${printPorts(own)}), and not a targetPort`;
  at.report('unknown-port', message);
}

/** Throws unless both endpoints are known. */
export function readEndpoints(context: EvaluationContext, from: unknown, to: unknown): Omit<Query, 'port'> {
  return resolveEndpoints(context, from, to, new Input(new Problems(), [from, to]).at);
}

/** Throws every problem at `at`, also those found before. */
export function resolveEndpoints(
  context: EvaluationContext,
  source: unknown,
  destination: unknown,
  at: FieldPath,
) {
  const from = resolveEndpoint(context, source, 'from', at);
  const to = resolveDestination(context, destination, 'to', at);
  const ofSource = from && relabelledNamespace(source, from);
  const ofDestination = to && relabelledNamespace(destination, to);
  if (ofSource && ofSource.name === ofDestination?.name && !haveSameLabels(ofSource, ofDestination)) {
    const message = `differs from from.namespaceLabels, though both ends are in namespace ${ofSource.name}`;
    at.in('to').in('namespaceLabels').report('invalid-value', message);
  }
  if (!from || !to || !at.input.isValid) throw new InvalidInputError(at.input.problems.found);
  return {
    from: inNamespace(from, ofDestination),
    to: to.type === 'service' ? { ...to, namespace: ofSource } : inNamespace(to, ofSource),
  };
}

/** The namespace of a described pod, if the description gives its labels. They hold at both ends. */
export function relabelledNamespace(given: unknown, resolved: Destination): Namespace | undefined {
  const isRelabelled = resolved.type === 'described' && isFields(given) && !isAbsent(given.namespaceLabels);
  return isRelabelled ? resolved.template.namespace : undefined;
}

function haveSameLabels({ labels: a }: Namespace, { labels: b }: Namespace): boolean {
  return selectorOfLabels(a).text === selectorOfLabels(b).text;
}
