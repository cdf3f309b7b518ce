// What policies and gateways mean alike by a port and by a hostname.

export const LAST_PORT = 65_535;

/** Whether a pattern covers a host, or a narrower pattern. `*.a.b` is one label or more, never `a.b` itself. */
export function coversHost(pattern: string, host: string): boolean {
  return isWildcard(pattern) ? host.endsWith(pattern.slice(1)) : host === pattern;
}

export function isWildcard(hostname: string): boolean {
  return hostname.startsWith('*.');
}
