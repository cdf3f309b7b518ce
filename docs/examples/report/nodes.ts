import { computeSpans, ipBlockToCidrs, ipsetEntries, objectKey, type Resources } from 'kube-primitives';

/** Spans come from pods that are on nodes, so workloads alone have none. */
export function spans(resources: Resources, options: Parameters<typeof computeSpans>[1]): string[] {
  if (!resources.pods?.some((pod) => pod.spec?.nodeName)) return [];
  return Array.from(
    computeSpans(resources, options),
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
