import { isWildcard } from '../../internal/kube/network.js';

/** Values by hostname. A host finds the most specific one: exact, then the longest wildcard, then none. */
export class HostTable<T> {
  private readonly byExactName = new Map<string, T>();
  /** `*.example.com` is under `.example.com`. */
  private readonly bySuffix = new Map<string, T>();
  private longestSuffix = 0;
  private forEveryHost: T | undefined = undefined;

  /** With no hostname, the value is for every host. */
  set(hostname: string | undefined, value: T): void {
    if (hostname === undefined) this.forEveryHost = value;
    else if (isWildcard(hostname)) {
      this.bySuffix.set(hostname.slice(1), value);
      this.longestSuffix = Math.max(this.longestSuffix, hostname.length - 1);
    } else this.byExactName.set(hostname, value);
  }

  /** The value of the most specific hostname that covers a host, or all of a wildcard, or every host. */
  find(host: string | undefined): T | undefined {
    if (host === undefined) return this.forEveryHost;
    return this.byExactName.get(host) ?? this.findWildcard(host, 1);
  }

  /** As `find`, but skips the value that was set for this very hostname. */
  findWider(hostname: string | undefined): T | undefined {
    return hostname === undefined ? undefined : this.findWildcard(hostname, isWildcard(hostname) ? 2 : 1);
  }

  private findWildcard(host: string, start: number): T | undefined {
    // Only the end of the host is searched, or a request with many dots would take quadratic time.
    let dot = host.indexOf('.', Math.max(start, host.length - this.longestSuffix));
    for (; dot >= 0; dot = host.indexOf('.', dot + 1)) {
      const value = this.bySuffix.get(host.slice(dot));
      if (value !== undefined) return value;
    }
    return this.forEveryHost;
  }
}
