import type { InputProblem } from '../core/errors.js';
import { append } from '../internal/collections.js';
import { NAMESPACE_NAME_LABEL } from '../internal/label-list.js';
import { makeRequirement, makeSelector } from '../labels/selector.js';
import {
  type End,
  makeEnd,
  makeNamespace,
  makeProfile,
  type Namespace,
  nameOf,
  type Profile,
} from './ends.js';
import { allowedBySide, type Trace } from './evaluate.js';
import type { Policy } from './policy.js';
import { portRange } from './port-set.js';
import { printSome } from './print-peer.js';
import { DEFAULT_READING, sideOf } from './side.js';
import type { Survey } from './survey.js';

/** Where clusters run their DNS, and the port on its pods. */
const RESOLVERS = [
  { namespace: 'kube-system', label: ['k8s-app', 'kube-dns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'coredns'], port: 53 },
  { namespace: 'kube-system', label: ['k8s-app', 'node-local-dns'], port: 53 },
  { namespace: 'openshift-dns', label: ['dns.operator.openshift.io/daemonset-dns', 'default'], port: 5353 },
] as const;

interface Resolver {
  readonly end: End;
  readonly port: number;
}

/**
 * Pods whose egress is closed to the cluster's DNS. One that may send nothing at all needs no names, so it
 * counts only if DNS was forgotten for its whole namespace.
 */
export function lintDns(survey: Survey): InputProblem[] {
  const { cluster } = survey;
  if (!survey.policies.some(({ egress, isolates }) => egress.length > 0 || isolates.includes('egress')))
    return [];
  const resolvers = findResolvers(survey);
  const blockersByProfile = new Map<Profile, Policy>();
  const resolving = new Set<Namespace>();
  for (const profile of cluster.content.profiles) {
    if (profile.hostNetwork) continue;
    const blocker = findBlocker(survey, profile, resolvers);
    if (blocker) blockersByProfile.set(profile, blocker);
    else resolving.add(profile.namespace);
  }

  const victimsByPolicy = new Map<Policy, string[]>();
  const isResolver = new Set(resolvers.map(({ end }) => end.profile));
  for (const member of cluster.content.workloads.concat(cluster.content.pods)) {
    const { profile, finished } = member;
    const blocker = blockersByProfile.get(profile);
    if (blocker === undefined || finished || isResolver.has(profile)) continue;
    const sendsNothing = blocker.tier === 'namespace' && !hasEgressRule(survey, profile);
    if (!sendsNothing || !resolving.has(profile.namespace)) append(victimsByPolicy, blocker, nameOf(member));
  }
  return [...victimsByPolicy].map(([{ key }, victims]) => ({
    code: 'dns-blocked',
    object: key,
    path: 'spec.egress',
    message: `cuts off cluster DNS for ${printSome(victims.sort())}; allow UDP and TCP 53 to the DNS pods`,
  }));
}

function hasEgressRule({ cluster }: Survey, profile: Profile): boolean {
  return cluster.stackOf({ profile }, 'egress').namespace.some(({ egress }) => egress.length > 0);
}

/** The DNS pods among the resources or, if there are none, those that a cluster may be expected to have. */
function findResolvers(survey: Survey): Resolver[] {
  const { namespaces } = survey.cluster.content;
  const given = RESOLVERS.flatMap(({ namespace, label: [key, value], port }) => {
    const pods = makeSelector([makeRequirement(key, 'In', [value])]);
    const profiles = namespaces.has(namespace) ? survey.profilesOf({ namespaces: namespace, pods }) : [];
    return profiles.map((profile) => {
      const declared = profile.ports.find(({ name, protocol }) => name === 'dns' && protocol === 'UDP');
      return { end: makeEnd('', profile, undefined), port: declared?.port ?? port };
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
  { cluster }: Survey,
  profile: Profile,
  resolvers: readonly Resolver[],
): Policy | undefined {
  const source = makeEnd('', profile, undefined);
  let blocker: Policy | undefined;
  for (const { end, port } of resolvers) {
    // A block that allows the port may hold the resolver, or a cache on the node.
    const reading = { ...DEFAULT_READING, unknownAddressIn: ['allow'] as const };
    const trace: Trace = { tier: 'default', matches: [], exemption: undefined };
    if (
      allowedBySide(
        sideOf({ cluster, reading }, 'egress', source, end, 'ipv4'),
        portRange('UDP', port, port),
        trace,
      ).length > 0
    ) {
      return undefined;
    }
    const isolating = cluster.stackOf(source, 'egress').namespace;
    blocker ??=
      trace.tier === 'namespace'
        ? (isolating.find(({ egress }) => egress.length > 0) ?? isolating[0])
        : trace.matches.at(-1)?.policy;
  }
  return blocker;
}
