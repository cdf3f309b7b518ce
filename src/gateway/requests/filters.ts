import type { ListenerState } from '../listeners/health.js';
import { escapeControls, isToken, usualPort, withoutFinalSlash } from '../model/http.js';
import type { HeaderEdit } from '../model/request-types.js';
import type { HeaderModifier, PathModifier, RedirectSettings } from '../model/rule-types.js';
import type { ResolvedBackend } from '../references/backends.js';
import type { ResolvedFilter } from '../routes/rules.js';
import type { CompiledMatch } from './compile-listener.js';
import { corsEdits, isPreflight } from './cors.js';
import { addHeader, type IncomingRequest, toHostname } from './read-request.js';

/** A request on its way through filters. */
export interface FilteredRequest {
  readonly host: string | undefined;
  /** Without the query, which no filter changes. */
  readonly path: string;
  readonly headers: ReadonlyMap<string, string>;
  readonly responseEdits: readonly HeaderEdit[];
  /** Set once a filter has answered the request itself. */
  readonly response: { readonly status: number; readonly reason: string } | undefined;
}

/** What filters need to know beside the request that they change. */
export interface FilterContext {
  readonly request: IncomingRequest;
  readonly listener: ListenerState;
  readonly match: CompiledMatch;
}

/** Receives each mirror that a request reaches, with the part of such requests that it copies. */
export type MirrorSink = (backend: ResolvedBackend, part: number) => void;

/** Runs a list of filters in order. After one has answered, only those that edit the response still run. */
export function applyFilters(
  start: FilteredRequest,
  filters: readonly ResolvedFilter[],
  context: FilterContext,
  onMirror: MirrorSink,
): FilteredRequest {
  let state = start;
  for (const filter of filters) {
    const { type } = filter.spec;
    if (state.response && type !== 'ResponseHeaderModifier' && type !== 'CORS') continue;
    state = applyFilter(state, filter, context, onMirror);
  }
  return state;
}

function applyFilter(
  state: FilteredRequest,
  { spec, backend }: ResolvedFilter,
  context: FilterContext,
  onMirror: MirrorSink,
): FilteredRequest {
  switch (spec.type) {
    case 'RequestHeaderModifier': {
      const edits = toEdits(spec.requestHeaderModifier);
      // The caller may give the host outside of the headers. An edit of that header must still see it.
      const editsHost = state.host !== undefined && edits.some(({ name }) => name === 'host');
      const given = editsHost
        ? new Map(state.headers).set('host', escapeControls(state.host))
        : state.headers;
      const headers = applyEdits(given, edits);
      return { ...state, headers, host: headers.get('host') ?? state.host };
    }
    case 'ResponseHeaderModifier':
      return withEdits(state, toEdits(spec.responseHeaderModifier));
    case 'URLRewrite': {
      const { hostname: host = state.host, path } = spec.urlRewrite;
      const headers =
        host && state.headers.has('host')
          ? new Map(state.headers).set('host', escapeControls(host))
          : state.headers;
      return { ...state, host, headers, path: path ? modifyPath(path, context) : state.path };
    }
    case 'RequestRedirect': {
      const value = locationOf(spec.requestRedirect, state, context);
      const response = { status: spec.requestRedirect.statusCode, reason: 'Redirect' };
      return {
        ...state,
        response,
        responseEdits: [{ action: 'set', name: 'location', value }, ...state.responseEdits],
      };
    }
    case 'CORS': {
      const { method } = context.request;
      const edited = withEdits(state, corsEdits(spec.cors, method, state.headers));
      return !state.response && isPreflight(method, state.headers)
        ? { ...edited, response: { status: 204, reason: 'Preflight' } }
        : edited;
    }
    case 'RequestMirror': {
      const { percent = 100, fraction } = spec.requestMirror;
      if (backend) onMirror(backend, fraction ? fraction.numerator / fraction.denominator : percent / 100);
      return state;
    }
    // The data plane runs these. The answer has the caveat `external-filter`.
    case 'ExternalAuth':
    case 'ExtensionRef':
      return state;
  }
}

function withEdits(state: FilteredRequest, edits: readonly HeaderEdit[]): FilteredRequest {
  return { ...state, responseEdits: [...state.responseEdits, ...edits] };
}

function toEdits({ set = [], add = [], remove = [] }: HeaderModifier): HeaderEdit[] {
  return [
    ...set.map(({ name, value }) => ({ action: 'set' as const, name: name.toLowerCase(), value })),
    ...add.map(({ name, value }) => ({ action: 'add' as const, name: name.toLowerCase(), value })),
    // The CRD lets any text through here, but no header has a name that is not a token.
    ...remove.filter(isToken).map((name) => ({ action: 'remove' as const, name: name.toLowerCase() })),
  ];
}

export function applyEdits(
  headers: Iterable<readonly [string, string]>,
  edits: readonly HeaderEdit[],
): Map<string, string> {
  const edited = new Map(headers);
  for (const { action, name, value } of edits) {
    if (value === undefined) edited.delete(name);
    else if (action === 'add') addHeader(edited, name, value);
    else edited.set(name, value);
  }
  return edited;
}

/** The matched prefix is that of the request as it came, so a backend's modifier replaces the rule's. */
function modifyPath(modifier: PathModifier, { request, match }: FilterContext): string {
  if (modifier.type === 'ReplaceFullPath') return modifier.replaceFullPath || '/';
  const prefix = withoutFinalSlash(match.spec.when.path?.value ?? '');
  return withoutFinalSlash(modifier.replacePrefixMatch) + request.path.slice(prefix.length) || '/';
}

function locationOf(redirect: RedirectSettings, state: FilteredRequest, context: FilterContext): string {
  const { protocol, spec } = context.listener.resolved;
  const modified = redirect.path ? modifyPath(redirect.path, context) : state.path;
  // Without a leading slash, the path would become part of the host.
  const path = escapeControls(`${modified.startsWith('/') ? '' : '/'}${modified}${context.request.query}`);
  const host = redirect.hostname ?? escapeHost(toHostname(state.host ?? ''));
  // With no host the location is relative, and must not start like `//other.example.com`.
  if (host === '') return /^\/[/\\]/.test(path) ? `/.${path}` : path;
  const scheme = redirect.scheme ?? (protocol?.family === 'TLS' ? 'https' : 'http');
  const port = redirect.port ?? (redirect.scheme ? usualPort(scheme) : spec.port);
  return `${scheme}://${host}${port === usualPort(scheme) ? '' : `:${port}`}${path}`;
}

/** Escapes what would end the host of a URL: `other.test/.example.com` fits the wildcard `*.example.com`. */
function escapeHost(host: string): string {
  return escapeControls(host).replace(/[/\\?#@ ]/g, encodeURIComponent);
}
