import { append } from '../../internal/data/collections.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { AddressSet } from '../../ip/internal.js';
import { makeRequirement, makeSelector } from '../../labels/internal.js';
import { allowedBySide, type Trace } from '../evaluate/evaluate.js';
import { DEFAULT_BEHAVIOUR, type PluginBehaviour, sideOf } from '../evaluate/side.js';
import {
  makeEnd,
  makeNamespace,
  makeProfile,
  type Namespace,
  nameOf,
  type PodTemplate,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import type { Policy, Rule } from '../model/policy.js';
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

interface Resolver {
  readonly end: ResolvedEndpoint;
  readonly port: number;
}

/**
 * Pods whose egress is closed to the cluster's DNS. One that may send nothing at all needs no names, so it
 * counts only if DNS was forgotten for every isolated pod of its namespace.
 */
export function lintDns(context: LintContext): InputProblem[] {
  const { cluster } = context;
  if (!context.policies.some((policy) => hasEgressRule(policy) || policy.isolates.includes('egress'))) {
    return [];
  }
  const resolvers = findResolvers(context);
  const blockersByProfile = new Map<PodTemplate, Policy>();
  const resolving = new Set<Namespace>();
  for (const template of cluster.content.profiles) {
    if (template.hostNetwork) continue;
    const blocker = findBlocker(context, template, resolvers);
    if (blocker) blockersByProfile.set(template, blocker);
    else if (cluster.stackOf({ template }, 'egress').namespace.length > 0) resolving.add(template.namespace);
  }

  const victimsByPolicy = new Map<Policy, string[]>();
  const isResolver = new Set(resolvers.map(({ end }) => end.template));
  for (const member of cluster.content.workloads.concat(cluster.content.pods)) {
    const { template, finished } = member;
    const blocker = blockersByProfile.get(template);
    if (blocker === undefined || finished || isResolver.has(template)) continue;
    const sendsNothing =
      blocker.tier === 'namespace' && !cluster.stackOf(member, 'egress').namespace.some(hasEgressRule);
    if (!sendsNothing || !resolving.has(template.namespace)) append(victimsByPolicy, blocker, nameOf(member));
  }
  return [...victimsByPolicy].map(([{ key }, victims]) => ({
    code: 'dns-blocked',
    object: key,
    path: 'spec.egress',
    message: `cuts off cluster DNS for ${printSome(victims.sort())}; allow UDP and TCP 53 to the DNS pods`,
  }));
}

function hasEgressRule({ egress }: Policy): boolean {
  return egress.length > 0;
}

/** The DNS pods among the resources or, if there are none, those that a cluster may be expected to have. */
function findResolvers(context: LintContext): Resolver[] {
  const { namespaces } = context.cluster.content;
  const given = RESOLVERS.flatMap(({ namespace, label: [key, value], port }) => {
    const pods = makeSelector([makeRequirement(key, 'In', [value])]);
    const profiles = namespaces.has(namespace) ? context.profilesOf({ namespaces: namespace, pods }) : [];
    return profiles.map((template) => {
      const declared = template.ports.find(({ name, protocol }) => name === 'dns' && protocol === 'UDP');
      return { end: makeEnd('', template, undefined), port: declared?.port ?? port };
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
    return { end: makeEnd('', makeProfile(namespace, label, ports, false), undefined), port };
  });
}

/** The policy to mend, if a pod can reach none of the resolvers. */
function findBlocker(
  { cluster }: LintContext,
  template: PodTemplate,
  resolvers: readonly Resolver[],
): Policy | undefined {
  const source = makeEnd('', template, undefined);
  const stack = cluster.stackOf(source, 'egress');
  const inBlocks = stack.usesAddresses && rulesOf(stack, 'egress').some(mayHoldResolver);
  const behaviour: PluginBehaviour = { ...DEFAULT_BEHAVIOUR, unknownAddressIn: inBlocks ? ['allow'] : [] };
  let blocker: Policy | undefined;
  for (const { end, port } of resolvers) {
    const side = sideOf({ cluster, behaviour }, 'egress', source, end, 'ipv4');
    const trace: Trace = { tier: 'default', matches: [], exemption: undefined };
    if (allowedBySide(side, portRange('UDP', port, port), trace).length > 0) return undefined;
    blocker ??=
      trace.tier === 'namespace'
        ? (stack.namespace.find(hasEgressRule) ?? stack.namespace[0])
        : trace.matches.at(-1)?.policy;
  }
  return blocker;
}

const PRIVATE_RANGES = ['172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', '169.254.0.0/16', 'fc00::/7'];

/**
 * Whether a rule's blocks are likely to hold a resolver: it singles out the DNS port, or they lie where
 * clusters do. "The internet, but no private range" is the common rule that does neither.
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
