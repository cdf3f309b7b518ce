// Antrea's decision for one side, straight from the objects. It takes only valid objects in the forms of
// antrea-clusters.ts.
import {
  namespaceLabelsIn,
  type OracleDecision,
  type OracleEnd,
  type OracleSide,
  ofKindIn,
  selects,
  UNDECIDED,
} from './policy-oracle.js';

type SelectedPod = Pick<OracleEnd, 'namespace' | 'labels' | 'serviceAccount'>;

const TIERS: Record<string, number> = {
  emergency: 50,
  securityops: 100,
  networkops: 150,
  platform: 200,
  application: 250,
  baseline: 253,
};

const antreaKind = (objects: readonly any[], kind: string) => ofKindIn(objects, kind, /^crd\.antrea\.io\//);
const named = (objects: any[], namespace: string | undefined, name: string) =>
  objects.find(({ metadata }) => metadata.namespace === namespace && metadata.name === name);

/** Whether any `appliedTo` of an Antrea policy selects a pod that is not on the host's network. */
export function antreaAppliesTo({ metadata, spec }: any, pod: SelectedPod, objects: readonly any[]): boolean {
  return [spec, ...(spec.ingress ?? []), ...(spec.egress ?? [])].some(({ appliedTo = [] }) =>
    isAppliedTo(appliedTo, metadata.namespace, pod, objects),
  );
}

function isAppliedTo(
  entries: any[],
  namespace: string | undefined,
  pod: SelectedPod,
  objects: readonly any[],
) {
  if (namespace !== undefined && namespace !== pod.namespace) return false;
  return expand(entries, namespace, objects).some((entry) => selectsPod(entry, namespace, pod, objects));
}

/** The entries, with each group replaced by its own spec or by its children's. */
function expand(entries: any[], namespace: string | undefined, objects: readonly any[]): any[] {
  const groups = antreaKind(objects, namespace ? 'Group' : 'ClusterGroup');
  const specsOf = (name: string) => [named(groups, namespace, name)?.spec ?? []].flat();
  return entries.flatMap((entry) => {
    if (!entry.group) return [entry];
    const specs = specsOf(entry.group).flatMap((spec) => spec.childGroups?.flatMap(specsOf) ?? [spec]);
    return specs.some(({ childGroups }) => childGroups) ? [] : specs;
  });
}

function selectsPod(entry: any, namespace: string | undefined, pod: SelectedPod, objects: readonly any[]) {
  const { podSelector, namespaceSelector, serviceAccount, serviceReference } = entry;
  if (entry.ipBlock || entry.ipBlocks || entry.nodeSelector || entry.fqdn) return false;
  if (serviceAccount) {
    return (
      serviceAccount.namespace === pod.namespace && serviceAccount.name === (pod.serviceAccount ?? 'default')
    );
  }
  if (serviceReference) {
    const service = named(ofKindIn(objects, 'Service'), pod.namespace, serviceReference.name);
    const matchLabels = service?.spec.selector;
    return (
      (serviceReference.namespace ?? namespace) === pod.namespace &&
      matchLabels &&
      selects({ matchLabels }, pod.labels)
    );
  }
  const isThere = namespaceSelector
    ? selects(namespaceSelector, namespaceLabelsIn(objects, pod.namespace))
    : namespace === undefined
      ? podSelector !== undefined
      : namespace === pod.namespace;
  return isThere && selects(podSelector, pod.labels);
}

export function antreaSide(side: OracleSide): OracleDecision {
  if (side.isFromOwnNode) return UNDECIDED;
  const matching = [...matchingOwnRules(side), ...matchingKubernetesRules(side)].sort(
    (a, b) => a.tier - b.tier || a.priority - b.priority || a.index - b.index || (a.key < b.key ? -1 : 1),
  );
  const decide = (tier: string, action = 'Pass') =>
    action === 'Pass' ? undefined : { allowed: action === 'Allow' || action === 'Accept', tier };
  const admin = decide('admin', matching.find(({ tier }) => tier <= 251)?.action);
  if (admin) return admin;
  if (side.isolating.length > 0)
    return { allowed: side.isolating.some(side.networkPolicyAllows), tier: 'namespace' };
  return decide('baseline', matching.find(({ tier }) => tier > 251)?.action) ?? UNDECIDED;
}

function matchingKubernetesRules(side: OracleSide) {
  return (['admin', 'baseline'] as const).flatMap((stage) =>
    side.adminPolicies(stage).flatMap(({ kind, metadata, spec }) => {
      const tier = stage === 'baseline' ? 254 : kind === 'AdminNetworkPolicy' ? 251 : 220;
      const order = { tier, priority: spec.priority ?? 5000, key: `${kind}/${metadata.name}` };
      return (spec[side.direction] ?? []).flatMap((rule: any, index: number) =>
        side.matchesAdminRule(rule) ? [{ ...order, index, action: rule.action }] : [],
      );
    }),
  );
}

function matchingOwnRules(side: OracleSide) {
  const { objects, direction, subject } = side;
  const policies = [...antreaKind(objects, 'NetworkPolicy'), ...antreaKind(objects, 'ClusterNetworkPolicy')];
  return policies.flatMap(({ kind, metadata: { namespace, name }, spec }) => {
    const tierName = (spec.tier ?? 'application').toLowerCase();
    const tier = TIERS[tierName] ?? named(antreaKind(objects, 'Tier'), undefined, tierName).spec.priority;
    const order = {
      tier,
      priority: spec.priority,
      key: [`${kind}.crd.antrea.io`, namespace ?? [], name].flat().join('/'),
    };
    return (spec[direction] ?? []).flatMap((rule: any, index: number) => {
      const peers = rule.from ?? rule.to ?? [];
      const matches =
        isAppliedTo(rule.appliedTo ?? spec.appliedTo, namespace, subject, objects) &&
        (rule.ports?.length ? rule.ports.some(side.matchesPort) : !rule.protocols?.length) &&
        (peers.length === 0 ||
          expand(peers, namespace, objects).some((peer) => matchesPeer(peer, namespace, side)));
      return matches ? [{ ...order, index, action: rule.action }] : [];
    });
  });
}

function matchesPeer(entry: any, namespace: string | undefined, side: OracleSide): boolean {
  const { objects, subject, peer } = side;
  if (entry.ipBlock || entry.ipBlocks)
    return (entry.ipBlocks ?? [entry.ipBlock]).some((block: any) => side.inBlock(block));
  if (entry.nodeSelector) return side.isNode(entry.nodeSelector);
  if (entry.fqdn) {
    const pattern = entry.fqdn.replaceAll('.', '\\.').replaceAll('*', '.*');
    return peer.host !== undefined && new RegExp(`^${pattern}$`, 'i').test(peer.host);
  }
  if (!side.isPod(peer)) return false;
  if (!entry.namespaces) return selectsPod(entry, namespace, peer, objects);
  const [ours, theirs] = [subject, peer].map((end) => namespaceLabelsIn(objects, end.namespace));
  const keys = entry.namespaces.sameLabels ?? ['kubernetes.io/metadata.name'];
  return (
    keys.every((key: string) => ours?.[key] !== undefined && ours[key] === theirs?.[key]) &&
    selects(entry.podSelector, peer.labels)
  );
}
