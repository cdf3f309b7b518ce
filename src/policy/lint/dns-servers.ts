import { lazy } from '../../internal/data/lazy.js';
import { type Labels, labelValue } from '../../internal/read/label-list.js';
import { type Address, AddressSet } from '../../ip/internal.js';
import { selects } from '../../labels/internal.js';
import { selectorOfLabels } from '../cluster/read-controller.js';
import { makeNamespace, makePodTemplate, type Namespace, type PodTemplate } from '../model/endpoints.js';
import type { PodPort } from '../model/pod-ports.js';
import { targetPortOn } from '../model/services.js';
import type { LintContext } from './lint-context.js';

/** Where clusters run their DNS, and the usual port on its pods. */
const USUAL_PODS = [
  { namespace: 'kube-system', label: ['k8s-app', 'kube-dns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'coredns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'node-local-dns'], port: 53 },
  { namespace: 'openshift-dns', label: ['dns.operator.openshift.io/daemonset-dns', 'default'], port: 5353 },
] as const;

/** Plugins' policies can select the DNS pods by these. */
const USUAL_ACCOUNTS = ['coredns', 'kube-dns', 'node-local-dns', 'dns'];

const USUAL_SERVICES = ['kube-system/kube-dns', 'openshift-dns/dns-default'];

export const DNS_PORT = 53;

/** OpenShift's DNS pods listen on 5353, and Gardener's on 8053. */
export const USUAL_PORTS = [DNS_PORT, 5353, 8053];

/** A DNS pod, and the UDP ports on which it may listen. The first is the one to advise. */
export interface DnsPod {
  readonly template: PodTemplate;
  /** The service accounts that it may have, if its manifest is not given. */
  readonly accounts?: readonly string[];
  readonly ports: readonly number[];
}

export interface DnsServers {
  /** The DNS pods among the resources, or those that a DNS Service selects. */
  readonly given: readonly DnsPod[];
  /** Those, or else such pods as a cluster usually has. */
  readonly pods: readonly DnsPod[];
  /** Whether a node-local cache runs on the host network. Queries then go to the node. */
  readonly hasNodeCache: boolean;
  readonly clusterIps: readonly Address[];
}

export function findDnsServers(context: LintContext): DnsServers {
  const services = USUAL_SERVICES.flatMap((name) => context.cluster.serviceNamed(name) ?? []);
  const selected = services.flatMap(({ namespace, selector }) =>
    selector ? context.templatesOf({ namespaces: namespace, pods: selector }) : [],
  );
  const labelled = USUAL_PODS.flatMap(({ namespace, label }) =>
    context.templatesOf({ namespaces: namespace, pods: selectorOfLabels(label) }),
  );
  const caches = labelled.filter(({ labels }) => labelValue(labels, 'k8s-app') === 'node-local-dns');
  const templates = new Set(selected.length > 0 ? [...selected, ...caches] : labelled);
  const given = [...templates].map((template) => dnsPodOf(context, template));
  return {
    given,
    pods: given.length > 0 ? given : usualPods(context),
    hasNodeCache: caches.some(({ hostNetwork }) => hostNetwork),
    clusterIps: services.flatMap(({ clusterIps }) => clusterIps),
  };
}

/** Its port is its Service's target for UDP 53, or else any UDP port that it declares. */
function dnsPodOf(context: LintContext, template: PodTemplate): DnsPod {
  const { namespace, labels } = template;
  const services = context.cluster.content.services.filter(
    (one) =>
      one.namespace === namespace.name && !one.headless && one.selector && selects(one.selector, labels),
  );
  const served = services.flatMap(({ ports }) =>
    ports.filter(({ protocol, port }) => protocol === 'UDP' && port === DNS_PORT),
  );
  const targets = served.flatMap((port) => targetPortOn(port, template.ports) ?? []);
  const declared = template.ports.filter(({ protocol }) => protocol === 'UDP').map(({ port }) => port);
  const ports = (targets.length > 0 ? targets : declared).sort((a, b) => a - b);
  if (context.isImplied(template)) {
    const names = served.flatMap(({ target }) => (typeof target === 'string' ? [target] : []));
    return assumedPod(namespace, labels, ports.length > 0 ? ports : USUAL_PORTS, names);
  }
  const usual = USUAL_PODS.find((one) => one.namespace === namespace.name)?.port ?? DNS_PORT;
  return { template, ports: ports.length > 0 ? ports : [usual] };
}

function usualPods({ cluster }: LintContext): DnsPod[] {
  return USUAL_PODS.map(({ namespace, label }) =>
    assumedPod(cluster.content.namespaces.get(namespace) ?? makeNamespace(namespace), label, USUAL_PORTS, []),
  );
}

/** A DNS pod with no manifest. Its port has the usual names, and any that its Service uses. */
function assumedPod(
  known: Namespace,
  labels: Labels,
  ports: readonly number[],
  names: readonly string[],
): DnsPod {
  // Many clusters label their namespaces with `name` by hand.
  const namespace = known.declared ? known : makeNamespace(known.name, [...known.labels, 'name', known.name]);
  const [port = DNS_PORT] = ports;
  const declared = ['dns', 'dns-udp', ...names].map(
    (name): PodPort => ({ name, protocol: 'UDP', port, sidecar: false }),
  );
  return { template: makePodTemplate(namespace, labels, declared, false), ports, accounts: USUAL_ACCOUNTS };
}

export const linkLocal = /* @__PURE__ */ lazy(() => AddressSet.from('169.254.0.0/16'));
export const commonPodRange = /* @__PURE__ */ lazy(() => AddressSet.from('10.0.0.0/8'));
export const privateRanges = /* @__PURE__ */ lazy(() =>
  AddressSet.from([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '100.64.0.0/10',
    '169.254.0.0/16',
    'fc00::/7',
  ]),
);
