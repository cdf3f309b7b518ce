import type { KubeObject, LabelSelector, Maybe, MaybeList, OtherFields } from './object-types.js';

/** The addresses of `cidr`, less those of `except`. */
export interface IpBlock extends OtherFields {
  readonly cidr?: Maybe<string>;
  readonly except?: MaybeList<string>;
}

/** One entry of a NetworkPolicy rule's `from` or `to`. */
export interface NetworkPolicyPeer extends OtherFields {
  readonly podSelector?: Maybe<LabelSelector>;
  readonly namespaceSelector?: Maybe<LabelSelector>;
  readonly ipBlock?: Maybe<IpBlock>;
}

/** One entry of a NetworkPolicy rule's `ports`. */
export interface NetworkPolicyPort extends OtherFields {
  readonly protocol?: Maybe<string>;
  readonly port?: Maybe<number | string>;
  readonly endPort?: Maybe<number>;
}

/** An ingress or egress rule of a NetworkPolicy. `_from` is client-node's name for `from`. */
export interface NetworkPolicyRule extends OtherFields {
  readonly from?: MaybeList<NetworkPolicyPeer>;
  readonly _from?: MaybeList<NetworkPolicyPeer>;
  readonly to?: MaybeList<NetworkPolicyPeer>;
  readonly ports?: MaybeList<NetworkPolicyPort>;
}

/** A NetworkPolicy of `networking.k8s.io`. */
export interface NetworkPolicy extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & {
      readonly podSelector?: Maybe<LabelSelector>;
      readonly policyTypes?: MaybeList<string>;
      readonly ingress?: MaybeList<NetworkPolicyRule>;
      readonly egress?: MaybeList<NetworkPolicyRule>;
    }
  >;
}

/** An AdminNetworkPolicy, BaselineAdminNetworkPolicy or ClusterNetworkPolicy. */
export interface AdminPolicy extends KubeObject {
  readonly spec?: Maybe<
    OtherFields & {
      readonly tier?: Maybe<string>;
      readonly priority?: Maybe<number>;
      readonly subject?: Maybe<OtherFields>;
      readonly ingress?: MaybeList<OtherFields>;
      readonly egress?: MaybeList<OtherFields>;
    }
  >;
}
