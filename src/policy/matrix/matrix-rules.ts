import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { labelValue } from '../../internal/read/label-list.js';
import type { IpFamily } from '../../ip/internal.js';
import { matchesPeer, portsOf, resolvePorts } from '../evaluate/match.js';
import type { Side } from '../evaluate/side.js';
import { type Peer, partsOf, peerKey } from '../model/peers.js';
import {
  type Action,
  type Direction,
  type PortName,
  portNamesOf,
  type Rule,
  type RulePorts,
} from '../model/policy.js';
import { ALL_PORTS, NO_PORTS, type PortSet } from '../model/port-set.js';
import { groupIntoRanges, numbersIn, type Ranges, sameRanges, uniteAllRanges } from '../model/ranges.js';
import type { Tier } from '../model/stack.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import type { EndpointList } from './endpoint-list.js';
import type { PortMap, PortMaps } from './port-map.js';
import type { MatrixRule } from './rule-matrix.js';

/** Two lists of endpoints, for the connections between them. Both are of the same model. */
export interface MatrixAxes {
  readonly rows: EndpointList;
  readonly columns: EndpointList;
  readonly rowsAre: 'sources' | 'destinations';
  /** For the columns. */
  readonly maps: PortMaps;
}

/** Something that a rule reads of the pod that it applies to, other than whether it selects it. */
interface SubjectFact {
  /** Equal for facts that are the same. */
  readonly name: string;
  readonly textFor: (side: Side) => string;
}

const OWN_NODE: SubjectFact = {
  name: 'node',
  textFor: ({ subject: { node } }) => (node ? `${node.name} ${node.addresses.map(({ text }) => text)}` : ''),
};

/** A map of this few ranges is built again, and not remembered. */
const FEW_RANGES = 8;

/** The tiers of one direction in one address family, as a `RuleMatrix` takes them. */
export function matrixRulesOf(axes: MatrixAxes, direction: Direction, family: IpFamily): MatrixRule[][] {
  return new Translation(axes, direction, family).tiers();
}

class Translation {
  private readonly subjectsAreRows: boolean;
  private readonly subjects: EndpointList;
  private readonly peers: EndpointList;
  private readonly casesBySubjects = new Map<Ranges, Map<string, readonly Ranges[]>>();

  constructor(
    private readonly axes: MatrixAxes,
    private readonly direction: Direction,
    private readonly family: IpFamily,
  ) {
    this.subjectsAreRows = (direction === 'egress') === (axes.rowsAre === 'sources');
    this.subjects = this.subjectsAreRows ? axes.rows : axes.columns;
    this.peers = this.subjectsAreRows ? axes.columns : axes.rows;
  }

  /** Isolation is a last rule that denies all. The exemption of a pod's own node is a rule that allows it. */
  tiers(): MatrixRule[][] {
    const { cluster, behaviour } = this.subjects.context;
    if (this.subjects.asPods.length === 0) return [];
    const exempt = (when: typeof behaviour.ownNode, subjects: Ranges): MatrixRule[] =>
      behaviour.ownNode === when && (this.direction === 'ingress' || behaviour.ownNodeEgress)
        ? this.ownNodeRules(subjects)
        : [];
    const ofTier = ({ rules, isolators }: Tier): MatrixRule[] => {
      const isolated = uniteAllRanges(isolators.map((isolator) => this.subjects.governedBy(isolator)));
      return [
        ...exempt('before-isolating-tier', isolated),
        ...rules.flatMap((rule) => this.translate(rule)),
        ...exempt('before-isolation', isolated),
        ...this.between(isolated, this.peers.all, ALL_PORTS, 'deny'),
      ];
    };
    return [exempt('first', this.subjects.asPods), ...cluster.wholeStack(this.direction).tiers.map(ofTier)];
  }

  private translate(rule: Rule): MatrixRule[] {
    if (this.peers.pods.all.length === 0 && rule.peers.every(({ type }) => type === 'pods')) return [];
    const namesPorts = portNamesOf(rule).length > 0;
    const resolvesOnColumns = namesPorts && this.axes.rowsAre === 'sources';
    const facts: SubjectFact[] = namesPorts && !resolvesOnColumns ? [portNamesFact(portNamesOf(rule))] : [];
    for (const peer of rule.peers) for (const part of partsOf(peer)) facts.push(...this.factsOf(part, rule));
    return this.splitBy(facts, this.subjects.governedBy(rule)).flatMap((subjects) => {
      const side = this.sideOf(this.subjects, subjects[0] as number);
      const peers = uniteAllRanges(rule.peers.map((peer) => this.peers.matchedBy(peer, rule, side)));
      if (!resolvesOnColumns) return this.between(subjects, peers, portsOf(rule, side), rule.action);
      return this.between(subjects, peers, ALL_PORTS, rule.action).map((one) =>
        this.withNamedPorts(one, rule),
      );
    });
  }

  private ownNodeRules(subjects: Ranges): MatrixRule[] {
    if (sameRanges(this.peers.asPods, this.peers.all)) return [];
    return this.splitBy([OWN_NODE], subjects).flatMap((alike) => {
      const ownNode = this.peers.ownNodeOf(this.sideOf(this.subjects, alike[0] as number));
      return this.between(alike, ownNode, ALL_PORTS, 'allow');
    });
  }

  /** No rule, if it could match nothing. */
  private between(subjects: Ranges, peers: Ranges, ports: PortSet, action: Action): MatrixRule[] {
    if (subjects.length === 0 || peers.length === 0 || ports.length === 0) return [];
    const [rows, columns] = this.subjectsAreRows ? [subjects, peers] : [peers, subjects];
    const size = columns.length / 2;
    const map = size <= FEW_RANGES ? this.axes.maps.at(columns, ports) : this.mapOf(columns)(ports);
    return [{ rows, columns: map, size, action }];
  }

  /** Thousands of rules may have the same long set of columns. */
  private readonly mapOf = memoize((columns: Ranges) =>
    memoizeBy(String, (ports: PortSet) => this.axes.maps.at(columns, ports)),
  );

  private withNamedPorts(onAllPorts: MatrixRule, rule: Rule): MatrixRule {
    const { maps } = this.axes;
    const resolved = ({ ports, portNames }: RulePorts): PortMap =>
      maps.uniteAll(
        [maps.everywhere(ports), ...portNames.map(this.portsNamed)].map((one) =>
          maps.intersect(onAllPorts.columns, one),
        ),
      );
    const columns = maps.subtract(resolved(rule), rule.exceptPorts ? resolved(rule.exceptPorts) : maps.none);
    return { ...onAllPorts, columns };
  }

  /** What a port name stands for in each column. */
  private readonly portsNamed = memoizeBy(
    ({ name, protocol }: PortName) => `${name} ${protocol}`,
    (name): PortMap => {
      const { columns, maps } = this.axes;
      return maps.byPosition(columns.withPortNamed(name.name), (position) =>
        resolvePorts({ ports: NO_PORTS, portNames: [name] }, this.sideOf(columns, position)),
      );
    },
  );

  private factsOf(peer: Peer, rule: Rule): readonly SubjectFact[] {
    if (peer.type === 'entity')
      return peer.entity === 'host' || peer.entity === 'remote-node' ? [OWN_NODE] : NO_ITEMS;
    if (peer.type !== 'ownPod' && peer.type !== 'sameLabels') return NO_ITEMS;
    const name = `${rule.tier.stage} ${peerKey(peer, (one) => this.subjects.context.cluster.addressesOf(one))}`;
    if (peer.type === 'ownPod') return [{ name, textFor: (side) => String(matchesPeer(peer, rule, side)) }];
    const valuesOf = ({ subject }: Side) =>
      peer.keys.map((key) => labelValue(subject.template?.namespace.labels ?? NO_ITEMS, key));
    return [{ name, textFor: (side) => JSON.stringify(valuesOf(side)) }];
  }

  /** Splits subjects into sets that agree on some facts, so that one subject can stand for each set. */
  private splitBy(facts: readonly SubjectFact[], subjects: Ranges): readonly Ranges[] {
    if (subjects.length === 0) return NO_ITEMS;
    if (facts.length === 0) return [subjects];
    const known = getOrCreate(this.casesBySubjects, subjects, () => new Map<string, readonly Ranges[]>());
    return getOrCreate(known, facts.map(({ name }) => name).join('\n'), () => {
      const textAt = (position: number): string =>
        facts.map(({ textFor }) => textFor(this.sideOf(this.subjects, position))).join('\n');
      return [...groupIntoRanges(numbersIn(subjects), textAt).values()];
    });
  }

  /** One endpoint as both ends, for what a rule reads of its subject or of its destination alone. */
  private sideOf(list: EndpointList, position: number): Side {
    const { cluster, behaviour } = list.context;
    const subject = list.at(position);
    return { cluster, behaviour, direction: this.direction, subject, peer: subject, family: this.family };
  }
}

/** What the port names of a rule stand for on its subject. */
function portNamesFact(names: readonly PortName[]): SubjectFact {
  return {
    name: names.map(({ name, protocol }) => `${name}/${protocol}`).join(),
    textFor: (side) =>
      names.map((name) => resolvePorts({ ports: NO_PORTS, portNames: [name] }, side)).join(' '),
  };
}
