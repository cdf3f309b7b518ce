import {
  computeSpans,
  ipBlockToCidrs,
  ipsetEntries,
  objectKey,
  type Resources,
  recoverListeners,
  resolveListeners,
} from 'kube-primitives';

/** Spans come from pods that are on nodes, so workloads alone have none. */
export function spans(resources: Resources): string[] {
  if (!resources.pods?.some((pod) => pod.spec?.nodeName)) return [];
  return Array.from(
    computeSpans(resources),
    ([policy, nodes]) => `${policy}: ${[...nodes].join(', ') || 'none'}`,
  );
}

export function ipsets({ networkPolicies = [] }: Resources): string[] {
  const rules = networkPolicies.flatMap((policy) => [
    ...(policy.spec?.ingress ?? []).map((rule, index) => ({
      policy,
      path: `ingress[${index}]`,
      peers: rule?.from,
    })),
    ...(policy.spec?.egress ?? []).map((rule, index) => ({
      policy,
      path: `egress[${index}]`,
      peers: rule?.to,
    })),
  ]);
  return rules.flatMap(({ policy, path, peers }) => {
    const blocks = (peers ?? []).flatMap((peer) => peer?.ipBlock ?? []);
    if (blocks.length === 0) return [];
    const { ipv4, ipv6 } = ipsetEntries(blocks);
    const entries = [...ipv4, ...ipv6].map(({ cidr, nomatch }) => {
      const note = nomatch
        ? ' nomatch'
        : cidr.endsWith('/1')
          ? ' (half of /0, which an ipset cannot hold)'
          : '';
      return `  ${cidr}${note}`;
    });
    const counts = `ipset entries: ${entries.length}, plain CIDRs: ${ipBlockToCidrs(blocks).length}`;
    return [`${objectKey(policy)} spec.${path} (${counts})`, ...entries];
  });
}

/** The specification's verdicts, and those of `keep-serving` where stored status says who was serving. */
export function listeners(resources: Resources): string[] {
  const kept = resolveListeners(resources, {
    strategy: 'keep-serving',
    previous: recoverListeners(resources),
  });
  const survivors = new Set(
    kept.filter(({ accepted }) => accepted).map(({ owner, name }) => `${owner} ${name}`),
  );
  return resolveListeners(resources).flatMap(
    ({ owner, name, protocol, port, hostname, accepted, message }) => {
      const listener = `${owner} ${name} (${[protocol, port, hostname].filter(Boolean).join(' ')})`;
      const serves = survivors.has(`${owner} ${name}`);
      const verdict = accepted ? 'serves' : 'refused';
      const otherwise =
        serves === accepted ? '' : `; under keep-serving ${serves ? 'it serves' : 'it is refused'}`;
      return [`${listener}: ${verdict}${otherwise}`, ...(message ? [`  ${message}`] : [])];
    },
  );
}
