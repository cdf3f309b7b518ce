// A naive evaluator of network policies: one port at a time, straight from the objects, with no index.
// It shares no code with the library, and takes only valid objects in the forms of policy-clusters.ts.
import type { PolicyOptions } from '../../src/policy/index.js';

interface End {
  object?: any;
  namespace?: string;
  labels: Record<string, string>;
  ports: any[];
  hostNetwork: boolean;
  ips: string[];
  nodeName?: string;
  host?: string;
}

export interface OracleQuery {
  from: string;
  to: string | { host: string };
  port: number;
  protocol: string;
}

const familyOf = (ip: string) => (ip.includes(':') ? 6 : 4);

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

function inCidr(cidr: string, ip: string): boolean {
  const [base = '', length] = cidr.split('/');
  return familyOf(base) === familyOf(ip) && bitsOf(ip).startsWith(bitsOf(base).slice(0, Number(length)));
}

function selects(selector: any, labels: Record<string, string>): boolean {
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

export function createOracle(objects: readonly any[], options: PolicyOptions = {}) {
  const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
  const nodeIps = (node: any): string[] => node?.status.addresses.map(({ address }: any) => address) ?? [];
  const ipsOfNode = (name?: string) => nodeIps(ofKind('Node').find((node) => node.metadata.name === name));
  const namespaceLabels = (name = '') => ({
    ...ofKind('Namespace').find((namespace) => namespace.metadata.name === name)?.metadata.labels,
    'kubernetes.io/metadata.name': name,
  });

  const members = [...ofKind('Pod'), ...ofKind('Deployment')].map((object): End => {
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
      ports: [...spec.containers, ...sidecars].flatMap(({ ports }) => ports ?? []),
      hostNetwork: spec.hostNetwork === true,
      ips: isLive ? ips : [],
      nodeName: isLive ? spec.nodeName : undefined,
    };
  });

  function resolve(endpoint: OracleQuery['to']): End {
    const outside = { labels: {}, ports: [], hostNetwork: false };
    if (typeof endpoint !== 'string') return { ...outside, ips: [], host: endpoint.host };
    const named = members.find(
      ({ object: { kind, metadata } }) => `${kind}/${metadata.namespace}/${metadata.name}` === endpoint,
    );
    const owner = members.find(({ ips, hostNetwork }) => !hostNetwork && ips.includes(endpoint));
    return named ?? { ...(owner ?? outside), ips: [endpoint] };
  }

  const isPod = (end: End) => end.object !== undefined && (!end.hostNetwork || options.hostNetwork === 'pod');

  function adminSelects({ namespaces, pods }: any, end: End): boolean {
    if (end.object === undefined || end.hostNetwork) return false;
    return (
      selects(namespaces ?? pods.namespaceSelector, namespaceLabels(end.namespace)) &&
      selects(pods?.podSelector, end.labels)
    );
  }

  function side(
    direction: 'ingress' | 'egress',
    from: End,
    to: End,
    family: number,
    { port, protocol }: OracleQuery,
  ) {
    const [subject, peer] = direction === 'ingress' ? [to, from] : [from, to];
    const field = direction === 'ingress' ? 'from' : 'to';
    if (!isPod(subject) || (subject.object === peer.object && subject.object.kind === 'Pod')) {
      return { allowed: true, tier: 'default' };
    }
    const ip = peer.ips.find((one) => familyOf(one) === family) ?? peer.ips[0];
    const inBlock = ({ cidr, except = [] }: any) =>
      ip === undefined
        ? except.length === 0 && cidr === (family === 4 ? '0.0.0.0/0' : '::/0')
        : inCidr(cidr, ip) && !except.some((hole: string) => inCidr(hole, ip));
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
      if (!one.nodes) return adminSelects(one, peer);
      if (peer.hostNetwork && Object.keys(one.nodes).length === 0) return true;
      return ofKind('Node').some(
        (node) => selects(one.nodes, node.metadata.labels) && nodeIps(node).includes(ip ?? ''),
      );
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
    const tryTier = (tier: string, policies: any[]) => {
      const rank = ({ spec }: any) => spec.priority ?? 5000;
      for (const policy of policies.sort(
        (a, b) => rank(a) - rank(b) || (a.metadata.name < b.metadata.name ? -1 : 1),
      )) {
        if (!adminSelects(policy.spec.subject, subject)) continue;
        for (const rule of policy.spec[direction] ?? []) {
          if (!rule[field].some(adminPeer) || (rule.ports ?? rule.protocols)?.some(adminPort) === false)
            continue;
          return rule.action === 'Pass' ? undefined : { allowed: rule.action !== 'Deny', tier };
        }
      }
      return undefined;
    };
    const inTier = (tier: string) => ofKind('ClusterNetworkPolicy').filter(({ spec }) => spec.tier === tier);
    const admin = tryTier('admin', [...ofKind('AdminNetworkPolicy'), ...inTier('Admin')]);
    if (admin) return admin;

    const isolating = ofKind('NetworkPolicy').filter(({ metadata, spec }) => {
      const types = spec.policyTypes?.length
        ? spec.policyTypes
        : ['Ingress', spec.egress?.length ? 'Egress' : ''];
      const isListed = types.some((type: string) => type.toLowerCase() === direction);
      return (
        isListed && metadata.namespace === subject.namespace && selects(spec.podSelector, subject.labels)
      );
    });
    if (isolating.length === 0) {
      return (
        tryTier('baseline', [...ofKind('BaselineAdminNetworkPolicy'), ...inTier('Baseline')]) ?? {
          allowed: true,
          tier: 'default',
        }
      );
    }
    const isOnNode =
      subject.nodeName &&
      (peer.nodeName === subject.nodeName || ipsOfNode(subject.nodeName).includes(ip ?? ''));
    if (direction === 'ingress' && !isPod(peer) && isOnNode) return { allowed: true, tier: 'default' };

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
    const allowed = isolating
      .flatMap(({ spec }) => spec[direction] ?? [])
      .some(
        (rule) =>
          (!rule[field]?.length || rule[field].some(matchesPeer)) &&
          (!rule.ports?.length || rule.ports.some(matchesPort)),
      );
    return { allowed, tier: 'namespace' };
  }

  return (query: OracleQuery) => {
    const from = resolve(query.from);
    const to = resolve(query.to);
    const has = (family: number) => (end: End) => end.ips.some((ip) => familyOf(ip) === family);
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
