import { append, getOrCreate } from '../../internal/data/collections.js';
import { printPorts } from './format-ports.js';
import { keyPartsOf, type Link, type LinkEnd, printLinkEnd } from './links.js';

/** What to draw, in no notation yet. */
export interface Diagram {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Box {
  readonly lines: string[];
  /** None for what is outside the cluster. */
  readonly namespace: string | undefined;
}

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label: string;
  /** Which of its link's sets of ports it shows. */
  readonly pen: number;
}

/** Boxes and arrows that stay readable. `prefixes` has the words before each of a link's sets of ports. */
export function makeDiagram(links: readonly Link[], prefixes: readonly string[]): Diagram {
  const boxesByName = new Map<string, Box>();
  // Outside addresses have a box at each side, so that arrows run one way and cross less.
  const boxOf = (end: LinkEnd, side: 'from' | 'to'): Box =>
    getOrCreate(boxesByName, typeof end === 'string' ? ` ${end}` : `${side} ${end}`, () => makeBox(end));
  const loose: Arrow[] = [];
  for (const link of links) {
    for (const [pen, ports] of link.ports.entries()) {
      if (ports.length === 0) continue;
      const [from, to] = [boxOf(link.from, 'from'), boxOf(link.to, 'to')];
      const label = `${prefixes[pen]}${printPorts(ports)}`;
      // A loop is drawn badly, so what replicas allow each other is written in their box.
      if (from === to) from.lines.push(`to itself: ${label}`);
      else loose.push({ from, to, label, pen });
    }
  }
  const boxes = [...boxesByName.values()];
  const arrows = bundle(loose, boxes.filter(({ namespace }) => namespace !== undefined).length);
  const pointedAt = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  return { boxes: [...pointedAt].concat(gather(boxes.filter((box) => !pointedAt.has(box)))), arrows };
}

const MOST_CIDRS = 4;

function makeBox(end: LinkEnd): Box {
  const parts = keyPartsOf(end);
  if (parts === undefined) return { lines: wrap(printLinkEnd(end, MOST_CIDRS)), namespace: undefined };
  const { kind, namespace, name } = parts;
  return { lines: kind === 'Deployment' ? [name] : [name, `(${kind})`], namespace };
}

const FEWEST_IN_BUNDLE = 4;
const HUBS_AND_SPOKES = [
  ['to', 'from'],
  ['from', 'to'],
] as const;

/**
 * Where all the other workloads have the same arrow to a box, or it has the same to all of them, one arrow
 * says so. Without this, a pod that no policy isolates would bury the diagram.
 */
function bundle(loose: readonly Arrow[], workloads: number): Arrow[] {
  const bundled = new Set<Arrow>();
  const bundles: Arrow[] = [];
  for (const [hub, spoke] of HUBS_AND_SPOKES) {
    const everyone: Box = { lines: ['every workload shown'], namespace: undefined };
    const fansByHub = new Map<Box, Map<string, Arrow[]>>();
    for (const arrow of loose) {
      if (arrow[spoke].namespace === undefined) continue;
      append(
        getOrCreate(fansByHub, arrow[hub], () => new Map()),
        arrow.label,
        arrow,
      );
    }
    for (const [box, fans] of fansByHub) {
      const others = box.namespace === undefined ? workloads : workloads - 1;
      for (const fan of fans.values()) {
        const fresh = fan.filter((arrow) => !bundled.has(arrow));
        if (fresh.length < FEWEST_IN_BUNDLE || new Set(fan.map((arrow) => arrow[spoke])).size < others)
          continue;
        for (const arrow of fresh) bundled.add(arrow);
        bundles.push({ ...(fresh[0] as Arrow), [spoke]: everyone });
      }
    }
  }
  return loose.filter((arrow) => !bundled.has(arrow)).concat(bundles);
}

/** Boxes with no arrow of their own would only be in the way, so those of a namespace become one list. */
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
