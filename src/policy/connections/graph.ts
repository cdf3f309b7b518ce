import { append } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { PortIndex } from '../cluster/range-index.js';
import { type EvaluationContext, podOf } from '../evaluate/side.js';
import { hasPart } from '../model/peers.js';
import type { Direction } from '../model/policy.js';
import { intersectPorts, type PortSet, uniteAllPorts } from '../model/port-set.js';
import type { Stack } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { type EndpointGroup, type GroupList, Groups } from './groups.js';
import { Intersections } from './intersections.js';
import type { ListedEndpoints } from './listed-endpoints.js';
import { portSetNumbers } from './numbering.js';
import { type Opening, type OpeningLists, openingsFinder, WIDE_OPEN } from './openings.js';
import { portsBetween } from './pair-ports.js';

/** With this few candidates, it is cheaper to evaluate them than to look for fewer. */
const FEW_GROUPS = 4;

/** With this few edges, it is cheaper to try them than to index them. */
const FEW_EDGES = 8;

/** Groups at the other end of an opening, and its ports. */
interface Edge {
  readonly groups: GroupList;
  readonly ports: PortSet;
}

/** The edges of a list of openings that are the same for every subject, and the openings that are not. */
interface SharedEdges {
  readonly edges: readonly Edge[];
  readonly bySubject: readonly Opening[];
}

/**
 * Finds whom a group of endpoints can reach, without trying every other.
 *
 *     the source's egress openings → the groups that their peers name        ┐ only groups in both
 *     the lists that have the source → port → the groups that let them in    ┘ go to the evaluator
 */
export class Graph {
  readonly groups: Groups;
  private readonly openingsOf: (stack: Stack) => OpeningLists;
  private readonly portsNumber = portSetNumbers();
  private readonly egressEdges = memoize((openings: readonly Opening[]): SharedEdges => {
    const { edges, bySubject } = this.sharedEdgesOf(openings);
    return { edges: this.joinSmallEdges(edges), bySubject };
  });
  private readonly ingressEdges = lazy(() => this.findIngressEdges());
  private readonly ingressIndex = memoize((sources: GroupList) =>
    this.indexByPort(this.ingressEdges().get(sources) ?? NO_ITEMS),
  );
  private readonly intersections = new Intersections<EndpointGroup>();

  constructor(
    readonly context: EvaluationContext,
    readonly endpoints: ListedEndpoints,
  ) {
    this.groups = new Groups(context.cluster, [...endpoints.values()]);
    this.openingsOf = openingsFinder(context.cluster);
  }

  /** The groups in `scope` that `source` can reach on any of the asked ports, with those ports. */
  reachedFrom(source: EndpointGroup, scope: GroupList, asked: PortSet): Map<EndpointGroup, PortSet> {
    const reached = new Map<EndpointGroup, PortSet>();
    for (const group of this.candidatesOf(source, scope, asked)) {
      const ports = portsBetween(this.context, source.sample, group.sample, asked);
      if (ports.length > 0) reached.set(group, ports);
    }
    return reached;
  }

  private candidatesOf(source: EndpointGroup, scope: GroupList, asked: PortSet): Iterable<EndpointGroup> {
    if (source.sample.template.hostNetwork || scope.length <= FEW_GROUPS) return scope;
    const lists = new Set([this.common(scope, this.groups.onHostNetwork)]);
    for (const openings of this.openingListsOf(source, 'egress')) {
      const { edges, bySubject } = this.egressEdges(openings);
      for (const edge of edges.concat(this.edgesOf(bySubject, source))) {
        const ports = intersectPorts(edge.ports, asked);
        if (ports.length === 0) continue;
        const named = this.common(scope, edge.groups);
        const allowing = named.length > FEW_GROUPS ? this.listsAllowing(source, ports) : undefined;
        if (allowing === undefined || allowing.length >= named.length) lists.add(named);
        else for (const list of allowing) lists.add(this.common(named, list));
      }
    }
    return new Set([...lists].flat());
  }

  private listsAllowing(source: EndpointGroup, ports: PortSet): GroupList[] {
    const found: GroupList[] = [];
    for (const sources of source.lists) {
      const edges = this.ingressEdges().get(sources) ?? NO_ITEMS;
      if (edges.length > FEW_EDGES) this.ingressIndex(sources).overlapping(ports, found);
      else
        for (const edge of edges) if (intersectPorts(edge.ports, ports).length > 0) found.push(edge.groups);
    }
    return [...new Set(found)];
  }

  private common(a: GroupList, b: GroupList): GroupList {
    return a === this.groups.all ? b : b === this.groups.all ? a : this.intersections.of(a, b);
  }

  /** For each list of sources, the edges that name it, each with the groups whose ingress has that edge. */
  private findIngressEdges(): Map<GroupList, Edge[]> {
    const subjectsByOpenings = new Map<readonly Opening[], EndpointGroup[]>();
    for (const group of this.groups.all) {
      for (const openings of this.openingListsOf(group, 'ingress')) {
        if (openings.length > 0) append(subjectsByOpenings, openings, group);
      }
    }
    const bySources = new Map<GroupList, Edge[]>();
    for (const [openings, subjects] of subjectsByOpenings) {
      const { edges, bySubject } = this.sharedEdgesOf(openings);
      for (const { groups, ports } of edges) append(bySources, groups, { groups: subjects, ports });
      for (const subject of bySubject.length > 0 ? subjects : NO_ITEMS) {
        for (const { groups, ports } of this.edgesOf(bySubject, subject))
          append(bySources, groups, { groups: [subject], ports });
      }
    }
    return bySources;
  }

  private indexByPort(edges: readonly Edge[]): PortIndex<GroupList> {
    return new PortIndex(this.listsByPorts(edges).map(({ ports, lists }) => [ports, unionOf(lists)]));
  }

  private listsByPorts(edges: readonly Edge[]): { ports: PortSet; lists: GroupList[] }[] {
    const byPorts = new Map<number, Edge[]>();
    for (const edge of edges) append(byPorts, this.portsNumber(edge.ports), edge);
    return [...byPorts.values()].map((alike) => ({
      ports: (alike[0] as Edge).ports,
      lists: [...new Set(alike.map(({ groups }) => groups))],
    }));
  }

  private openingListsOf({ sample }: EndpointGroup, direction: Direction): OpeningLists {
    const { cluster, behaviour } = this.context;
    return podOf(sample, behaviour) ? this.openingsOf(cluster.stackOf(sample, direction)) : WIDE_OPEN;
  }

  private sharedEdgesOf(openings: readonly Opening[]): SharedEdges {
    const dependsOnSubject = ({ peers }: Opening): boolean =>
      peers.some((peer) => hasPart(peer, ({ type }) => type === 'sameLabels'));
    return {
      edges: this.edgesOf(openings.filter((opening) => !dependsOnSubject(opening))),
      bySubject: openings.filter(dependsOnSubject),
    };
  }

  private edgesOf(openings: readonly Opening[], subject?: EndpointGroup): Edge[] {
    const edges: Edge[] = [];
    for (const { peers, ports: numbers, portNames } of openings) {
      const ports = uniteAllPorts([numbers, ...portNames.map(({ name }) => this.groups.portsNamed(name))]);
      for (const peer of peers) {
        for (const groups of this.groups.matching(peer, subject?.sample.template.namespace))
          edges.push({ groups, ports });
      }
    }
    return edges;
  }

  /** Joins the short lists that have the same ports, so that many sources can share one intersection. */
  private joinSmallEdges(edges: readonly Edge[]): readonly Edge[] {
    if (edges.length <= FEW_GROUPS) return edges;
    return this.listsByPorts(edges).flatMap(({ ports, lists }) => {
      const isShort = ({ length }: GroupList): boolean => length <= SHORT_LIST;
      const joined = [unionOf(lists.filter(isShort)), ...lists.filter((list) => !isShort(list))];
      return joined.map((groups) => ({ groups, ports }));
    });
  }
}

/** A longer list is not copied for each tier that names it. */
const SHORT_LIST = 32;

function unionOf(lists: readonly GroupList[]): GroupList {
  return lists.length === 1 ? (lists[0] as GroupList) : [...new Set(lists.flat())];
}
