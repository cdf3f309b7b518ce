/** What a listener's protocol decides. */
export interface ListenerProtocol {
  /** Listeners can share a port only within one family. UDP has ports of its own. */
  readonly family: 'HTTP' | 'TLS' | 'TCP' | 'UDP';
  /** Whether a connection names a host, so that several listeners can share the port. */
  readonly hasHostnames: boolean;
  /** Whether the Gateway's `spec.tls.frontend` applies. */
  readonly validatesClients: boolean;
  readonly routeKinds: readonly string[];
  /** The route kinds where the listener terminates TLS, if they differ. */
  readonly terminatedRouteKinds?: readonly string[];
}

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

export const ROUTE_KINDS: readonly string[] = ['HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'];

const HTTP_KINDS = ['HTTPRoute', 'GRPCRoute'];

export const PROTOCOLS: ReadonlyMap<string, ListenerProtocol> = /* @__PURE__ */ new Map<
  string,
  ListenerProtocol
>([
  ['HTTP', { family: 'HTTP', hasHostnames: true, validatesClients: false, routeKinds: HTTP_KINDS }],
  ['HTTPS', { family: 'TLS', hasHostnames: true, validatesClients: true, routeKinds: HTTP_KINDS }],
  [
    'TLS',
    {
      family: 'TLS',
      hasHostnames: true,
      validatesClients: false,
      routeKinds: ['TLSRoute'],
      terminatedRouteKinds: ['TLSRoute', 'TCPRoute'],
    },
  ],
  ['TCP', { family: 'TCP', hasHostnames: false, validatesClients: false, routeKinds: ['TCPRoute'] }],
  ['UDP', { family: 'UDP', hasHostnames: false, validatesClients: false, routeKinds: ['UDPRoute'] }],
]);
