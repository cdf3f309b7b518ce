import { getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import type { PortMap, PortMaps, PortsInTwoMaps } from '../matrix/port-map.js';
import type { Direction } from '../model/policy.js';
import { type PortSet, toPortRanges } from '../model/port-set.js';
import type { ConnectionChange, PolicyModel } from '../model/types.js';
import { memoize } from '../print/memoize.js';
import { compiledOf } from './compiled.js';
import { comparedEndpoints } from './diff-endpoints.js';
import { Graph, type Reached } from './graph.js';
import { type Layout, layOut, type Place } from './layout.js';
import { OutsideEnds } from './outside-ends.js';
import { OutsideGraph } from './outside-graph.js';
import { type OutsideRow, outsideRows } from './outside-rows.js';
import type { PlaceMaps } from './place-maps.js';
import { nameOfRowEnd } from './rows.js';

/** The ports of one row of a diff. */
type Change = Pick<ConnectionChange, 'opened' | 'closed'>;

/**
 * What a change opens and closes, pair by pair, in the order of `connections`. Endpoints are matched by key,
 * so an added workload has all its connections opened, and a removed one has them closed. Outside
 * addresses are compared address by address, however the blocks were written. Rows with the same ports share
 * their `opened` and `closed` objects.
 *
 * @example diffPolicies(compilePolicies({}), compilePolicies({})) // []
 */
export function diffPolicies(before: PolicyModel, after: PolicyModel): ConnectionChange[] {
  const endpoints = comparedEndpoints(compiledOf(before, 'before'), compiledOf(after, 'after'));
  const [earlier, later] = layOut(endpoints) as [Layout, Layout];
  const insideChanges = diffInside(earlier, later);
  const outsideChanges = diffOutside(earlier, later);
  const changeOf = newChanges();

  const changes: ConnectionChange[] = [];
  const add = (from: string, to: string, { ports, otherPorts }: PortsInTwoMaps): void => {
    const { opened, closed } = changeOf(ports, otherPorts);
    changes.push({ from, to, opened, closed });
  };
  for (const from of later.places) {
    for (const row of insideChanges(from)) {
      if (row.place !== from || !from.name.startsWith('Pod/')) add(from.name, row.place.name, row);
    }
    for (const row of outsideChanges(from, 'egress')) add(from.name, nameOfRowEnd(row.end), row);
  }
  for (const to of later.places) {
    for (const row of outsideChanges(to, 'ingress')) add(nameOfRowEnd(row.end), to.name, row);
  }
  return changes;
}

/** Sharing the ports makes a row a tenth of the size. A first default deny can give millions of rows. */
function newChanges(): (opened: PortSet, closed: PortSet) => Change {
  const textOf = memoize<PortSet, string>(String);
  const changesByText = new Map<string, Change>();
  return (opened, closed) =>
    getOrCreate(changesByText, `${textOf(opened)} ${textOf(closed)}`, () => ({
      opened: toPortRanges(opened),
      closed: toPortRanges(closed),
    }));
}

/** Returns a function that gives what opens and what closes from a source to pods and workloads. */
function diffInside(earlier: Layout, later: Layout): (source: Place) => Reached[] {
  const { maps, split } = later;
  const [before, after] = [new Graph(earlier, earlier), new Graph(later, later)];
  const evaluate = (graph: Graph, source: Place): PlaceMaps => {
    const { sources } = graph;
    return graph.evaluate(source, sources.has(source) ? sources.present : maps.none);
  };
  return (source) => {
    const [inEarlier, inLater] = [evaluate(before, source), evaluate(after, source)];
    const touched = split === maps.none ? split : differences(maps, inEarlier, inLater);
    const [was, is] = [before.settle(inEarlier, touched), after.settle(inLater, touched)];
    return after.reachedIn(maps.subtract(is, was), maps.subtract(was, is));
  };
}

/** The ports on which any row of a source differs between the two models. */
function differences(maps: PortMaps, was: PlaceMaps, is: PlaceMaps): PortMap {
  const between = (a: PortMap, b: PortMap): PortMap => maps.unite(maps.subtract(a, b), maps.subtract(b, a));
  const ofVariants = was.variants.map((variant, index) => between(variant, is.variants[index] as PortMap));
  return maps.uniteAll([between(was.main, is.main), ...ofVariants]);
}

/** Returns a function that gives what opens and what closes between an endpoint and all that is not a pod. */
function diffOutside(earlier: Layout, later: Layout): (subject: Place, direction: Direction) => OutsideRow[] {
  // What is outside depends on the models that have the subject.
  const inBoth = outsideGraphs([earlier, later]);
  const onlyEarlier = outsideGraphs([earlier]);
  const onlyLater = outsideGraphs([later]);
  return (subject, direction) => {
    const existed = earlier.has(subject);
    const exists = later.has(subject);
    const graphs = (existed ? (exists ? inBoth : onlyEarlier) : onlyLater)(direction);
    const { maps } = (graphs[0] as OutsideGraph).ends;
    const open = graphs.map((graph) => graph.openFor(subject, maps.all));
    const was = (existed && open[0]) || maps.none;
    const is = (exists && open.at(-1)) || maps.none;
    return outsideRows(graphs, subject, maps.subtract(is, was), maps.subtract(was, is));
  };
}

function outsideGraphs(layouts: readonly Layout[]): (direction: Direction) => OutsideGraph[] {
  const ends = lazy(() => new OutsideEnds(layouts.map(({ list }) => list.context.cluster)));
  return memoize((direction) => layouts.map((layout) => new OutsideGraph(layout, ends(), direction)));
}
