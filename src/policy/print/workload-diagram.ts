import { getOrCreate } from '../../internal/data/collections.js';
import { type Box, type BoxPair, type Diagram, makeDiagram, wrap } from './diagram.js';
import { keyPartsOf, type Link, type LinkEndpoint, printLinkEndpoint } from './links.js';

const MOST_BOXES = 60;
const MOST_CIDRS = 4;

/** A diagram with a box for each endpoint, or `undefined` if there are too many to read. */
export function workloadDiagram(links: readonly Link[], prefixes: readonly string[]): Diagram | undefined {
  const boxesByName = new Map<string, Box>();
  // Outside addresses have a box at each side, so that arrows run one way and cross less.
  const boxOf = (endpoint: LinkEndpoint, side: 'from' | 'to'): Box => {
    const name = typeof endpoint === 'string' ? ` ${endpoint}` : `${side} ${endpoint}`;
    return getOrCreate(boxesByName, name, () => makeBox(endpoint));
  };
  const pairs: BoxPair[] = [];
  for (const { from, to, ports } of links) {
    pairs.push({ from: boxOf(from, 'from'), to: boxOf(to, 'to'), ports });
    if (boxesByName.size > MOST_BOXES) return undefined;
  }
  return makeDiagram(pairs, { prefixes, self: 'to itself', everyone: 'every workload shown' });
}

function makeBox(endpoint: LinkEndpoint): Box {
  const parts = keyPartsOf(endpoint);
  if (parts === undefined) return { lines: wrap(printLinkEndpoint(endpoint, MOST_CIDRS)), isInside: false };
  const { kind, namespace, name } = parts;
  return { lines: kind === 'Deployment' ? [name] : [name, `(${kind})`], isInside: true, frame: namespace };
}
