import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { badArgument, readArgument, refuseUnknownFields } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { isToken, toHeaderValue } from '../model/http.js';

/** A `RouteRequest`, checked and with defaults. */
export interface IncomingRequest {
  readonly gateway: string | undefined;
  readonly protocol: (typeof PROTOCOLS)[number];
  readonly port: number;
  /** As given, with any port. */
  readonly host: string | undefined;
  /** The host in lower case, with no port; `""` if there is none. */
  readonly hostname: string;
  /** The SNI in lower case; `""` if there is none. */
  readonly serverName: string;
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  /** With its `?`, or `""`. */
  readonly query: string;
  /** By lower-case name. No name or value has a line break. */
  readonly headers: ReadonlyMap<string, string>;
  readonly isGrpc: boolean;
  /** Filled by `queryParamsOf`, since few routes need it. */
  queryParams: ReadonlyMap<string, string> | undefined;
}

const PROTOCOLS = ['HTTP', 'HTTPS', 'TLS', 'TCP', 'UDP'] as const;
const FIELDS = ['gateway', 'protocol', 'port', 'host', 'sni', 'method', 'path', 'headers', 'grpc'];
const NO_HEADERS: ReadonlyMap<string, string> = /* @__PURE__ */ new Map();

/** Throws for a field of the wrong type, which is the caller's mistake. It never throws for what a client sent. */
export function readRequest(request: unknown): IncomingRequest {
  if (!isFields(request)) throw badArgument('request', 'an object, such as { host, path }', request);
  return readArgument(undefined, 'request', (at) => readFields(request, at));
}

function readFields(fields: Fields, at: FieldPath): IncomingRequest {
  refuseUnknownFields(fields, FIELDS, at);
  const protocol = at.oneOf(fields.protocol, 'protocol', PROTOCOLS) ?? 'HTTP';
  const grpc = at.string(fields.grpc, 'grpc');
  const sni = at.string(fields.sni, 'sni');
  const headers =
    isAbsent(fields.headers) && grpc === undefined
      ? undefined
      : readHeaders(fields.headers, at.in('headers'));
  if (grpc !== undefined && !isGrpc(headers)) headers?.set('content-type', 'application/grpc');
  const host = at.string(fields.host, 'host') ?? readAuthority(fields, at) ?? headers?.get('host') ?? sni;
  // The backend must not be told another host than the one that was routed.
  if (host !== undefined && headers?.has('host')) headers.set('host', toHeaderValue(host));
  const hostname = toHostname(host ?? '');
  const method = at.string(fields.method, 'method') ?? 'GET';
  const path = at.string(fields.path, 'path') ?? '/';
  const target = grpc === undefined ? path : `/${grpc}`;
  const mark = target.indexOf('?');
  return {
    gateway: at.string(fields.gateway, 'gateway'),
    protocol,
    port:
      at.integer(fields.port, 'port', 1, LAST_PORT) ??
      (protocol === 'HTTPS' || protocol === 'TLS' ? 443 : 80),
    host,
    hostname,
    serverName: sni === undefined ? hostname : toHostname(sni),
    method: grpc === undefined ? method : 'POST',
    path: (mark < 0 ? target : target.slice(0, mark)) || '/',
    query: mark < 0 ? '' : target.slice(mark),
    headers: headers ?? NO_HEADERS,
    isGrpc: isGrpc(headers),
    queryParams: undefined,
  };
}

/** HTTP/2 has the host in `:authority`, which takes precedence over a Host header. */
function readAuthority({ headers }: Fields, at: FieldPath): string | undefined {
  const given = isFields(headers) ? headers[':authority'] : undefined;
  return at.in('headers').string(Array.isArray(given) ? given[0] : given, ':authority');
}

function isGrpc(headers: ReadonlyMap<string, string> | undefined): boolean {
  return headers?.get('content-type')?.startsWith('application/grpc') ?? false;
}

/** Leaves out a header whose name HTTP does not allow, such as HTTP/2's `:path`. */
function readHeaders(value: unknown, at: FieldPath): Map<string, string> {
  const headers = new Map<string, string>();
  for (const [name, given] of Object.entries(at.fields(value) ?? {})) {
    if (!isToken(name)) continue;
    for (const item of Array.isArray(given) ? given : [given]) {
      const text = at.string(item, name);
      if (text !== undefined) addHeader(headers, name.toLowerCase(), toHeaderValue(text));
    }
  }
  return headers;
}

/** Appends to a header's value, with a comma. */
export function addHeader(headers: Map<string, string>, name: string, value: string): void {
  const earlier = headers.get(name);
  headers.set(name, earlier === undefined ? value : `${earlier},${value}`);
}

/** A host in lower case, with no port. */
export function toHostname(host: string): string {
  if (!/[A-Z:]/.test(host)) return host;
  // Only ASCII is folded: `toLowerCase` would also turn the Kelvin sign into a `k`.
  return host.replace(/:\d*$/, '').replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** The first value of each query parameter. Names and values are not decoded. */
export function queryParamsOf(request: IncomingRequest): ReadonlyMap<string, string> {
  if (request.queryParams) return request.queryParams;
  const params = new Map<string, string>();
  for (const pair of request.query.slice(1).split('&')) {
    const mark = pair.indexOf('=');
    const name = mark < 0 ? pair : pair.slice(0, mark);
    if (!params.has(name)) params.set(name, pair.slice(name.length + 1));
  }
  request.queryParams = params;
  return params;
}
