// Calico's decision for one side, straight from the objects. As Felix does, it gives each pod and network set one
// flat set of labels. It takes only valid objects in the forms of calico-clusters.ts.
import { naiveCalicoMatch } from './naive-calico-selectors.js';
import {
  familyOf,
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

const NAME = 'projectcalico.org/name';
const NAMESPACE = 'projectcalico.org/namespace';
const ACCOUNT = 'projectcalico.org/serviceaccount';
const PROTOCOLS: Record<string, string> = { 6: 'TCP', 17: 'UDP', 132: 'SCTP' };

const calicoKind = (objects: readonly any[], kind: string) => ofKindIn(objects, kind, /projectcalico\.org\//);
const matches = (selector: string | undefined, labels: Labels) => naiveCalicoMatch(selector ?? '', labels);
const cidrOf = (net: string) => (net.includes('/') ? net : `${net}/${familyOf(net) === 4 ? 32 : 128}`);
const compare = (a: any, b: any) => (a < b ? -1 : a > b ? 1 : 0);

/** What selectors see of a pod or a network set. */
interface Selectable {
  labels: Labels;
  namespaceLabels: Labels;
  accountLabels: Labels;
}

function selectable(objects: readonly any[], { namespace, labels, serviceAccount }: SelectedPod): Selectable {
  if (namespace === undefined) return { labels, namespaceLabels: {}, accountLabels: {} };
  const namespaceLabels = { ...namespaceLabelsIn(objects, namespace), [NAME]: namespace };
  const inNamespace = { ...labels, [NAMESPACE]: namespace };
  if (serviceAccount === undefined) return { labels: inNamespace, namespaceLabels, accountLabels: {} };
  const account = ofKindIn(objects, 'ServiceAccount').find(
    ({ metadata }) => metadata.namespace === namespace && metadata.name === serviceAccount,
  );
  return {
    labels: { ...inNamespace, [ACCOUNT]: serviceAccount, 'projectcalico.org/orchestrator': 'k8s' },
    namespaceLabels,
    accountLabels: { ...account?.metadata.labels, [NAME]: serviceAccount },
  };
}

/** Whether a Calico policy selects a pod that is not on the host's network. */
export function calicoAppliesTo({ metadata, spec }: any, pod: SelectedPod, objects: readonly any[]): boolean {
  const { labels, namespaceLabels, accountLabels } = selectable(objects, {
    ...pod,
    serviceAccount: pod.serviceAccount ?? 'default',
  });
  return Boolean(
    (metadata.namespace
      ? metadata.namespace === pod.namespace
      : matches(spec.namespaceSelector, namespaceLabels)) &&
      matches(spec.selector, labels) &&
      matches(spec.serviceAccountSelector, accountLabels),
  );
}

export function calicoSide(side: OracleSide): OracleDecision {
  if (side.isFromOwnNode) return UNDECIDED;
  const tiers = [
    { name: 'kube-admin', order: 1e3, defaultAction: 'Pass' },
    { name: 'default', order: 1e6 },
    { name: 'kube-baseline', order: 1e7, defaultAction: 'Pass' },
    ...calicoKind(side.objects, 'Tier').map(({ metadata, spec }) => ({
      ...metadata,
      order: Infinity,
      ...spec,
    })),
  ].sort((a, b) => compare(a.order, b.order) || compare(a.name, b.name));
  let tier = 'admin';
  for (const { name, defaultAction = 'Deny' } of tiers) {
    if (tier === 'namespace') tier = 'baseline';
    if (name === 'default') tier = 'namespace';
    const actions = actionsIn(name, side);
    const action = actions.find((one) => one !== undefined) ?? (actions.length > 0 ? defaultAction : 'Pass');
    if (action !== 'Pass') return { allowed: action !== 'Deny', tier };
  }
  return UNDECIDED;
}

/** For each policy of a tier that governs the side, in order: the action of its first rule that matches. */
function actionsIn(tier: string, side: OracleSide): (string | undefined)[] {
  const { objects, direction } = side;
  if (tier.startsWith('kube-')) {
    const policies = side.adminPolicies(tier === 'kube-admin' ? 'admin' : 'baseline');
    return policies.map(({ spec }) => spec[direction]?.find(side.matchesAdminRule)?.action);
  }
  const own = [...calicoKind(objects, 'NetworkPolicy'), ...calicoKind(objects, 'GlobalNetworkPolicy')]
    .filter((policy) => (policy.spec.tier ?? 'default') === tier && typesOf(policy).includes(direction))
    .filter((policy) => calicoAppliesTo(policy, side.subject, objects))
    .map(({ metadata, spec }) => ({
      ...metadata,
      order: spec.order ?? Infinity,
      action: spec[direction]?.find(
        (rule: any) => rule.action !== 'Log' && matchesRule(rule, metadata.namespace, side),
      )?.action,
    }));
  const kubernetes = (tier === 'default' ? side.isolating : []).map((policy) => ({
    ...policy.metadata,
    order: 1000,
    action: side.networkPolicyAllows(policy) ? 'Allow' : undefined,
  }));
  return [...own, ...kubernetes]
    .sort(
      (a, b) =>
        compare(a.order, b.order) || compare(a.name, b.name) || compare(a.namespace ?? '', b.namespace ?? ''),
    )
    .map(({ action }) => action);
}

function typesOf({ apiVersion, spec }: any): string[] {
  if (spec.types?.length) return spec.types.map((type: string) => type.toLowerCase());
  if (apiVersion.startsWith('crd.')) return ['ingress', 'egress'];
  if (!spec.egress?.length) return ['ingress'];
  return spec.ingress?.length ? ['ingress', 'egress'] : ['egress'];
}

/** Ends that share no address family are each evaluated in the one that they have. */
function familyAt({ ips }: OracleEnd, { family }: OracleSide): number {
  const families = ips.map(familyOf);
  return families.length === 1 ? Number(families[0]) : family;
}

function matchesRule(rule: any, namespace: string | undefined, side: OracleSide): boolean {
  const { source = {}, destination = {} } = rule;
  const isProtocol = (given: string | number) => (PROTOCOLS[given] ?? given) === side.protocol;
  const isPort = (given: string | number) => {
    const [first = 0, last = first] = String(given).split(':').map(Number);
    return Number.isNaN(first)
      ? side.isNamed(String(given), side.protocol)
      : first <= side.port && side.port <= last;
  };
  return (
    (!rule.protocol || isProtocol(rule.protocol)) &&
    !(rule.notProtocol && isProtocol(rule.notProtocol)) &&
    (!rule.ipVersion || rule.ipVersion === familyAt(side.peer, side)) &&
    (!destination.ports?.length || destination.ports.some(isPort)) &&
    !destination.notPorts?.some(isPort) &&
    matchesEnd(source, side.from, namespace, side) &&
    matchesEnd(destination, side.to, namespace, side)
  );
}

function matchesEnd(entity: any, end: OracleEnd, namespace: string | undefined, side: OracleSide): boolean {
  const { objects } = side;
  const { nets, notNets, selector, notSelector, namespaceSelector, serviceAccounts, services } = entity;
  const inNets = (list: string[]) => list.some((net) => side.inBlock({ cidr: cidrOf(net) }, end));
  if (nets?.length && !inNets(nets)) return false;
  if (notNets?.length) {
    const hasFamily = notNets.some((net: string) => familyOf(net) === familyAt(end, side));
    if (!hasFamily || end.ips.length === 0 || inNets(notNets)) return false;
  }
  if (services && !isBackend(services.namespace ?? namespace, services.name, end, side)) return false;

  const sets = [...calicoKind(objects, 'NetworkSet'), ...calicoKind(objects, 'GlobalNetworkSet')];
  const candidates = [
    ...(side.isPod(end) ? [end] : []),
    ...sets.filter(({ spec }) => inNets(spec.nets)).map(({ metadata }) => metadata),
  ].map((candidate) => selectable(objects, candidate));
  const isExcluded = ({ labels }: Selectable) => notSelector && matches(notSelector, labels);
  const isPositive =
    selector || namespaceSelector || serviceAccounts?.selector || serviceAccounts?.names?.length;
  if (!isPositive && !(notSelector && namespace)) return !candidates.some(isExcluded);
  const inNamespaces = ({ labels, namespaceLabels }: Selectable) =>
    namespaceSelector
      ? matches(
          namespaceSelector.replaceAll('all()', `has(${NAME})`).replaceAll('global()', `!has(${NAME})`),
          namespaceLabels,
        )
      : namespace === undefined || labels[NAMESPACE] === namespace;
  return candidates.some(
    (one) =>
      inNamespaces(one) &&
      matches(selector, one.labels) &&
      matches(serviceAccounts?.selector, one.accountLabels) &&
      (!serviceAccounts?.names?.length || serviceAccounts.names.includes(one.labels[ACCOUNT])) &&
      !isExcluded(one),
  );
}

/** Whether an end is behind a Service. The destination must also be on one of its target ports. */
function isBackend(namespace: string, name: string, end: OracleEnd, side: OracleSide): boolean {
  const named = (kind: string) =>
    ofKindIn(side.objects, kind).find(
      ({ metadata }) => metadata.namespace === namespace && metadata.name === name,
    );
  const hasPort = (ports: any[], matches = side.matchesPort) =>
    end !== side.to ||
    ports.some(({ protocol = 'TCP', port, targetPort }) => matches({ protocol, port: targetPort ?? port }));
  const { selector, ports } = named('Service').spec;
  if (selector) {
    const isSelected = (pod: OracleEnd) =>
      pod.namespace === namespace && selects({ matchLabels: selector }, pod.labels);
    const isOnNodeOf = (pod: OracleEnd) =>
      pod.ips.some((ip) => side.inBlock({ cidr: cidrOf(ip) }, end)) &&
      hasPort(ports, ({ protocol, port }: any) => {
        const named = pod.ports.find((one) => one.name === port && (one.protocol ?? 'TCP') === protocol);
        return protocol === side.protocol && (named?.containerPort ?? port) === side.port;
      });
    return (
      (side.isPod(end) && isSelected(end) && hasPort(ports)) ||
      side.members.some((pod) => pod.hostNetwork && isSelected(pod) && isOnNodeOf(pod))
    );
  }
  return named('Endpoints').subsets.some(
    (subset: any) =>
      subset.addresses.some(({ ip }: any) => side.inBlock({ cidr: cidrOf(ip) }, end)) &&
      hasPort(subset.ports),
  );
}
