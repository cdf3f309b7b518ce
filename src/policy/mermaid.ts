import { append, compareText, getOrCreate } from '../internal/collections.js';
import { printPorts } from './format-ports.js';
import { keyPartsOf, type Link, type LinkEnd, printLinkEnd, readLinks } from './links.js';
import type { Connection, ConnectionChange } from './types.js';

/** How the ports of one field of a row are drawn. */
interface Pen {
  readonly field: string;
  readonly prefix: string;
  readonly line: string;
  readonly style: string | undefined;
}

const CONNECTION_PENS: readonly Pen[] = [{ field: 'ports', prefix: '', line: '-->', style: undefined }];

// Words and dashes carry the meaning too, for readers who cannot tell the colours apart.
const DIFF_PENS: readonly Pen[] = [
  { field: 'opened', prefix: 'opens ', line: '-->', style: 'stroke:#2da44e,stroke-width:2px' },
  { field: 'closed', prefix: 'closes ', line: '-.->', style: 'stroke:#e5534b,stroke-width:2px' },
];

/**
 * Connections as the text of a Mermaid flowchart, without a code fence. Each namespace is a box, and
 * names stay text. Mermaid draws at most 500 arrows by default, so narrow the connections of a large cluster.
 *
 * @example connectionsToMermaid([]).startsWith('flowchart LR') // true
 */
export function connectionsToMermaid(connections: Iterable<Connection>): string {
  return draw(readLinks(connections, 'connections', ['ports']), CONNECTION_PENS, 'No connections');
}

/**
 * The result of `diffPolicies` as the text of a Mermaid flowchart, without a code fence. What opens is a
 * green arrow, and what closes a red dashed one.
 *
 * @example diffToMermaid([]).startsWith('flowchart LR') // true
 */
export function diffToMermaid(changes: Iterable<ConnectionChange>): string {
  return draw(readLinks(changes, 'changes', ['opened', 'closed']), DIFF_PENS, 'No connection changes');
}

function draw(links: readonly Link[], pens: readonly Pen[], textIfEmpty: string): string {
  const boxes = new Boxes();
  const loose = links.flatMap(({ from, to, ports }) =>
    pens.flatMap((pen, index): Arrow[] => {
      const set = ports[index] ?? [];
      if (set.length === 0) return [];
      return [
        {
          from: boxes.of(from, 'source'),
          to: boxes.of(to, 'destination'),
          label: pen.prefix + printPorts(set),
          pen,
        },
      ];
    }),
  );
  if (loose.length === 0) return `flowchart LR\n  empty["${textIfEmpty}"]\n`;
  // A loop is drawn badly, so what replicas allow each other is written in their box.
  for (const { from, to, label } of loose) if (from === to) from.lines.push(`to itself: ${label}`);
  const arrows = bundle(
    loose.filter(({ from, to }) => from !== to),
    boxes,
  );

  const styles = pens.flatMap((pen) => {
    const numbers = arrows.flatMap((arrow, index) => (arrow.pen === pen ? [index] : []));
    return pen.style && numbers.length > 0 ? [`linkStyle ${numbers} ${pen.style}`] : [];
  });
  const lines = boxes.print().concat(
    arrows.map(({ from, to, label, pen }) => `${from.id} ${pen.line}|"${printLabel(wrap(label))}"| ${to.id}`),
    styles,
  );
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

interface Box {
  readonly id: string;
  readonly lines: string[];
  /** None for what is outside the cluster. */
  readonly namespace: string | undefined;
}

interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label: string;
  readonly pen: Pen;
}

const MOST_CIDRS = 4;

/** The boxes of a diagram. Their ids are ours, so that no name can be taken for a keyword. */
class Boxes {
  private readonly byName = new Map<string, Box>();

  /** Outside addresses have a box at each side, so that arrows run one way and cross less. */
  of(end: LinkEnd, role: 'source' | 'destination'): Box {
    const parts = keyPartsOf(end);
    return getOrCreate(this.byName, typeof end === 'string' ? ` ${end}` : `${role} ${end}`, () => ({
      id: `n${this.byName.size}`,
      lines: parts
        ? [parts.name, ...(parts.kind === 'Deployment' ? [] : [`(${parts.kind})`])]
        : wrap(printLinkEnd(end, MOST_CIDRS)),
      namespace: parts?.namespace,
    }));
  }

  /** The box that stands for all pods and workloads, at one end of bundled arrows. */
  everyone(end: 'from' | 'to'): Box {
    const id = `n${this.byName.size}`;
    return getOrCreate(this.byName, end, () => ({
      id,
      lines: ['every workload shown'],
      namespace: undefined,
    }));
  }

  inCluster(): Box[] {
    return [...this.byName.values()].filter(({ namespace }) => namespace !== undefined);
  }

  print(): string[] {
    const outside: string[] = [];
    const byNamespace = new Map<string, string[]>();
    for (const { id, lines, namespace } of this.byName.values()) {
      if (namespace === undefined) outside.push(`${id}(["${printLabel(lines)}"])`);
      else append(byNamespace, namespace, `  ${id}["${printLabel(lines)}"]`);
    }
    const namespaces = [...byNamespace].sort(([a], [b]) => compareText(a, b));
    return outside.concat(
      namespaces.flatMap(([name, boxes], index) =>
        [`subgraph ns${index}["${printLabel([name])}"]`].concat(
          boxes,
          'end',
          `style ns${index} fill:#8881,stroke:#888`,
        ),
      ),
    );
  }
}

const FEWEST_IN_BUNDLE = 4;

/**
 * Where all the other workloads have the same arrow to a box, or it has the same to all of them, one arrow
 * says so. Without this, a pod that no policy isolates would bury the diagram.
 */
function bundle(given: readonly Arrow[], boxes: Boxes): Arrow[] {
  const workloads = boxes.inCluster().length;
  const bundled = new Set<Arrow>();
  const bundles: Arrow[] = [];
  for (const [hub, spoke] of [
    ['to', 'from'],
    ['from', 'to'],
  ] as const) {
    const fans = new Map<string, Arrow[]>();
    for (const arrow of given) {
      if (arrow[spoke].namespace !== undefined) append(fans, `${arrow[hub].id} ${arrow.label}`, arrow);
    }
    for (const fan of fans.values()) {
      const first = fan[0] as Arrow;
      const others = workloads - (first[hub].namespace === undefined ? 0 : 1);
      const isFull = new Set(fan.map((arrow) => arrow[spoke])).size === others;
      if (!isFull || fan.filter((arrow) => !bundled.has(arrow)).length < FEWEST_IN_BUNDLE) continue;
      for (const arrow of fan) bundled.add(arrow);
      bundles.push({ ...first, [spoke]: boxes.everyone(spoke) });
    }
  }
  return given.filter((arrow) => !bundled.has(arrow)).concat(bundles);
}

const LINE_LENGTH = 28;

/** Breaks a list of ports or addresses into short lines. */
function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const piece of text.split(/(?<=[,;]) | (?=except |and )/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + piece.length < LINE_LENGTH)
      lines[lines.length - 1] = `${last} ${piece}`;
    else lines.push(piece);
  }
  return lines;
}

/**
 * Mermaid looks for directives, Markdown, HTML and some keywords even inside quotes, so all but plain
 * characters are written as its entity codes. So is a space after "direction", which would start a statement.
 */
function printLabel(lines: readonly string[]): string {
  const escapeLine = (line: string): string =>
    line.replace(/[^A-Za-z0-9 ,./-]|(?<=direction) |^[ -]/gu, (character) => `#${character.codePointAt(0)};`);
  return lines.map(escapeLine).join('<br>') || '#32;';
}
