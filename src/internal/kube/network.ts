// The rules for ports and hostnames that policies and gateways share.

export const LAST_PORT = 65_535;

/** Whether a pattern covers a host, or a narrower pattern. `*` stands for one label or more, so `*.a.b` does not cover `a.b`. */
export function coversHost(pattern: string, host: string): boolean {
  return isWildcard(pattern) ? host.endsWith(pattern.slice(1)) : host === pattern;
}

export function isWildcard(hostname: string): boolean {
  return hostname.startsWith('*.');
}
