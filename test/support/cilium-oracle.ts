// Cilium's decision for one side, straight from the objects. As the agent does, it gives each end one flat set of
// labels, its identity. It takes only valid objects in the forms of cilium-clusters.ts.
import {
  namespaceLabelsIn,
  type OracleDecision,
  type OracleEnd,
  type OracleSide,
  ofKindIn,
  selects,
  UNDECIDED,
} from './policy-oracle.js';

type Labels = Record<string, string>;
type SelectedPod = Pick<OracleEnd, 'namespace' | 'labels' | 'serviceAccount'>;

const NAMESPACE = 'io.kubernetes.pod.namespace';

const ciliumKind = (objects: readonly any[], kind: string) => ofKindIn(objects, kind, /^cilium\.io\//);
const specsOf = (policy: any): any[] => policy.specs ?? [policy.spec];

function identityOf(
  { namespace = '', labels, serviceAccount = 'default' }: SelectedPod,
  objects: readonly any[],
): Labels {
  const ofNamespace = Object.entries(namespaceLabelsIn(objects, namespace));
  const entries = [
    ...Object.entries(labels).filter(([key]) => key !== 'pod-template-hash'),
    ...ofNamespace.map(([key, value]) => [`io.cilium.k8s.namespace.labels.${key}`, value]),
    [NAMESPACE, namespace],
    ['io.cilium.k8s.policy.serviceaccount', serviceAccount],
    ['io.cilium.k8s.policy.cluster', 'default'],
  ];
  return Object.fromEntries(
    entries.flatMap(([key, value]) => ['', 'k8s:', 'any:'].map((source) => [source + key, value])),
  );
}

function specSelects({ endpointSelector }: any, namespace: string | undefined, identity: Labels): boolean {
  const matchLabels = {
    ...endpointSelector.matchLabels,
    ...(namespace && { [`k8s:${NAMESPACE}`]: namespace }),
  };
  return selects({ ...endpointSelector, matchLabels }, identity);
}

/** Whether a Cilium policy selects a pod that is not on the host's network. */
export function ciliumAppliesTo(policy: any, pod: SelectedPod, objects: readonly any[]): boolean {
  return specsOf(policy).some((spec) =>
    specSelects(spec, policy.metadata.namespace, identityOf(pod, objects)),
  );
}

export function ciliumSide(side: OracleSide): OracleDecision {
  const { objects, direction, subject } = side;
  const isWorld = entityOf(side) === 'world';
  const tryTier = (tier: 'admin' | 'baseline') => {
    const policies = side.adminPolicies(tier).filter(({ kind }) => kind === 'ClusterNetworkPolicy');
    const rules = policies.flatMap(({ spec }) => spec[direction] ?? []);
    const action =
      rules.map((rule) => withoutBlocks(rule, isWorld)).find(side.matchesAdminRule)?.action ?? 'Pass';
    return action === 'Pass' ? undefined : { allowed: action !== 'Deny', tier };
  };
  const admin = tryTier('admin');
  if (admin) return admin;

  const specs = [
    ...ciliumKind(objects, 'CiliumNetworkPolicy'),
    ...ciliumKind(objects, 'CiliumClusterwideNetworkPolicy'),
  ]
    .flatMap((policy) => specsOf(policy).map((spec) => ({ ...spec, namespace: policy.metadata.namespace })))
    .filter((spec) => specSelects(spec, spec.namespace, identityOf(subject, objects)));
  const anyMatches = (list: string) =>
    specs.some((spec) => spec[list]?.some((rule: any) => matchesRule(rule, spec.namespace, side)));
  if (anyMatches(`${direction}Deny`)) return { allowed: false, tier: 'namespace' };
  const networkPolicyAllows = side.isolating.some(({ spec }) =>
    spec[direction]?.some((rule: any) => {
      const kept = withoutBlocks(rule, isWorld);
      const lostEveryPeer = (rule.from ?? rule.to)?.length > 0 && (kept.from ?? kept.to).length === 0;
      return !lostEveryPeer && side.networkPolicyAllows({ spec: { [direction]: [kept] } });
    }),
  );
  if (networkPolicyAllows || anyMatches(direction)) return { allowed: true, tier: 'namespace' };

  const isolates = (spec: any) =>
    spec.enableDefaultDeny?.[direction] !== false &&
    (spec[direction]?.length || spec[`${direction}Deny`]?.length);
  if (side.isolating.length === 0 && !specs.some(isolates)) return tryTier('baseline') ?? UNDECIDED;
  return side.isFromOwnNode ? UNDECIDED : { allowed: false, tier: 'namespace' };
}

/** A rule of Kubernetes, less the peers that go by CIDR unless the other end is the world. */
function withoutBlocks(rule: any, isWorld: boolean) {
  const field = rule.from ? 'from' : 'to';
  return isWorld || !rule[field]
    ? rule
    : { ...rule, [field]: rule[field].filter((peer: any) => !peer.ipBlock && !peer.networks) };
}

function entityOf({ objects, subject, peer, isPod }: OracleSide): 'pod' | 'host' | 'remote-node' | 'world' {
  if (isPod(peer)) return 'pod';
  const hasAddress = (node: any) =>
    node.status.addresses.some(({ address }: any) => peer.ips.includes(address));
  const nodeName = peer.nodeName ?? ofKindIn(objects, 'Node').find(hasAddress)?.metadata.name;
  if (nodeName !== undefined && nodeName === subject.nodeName) return 'host';
  return nodeName !== undefined || peer.hostNetwork ? 'remote-node' : 'world';
}

function matchesRule(rule: any, namespace: string | undefined, side: OracleSide): boolean {
  const { objects, peer, port, protocol } = side;
  const matchesPort = (one: any) => {
    const anyProtocol = (one.protocol ?? 'ANY') === 'ANY';
    if (!/^\d+$/.test(one.port))
      return side.isNamed(one.port.toLowerCase(), anyProtocol ? undefined : one.protocol);
    const first = Number(one.port);
    return (
      (anyProtocol || one.protocol === protocol) &&
      (first === 0 || port === first || (first <= port && port <= one.endPort))
    );
  };
  const hasPorts = rule.toPorts?.length > 0;
  if (rule.icmps || (hasPorts && !rule.toPorts.some(({ ports }: any) => ports.some(matchesPort))))
    return false;

  const entity = entityOf(side);
  const identity = entity === 'pod' ? identityOf(peer, objects) : { [`reserved:${entity}`]: '' };
  const inBlock = (block: { cidr: string; except?: string[] }) => entity === 'world' && side.inBlock(block);
  const inNamespace = (name: string | undefined) => name === undefined || peer.namespace === name;
  const matchers: Record<string, (entry: any) => boolean> = {
    Endpoints(selector) {
      const keys = [
        ...Object.keys(selector.matchLabels ?? {}),
        ...(selector.matchExpressions ?? []).map(({ key }: any) => key),
      ];
      if (!selects(selector, identity)) return false;
      if (keys.some((key) => key.startsWith('reserved:'))) return true;
      const namesNamespace = keys.some((key) =>
        /^(k8s:|any:)?io\.(kubernetes\.pod\.namespace|cilium\.k8s\.namespace)/.test(key),
      );
      return entity === 'pod' && (namesNamespace || inNamespace(namespace));
    },
    Entities: (name) => name === 'all' || name === entity || (name === 'cluster' && entity !== 'world'),
    CIDR: (cidr) => inBlock({ cidr }),
    CIDRSet({ cidr, cidrGroupRef, cidrGroupSelector, except }) {
      const groups = ciliumKind(objects, 'CiliumCIDRGroup').filter(({ metadata }) =>
        cidrGroupSelector ? selects(cidrGroupSelector, metadata.labels) : metadata.name === cidrGroupRef,
      );
      const isOfFamily = (hole: string) => hole.includes(':') === (side.family === 6);
      // The holes of a group may be of the other family, and then take nothing from it.
      const holes = peer.ips.length > 0 ? except : except?.filter(isOfFamily);
      return (cidr ? [cidr] : groups.flatMap(({ spec }) => spec.externalCIDRs)).some((one: string) =>
        inBlock({ cidr: one, except: holes }),
      );
    },
    Services({ k8sService, k8sServiceSelector }) {
      const wanted = k8sService ?? k8sServiceSelector;
      return ofKindIn(objects, 'Service').some(({ metadata, spec }) => {
        if (
          (wanted.namespace ?? metadata.namespace) !== metadata.namespace ||
          (wanted.serviceName ?? metadata.name) !== metadata.name
        )
          return false;
        if (spec.selector)
          return (
            entity === 'pod' &&
            inNamespace(metadata.namespace) &&
            selects({ matchLabels: spec.selector }, identity)
          );
        const { subsets } = ofKindIn(objects, 'Endpoints').find((one) => one.metadata.name === metadata.name);
        return subsets.some(({ addresses }: any) =>
          addresses.some(({ ip }: any) => inBlock({ cidr: `${ip}/32` })),
        );
      });
    },
    FQDNs({ matchName, matchPattern }) {
      const name = (matchName ?? matchPattern).toLowerCase().replace(/\.$/, '');
      const pattern =
        name === '*' ? '.+' : name.replaceAll('.', '\\.').replace('**', '.+').replaceAll('*', '[^.]*');
      return new RegExp(`^${pattern}$`).test(peer.host ?? '');
    },
  };
  const prefix = side.direction === 'ingress' ? 'from' : 'to';
  const [suffix, matches] = Object.entries(matchers).find(([name]) => rule[prefix + name]) ?? [];
  const entries = rule[prefix + suffix];
  if (matches === undefined || (suffix === 'Services' && entries.length === 0)) return hasPorts;
  return entries.some(matches);
}
