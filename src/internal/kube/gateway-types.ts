import type { KubeObject, Maybe, MaybeList, OtherFields } from './object-types.js';

/** A listener of a Gateway or ListenerSet. */
export interface Listener extends OtherFields {
  readonly name?: Maybe<string>;
  readonly port?: Maybe<number>;
  readonly protocol?: Maybe<string>;
  readonly hostname?: Maybe<string>;
}

/** A reference from a route or ListenerSet to its parent. */
export interface ParentReference extends OtherFields {
  readonly group?: Maybe<string>;
  readonly kind?: Maybe<string>;
  readonly namespace?: Maybe<string>;
  readonly name?: Maybe<string>;
  readonly sectionName?: Maybe<string>;
  readonly port?: Maybe<number>;
}

/** A Gateway of `gateway.networking.k8s.io`. */
export interface Gateway extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & { readonly gatewayClassName?: Maybe<string>; readonly listeners?: MaybeList<Listener> }
  >;
}

/** A ListenerSet, which adds listeners to a Gateway. */
export interface ListenerSet extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & { readonly parentRef?: Maybe<ParentReference>; readonly listeners?: MaybeList<Listener> }
  >;
}

/** An HTTPRoute, GRPCRoute, TLSRoute, TCPRoute or UDPRoute. */
export interface Route extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & { readonly parentRefs?: MaybeList<ParentReference>; readonly hostnames?: MaybeList<string> }
  >;
}
