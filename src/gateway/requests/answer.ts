import { NO_ITEMS, setOwn } from '../../internal/data/values.js';
import type { ListenerState } from '../listeners/health.js';
import { escapeControls } from '../model/http.js';
import type { Outcome, RouteAnswer } from '../model/request-types.js';
import type { PolicyIndex } from '../policies/policy-index.js';
import type { ResolvedBackend } from '../references/backends.js';
import type { ResolvedFilter, WeightedBackend } from '../routes/rules.js';
import type { CompiledMatch } from './compile-listener.js';
import {
  failureOfBackend,
  failureOfFilters,
  failureOfRule,
  type MatchContext,
  mayMissBackendTls,
  NO_BACKENDS,
  tlsOf,
} from './failures.js';
import { applyEdits, applyFilters, type FilteredRequest } from './filters.js';
import type { IncomingRequest } from './read-request.js';
import { type Selection, speaksHttp } from './router.js';

type Writable<T> = { -readonly [Field in keyof T]: T[Field] };
type Mirror = RouteAnswer['mirrors'][number];

interface AnswerContext extends MatchContext {
  readonly request: IncomingRequest;
  /** Those that the request has reached so far. */
  readonly mirrors: Mirror[];
}

/** What happens to a request, once its listener and match are chosen. Every part of the result is fresh. */
export function answer(selection: Selection, request: IncomingRequest, policies: PolicyIndex): RouteAnswer {
  if (selection.miss) {
    const { miss: reason, listener, action } = selection;
    const status = reason === 'MisdirectedRequest' ? 421 : 404;
    const outcomes = [
      action === 'reject' ? { share: 1, action, reason } : respond(1, status, reason, request),
    ];
    if (listener === undefined) return { outcomes, mirrors: [], policies: [], caveats: [] };
    return {
      listener: idOf(listener),
      outcomes,
      mirrors: [],
      policies: listPolicies(listener, undefined, policies),
      caveats: [],
    };
  }
  const { listener, match, fellThrough } = selection;
  const context: AnswerContext = { listener, match, policies, request, mirrors: [] };
  const result: Writable<RouteAnswer> = {
    listener: idOf(listener),
    route: match.route.key,
    rule: match.rule.spec.index,
    match: match.spec.index,
    outcomes: listOutcomes(context),
    mirrors: context.mirrors,
    policies: listPolicies(listener, match, policies),
    caveats: fellThrough ? ['host-fallthrough', ...listCaveats(context)] : listCaveats(context),
  };
  const { timeouts, retry } = match.rule.spec.action ?? {};
  if (timeouts) result.timeouts = { ...timeouts };
  if (retry) result.retry = { ...retry, ...(retry.codes && { codes: [...retry.codes] }) };
  return result;
}

function idOf({ resolved }: ListenerState): { owner: string; name: string } {
  return { owner: resolved.member.owner.key, name: resolved.spec.name };
}

function listOutcomes(context: AnswerContext): Outcome[] {
  const { rule } = context.match;
  const failure = failureOfRule(context);
  if (failure) return [fail(1, failure.reason, context)];
  const { host, path, headers } = context.request;
  const filtered = runFilters(
    { host, path, headers, responseEdits: NO_ITEMS, response: undefined },
    rule.filters,
    1,
    context,
  );
  if (filtered.response) return [respondWith(filtered, filtered.response, 1)];
  const outcomes = rule.weighted.map((backend) => outcomeOf(backend, filtered, context));
  return outcomes.length > 0 ? outcomes : [fail(1, NO_BACKENDS.reason, context)];
}

function outcomeOf(
  { backend, share, filters }: WeightedBackend,
  start: FilteredRequest,
  context: AnswerContext,
): Outcome {
  const failure = failureOfBackend(backend, context) ?? failureOfFilters(filters, context);
  if (failure) return fail(share, failure.reason, context);
  const filtered = runFilters(start, filters, share, context);
  if (filtered.response) return respondWith(filtered, filtered.response, share);

  const responseEdits = filtered.responseEdits.map((edit) => ({ ...edit }));
  const outcome: Writable<Outcome> = { share, action: 'forward', backend: backend.key, responseEdits };
  if (backend.port !== undefined) outcome.port = backend.port;
  if (backend.servicePort?.appProtocol) outcome.appProtocol = backend.servicePort.appProtocol;
  if (speaksHttp(context.listener)) {
    const path = escapeControls(filtered.path + context.request.query);
    const headers = toRecord(filtered.headers);
    outcome.request =
      filtered.host === undefined
        ? { path, headers }
        : { host: escapeControls(filtered.host), path, headers };
  }
  const tls = tlsOf(backend, context);
  if (tls) outcome.tls = tls;
  return outcome;
}

/** Runs the filters of a rule or backend that gets `share` of the requests, and notes their mirrors. */
function runFilters(
  start: FilteredRequest,
  filters: readonly ResolvedFilter[],
  share: number,
  context: AnswerContext,
): FilteredRequest {
  if (filters.length === 0) return start;
  return applyFilters(start, filters, context, (backend, part) => addMirror(backend, share * part, context));
}

function addMirror(backend: ResolvedBackend, share: number, context: AnswerContext): void {
  if (share === 0 || failureOfBackend(backend, context)) return;
  const { key, port } = backend;
  const tls = tlsOf(backend, context);
  context.mirrors.push({ backend: key, ...(port !== undefined && { port }), share, ...(tls && { tls }) });
}

function fail(share: number, reason: string, { listener, request }: AnswerContext): Outcome {
  return speaksHttp(listener) ? respond(share, 500, reason, request) : { share, action: 'reject', reason };
}

/** gRPC's `UNIMPLEMENTED` and `UNAVAILABLE`. */
const GRPC_STATUSES: Readonly<Record<number, number>> = { 404: 12, 500: 14 };

function respond(share: number, status: number, reason: string, { isGrpc }: IncomingRequest): Outcome {
  const grpcStatus = isGrpc ? GRPC_STATUSES[status] : undefined;
  return grpcStatus === undefined
    ? { share, action: 'respond', status, reason, headers: {} }
    : { share, action: 'respond', status, grpcStatus, reason, headers: {} };
}

function respondWith(
  { responseEdits }: FilteredRequest,
  response: { status: number; reason: string },
  share: number,
): Outcome {
  return { share, action: 'respond', ...response, headers: toRecord(applyEdits([], responseEdits)) };
}

function toRecord(headers: ReadonlyMap<string, string>): Record<string, string> {
  const record: Record<string, string> = {};
  for (const [name, value] of headers) setOwn(record, name, value);
  return record;
}

/** The keys of the policies that win on a match and its listener, most specific first. */
export function listPolicies(
  { resolved }: ListenerState,
  match: CompiledMatch | undefined,
  policies: PolicyIndex,
): string[] {
  if (policies.all.length === 0) return [];
  const { owner, gateway } = resolved.member;
  const onRoute = match ? policies.keysOn(match.route.key, match.rule.spec.name) : NO_ITEMS;
  const onParent = owner === gateway ? NO_ITEMS : policies.keysOn(gateway.key, undefined);
  return [...new Set([...onRoute, ...policies.keysOn(owner.key, resolved.spec.name), ...onParent])];
}

/** The caveats that hold for every request that a match takes. */
export function listCaveats(context: MatchContext): string[] {
  const caveats: string[] = [];
  const { conditions, rule } = context.match;
  if (conditions.some(({ pattern }) => pattern)) caveats.push('regex');
  if (rule.filters.some(isExternal) || rule.weighted.some(({ filters }) => filters.some(isExternal))) {
    caveats.push('external-filter');
  }
  if (mayMissBackendTls(context)) caveats.push('unknown-port-name');
  return caveats;
}

function isExternal({ spec }: ResolvedFilter): boolean {
  return spec.type === 'ExternalAuth' || spec.type === 'ExtensionRef';
}
