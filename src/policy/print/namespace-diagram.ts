import { compareText, getOrCreate } from '../../internal/data/collections.js';
import { type PortSet, uniteAllPorts } from '../model/port-set.js';
import { type Box, type BoxPair, type Diagram, makeDiagram } from './diagram.js';
import { keyPartsOf, type Link, type LinkEndpoint } from './links.js';
import { memoize } from './memoize.js';

/** A namespace, or a named endpoint that is in none, such as a domain name. */
interface Group {
  readonly name: string;
  readonly isNamespace: boolean;
  endpoints: number;
  links: number;
}

/** How many groups get a box of their own, in each try. */
const GROUPS_SHOWN = [30, 20, 15, 10, 7, 5, 3, 0];

/**
 * Diagrams with a box for each namespace, from the most detailed to the least. The namespaces with the fewest
 * links share a box. The last diagram has at most four boxes.
 */
export function* namespaceDiagrams(links: readonly Link[], prefixes: readonly string[]): Generator<Diagram> {
  const groupsByEndpoint = groupEndpoints(links);
  const groups = [...new Set(groupsByEndpoint.values())].sort(
    (a, b) =>
      b.links - a.links || compareText(a.name, b.name) || Number(b.isNamespace) - Number(a.isNamespace),
  );
  const captions = { prefixes, self: 'within', everyone: 'every namespace shown' };
  for (const shown of new Set(
    GROUPS_SHOWN.map((most) => (most + 1 < groups.length ? most : groups.length)).concat(0),
  )) {
    const boxesByGroup = makeBoxes(groups, shown);
    // Outside addresses have a box at each side, so that arrows run one way and cross less.
    const outsideBox = memoize((_side: string): Box => ({ lines: ['outside addresses'], isInside: false }));
    const pairs = mergeLinks(links, (endpoint, side) =>
      typeof endpoint === 'string'
        ? (boxesByGroup.get(groupsByEndpoint.get(endpoint) as Group) as Box)
        : outsideBox(side),
    );
    const note = ['Workloads are grouped by namespace.', 'An arrow has the ports of all its pairs together.'];
    yield { ...makeDiagram(pairs, captions), note };
  }
}

function groupEndpoints(links: readonly Link[]): Map<string, Group> {
  const groupsByEndpoint = new Map<string, Group>();
  const namespaceGroup = memoize(
    (name: string): Group => ({ name, isNamespace: true, endpoints: 0, links: 0 }),
  );
  const addEndpoint = (name: string): Group => {
    const namespace = keyPartsOf(name)?.namespace;
    const group = namespace
      ? namespaceGroup(namespace)
      : { name, isNamespace: false, endpoints: 0, links: 0 };
    group.endpoints++;
    return group;
  };
  for (const { from, to } of links) {
    if (typeof from === 'string') getOrCreate(groupsByEndpoint, from, addEndpoint).links++;
    if (typeof to === 'string') getOrCreate(groupsByEndpoint, to, addEndpoint).links++;
  }
  return groupsByEndpoint;
}

/** A box for each of the first groups, one for the other namespaces, and one for the other endpoints. */
function makeBoxes(groups: readonly Group[], shown: number): Map<Group, Box> {
  const boxes = new Map<Group, Box>();
  for (const group of groups.slice(0, shown))
    boxes.set(group, makeBox(group.name, [group], group.isNamespace));
  for (const isNamespace of [true, false]) {
    const others = groups.slice(shown).filter((group) => group.isNamespace === isNamespace);
    const title = count(others.length, isNamespace ? 'other namespace' : 'other endpoint');
    const box = makeBox(title, others, isNamespace);
    for (const group of others) boxes.set(group, box);
  }
  return boxes;
}

function makeBox(title: string, groups: readonly Group[], isInside: boolean): Box {
  const workloads = groups.reduce((total, { endpoints }) => total + endpoints, 0);
  return { lines: isInside ? [title, count(workloads, 'workload')] : [title], isInside };
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** One pair for all links between two boxes, with the union of their ports. */
function mergeLinks(
  links: readonly Link[],
  boxOf: (endpoint: LinkEndpoint, side: 'from' | 'to') => Box,
): BoxPair[] {
  type PortsByBox = Map<Box, Set<readonly PortSet[]>>;
  const bySource = new Map<Box, PortsByBox>();
  for (const { from, to, ports } of links) {
    const byDestination = getOrCreate(bySource, boxOf(from, 'from'), (): PortsByBox => new Map());
    getOrCreate(byDestination, boxOf(to, 'to'), () => new Set<readonly PortSet[]>()).add(ports);
  }
  return [...bySource].flatMap(([from, byDestination]) =>
    [...byDestination].map(([to, distinct]) => {
      const rows = [...distinct];
      const ports = (rows[0] ?? []).map((_, column) =>
        uniteAllPorts(rows.map((row) => row[column] as PortSet)),
      );
      return { from, to, ports };
    }),
  );
}
