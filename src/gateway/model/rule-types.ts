// The parts of a route's rule as the API spells them, with the defaults of the CRDs filled in.

/** A condition on one header or query parameter. */
export interface ValueMatch {
  /** How `value` is compared. A pattern must fit the whole value. */
  readonly type: 'Exact' | 'RegularExpression';
  /** As written. Header names ignore case; the names of query parameters do not. */
  readonly name: string;
  /** The value, or a pattern for it. */
  readonly value: string;
}

/** A GRPCRoute's condition on the call. An absent part matches any. */
export interface GrpcMethodMatch {
  /** How `service` and `method` are compared. */
  readonly type: 'Exact' | 'RegularExpression';
  /** The service with its package, such as `shop.Cart`. */
  readonly service?: string | undefined;
  /** The method, such as `AddItem`. */
  readonly method?: string | undefined;
}

/** One item of a rule's `matches`. All its conditions must hold. A TLSRoute, TCPRoute or UDPRoute has none. */
export interface RouteMatch {
  /** Present for every HTTPRoute, and for no other kind. */
  readonly path?:
    | { readonly type: 'Exact' | 'PathPrefix' | 'RegularExpression'; readonly value: string }
    | undefined;
  /** An HTTP method for an HTTPRoute, and an object for a GRPCRoute. */
  readonly method?: string | GrpcMethodMatch | undefined;
  /** Of names that differ only in case, just the first is listed. */
  readonly headers?: readonly ValueMatch[] | undefined;
  /** Each is compared with the parameter's first value. */
  readonly queryParams?: readonly ValueMatch[] | undefined;
}

/** A reference to a backend or to an extension. */
export interface BackendReference {
  /** `""` for the core group. */
  readonly group: string;
  /** Such as `Service`. */
  readonly kind: string;
  /** Absent for the route's own namespace. */
  readonly namespace?: string | undefined;
  /** The object's name. */
  readonly name: string;
  /** Always present for a Service that is a backend. */
  readonly port?: number | undefined;
}

/** Changes to headers, applied in the order `set`, `add`, `remove`. */
export interface HeaderModifier {
  /** Each replaces the header's value. */
  readonly set?: readonly { readonly name: string; readonly value: string }[] | undefined;
  /** Each is appended to the header's value. */
  readonly add?: readonly { readonly name: string; readonly value: string }[] | undefined;
  /** The names of headers to remove. */
  readonly remove?: readonly string[] | undefined;
}

/** How a redirect or a rewrite changes the path. */
export type PathModifier =
  | { readonly type: 'ReplaceFullPath'; readonly replaceFullPath: string }
  | { readonly type: 'ReplacePrefixMatch'; readonly replacePrefixMatch: string };

/** The settings of a `RequestRedirect` filter. An absent part is taken from the request. */
export interface RedirectSettings {
  /** The scheme of the `location`. */
  readonly scheme?: 'http' | 'https' | undefined;
  /** Its host. */
  readonly hostname?: string | undefined;
  /** Its path. */
  readonly path?: PathModifier | undefined;
  /** Its port. If absent, the usual port of `scheme` where that is given, and otherwise the listener's. */
  readonly port?: number | undefined;
  /** The status of the response. */
  readonly statusCode: number;
}

/** The settings of a `CORS` filter. */
export interface CorsSettings {
  /** Each is `*`, or a scheme, a host that may start with `*.`, and perhaps a port. */
  readonly allowOrigins?: readonly string[] | undefined;
  /** Methods, or `*`. */
  readonly allowMethods?: readonly string[] | undefined;
  /** Names of request headers, or `*`. */
  readonly allowHeaders?: readonly string[] | undefined;
  /** Names of response headers that scripts may read, or `*`. */
  readonly exposeHeaders?: readonly string[] | undefined;
  /** Whether requests may carry credentials. */
  readonly allowCredentials?: boolean | undefined;
  /** For how many seconds a browser may keep the answer to a preflight request. */
  readonly maxAge: number;
}

/** One item of `filters`: a union on `type`. */
export type RouteFilter =
  | { readonly type: 'RequestHeaderModifier'; readonly requestHeaderModifier: HeaderModifier }
  | { readonly type: 'ResponseHeaderModifier'; readonly responseHeaderModifier: HeaderModifier }
  | { readonly type: 'RequestRedirect'; readonly requestRedirect: RedirectSettings }
  | {
      readonly type: 'URLRewrite';
      readonly urlRewrite: {
        readonly hostname?: string | undefined;
        readonly path?: PathModifier | undefined;
      };
    }
  | {
      readonly type: 'RequestMirror';
      readonly requestMirror: {
        readonly backendRef: BackendReference;
        readonly percent?: number | undefined;
        readonly fraction?: { readonly numerator: number; readonly denominator: number } | undefined;
      };
    }
  | { readonly type: 'CORS'; readonly cors: CorsSettings }
  | {
      readonly type: 'ExternalAuth';
      readonly externalAuth: {
        readonly protocol: 'HTTP' | 'GRPC';
        readonly backendRef: BackendReference;
        readonly [field: string]: unknown;
      };
    }
  | { readonly type: 'ExtensionRef'; readonly extensionRef: BackendReference };

/** A rule's `timeouts`, as written: durations such as `10s`. */
export interface RouteTimeouts {
  /** For the whole request, retries included. */
  readonly request?: string;
  /** For one attempt at a backend. */
  readonly backendRequest?: string;
}

/** A rule's `retry`, as written. */
export interface RouteRetry {
  /** The statuses after which to try again. */
  readonly codes?: readonly number[];
  /** The most retries. */
  readonly attempts?: number;
  /** The least time between attempts, such as `100ms`. */
  readonly backoff?: string;
}
