import { append, getOrCreate } from '../../internal/data/collections.js';
import type { PortSet } from '../model/port-set.js';
import { printPorts } from './format-ports.js';

/** The boxes and arrows to draw, independent of Mermaid's syntax. */
export interface Diagram {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
  /** Lines that say what the diagram simplifies. */
  readonly note?: readonly string[];
}

export interface Box {
  readonly lines: string[];
  /** Whether it stands for pods. */
  readonly isInside: boolean;
  /** The namespace in whose frame it is drawn. */
  readonly frame?: string | undefined;
}

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label: string;
  /** Which of a link's sets of ports it shows. */
  readonly column: number;
}

/** Two boxes, and a set of ports for each column: the open ones, or the opened and the closed. */
export interface BoxPair {
  readonly from: Box;
  readonly to: Box;
  readonly ports: readonly PortSet[];
}

export interface Captions {
  /** For each column, the words before its ports. */
  readonly prefixes: readonly string[];
  /** What a box calls its connections to itself. */
  readonly self: string;
  /** The box that stands for all others inside the cluster. */
  readonly everyone: string;
}

/** One arrow for each pair and column, with as few arrows as will say the same. */
export function makeDiagram(pairs: readonly BoxPair[], { prefixes, self, everyone }: Captions): Diagram {
  const boxes = new Set<Box>();
  const single: Arrow[] = [];
  for (const { from, to, ports } of pairs) {
    for (const [column, set] of ports.entries()) {
      if (set.length === 0) continue;
      boxes.add(from).add(to);
      const label = `${prefixes[column]}${printPorts(set)}`;
      // A loop is drawn badly, so it is written in the box.
      if (from === to) from.lines.push(`${self}: ${abridge(label)}`);
      else single.push({ from, to, label, column });
    }
  }
  const arrows = bundle(single, [...boxes].filter(({ isInside }) => isInside).length, everyone);
  const connected = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  return {
    boxes: [...connected, ...gather([...boxes].filter((box) => !connected.has(box)))],
    arrows: arrows.map((arrow) => ({ ...arrow, label: abridge(arrow.label) })),
  };
}

const FEWEST_IN_BUNDLE = 4;
const SHARED_AND_OTHER_ENDS = [
  ['to', 'from'],
  ['from', 'to'],
] as const;

/**
 * If every other box inside the cluster has the same arrow to a box, or from it, those arrows become one.
 * Otherwise a pod that no policy isolates would have an arrow from every box.
 */
function bundle(single: readonly Arrow[], boxesInside: number, caption: string): Arrow[] {
  const bundled = new Set<Arrow>();
  const bundles: Arrow[] = [];
  for (const [shared, other] of SHARED_AND_OTHER_ENDS) {
    const everyone: Box = { lines: [caption], isInside: false };
    const arrowsByBox = new Map<Box, Map<string, Arrow[]>>();
    for (const arrow of single) {
      if (!arrow[other].isInside) continue;
      const arrowsByLabel = getOrCreate(arrowsByBox, arrow[shared], () => new Map<string, Arrow[]>());
      append(arrowsByLabel, arrow.label, arrow);
    }
    for (const [box, arrowsByLabel] of arrowsByBox) {
      const otherBoxes = box.isInside ? boxesInside - 1 : boxesInside;
      for (const alike of arrowsByLabel.values()) {
        const fresh = alike.filter((arrow) => !bundled.has(arrow));
        const reachesAll = new Set(alike.map((arrow) => arrow[other])).size >= otherBoxes;
        if (fresh.length < FEWEST_IN_BUNDLE || !reachesAll) continue;
        for (const arrow of fresh) bundled.add(arrow);
        bundles.push({ ...(fresh[0] as Arrow), [other]: everyone });
      }
    }
  }
  return single.filter((arrow) => !bundled.has(arrow)).concat(bundles);
}

/** Merges the boxes that have no arrow into one list for each frame. */
function gather(boxes: readonly Box[]): Box[] {
  const boxesByFrame = new Map<string | undefined, Box[]>();
  for (const box of boxes) append(boxesByFrame, box.frame, box);
  return [...boxesByFrame].map(([frame, inFrame]) => ({
    lines: inFrame.map(({ lines }) => lines.join(' ')),
    isInside: inFrame.some(({ isInside }) => isInside),
    frame,
  }));
}

const MOST_PORT_RANGES = 12;

/** Keeps the first of a long list of ports, and counts the others. */
function abridge(label: string): string {
  const pieces = label.split(/(?=[,;] )/);
  if (pieces.length <= MOST_PORT_RANGES + 1) return label;
  return `${pieces.slice(0, MOST_PORT_RANGES).join('')} and ${pieces.length - MOST_PORT_RANGES} more`;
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
