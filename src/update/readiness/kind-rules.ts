import { lazy } from '../../internal/data/lazy.js';
import { conditionOf, waitFor } from './conditions.js';
import { checkGateway, checkGatewayClass, checkPolicy, checkRoute } from './gateway-api.js';
import { checkJob, checkPod } from './pods-and-jobs.js';
import { current, failed, inProgress, type Readiness, type ReadinessContext } from './readiness.js';
import { checkDaemonSet, checkDeployment, checkReplicaSet, checkStatefulSet } from './replicas.js';

type ReadinessRule = (context: ReadinessContext) => Readiness;

const GATEWAY_API = 'gateway.networking.k8s.io';

const rulesByKind = /* @__PURE__ */ lazy(
  () =>
    new Map<string, readonly [group: string, rule: ReadinessRule]>([
      ['Pod', ['', checkPod]],
      ['Service', ['', checkService]],
      ['PersistentVolumeClaim', ['', checkClaim]],
      ['Deployment', ['apps', checkDeployment]],
      ['StatefulSet', ['apps', checkStatefulSet]],
      ['DaemonSet', ['apps', checkDaemonSet]],
      ['ReplicaSet', ['apps', checkReplicaSet]],
      ['Job', ['batch', checkJob]],
      ['CustomResourceDefinition', ['apiextensions.k8s.io', checkDefinition]],
      ['APIService', ['apiregistration.k8s.io', checkApiService]],
      ['GatewayClass', [GATEWAY_API, checkGatewayClass]],
      ['Gateway', [GATEWAY_API, checkGateway]],
      ['ListenerSet', [GATEWAY_API, checkGateway]],
      ['XListenerSet', ['gateway.networking.x-k8s.io', checkGateway]],
      ['HTTPRoute', [GATEWAY_API, checkRoute]],
      ['GRPCRoute', [GATEWAY_API, checkRoute]],
      ['TLSRoute', [GATEWAY_API, checkRoute]],
      ['TCPRoute', [GATEWAY_API, checkRoute]],
      ['UDPRoute', [GATEWAY_API, checkRoute]],
      ['BackendTLSPolicy', [GATEWAY_API, checkPolicy]],
    ]),
);

/** The rule of a kind that has one. An object that names no group is taken for Kubernetes' own kind. */
export function findReadinessRule(kind: string, group: string | undefined): ReadinessRule | undefined {
  const [ownGroup, rule] = rulesByKind().get(kind) ?? [];
  const isFormerGroup = group === 'extensions' && ownGroup === 'apps';
  return group === undefined || group === ownGroup || isFormerGroup ? rule : undefined;
}

function checkService({ spec, status }: ReadinessContext): Readiness {
  if (spec.text('type') !== 'LoadBalancer') return current('Exists', 'the Service needs no load balancer');
  const entries = status.in('loadBalancer').items('ingress');
  return entries.some((entry) => entry.text('ip') || entry.text('hostname'))
    ? current('Ready', 'the load balancer has an address')
    : inProgress('NoAddress', 'the load balancer has no address yet');
}

function checkClaim({ status }: ReadinessContext): Readiness {
  const phase = status.text('phase') || 'Pending';
  return phase === 'Bound'
    ? current('Ready', 'the claim is bound')
    : inProgress('NotBound', `the claim is ${phase}`);
}

function checkDefinition({ status, generation }: ReadinessContext): Readiness {
  const names = conditionOf(status, 'NamesAccepted', generation);
  if (names.state === 'false') return failed('NamesNotAccepted', names.summary);
  const established = conditionOf(status, 'Established', generation);
  if (established.state === 'false' && established.reason !== 'Installing') {
    return failed('NotEstablished', established.summary);
  }
  return waitFor(established) ?? current('Ready', established.summary);
}

function checkApiService({ status, generation }: ReadinessContext): Readiness {
  const available = conditionOf(status, 'Available', generation);
  return waitFor(available) ?? current('Ready', available.summary);
}
