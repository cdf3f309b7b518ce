import { append } from '../../internal/data/collections.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { AddressSet } from '../../ip/internal.js';
import { makeRequirement, makeSelector } from '../../labels/internal.js';
import { allowedBySide, newTrace } from '../evaluate/evaluate.js';
import { sideOf } from '../evaluate/side.js';
import { DEFAULT_BEHAVIOUR, type PluginBehaviour } from '../model/behaviour.js';
import {
  describedPod,
  makeNamespace,
  makePodTemplate,
  type Namespace,
  nameOf,
  type PodTemplate,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Rule } from '../model/policy.js';
import { intersectPorts, portRange, subtractPorts } from '../model/port-set.js';
import { rulesOf } from '../model/stack.js';
import { printSome } from '../print/print-peer.js';
import type { LintContext } from './lint-context.js';

/** Where clusters run their DNS, and the port on its pods. */
const RESOLVERS = [
  { namespace: 'kube-system', label: ['k8s-app', 'kube-dns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'coredns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'node-local-dns'], port: 53 },
  { namespace: 'openshift-dns', label: ['dns.operator.openshift.io/daemonset-dns', 'default'], port: 5353 },
] as const;

/** The policy that denies a pod's DNS. */
interface Blocker {
  readonly policy: string;
  /** Whether the pod is isolated with no egress rule at all. */
  readonly allowsNothing: boolean;
}

interface Resolver {
  readonly endpoint: ResolvedEndpoint;
  readonly port: number;
}

/**
 * Pods whose egress to the cluster's DNS is denied. A pod with no egress rule at all needs no DNS, so it is
 * reported only if no isolated pod of its namespace can reach DNS.
 */
export function lintDns(context: LintContext): InputProblem[] {
  const { cluster } = context;
  if (
    !context.policies.some(
      (policy) =>
        policy.egress.length > 0 || policy.isolators.some(({ direction }) => direction === 'egress'),
    )
  ) {
    return [];
  }
  const resolvers = findResolvers(context);
  const blockersByTemplate = new Map<PodTemplate, Blocker>();
  const resolving = new Set<Namespace>();
  for (const template of cluster.content.templates) {
    if (template.hostNetwork) continue;
    const blocker = findBlocker(context, template, resolvers);
    if (blocker) blockersByTemplate.set(template, blocker);
    else if (cluster.stackOf({ template }, 'egress').isolatedBy.length > 0) resolving.add(template.namespace);
  }

  const blockedByPolicy = new Map<string, string[]>();
  const isResolver = new Set(resolvers.map(({ endpoint }) => endpoint.template));
  const { workloads, pods } = cluster.content;
  for (const client of [...workloads, ...pods.filter(({ finished }) => !finished)]) {
    const { template } = client;
    const blocker = blockersByTemplate.get(template);
    if (blocker === undefined || isResolver.has(template)) continue;
    if (!blocker.allowsNothing || !resolving.has(template.namespace))
      append(blockedByPolicy, blocker.policy, nameOf(client));
  }
  return [...blockedByPolicy].map(([key, blocked]) => ({
    code: 'dns-blocked',
    object: key,
    path: 'spec.egress',
    message: `cuts off cluster DNS for ${printSome(blocked.sort())}; allow UDP and TCP 53 to the DNS pods`,
  }));
}

/** The DNS pods among the resources or, if there are none, those that a cluster may be expected to have. */
function findResolvers(context: LintContext): Resolver[] {
  const { namespaces } = context.cluster.content;
  const given = RESOLVERS.flatMap(({ namespace, label: [key, value], port }) => {
    const pods = makeSelector([makeRequirement(key, 'In', [value])]);
    const templates = namespaces.has(namespace) ? context.templatesOf({ namespaces: namespace, pods }) : [];
    return templates.map((template) => {
      const declared = template.ports.find(({ name, protocol }) => name === 'dns' && protocol === 'UDP');
      return { endpoint: describedPod('', template), port: declared?.port ?? port };
    });
  });
  if (given.length > 0) return given;
  return RESOLVERS.map(({ namespace: name, label, port }) => {
    // Many clusters label their namespaces with `name` by hand.
    const known = namespaces.get(name);
    const namespace = known?.declared
      ? known
      : makeNamespace(name, [NAMESPACE_NAME_LABEL, name, 'name', name]);
    const ports = [{ name: 'dns', protocol: 'UDP', port, sidecar: false }] as const;
    return { endpoint: describedPod('', makePodTemplate(namespace, label, ports, false)), port };
  });
}

/** The policy to fix, if a pod can reach none of the resolvers. */
function findBlocker(
  { cluster }: LintContext,
  template: PodTemplate,
  resolvers: readonly Resolver[],
): Blocker | undefined {
  const source = describedPod('', template);
  const stack = cluster.stackOf(source, 'egress');
  const inBlocks = stack.usesAddresses && rulesOf(stack).some(mayHoldResolver);
  const behaviour: PluginBehaviour = { ...DEFAULT_BEHAVIOUR, unknownAddressIn: inBlocks ? ['allow'] : [] };
  let blocker: Blocker | undefined;
  for (const { endpoint, port } of resolvers) {
    const side = sideOf({ cluster, behaviour }, 'egress', source, endpoint, 'ipv4');
    const trace = newTrace();
    if (allowedBySide(side, portRange('UDP', port, port), trace).length > 0) return undefined;
    const rule = trace.matches.at(-1);
    const { rules = [], isolators = [] } = trace.tier ?? {};
    const culprit = rule?.action === 'deny' ? rule : (rules[0] ?? isolators[0]);
    blocker ??= culprit && { policy: culprit.policy, allowsNothing: rules.length === 0 };
  }
  return blocker;
}

const PRIVATE_RANGES = ['172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', '169.254.0.0/16', 'fc00::/7'];

/**
 * Whether a rule's blocks probably include a DNS server: the rule is not for all UDP ports, or its blocks are
 * private ranges. The common rule "the internet, but no private range" is neither.
 */
function mayHoldResolver({ action, ports, peers }: Rule): boolean {
  if (action !== 'allow' || intersectPorts(ports, portRange('UDP', 53, 53)).length === 0) return false;
  const singlesOutPort = subtractPorts(portRange('UDP', 1, LAST_PORT), ports).length > 0;
  return peers.some((peer) => {
    if (peer.type !== 'ipBlock' && peer.type !== 'networks') return false;
    const { addresses } = peer;
    return (
      singlesOutPort ||
      addresses.overlaps(AddressSet.from('10.0.0.0/8')) ||
      AddressSet.from(PRIVATE_RANGES).contains(addresses)
    );
  });
}
