import { append, compareText } from '../../internal/data/collections.js';
import type { Connection, ConnectionChange } from '../model/types.js';
import { type Box, type Diagram, wrap } from './diagram.js';
import { type Link, readLinks } from './links.js';
import { namespaceDiagrams } from './namespace-diagram.js';
import { workloadDiagram } from './workload-diagram.js';

/** How one of a row's sets of ports is drawn. */
interface ArrowStyle {
  readonly prefix: string;
  readonly line: string;
  readonly style: string | undefined;
}

const CONNECTION_STYLES: readonly ArrowStyle[] = [{ prefix: '', line: '-->', style: undefined }];

// Words and dashes carry the meaning too, for readers who cannot tell the colours apart.
const DIFF_STYLES: readonly ArrowStyle[] = [
  { prefix: 'opens ', line: '-->', style: 'stroke:#2da44e,stroke-width:2px' },
  { prefix: 'closes ', line: '-.->', style: 'stroke:#e5534b,stroke-width:2px' },
];

/**
 * Connections as the text of a Mermaid flowchart, without a code fence. Each namespace is a frame, and
 * names stay text. If there is too much to read, workloads are grouped by namespace, and the diagram says so.
 * It always stays within Mermaid's default limits.
 *
 * @example connectionsToMermaid([]).startsWith('flowchart LR') // true
 */
export function connectionsToMermaid(connections: Iterable<Connection>): string {
  return draw(readLinks(connections, 'connections', ['ports']), CONNECTION_STYLES, 'No connections');
}

/**
 * The result of `diffPolicies` as the text of a Mermaid flowchart, without a code fence. What opens is a
 * green arrow, and what closes a red dashed one. A large diff is grouped as in `connectionsToMermaid`.
 *
 * @example diffToMermaid([]).startsWith('flowchart LR') // true
 */
export function diffToMermaid(changes: Iterable<ConnectionChange>): string {
  return draw(readLinks(changes, 'changes', ['opened', 'closed']), DIFF_STYLES, 'No connection changes');
}

/** More arrows than this are hard to follow. Mermaid refuses over 500. */
const MOST_ARROWS = 120;
/** Mermaid's default `maxTextSize`. */
const MOST_CHARACTERS = 50_000;

/** The most detailed diagram that is within the limits. */
function draw(links: readonly Link[], styles: readonly ArrowStyle[], textIfEmpty: string): string {
  const drawn = links.filter(({ ports }) => ports.some((set) => set.length > 0));
  let text = `flowchart LR\n  empty["${textIfEmpty}"]\n`;
  for (const diagram of drawn.length === 0 ? [] : diagramsOf(drawn, styles)) {
    if (diagram.arrows.length > MOST_ARROWS) continue;
    text = printDiagram(diagram, styles);
    if (text.length <= MOST_CHARACTERS) break;
  }
  return text;
}

function* diagramsOf(links: readonly Link[], styles: readonly ArrowStyle[]): Generator<Diagram> {
  const prefixes = styles.map(({ prefix }) => prefix);
  const detailed = workloadDiagram(links, prefixes);
  if (detailed) yield detailed;
  yield* namespaceDiagrams(links, prefixes);
}

function printDiagram({ boxes, arrows, note }: Diagram, styles: readonly ArrowStyle[]): string {
  // The ids are ours, so that no name can be taken for a keyword.
  const ids = new Map(boxes.map((box, index) => [box, `n${index}`]));
  const statements = printBoxes(ids).concat(
    note ? [`note["${printLabel(note)}"]`, 'style note fill:none,stroke:none'] : [],
    arrows.map(
      ({ from, to, label, column }) =>
        `${ids.get(from)} ${styles[column]?.line}|"${printLabel(wrap(label))}"| ${ids.get(to)}`,
    ),
    styles.flatMap(({ style }, column) => {
      const numbers = arrows.flatMap((arrow, index) => (arrow.column === column ? [index] : []));
      return style && numbers.length > 0 ? [`linkStyle ${numbers} ${style}`] : [];
    }),
  );
  return `flowchart LR\n${statements.map((statement) => `  ${statement}\n`).join('')}`;
}

function printBoxes(ids: ReadonlyMap<Box, string>): string[] {
  const unframed: string[] = [];
  const byNamespace = new Map<string, string[]>();
  for (const [{ lines, isInside, frame }, id] of ids) {
    const box = isInside ? `${id}["${printLabel(lines)}"]` : `${id}(["${printLabel(lines)}"])`;
    if (frame === undefined) unframed.push(box);
    else append(byNamespace, frame, `  ${box}`);
  }
  const subgraphs = [...byNamespace]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([name, inside], index) => {
      // A translucent grey suits a light page and a dark one.
      const style = `style ns${index} fill:#8881,stroke:#888`;
      return [`subgraph ns${index}["${printLabel([name])}"]`].concat(inside, 'end', style);
    });
  return unframed.concat(subgraphs);
}

/**
 * Mermaid looks for directives, Markdown, HTML and some keywords even inside quotes, so all but plain
 * characters are written as its entity codes. So is a space after "direction", a keyword.
 */
function printLabel(lines: readonly string[]): string {
  const escapeLine = (line: string): string =>
    line.replace(/[^A-Za-z0-9 ,./-]|(?<=direction) |^[ -]/gu, (character) => `#${character.codePointAt(0)};`);
  return lines.map(escapeLine).join('<br>') || '#32;';
}
