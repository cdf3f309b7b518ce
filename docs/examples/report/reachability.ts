import {
  type Connection,
  formatPorts,
  type PolicyDecision,
  type PolicyModel,
  type Protocol,
} from 'kube-primitives';

const PROTOCOLS: readonly Protocol[] = ['TCP', 'UDP', 'SCTP'];
const MOST_CONNECTIONS = 20_000;
const MOST_NAMES = 5;

interface Row {
  readonly from: string;
  readonly to: string;
  /** The ports, and what lets the connection in. */
  readonly entry: string;
  /** What lets it out. */
  readonly exit: string;
}

/** Each destination, then its ports and why they are open, then its sources. */
export function reachability(model: PolicyModel): string[] {
  const inCluster = new Set(model.endpoints());
  const rows: Row[] = [];
  for (const connection of model.connections()) {
    if (rows.push(rowOf(model, connection, inCluster)) === MOST_CONNECTIONS) break;
  }
  const isWhole = rows.length < MOST_CONNECTIONS;
  const rowsByEnd = new Map([
    ...(isWhole ? [...inCluster] : []).map((key): [string, Row[]] => [key, []]),
    ...groupBy(rows, ({ to }) => to),
  ]);
  const blocks = Array.from(rowsByEnd, ([to, own]) => ({ to, lines: sourcesOf(own) }));
  // Outside addresses that are reached alike share a block.
  const shared = groupBy(blocks, ({ to, lines }) => (inCluster.has(to) ? to : lines.join()));
  return [
    ...(isWhole ? [] : [`Only the first ${MOST_CONNECTIONS} connections were read.`]),
    ...[...shared.values()].flatMap((alike) => [
      `to ${listOf(alike.map(({ to }) => to))}`,
      ...(alike[0]?.lines ?? []),
    ]),
  ];
}

function sourcesOf(rows: readonly Row[]): string[] {
  if (rows.length === 0) return ['  from nothing in these manifests'];
  return [...groupBy(rows, ({ entry }) => entry)].flatMap(([entry, alike]) => [
    `  ${entry}`,
    ...Array.from(
      groupBy(alike, ({ exit }) => exit),
      ([exit, sources]) => `    from ${listOf(sources.map(({ from }) => from))}${exit}`,
    ),
  ]);
}

/** Asks about the first port of each range, and gathers the rules that decide. */
function rowOf(model: PolicyModel, { from, to, ports }: Connection, inCluster: ReadonlySet<string>): Row {
  const endpointOf = (end: string) => {
    if (inCluster.has(end)) return end;
    // The first address stands for its range, and any name for its wildcard.
    return /^([\d.]+|.*:.*?)([-/]|$)/.exec(end)?.[1] ?? { host: end.replace('*', 'any') };
  };
  const verdicts = PROTOCOLS.flatMap((protocol) =>
    ports[protocol].map(([port]) =>
      model.check({ from: endpointOf(from), to: endpointOf(to), port, protocol }),
    ),
  );
  const letIn = rulesOf(verdicts.map(({ ingress }) => ingress));
  const letOut = rulesOf(verdicts.map(({ egress }) => egress));
  const entry = `on ${formatPorts(ports)}, ${letIn ? `let in by ${letIn}` : 'with no ingress policy in the way'}`;
  return { from, to, entry, exit: letOut && `, let out by ${letOut}` };
}

function rulesOf(decisions: readonly PolicyDecision[]): string {
  return [...new Set(decisions.flatMap(({ policy, rule }) => (policy ? `${policy} ${rule}` : [])))].join(
    ' and ',
  );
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
