// A naive evaluator of network policies: one port at a time, straight from the objects, with no index.
// It shares no code with the library, and takes only valid objects in the forms of policy-clusters.ts.
import type { PolicyOptions } from '../../src/policy/index.js';

export interface OracleEnd {
  object?: any;
  namespace?: string;
  labels: Record<string, string>;
  ports: any[];
  hostNetwork: boolean;
  ips: string[];
  nodeName?: string;
  serviceAccount?: string;
  host?: string;
}

export interface OracleQuery {
  from: string;
  to: string | { host: string };
  port: number;
  protocol: string;
}

export const familyOf = (ip: string) => (ip.includes(':') ? 6 : 4);

/** Takes dotted IPv4, `::` and `fd00::x`. */
function bitsOf(ip: string): string {
  if (familyOf(ip) === 4)
    return ip
      .split('.')
      .map((octet) => Number(octet).toString(2).padStart(8, '0'))
      .join('');
  const [high = 0, low = 0] = ip.split('::').map((part) => Number.parseInt(part || '0', 16));
  return high.toString(2).padStart(16, '0') + low.toString(2).padStart(112, '0');
}

export function inCidr(cidr: string, ip: string): boolean {
  const [base = '', length] = cidr.split('/');
  return familyOf(base) === familyOf(ip) && bitsOf(ip).startsWith(bitsOf(base).slice(0, Number(length)));
}

export function selects(selector: any, labels: Record<string, string>): boolean {
  const holds = ({ key, operator, values }: any) =>
    ({
      In: values?.includes(labels[key]),
      NotIn: !values?.includes(labels[key]),
      Exists: key in labels,
      DoesNotExist: !(key in labels),
    })[operator as string];
  return (
    Object.entries(selector?.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector?.matchExpressions ?? []).every(holds)
  );
}

/** One side of one connection, and what Kubernetes' own kinds say about it. */
export interface OracleSide {
  objects: readonly any[];
  direction: 'ingress' | 'egress';
  from: OracleEnd;
  to: OracleEnd;
  /** The pod whose side it is, and the other end. */
  subject: OracleEnd;
  peer: OracleEnd;
  family: number;
  port: number;
  protocol: string;
  /** Every pod and workload. */
  members: OracleEnd[];
  isFromOwnNode: boolean;
  isPod(end: OracleEnd): boolean;
  /** Whether a block holds an end's address; by default the peer's. */
  inBlock(block: { cidr: string; except?: string[] }, end?: OracleEnd): boolean;
  /** Whether the destination gives the port this name. */
  isNamed(name: string, protocol?: string): boolean;
  /** Whether the peer is a node with these labels. */
  isNode(selector: object): boolean;
  matchesPort(networkPolicyPort: object): boolean;
  /** The admin or baseline policies that select the subject, in order. */
  adminPolicies(tier: 'admin' | 'baseline'): any[];
  matchesAdminRule(rule: object): boolean;
  /** The NetworkPolicies that select the subject for this direction. */
  isolating: any[];
  networkPolicyAllows(policy: object): boolean;
}

export interface OracleDecision {
  allowed: boolean;
  tier: string;
}

export const UNDECIDED: OracleDecision = { allowed: true, tier: 'default' };

/** The objects of a kind in an API group. Kubernetes' own need no `apiVersion`. */
export function ofKindIn(objects: readonly any[], kind: string, group = /^(|v1|apps\/.*|.*k8s\.io\/.*)$/) {
  return objects.filter((object) => object.kind === kind && group.test(object.apiVersion ?? ''));
}

export function namespaceLabelsIn(objects: readonly any[], name = ''): Record<string, string> {
  const given = ofKindIn(objects, 'Namespace').find(({ metadata }) => metadata.name === name);
  return { ...given?.metadata.labels, 'kubernetes.io/metadata.name': name };
}

function kubernetesSide(side: OracleSide): OracleDecision {
  const tryTier = (tier: 'admin' | 'baseline') => {
    const rules = side.adminPolicies(tier).flatMap(({ spec }) => spec[side.direction] ?? []);
    const action = rules.find(side.matchesAdminRule)?.action ?? 'Pass';
    return action === 'Pass' ? undefined : { allowed: action !== 'Deny', tier };
  };
  const admin = tryTier('admin');
  if (admin) return admin;
  if (side.isolating.length === 0) return tryTier('baseline') ?? UNDECIDED;
  if (side.isFromOwnNode) return UNDECIDED;
  return { allowed: side.isolating.some(side.networkPolicyAllows), tier: 'namespace' };
}

/** `decide` gives a plugin's decision for the side of a pod. */
export function createOracle(objects: readonly any[], options: PolicyOptions = {}, decide = kubernetesSide) {
  const ofKind = (kind: string) => ofKindIn(objects, kind);
  const nodeIps = (node: any): string[] => node?.status.addresses.map(({ address }: any) => address) ?? [];
  const ipsOfNode = (name?: string) => nodeIps(ofKind('Node').find((node) => node.metadata.name === name));
  const namespaceLabels = (name?: string) => namespaceLabelsIn(objects, name);

  const members = [...ofKind('Pod'), ...ofKind('Deployment')].map((object): OracleEnd => {
    const { metadata, spec } = object.spec.template ?? object;
    const isLive = object.kind === 'Pod' && object.status.phase !== 'Succeeded';
    const sidecars = (spec.initContainers ?? []).filter(
      ({ restartPolicy }: any) => restartPolicy === 'Always',
    );
    const ips = spec.hostNetwork ? ipsOfNode(spec.nodeName) : object.status?.podIPs.map(({ ip }: any) => ip);
    return {
      object,
      namespace: object.metadata.namespace,
      labels: metadata.labels,
      serviceAccount: spec.serviceAccountName ?? 'default',
      ports: [...spec.containers, ...sidecars].flatMap(({ ports }) => ports ?? []),
      hostNetwork: spec.hostNetwork === true,
      ips: isLive ? ips : [],
      nodeName: isLive ? spec.nodeName : undefined,
    };
  });

  function resolve(endpoint: OracleQuery['to']): OracleEnd {
    const outside = { labels: {}, ports: [], hostNetwork: false };
    if (typeof endpoint !== 'string') return { ...outside, ips: [], host: endpoint.host };
    const named = members.find(
      ({ object: { kind, metadata } }) => `${kind}/${metadata.namespace}/${metadata.name}` === endpoint,
    );
    const owner = members.find(({ ips, hostNetwork }) => !hostNetwork && ips.includes(endpoint));
    return named ?? { ...(owner ?? outside), ips: [endpoint] };
  }

  const isPod = (end: OracleEnd) =>
    end.object !== undefined && (!end.hostNetwork || options.hostNetwork === 'pod');

  function adminSelects({ namespaces, pods }: any, end: OracleEnd): boolean {
    if (end.object === undefined || end.hostNetwork) return false;
    return (
      selects(namespaces ?? pods.namespaceSelector, namespaceLabels(end.namespace)) &&
      selects(pods?.podSelector, end.labels)
    );
  }

  function side(
    direction: 'ingress' | 'egress',
    from: OracleEnd,
    to: OracleEnd,
    family: number,
    { port, protocol }: OracleQuery,
  ) {
    const [subject, peer] = direction === 'ingress' ? [to, from] : [from, to];
    const field = direction === 'ingress' ? 'from' : 'to';
    if (!isPod(subject) || (subject.object === peer.object && subject.object.kind === 'Pod')) {
      return UNDECIDED;
    }
    const ipOf = ({ ips }: OracleEnd) => ips.find((one) => familyOf(one) === family) ?? ips[0];
    const inBlock = ({ cidr, except = [] }: any, end = peer) => {
      const ip = ipOf(end);
      return ip === undefined
        ? except.length === 0 && cidr === (family === 4 ? '0.0.0.0/0' : '::/0')
        : inCidr(cidr, ip) && !except.some((hole: string) => inCidr(hole, ip));
    };
    const isNode = (selector: object) =>
      (peer.hostNetwork && Object.keys(selector).length === 0) ||
      ofKind('Node').some(
        (node) => selects(selector, node.metadata.labels) && nodeIps(node).includes(ipOf(peer) ?? ''),
      );
    const isNamed = (name: string, wanted?: string) => {
      const found =
        isPod(to) &&
        to.ports.find((one) => one.name === name && (!wanted || (one.protocol ?? 'TCP') === wanted));
      return found && found.containerPort === port && (found.protocol ?? 'TCP') === protocol;
    };

    const adminPeer = (one: any) => {
      if (one.networks) return one.networks.some((cidr: string) => inBlock({ cidr }));
      if (one.domainNames) {
        return one.domainNames.some((name: string) =>
          new RegExp(`^${name.replaceAll('.', '\\.').replace('*', '.+')}$`).test(peer.host ?? ''),
        );
      }
      return one.nodes ? isNode(one.nodes) : adminSelects(one, peer);
    };
    const adminPort = (one: any) => {
      if (one.namedPort ?? one.destinationNamedPort)
        return isNamed(one.namedPort ?? one.destinationNamedPort);
      const old = one.portNumber ?? one.portRange;
      if (old && (old.protocol ?? 'TCP') !== protocol) return false;
      const given = old ?? one[protocol.toLowerCase()]?.destinationPort;
      const { start, end } = given?.range ?? given ?? {};
      return (given?.port ?? given?.number) === port || (start <= port && port <= end);
    };
    const adminPolicies = (tier: string) => {
      const rank = ({ spec }: any) => spec.priority ?? 5000;
      return [
        ...ofKind(tier === 'admin' ? 'AdminNetworkPolicy' : 'BaselineAdminNetworkPolicy'),
        ...ofKind('ClusterNetworkPolicy').filter(({ spec }) => spec.tier.toLowerCase() === tier),
      ]
        .filter(({ spec }) => adminSelects(spec.subject, subject))
        .sort((a, b) => rank(a) - rank(b) || (a.metadata.name < b.metadata.name ? -1 : 1));
    };

    const isolating = ofKind('NetworkPolicy').filter(({ metadata, spec }) => {
      const types = spec.policyTypes?.length
        ? spec.policyTypes
        : ['Ingress', spec.egress?.length ? 'Egress' : ''];
      const isListed = types.some((type: string) => type.toLowerCase() === direction);
      return (
        isListed && metadata.namespace === subject.namespace && selects(spec.podSelector, subject.labels)
      );
    });
    const isOnNode =
      subject.nodeName !== undefined &&
      (peer.nodeName === subject.nodeName || ipsOfNode(subject.nodeName).includes(ipOf(peer) ?? ''));

    const matchesPeer = ({ ipBlock, podSelector, namespaceSelector }: any) => {
      if (ipBlock) return inBlock(ipBlock) && !(options.ipBlocks === 'outside-only' && isPod(peer));
      const isThere = namespaceSelector
        ? selects(namespaceSelector, namespaceLabels(peer.namespace))
        : peer.namespace === subject.namespace;
      return isPod(peer) && isThere && selects(podSelector, peer.labels);
    };
    const matchesPort = (one: any) => {
      if (typeof one.port === 'string') return isNamed(one.port, one.protocol ?? 'TCP');
      return (
        (one.protocol ?? 'TCP') === protocol &&
        (!one.port || (one.port <= port && port <= (one.endPort ?? one.port)))
      );
    };
    return decide({
      ...{ objects, direction, from, to, subject, peer, family, port, protocol, members },
      ...{ isPod, inBlock, isNamed, isNode, matchesPort, adminPolicies, isolating },
      isFromOwnNode: direction === 'ingress' && !isPod(peer) && isOnNode,
      matchesAdminRule: (rule: any) =>
        rule[field].some(adminPeer) && (rule.ports ?? rule.protocols)?.some(adminPort) !== false,
      networkPolicyAllows: ({ spec }: any) =>
        (spec[direction] ?? []).some(
          (rule: any) =>
            (!rule[field]?.length || rule[field].some(matchesPeer)) &&
            (!rule.ports?.length || rule.ports.some(matchesPort)),
        ),
    });
  }

  return (query: OracleQuery) => {
    const from = resolve(query.from);
    const to = resolve(query.to);
    const has = (family: number) => (end: OracleEnd) => end.ips.some((ip) => familyOf(ip) === family);
    const addressed = [from, to].filter(({ ips }) => ips.length > 0);
    const families = [4, 6].filter((family) =>
      addressed.length > 0
        ? addressed.every(has(family))
        : members.filter((end) => !end.hostNetwork).some(has(family)),
    );
    const verdicts = (families.length > 0 ? families : [4]).map((family) => {
      const egress = side('egress', from, to, family, query);
      const ingress = side('ingress', from, to, family, query);
      return { allowed: egress.allowed && ingress.allowed, egress, ingress };
    });
    return verdicts.find(({ allowed }) => allowed) ?? verdicts[0];
  };
}
