import type { ReadOptions } from '../../internal/read/errors.js';

/** A listener, by the key of its Gateway or ListenerSet and its name there. */
export interface ListenerId {
  /** The key of the Gateway or ListenerSet that declares it. */
  readonly owner: string;
  /** Its name in `spec.listeners`. */
  readonly name: string;
}

/** Why a listener lost its port or hostname. */
export interface ListenerConflict {
  /** `ProtocolConflict` where it has rivals of both kinds. */
  readonly reason: 'HostnameConflict' | 'ProtocolConflict';
  /** The listeners that beat it or tied with it, sorted. At most 64 are named. */
  readonly with: readonly ListenerId[];
}

/**
 * The outcome for one listener. It is a stored format: keep it as JSON and pass it back as `previous`, which
 * reads `accepted`, `owner`, `name`, `port`, `protocol`, `hostname`, `uid`, `parent` and `gatewayClassName`.
 */
export interface ListenerResolution extends ListenerId {
  /** 0 where it could not be read. */
  readonly port: number;
  /** `""` where it could not be read. */
  readonly protocol: string;
  /** Absent for a listener that takes every hostname. */
  readonly hostname?: string;
  /** Whether it has its port and hostname: the listener's `Accepted` condition. */
  readonly accepted: boolean;
  /** Present on a listener that lost to others. */
  readonly conflict?: ListenerConflict;
  /** Why it is not accepted, as a stable code. Absent if it is accepted. */
  readonly reason?:
    | 'HostnameConflict'
    | 'ProtocolConflict'
    | 'UnsupportedProtocol'
    | 'NoValidCACertificate'
    | 'Invalid';
  /** Why it is not accepted and what to change, for people. It may name other tenants' objects. */
  readonly message?: string;
  /** The owner's `metadata.uid`, if it has one. A deleted and recreated object's listeners count as new. */
  readonly uid?: string;
  /** For a ListenerSet's listener, the Gateway's key, so that a set that moves counts as new there. */
  readonly parent?: string;
  /** Under `mergeGateways`, the Gateway's class, so that one that changes class counts as new there. */
  readonly gatewayClassName?: string;
}

/** A protocol of the implementation's own. */
export interface CustomProtocol {
  /** As listeners write it: `example.com/quic`. */
  readonly name: string;
  /** The protocol whose rules for conflicts, route kinds and certificates it follows. */
  readonly like: 'HTTP' | 'HTTPS' | 'TLS' | 'TCP' | 'UDP';
}

/** How listeners are resolved. Give every function of one controller the same options. */
export interface ListenerOptions extends ReadOptions {
  /**
   * `reject-all`, the default, is the specification to the letter. `keep-serving` departs from it on
   * purpose: no new or edited listener ever takes a serving one's port and hostname.
   */
  readonly strategy?: 'reject-all' | 'keep-serving' | undefined;
  /** Whether the Gateways of a class share one data plane, and so its ports. */
  readonly mergeGateways?: boolean | undefined;
  /** An earlier result of `resolveListeners` or `recoverListeners`. `reject-all` ignores it. */
  readonly previous?: readonly ListenerResolution[] | undefined;
  /** The protocols that the controller serves. The default is HTTP, HTTPS, TLS, TCP and UDP. */
  readonly supportedProtocols?: readonly (string | CustomProtocol)[] | undefined;
  /**
   * Fields of `Resources` that the caller cannot see in full, as a linter cannot. An object that is
   * missing from one counts as present and valid. A missing GatewayClass counts as this controller's.
   */
  readonly unchecked?:
    | readonly ('secrets' | 'configMaps' | 'services' | 'referenceGrants' | 'gatewayClasses')[]
    | undefined;
}

/** Why a controller refuses a whole Gateway. */
export interface GatewayRefusal {
  /** The reason of its `Accepted=False`, such as `InvalidParameters` or `UnsupportedAddress`. */
  readonly reason: string;
  /** The condition's message. */
  readonly message?: string | undefined;
}

/** Options of `attachRoutes`. */
export interface AttachOptions extends ListenerOptions {
  /** A Gateway is this controller's if its GatewayClass has this `spec.controllerName`. */
  readonly controllerName: string;
  /** The route kinds that the controller serves, such as `HTTPRoute`. The default is all five. */
  readonly supportedRouteKinds?: readonly string[] | undefined;
  /** Called once with each Gateway's key. If it returns a refusal, no listener of that Gateway serves. */
  readonly refusal?: ((gateway: string) => GatewayRefusal | undefined) | undefined;
}

/** Options of `previewGatewayEdit`. */
export interface PreviewOptions extends Omit<AttachOptions, 'controllerName'> {
  /** Without it, every Gateway counts, and no GatewayClass is needed. */
  readonly controllerName?: string | undefined;
}
