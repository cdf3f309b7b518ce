import type { Gateway, ListenerSet, Route } from '../../internal/kube/gateway-types.js';
import type { Condition } from '../../internal/kube/next-condition.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import type { ReadOptions } from '../../internal/read/errors.js';
import type { AttachOptions, GatewayRefusal } from './types.js';

/** One entry of `status.listeners`. */
export interface ListenerStatus {
  /** The listener's name in `spec.listeners`. */
  readonly name: string;
  /** The route kinds that may attach. */
  readonly supportedKinds: readonly { readonly group: string; readonly kind: string }[];
  /** How many distinct routes attach, whatever the listener's health. */
  readonly attachedRoutes: number;
  /** `Accepted`, `Programmed` and `ResolvedRefs`; `Conflicted` and `OverlappingTLSConfig` where true. */
  readonly conditions: readonly Condition[];
}

/** The `status` of a ListenerSet. */
export interface ListenerSetStatus {
  /** `Accepted` and `Programmed`, and other controllers' conditions. */
  readonly conditions: readonly Condition[];
  /** One for each of `spec.listeners`. */
  readonly listeners: readonly ListenerStatus[];
}

/** An address at which a Gateway is reached. */
export interface GatewayAddress {
  /** `IPAddress`, the default, or `Hostname`, or a type of the implementation's. */
  readonly type?: string | undefined;
  /** The address itself. */
  readonly value: string;
}

/** The `status` of a Gateway. Its conditions also have `ResolvedRefs`. */
export interface GatewayStatus extends ListenerSetStatus {
  /** What `options.addresses` gave, or else what was stored. */
  readonly addresses?: readonly GatewayAddress[];
  /** How many of its ListenerSets are accepted. */
  readonly attachedListenerSets: number;
}

/** One entry of a route's `status.parents`. */
export interface RouteParentStatus {
  /** The route's reference. Ours have `group` and `kind` filled in, as the API server stores them. */
  readonly parentRef: {
    readonly group?: string;
    readonly kind?: string;
    readonly namespace?: string;
    readonly name: string;
    readonly sectionName?: string;
    readonly port?: number;
  };
  /** The controller that wrote the entry. */
  readonly controllerName: string;
  /** `Accepted` and `ResolvedRefs`, and any others that were stored. */
  readonly conditions: readonly Condition[];
}

/** The `status` of a route of any kind. */
export interface RouteStatus {
  /** This controller's entries and the other controllers'. */
  readonly parents: readonly RouteParentStatus[];
}

/** One entry of a policy's `status.ancestors`. */
export interface PolicyAncestorStatus {
  /** Ours name a Gateway, with `group`, `kind`, `namespace` and `name`. */
  readonly ancestorRef: RouteParentStatus['parentRef'];
  /** The controller that wrote the entry. */
  readonly controllerName: string;
  /** `Accepted`, for a BackendTLSPolicy also `ResolvedRefs`, and any others that were stored. */
  readonly conditions: readonly Condition[];
}

/** The `status` of a policy of any kind. */
export interface PolicyStatus {
  /** This controller's entries and the other controllers'. */
  readonly ancestors: readonly PolicyAncestorStatus[];
}

/** The `status` of a GatewayClass. */
export interface GatewayClassStatus {
  /** `Accepted`, and any others that were stored. */
  readonly conditions: readonly Condition[];
  /** What `options.supportedFeatures` gave, sorted by name, or else what was stored. */
  readonly supportedFeatures?: readonly { readonly name: string }[];
}

/** The status that one object should have. */
export interface StatusResultOf<Kind extends string, Status, Input> {
  /** The object's key. */
  readonly key: string;
  /** The object's kind, on which the result narrows. */
  readonly kind: Kind;
  /** False if the stored status means the same, so that there is nothing to write. */
  readonly changed: boolean;
  /** The whole status, with other controllers' parts. */
  readonly status: Status;
  /** A fresh copy of the object with this status, ready for `PUT …/status` through any client. */
  readonly object: Input & {
    apiVersion: string;
    kind: Kind;
    metadata: { name: string; namespace?: string };
    status: Status;
  };
}

/** One result of `computeGatewayStatus`: a union on `kind`. */
export type StatusResult =
  | StatusResultOf<'Gateway', GatewayStatus, Gateway>
  | StatusResultOf<'ListenerSet', ListenerSetStatus, ListenerSet>
  | StatusResultOf<'HTTPRoute' | 'GRPCRoute' | 'TLSRoute' | 'TCPRoute' | 'UDPRoute', RouteStatus, Route>;

/** One result of `computePolicyStatus`. */
export type PolicyStatusResult = StatusResultOf<string, PolicyStatus, KubeObject>;

/** One result of `computeGatewayClassStatus`. */
export type GatewayClassStatusResult = StatusResultOf<'GatewayClass', GatewayClassStatus, KubeObject>;

/** What a controller knows of its data plane, for a `Programmed` condition. */
export interface ProgrammedVerdict {
  /** Whether the data plane has the configuration. */
  readonly status: 'True' | 'False' | 'Unknown';
  /** The default is `Programmed` for `True`, and otherwise `Pending`. */
  readonly reason?: string | undefined;
  /** The condition's message. */
  readonly message?: string | undefined;
}

/** A kind that routes may have as a backend. */
export interface BackendKind {
  /** `""` for the core group. */
  readonly group: string;
  /** Such as `ServiceImport`. */
  readonly kind: string;
  /** The `namespace/name` of each that exists. Without it, Services are looked up and any other exists. */
  readonly existing?: readonly string[] | undefined;
}

/** Options of `computeGatewayStatus`. */
export interface StatusOptions extends AttachOptions {
  /** The time of any transition. */
  readonly now: Date | string;
  /** The kinds that routes may have as backends. The default is Service alone. */
  readonly supportedBackendKinds?: readonly BackendKind[] | undefined;
  /**
   * Also checks each rule as `compileRoutes` does. A rule that it drops gives `PartiallyInvalid`, and
   * backends' ports and extensions count in `ResolvedRefs`.
   */
  readonly checkRules?: boolean | undefined;
  /** Under `checkRules`, the kinds that `ExtensionRef` filters may name. Without it, every extension resolves. */
  readonly supportedExtensions?: readonly BackendKind[] | undefined;
  /** Under `checkRules`, what compiles patterns, as in `RoutingOptions`. */
  readonly regex?: ((pattern: string) => (text: string) => boolean) | undefined;
  /**
   * Called for each Gateway and ListenerSet (with no `name`) and for each listener that could serve. If it
   * returns nothing, a stored condition of the current generation stays; otherwise the status is `Unknown`.
   */
  readonly programmed?:
    | ((subject: { readonly owner: string; readonly name?: string }) => ProgrammedVerdict | undefined)
    | undefined;
  /** Called once with each Gateway's key. If it returns nothing, the stored addresses stay. */
  readonly addresses?: ((gateway: string) => readonly GatewayAddress[] | undefined) | undefined;
}

/** Options of `computeGatewayClassStatus`. */
export interface GatewayClassStatusOptions extends ReadOptions {
  /** A GatewayClass is this controller's if it has this `spec.controllerName`. */
  readonly controllerName: string;
  /** The time of any transition. */
  readonly now: Date | string;
  /** The names of up to 64 features, such as `HTTPRoute`. Without it, the stored ones stay. */
  readonly supportedFeatures?: readonly string[] | undefined;
  /** Called once with each class's key. If it returns a refusal, the class is `Accepted=False`. */
  readonly classRefusal?: ((key: string) => GatewayRefusal | undefined) | undefined;
}
