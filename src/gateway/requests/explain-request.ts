import { quote, shorten } from '../../internal/data/describe.js';
import { socketOf } from '../listeners/conflicts.js';
import { explainRefusal, printListener } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import { type ConditionFailure, listSome } from '../model/condition-failure.js';
import { escapeControls } from '../model/http.js';
import type { Outcome, RouteAnswer } from '../model/request-types.js';
import { answer } from './answer.js';
import { type CompiledMatch, pathOfMatch } from './compile-listener.js';
import {
  failureOfBackend,
  failureOfFilters,
  failureOfRule,
  type MatchContext,
  NO_BACKENDS,
} from './failures.js';
import { findNearestMiss, printCondition } from './nearest-miss.js';
import type { IncomingRequest } from './read-request.js';
import type { Miss, Router } from './router.js';

/** A request's answer as text: one line for each step, and indented lines for details. */
export function explainRequest(router: Router, request: IncomingRequest): string {
  const { policies } = router.routing;
  const selection = router.select(request);
  const result = answer(selection, request, policies);
  const { listener } = selection;
  const lines = [
    printRequest(request),
    listener ? `Listener: ${describeListener(listener)}` : 'Listener: none',
    ...(selection.miss
      ? explainMiss(selection.miss, listener, request, router)
      : [`Route: ${printMatch(selection.match)}`]),
    ...result.outcomes.map((outcome) => `${printShare(outcome.share)} ${printOutcome(outcome, request)}`),
    ...(selection.miss
      ? []
      : listFailures({ ...selection, policies }, result).map(({ message }) => `  ${message}`)),
    ...result.mirrors.map(({ backend, share }) => `${printShare(share)} mirrored to ${backend}`),
    ...(result.policies.length > 0 ? [`Policies: ${result.policies.join(', ')}`] : []),
    ...result.caveats.map((code) => `Caveat ${code}: ${CAVEATS[code]}`),
  ];
  return lines.map(escapeControls).join('\n');
}

const CAVEATS: Readonly<Record<string, string>> = {
  'host-fallthrough': 'no route of a more specific hostname fits; some data planes answer 404 then',
  regex: 'data planes differ in the dialect and the precedence of patterns',
  'external-filter': 'an ExternalAuth or ExtensionRef filter may still change or refuse the request',
  'unknown-port-name': 'a BackendTLSPolicy on a named port may apply; give the Service to find out',
};

function printRequest({
  protocol,
  port,
  host,
  hostname,
  serverName,
  method,
  path,
  isGrpc,
}: IncomingRequest): string {
  const start = `${protocol} to port ${port}`;
  if (protocol === 'TCP' || protocol === 'UDP') return start;
  const sni =
    protocol === 'TLS' || (protocol === 'HTTPS' && serverName !== hostname)
      ? `, SNI ${quote(serverName)}`
      : '';
  if (protocol === 'TLS') return start + sni;
  return `${start}${sni}, ${host === undefined ? 'no host' : `host ${quote(host)}`}: ${isGrpc ? 'gRPC' : shorten(method)} ${quote(path)}`;
}

function describeListener({ resolved: { spec, member } }: ListenerState): string {
  return `${quote(spec.name)} of ${member.owner.key} (${spec.protocol} ${spec.port}, ${spec.hostname ?? 'every host'})`;
}

function printMatch(match: CompiledMatch): string {
  const conditions = match.conditions.map(printCondition).join(', ');
  return `${match.route.key} ${pathOfMatch(match)}${conditions && ` (${conditions})`}`;
}

function printShare(share: number): string {
  return `${Number((share * 100).toPrecision(4))}%`;
}

function printOutcome(outcome: Outcome, request: IncomingRequest): string {
  if (outcome.action === 'reject') return `refused (${outcome.reason})`;
  if (outcome.action === 'respond') {
    const { status, grpcStatus, reason, headers } = outcome;
    return `answered with ${status}${grpcStatus ? `, gRPC status ${grpcStatus}` : ''} (${reason})${headers.location ? ` to ${shorten(headers.location, 300)}` : ''}`;
  }
  const { backend, port, tls, request: sent } = outcome;
  const parts = [`forwarded to ${backend}${port ? ` port ${port}` : ''}`];
  if (sent?.host !== undefined && sent.host !== request.host) parts.push(`with host ${quote(sent.host)}`);
  if (sent && sent.path !== request.path + request.query) parts.push(`with path ${quote(sent.path)}`);
  if (tls) parts.push(`over TLS by ${tls.policy}`);
  return parts.join(', ');
}

/** Why shares of a rule fail, and why mirrors are dropped. */
function listFailures(context: MatchContext, { outcomes: [first] }: RouteAnswer): ConditionFailure[] {
  const { rule } = context.match;
  if (first?.action !== 'forward' && first?.reason === NO_BACKENDS.reason) return [NO_BACKENDS];
  const { weighted } = rule;
  const mirrors = [rule, ...weighted]
    .flatMap(({ filters }) => filters)
    .flatMap(({ spec, backend }) => {
      const failure = spec.type === 'RequestMirror' && backend && failureOfBackend(backend, context);
      return failure ? { ...failure, message: `a mirror is dropped: ${failure.message}` } : [];
    });
  const ofBackends = weighted.flatMap(
    ({ backend, filters }) => failureOfBackend(backend, context) ?? failureOfFilters(filters, context) ?? [],
  );
  const ofRule = failureOfRule(context);
  return ofRule ? [ofRule] : [...ofBackends, ...mirrors];
}

function explainMiss(
  miss: Miss,
  listener: ListenerState | undefined,
  request: IncomingRequest,
  router: Router,
): string[] {
  if (listener === undefined) return explainNoListener(miss, request, router);
  if (listener.outage) return [`  it does not serve: ${listener.outage.reason}, ${listener.outage.message}`];
  if (miss === 'MisdirectedRequest') return ['  the SNI chose it, but the host belongs to another listener'];
  if (miss === 'NoMatchingHostname') return ['  the SNI chose it, but no listener on the port has the host'];
  const nearest = findNearestMiss(router, listener, request);
  if (nearest === undefined)
    return ['Route: none; no route for this protocol names the Gateway and has a valid match'];
  return [
    'Route: none',
    `Nearest miss: ${printMatch(nearest.match)}`,
    ...nearest.causes.map((cause) => `  ${cause}`),
  ];
}

function explainNoListener(miss: Miss, request: IncomingRequest, router: Router): string[] {
  const { members, ports } = router.planeOf(request);
  const onPort = ports.get(socketOf(request.protocol, request.port))?.listeners;
  const accepted = onPort ?? [...ports.values()].flatMap(({ listeners }) => listeners);
  const cause =
    miss === 'ProtocolMismatch'
      ? `does not take ${request.protocol}`
      : onPort
        ? 'has no listener for this host'
        : 'has no accepted listener';
  const lines = [`  port ${request.port} ${cause}`];
  if (accepted.length > 0) lines.push(`  nearest: ${listSome(accepted.map(describeListener), '; ')}`);
  const refused = members
    .flatMap(({ listeners }) => listeners)
    .flatMap(({ resolved }) => {
      const refusal =
        resolved.spec.port === request.port && explainRefusal(resolved, 'operator', router.routing.settings);
      return refusal
        ? `${printListener(resolved)} is not accepted: ${refusal.reason}, ${refusal.message}`
        : [];
    });
  return refused.length > 0 ? [...lines, `  ${listSome(refused, '; ')}`] : lines;
}
