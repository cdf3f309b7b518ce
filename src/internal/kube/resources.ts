import type { Gateway, ListenerSet, Route } from './gateway-types.js';
import type { KubeObject, Pod } from './object-types.js';
import type { AdminPolicy, NetworkPolicy } from './policy-types.js';

/**
 * A cluster's objects, by kind. List replies and informers leave `kind` out, so items need none, except
 * in `workloads`, `routes` and `vendorObjects`, which mix kinds. `collectResources` makes one from mixed documents.
 */
export interface Resources {
  readonly namespaces?: readonly KubeObject[] | undefined;
  readonly nodes?: readonly KubeObject[] | undefined;
  readonly pods?: readonly Pod[] | undefined;
  /** Deployments, StatefulSets, DaemonSets, ReplicaSets, ReplicationControllers, Jobs and CronJobs. */
  readonly workloads?: readonly KubeObject[] | undefined;
  readonly services?: readonly KubeObject[] | undefined;
  readonly secrets?: readonly KubeObject[] | undefined;
  readonly configMaps?: readonly KubeObject[] | undefined;
  readonly networkPolicies?: readonly NetworkPolicy[] | undefined;
  readonly adminNetworkPolicies?: readonly AdminPolicy[] | undefined;
  readonly baselineAdminNetworkPolicies?: readonly AdminPolicy[] | undefined;
  readonly clusterNetworkPolicies?: readonly AdminPolicy[] | undefined;
  readonly gatewayClasses?: readonly KubeObject[] | undefined;
  readonly gateways?: readonly Gateway[] | undefined;
  readonly listenerSets?: readonly ListenerSet[] | undefined;
  /** HTTPRoutes, GRPCRoutes, TLSRoutes, TCPRoutes and UDPRoutes. */
  readonly routes?: readonly Route[] | undefined;
  readonly referenceGrants?: readonly KubeObject[] | undefined;
  readonly backendTLSPolicies?: readonly KubeObject[] | undefined;
  /** Calico's policies select pods by the labels of these. */
  readonly serviceAccounts?: readonly KubeObject[] | undefined;
  /** EndpointSlices and Endpoints: the addresses of the API server, and of Services with no selector. */
  readonly endpoints?: readonly KubeObject[] | undefined;
  /** Other projects' policies, with their Tiers, groups and network sets. Each needs `apiVersion` and `kind`. */
  readonly vendorObjects?: readonly KubeObject[] | undefined;
}
