import type { KubeObject } from '../../internal/kube/object-types.js';
import type { RouteFilter, RouteMatch, RouteRetry, RouteTimeouts } from './rule-types.js';
import type { BackendKind } from './status-types.js';
import type { ListenerId, ListenerResolution, PreviewOptions } from './types.js';

/** Options of `compileRoutes` and `lintRoutes`. Give them the same values as `computeGatewayStatus`. */
export interface RoutingOptions extends PreviewOptions {
  /** The kinds that routes may have as backends. The default is Service alone. */
  readonly supportedBackendKinds?: readonly BackendKind[] | undefined;
  /** The kinds that `ExtensionRef` filters may name. Without it, every extension resolves. */
  readonly supportedExtensions?: readonly BackendKind[] | undefined;
  /** Policies other than BackendTLSPolicy, each with `apiVersion`, `kind`, and `spec.targetRefs` or `targetRef`. */
  readonly policies?: readonly KubeObject[] | undefined;
  /**
   * Compiles a `RegularExpression` match into a test of the whole text, and throws on a bad pattern. The
   * default is `RegExp`, which can take exponential time: a data plane should pass a linear-time engine.
   */
  readonly regex?: ((pattern: string) => (text: string) => boolean) | undefined;
}

/** Listeners and routes, compiled. It holds no state that a question changes. */
export interface RouteModel {
  /** What happens to a request. No host, path or header text makes it throw; an unknown `gateway` does. */
  route(request: RouteRequest): RouteAnswer;
  /** The answer as text, with the listener, route and backends by key, or the match that came nearest. */
  explain(request: RouteRequest): string;
  /** Every accepted listener, as plain JSON. Take the most specific listener, then its first entry that fits. */
  table(): RouteTableRow[];
}

/** A request, or for TLS, TCP and UDP a connection. */
export interface RouteRequest {
  /** The Gateway's key or `namespace/name`. It may be left out if there is only one data plane. */
  readonly gateway?: string | undefined;
  /** The default is `HTTP`. */
  readonly protocol?: 'HTTP' | 'HTTPS' | 'TLS' | 'TCP' | 'UDP' | undefined;
  /** The listener's port. The default is 443 for HTTPS and TLS, and otherwise 80. */
  readonly port?: number | undefined;
  /** The Host header, which may have a port. The default is the header `:authority` or `host`, or else `sni`. */
  readonly host?: string | undefined;
  /** The server name of the TLS handshake. The default is the host; `""` means that there was none. */
  readonly sni?: string | undefined;
  /** The default is `GET`. */
  readonly method?: string | undefined;
  /** The path with any query. Neither is decoded or normalised. The default is `/`. */
  readonly path?: string | undefined;
  /** Names ignore case. A list is joined with commas. */
  readonly headers?: Readonly<Record<string, string | readonly string[] | undefined>> | undefined;
  /** A gRPC call, as `pkg.Service/Method`. It sets the method, the path and `content-type`. */
  readonly grpc?: string | undefined;
}

/** What happens to one request. */
export interface RouteAnswer {
  /** The listener that takes it, if one does. */
  readonly listener?: ListenerId;
  /** The key of the route whose match won, if one did. */
  readonly route?: string;
  /** The winning rule's index in `spec.rules`. */
  readonly rule?: number;
  /** The winning match's index in the rule's `matches`; 0 for a rule that has none. */
  readonly match?: number;
  /** The rule's `timeouts`. */
  readonly timeouts?: RouteTimeouts;
  /** The rule's `retry`. */
  readonly retry?: RouteRetry;
  /** One or more, whose shares add up to 1. The caller picks one at random, by share. */
  readonly outcomes: readonly Outcome[];
  /** The backends that also get a copy, each of this share of all such requests. */
  readonly mirrors: readonly {
    readonly backend: string;
    readonly port?: number;
    readonly share: number;
    readonly tls?: BackendTls;
  }[];
  /** The keys of the policies on the rule, the route, the listener, its ListenerSet and its Gateway, in that order. */
  readonly policies: readonly string[];
  /** Codes for where a data plane could differ: `host-fallthrough`, `regex`, `external-filter`, `unknown-port-name`. */
  readonly caveats: readonly string[];
}

/** What happens to a share of the requests: a union on `action`. */
export type Outcome = { readonly share: number } & (
  | {
      readonly action: 'forward';
      /** The backend's key. */
      readonly backend: string;
      readonly port?: number;
      /** The `appProtocol` of the Service's port. */
      readonly appProtocol?: string;
      /** The request after the filters, with header names in lower case. Absent for TLS, TCP and UDP routes. */
      readonly request?: {
        readonly host?: string;
        readonly path: string;
        readonly headers: Readonly<Record<string, string>>;
      };
      /** What to change in the headers of the backend's response, in order. */
      readonly responseEdits: readonly HeaderEdit[];
      /** Present if the connection to the backend must use TLS. */
      readonly tls?: BackendTls;
    }
  | {
      readonly action: 'respond';
      readonly status: number;
      /** For a gRPC request, 12 with a 404 and 14 with a 500. */
      readonly grpcStatus?: number;
      /** A code, such as `NoRoute`, `Redirect` or `BackendNotFound`. */
      readonly reason: string;
      readonly headers: Readonly<Record<string, string>>;
    }
  | {
      /** The connection is refused. */
      readonly action: 'reject';
      /** A code, such as `NoListener`. */
      readonly reason: string;
    }
);

/** One change to a header. */
export interface HeaderEdit {
  /** `add` appends to any value that the header has. */
  readonly action: 'set' | 'add' | 'remove';
  /** In lower case. */
  readonly name: string;
  /** Absent for `remove`. */
  readonly value?: string;
}

/** How to connect to a backend, from its BackendTLSPolicy. */
export interface BackendTls {
  /** The policy's key. */
  readonly policy: string;
  /** The server name to send. The certificate must have it, unless `subjectAltNames` are given. */
  readonly hostname: string;
  /** The keys of the ConfigMaps whose `ca.crt` to trust. If there are none, trust the system's. */
  readonly caCertificates: readonly string[];
  /** Hostnames and URIs, one of which the certificate must have. */
  readonly subjectAltNames: readonly string[];
}

/** One accepted listener in `table()`. */
export interface RouteTableRow {
  /** The key of its Gateway, also for a ListenerSet's listener. */
  readonly gateway: string;
  /** Its entry in `resolveListeners`. */
  readonly listener: ListenerResolution;
  /** If false, it still takes its hostname, and its connections are refused. */
  readonly serving: boolean;
  /** The keys of the Secrets of its `certificateRefs` that resolve. */
  readonly certificates: readonly string[];
  /** In order of precedence, so the first that fits wins. */
  readonly entries: readonly RouteTableEntry[];
}

/** One match under one hostname. An entry of a GRPCRoute fits only gRPC requests. */
export interface RouteTableEntry {
  /** The route's hostname as intersected with the listener's. Absent for every host. */
  readonly hostname?: string;
  /** The route's key. */
  readonly route: string;
  /** The rule's index in `spec.rules`. */
  readonly rule: number;
  /** The match's index in the rule's `matches`. */
  readonly match: number;
  /** The conditions. */
  readonly when: RouteMatch;
  /** The rule's filters, without mirrors that do not resolve. */
  readonly filters: readonly RouteTableFilter[];
  /** Those with a weight above 0. With none, and no filter that responds, the answer is 500. */
  readonly backends: readonly RouteTableBackend[];
  /** Why every request gets 500, if it does. `filters` and `backends` are then empty. */
  readonly failure?: string;
  /** The rule's `timeouts`. */
  readonly timeouts?: RouteTimeouts;
  /** The rule's `retry`. */
  readonly retry?: RouteRetry;
  /** As in an answer; absent if there are none. */
  readonly policies?: readonly string[];
  /** As in an answer, except for `host-fallthrough`, which depends on the request; absent if there are none. */
  readonly caveats?: readonly string[];
}

/** A filter in the table. A mirror or an `ExternalAuth` filter has `tls` if the connection to its backend must use TLS. */
export type RouteTableFilter = RouteFilter & { readonly tls?: BackendTls };

/** One backend of a table entry. */
export interface RouteTableBackend {
  /** Its key. Absent if there is a `failure`, so that nothing can be sent to it by mistake. */
  readonly backend?: string;
  /** The port that the route names. */
  readonly port?: number;
  /** Its weight over the sum of the rule's weights. */
  readonly share: number;
  /** Its own filters, which run after the rule's. */
  readonly filters: readonly RouteTableFilter[];
  /** The `appProtocol` of the Service's port. */
  readonly appProtocol?: string;
  /** Present if the connection to it must use TLS. */
  readonly tls?: BackendTls;
  /** Why its share gets 500, or a refused connection: a code such as `RefNotPermitted`. */
  readonly failure?: string;
}

/** Options of `computePolicyStatus`. */
export interface PolicyStatusOptions extends RoutingOptions {
  /** A Gateway is this controller's if its GatewayClass has this `spec.controllerName`. */
  readonly controllerName: string;
  /** The time of any transition. */
  readonly now: Date | string;
}
