import {
  accessToMarkdown,
  type Endpoint,
  type EndpointSet,
  type ExplainedConnection,
  explainConnections,
  exposureOf,
  formatPorts,
  type PolicyDecision,
  type PolicyModel,
  type Resources,
} from 'kube-primitives';
import { parseEndpoint, parsePort } from '../shared/cluster.js';
import { wrongUsage } from '../shared/command.js';

const MOST_CONNECTIONS = 20_000;
const MOST_NAMES = 5;

/** What --from, --to and --port ask. */
export interface Question {
  readonly from: Endpoint | undefined;
  readonly to: Endpoint | undefined;
  readonly explanation?: string;
}

/** An end or port that the model does not know is wrong usage. */
export function readQuestion(
  model: PolicyModel,
  given: { from?: string; to?: string; port?: string },
): Question | undefined {
  const [from, to] = [given.from, given.to].map((text) =>
    text === undefined ? undefined : parseEndpoint(text),
  );
  try {
    model.connections({ from, to });
    if (given.port === undefined) return from || to ? { from, to } : undefined;
    if (!from || !to) throw new Error('--port needs both --from and --to');
    return { from, to, explanation: model.explain({ from, to, ...parsePort(given.port) }) };
  } catch (error) {
    return wrongUsage((error as Error).message);
  }
}

/** Each destination, then its ports and the rule that opens them, then its sources. */
export function reachability(model: PolicyModel, question: Question | undefined): string[] {
  if (question?.explanation) return question.explanation.trimEnd().split('\n');
  const rows: ExplainedConnection[] = [];
  for (const row of explainConnections(model, { from: question?.from, to: question?.to })) {
    if (rows.push(row) === MOST_CONNECTIONS) break;
  }
  const inCluster = new Set(model.endpoints());
  if (question && rows.length === 0) return ['No port is open. With --from and --to, --port says why.'];
  const isWhole = rows.length < MOST_CONNECTIONS;
  const rowsByEnd = new Map([
    ...(isWhole && !question ? [...inCluster] : []).map((key): [string, ExplainedConnection[]] => [key, []]),
    ...groupBy(rows, ({ to }) => to),
  ]);
  const blocks = Array.from(rowsByEnd, ([to, own]) => ({ to, lines: sourcesOf(own) }));
  // Outside addresses that are reached alike share a block.
  const shared = groupBy(blocks, ({ to, lines }) => (inCluster.has(to) ? to : lines.join()));
  return [
    ...(isWhole
      ? []
      : [`Only the first ${MOST_CONNECTIONS} connections were read. --from and --to narrow them.`]),
    ...[...shared.values()].flatMap((alike) => [
      `to ${listOf(alike.map(({ to }) => to))}`,
      ...(alike[0]?.lines ?? []),
    ]),
  ];
}

/** For policies whose pods are not in the manifests. */
export function exposure(model: PolicyModel, resources: Resources, question: Question | undefined): string[] {
  const table = (pods?: EndpointSet, side?: string) => {
    const rows = exposureOf(model, pods).filter((row) => row.side === (side ?? row.side));
    return (rows.length > 0 ? accessToMarkdown(rows) : 'They allow nothing.').trimEnd().split('\n');
  };
  if (question) {
    const end = question.from && question.to ? undefined : (question.from ?? question.to);
    if (typeof end !== 'object' || !('namespace' in end)) return [];
    return table(
      { namespace: end.namespace, pods: { matchLabels: end.labels } },
      question.to ? 'ingress' : 'egress',
    );
  }
  const policies = Object.entries(resources).flatMap(([field, list]) =>
    /Policies$|vendor/.test(field) ? list : [],
  );
  if (model.endpoints().length === 0) return policies.length > 0 ? table() : [];
  const inhabited = new Set(model.endpoints().map((key) => key.split('/')[1]));
  const namespaces = new Set<string>(
    policies.flatMap(
      ({ kind, metadata }) => metadata?.namespace ?? (kind === 'NetworkPolicy' ? 'default' : []),
    ),
  );
  const empty = [...namespaces].filter((name) => !inhabited.has(name));
  return empty.length > 0 ? table({ namespaces: `kubernetes.io/metadata.name in (${empty})` }) : [];
}

function sourcesOf(rows: readonly ExplainedConnection[]): string[] {
  if (rows.length === 0) return ['  from nothing in these manifests'];
  const entryOf = ({ ports, ingress }: ExplainedConnection) =>
    `on ${formatPorts(ports)}${reasonOf(ingress, 'in') || ', with no ingress policy in the way'}${caveatsOf(ingress)}`;
  return [...groupBy(rows, entryOf)].flatMap(([entry, alike]) => [
    `  ${entry}`,
    ...Array.from(
      groupBy(alike, ({ egress }) => reasonOf(egress, 'out') + caveatsOf(egress)),
      ([exit, sources]) => `    from ${listOf(sources.map(({ from }) => from))}${exit}`,
    ),
  ]);
}

function reasonOf({ policy, rule, exemption }: PolicyDecision, direction: 'in' | 'out'): string {
  if (exemption) return `, which policies cannot block (${exemption})`;
  return policy ? `, let ${direction} by ${policy} ${rule}` : '';
}

function caveatsOf({ caveats }: PolicyDecision): string {
  return caveats.length > 0 ? ` (a cluster may differ: ${caveats.join(', ')})` : '';
}

function listOf(ends: readonly string[]): string {
  const more = ends.length > MOST_NAMES ? ` and ${ends.length - MOST_NAMES} more` : '';
  return ends.slice(0, MOST_NAMES).join(', ') + more;
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
