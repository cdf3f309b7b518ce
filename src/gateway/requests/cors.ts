import { coversHost } from '../../internal/kube/network.js';
import { usualPort } from '../model/http.js';
import type { HeaderEdit } from '../model/request-types.js';
import type { CorsSettings } from '../model/rule-types.js';

type Headers = ReadonlyMap<string, string>;

export function isPreflight(method: string, headers: Headers): boolean {
  return method === 'OPTIONS' && headers.has('origin') && headers.has('access-control-request-method');
}

/**
 * The CORS headers of the response; none if the request's origin is not allowed. Where the filter allows `*`,
 * the request is echoed, since browsers refuse `*` for a request with credentials.
 */
export function corsEdits(cors: CorsSettings, method: string, headers: Headers): HeaderEdit[] {
  const origin = headers.get('origin');
  if (origin === undefined || !allowsOrigin(cors.allowOrigins ?? [], origin)) return [];
  const edits: HeaderEdit[] = [];
  const set = (name: string, value: string | undefined): void => {
    if (value) edits.push({ action: 'set', name: `access-control-${name}`, value });
  };
  const listOrEcho = (allowed: readonly string[] | undefined, requested: string): string | undefined => {
    if (!allowed?.includes('*')) return allowed?.join(', ');
    const echo = headers.get(`access-control-${requested}`);
    return cors.allowCredentials && echo === '*' ? undefined : echo;
  };
  set('allow-origin', origin);
  if (cors.allowCredentials) set('allow-credentials', 'true');
  if (isPreflight(method, headers)) {
    set('allow-methods', listOrEcho(cors.allowMethods, 'request-method'));
    set('allow-headers', listOrEcho(cors.allowHeaders, 'request-headers'));
    set('max-age', String(cors.maxAge));
  }
  set(
    'expose-headers',
    cors.exposeHeaders?.filter((name) => name !== '*' || !cors.allowCredentials).join(', '),
  );
  // The response depends on the origin, so a cache must not give it to another.
  edits.push({ action: 'add', name: 'vary', value: 'Origin' });
  return edits;
}

function allowsOrigin(allowed: readonly string[], text: string): boolean {
  // No browser sends `*`, and echoing it would allow every origin.
  if (text.includes('*')) return false;
  if (allowed.includes('*')) return true;
  const origin = parseOrigin(text);
  return (
    origin !== undefined &&
    allowed
      .map(parseOrigin)
      .some(
        (pattern) =>
          pattern?.scheme === origin.scheme &&
          pattern.port === origin.port &&
          (pattern.host === '*' || coversHost(pattern.host, origin.host)),
      )
  );
}

const ORIGIN = /^(https?):\/\/([\w.*-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;

function parseOrigin(text: string): { scheme: string; host: string; port: number } | undefined {
  const parts = ORIGIN.exec(text);
  if (parts === null) return undefined;
  const [, scheme = '', host = '', port] = parts.map((part) => part?.toLowerCase());
  return { scheme, host, port: port === undefined ? usualPort(scheme) : Number(port) };
}
