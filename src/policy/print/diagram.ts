import { append, getOrCreate } from '../../internal/data/collections.js';
import { printPorts } from './format-ports.js';
import { keyPartsOf, type Link, type LinkEndpoint, printLinkEndpoint } from './links.js';

/** The boxes and arrows to draw, independent of Mermaid's syntax. */
export interface Diagram {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Box {
  readonly lines: string[];
  /** `undefined` outside the cluster. */
  readonly namespace: string | undefined;
}

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label: string;
  /** Which of its link's sets of ports it shows. */
  readonly column: number;
}

/** Boxes and arrows that stay readable. `prefixes` has the words before each of a link's sets of ports. */
export function makeDiagram(links: readonly Link[], prefixes: readonly string[]): Diagram {
  const boxesByName = new Map<string, Box>();
  // Outside addresses have a box at each side, so that arrows run one way and cross less.
  const boxOf = (endpoint: LinkEndpoint, side: 'from' | 'to'): Box =>
    getOrCreate(boxesByName, typeof endpoint === 'string' ? ` ${endpoint}` : `${side} ${endpoint}`, () =>
      makeBox(endpoint),
    );
  const single: Arrow[] = [];
  for (const link of links) {
    for (const [column, ports] of link.ports.entries()) {
      if (ports.length === 0) continue;
      const [from, to] = [boxOf(link.from, 'from'), boxOf(link.to, 'to')];
      const label = `${prefixes[column]}${printPorts(ports)}`;
      // A loop is drawn badly, so what replicas allow each other is written in their box.
      if (from === to) from.lines.push(`to itself: ${label}`);
      else single.push({ from, to, label, column });
    }
  }
  const boxes = [...boxesByName.values()];
  const arrows = bundle(single, boxes.filter(({ namespace }) => namespace !== undefined).length);
  const pointedAt = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  return { boxes: [...pointedAt].concat(gather(boxes.filter((box) => !pointedAt.has(box)))), arrows };
}

const MOST_CIDRS = 4;

function makeBox(endpoint: LinkEndpoint): Box {
  const parts = keyPartsOf(endpoint);
  if (parts === undefined)
    return { lines: wrap(printLinkEndpoint(endpoint, MOST_CIDRS)), namespace: undefined };
  const { kind, namespace, name } = parts;
  return { lines: kind === 'Deployment' ? [name] : [name, `(${kind})`], namespace };
}

const FEWEST_IN_BUNDLE = 4;
const SHARED_AND_OTHER_ENDS = [
  ['to', 'from'],
  ['from', 'to'],
] as const;

/**
 * If every other workload has the same arrow to a box, or from it, those arrows become one. Otherwise a pod
 * that no policy isolates would have an arrow from every box.
 */
function bundle(single: readonly Arrow[], workloads: number): Arrow[] {
  const bundled = new Set<Arrow>();
  const bundles: Arrow[] = [];
  for (const [shared, other] of SHARED_AND_OTHER_ENDS) {
    const everyone: Box = { lines: ['every workload shown'], namespace: undefined };
    const arrowsByBox = new Map<Box, Map<string, Arrow[]>>();
    for (const arrow of single) {
      if (arrow[other].namespace === undefined) continue;
      append(
        getOrCreate(arrowsByBox, arrow[shared], () => new Map()),
        arrow.label,
        arrow,
      );
    }
    for (const [box, arrowsByLabel] of arrowsByBox) {
      const othersCount = box.namespace === undefined ? workloads : workloads - 1;
      for (const alike of arrowsByLabel.values()) {
        const fresh = alike.filter((arrow) => !bundled.has(arrow));
        if (fresh.length < FEWEST_IN_BUNDLE || new Set(alike.map((arrow) => arrow[other])).size < othersCount)
          continue;
        for (const arrow of fresh) bundled.add(arrow);
        bundles.push({ ...(fresh[0] as Arrow), [other]: everyone });
      }
    }
  }
  return single.filter((arrow) => !bundled.has(arrow)).concat(bundles);
}

/** Merges the boxes that have no arrow into one list for each namespace. */
function gather(boxes: readonly Box[]): Box[] {
  const linesByNamespace = new Map<string | undefined, string[]>();
  for (const { namespace, lines } of boxes) append(linesByNamespace, namespace, lines.join(' '));
  return [...linesByNamespace].map(([namespace, lines]) => ({ lines, namespace }));
}

const LINE_LENGTH = 28;

/** Breaks a list of ports or addresses into short lines. */
export function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const piece of text.split(/(?<=[,;]) | (?=except |and )/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + piece.length < LINE_LENGTH)
      lines[lines.length - 1] = `${last} ${piece}`;
    else lines.push(piece);
  }
  return lines;
}
