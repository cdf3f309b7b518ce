import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { AddressSet } from '../../ip/internal.js';
import { EndpointList } from '../matrix/endpoint-list.js';
import { PairMatrix } from '../matrix/pair-matrix.js';
import type { PortMap, PortMaps } from '../matrix/port-map.js';
import { type MatrixRule, RuleMatrix } from '../matrix/rule-matrix.js';
import { ENTITY_PREFIX } from '../model/endpoints.js';
import { type SimplePeer, simplePeersOf } from '../model/peers.js';
import type { Direction } from '../model/policy.js';
import { groupIntoRanges, type Ranges, uniteAllRanges } from '../model/ranges.js';
import { rulesOf } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import type { Layout, Place } from './layout.js';
import { addressSetsOf, hostsOf, type OutsideEnds } from './outside-ends.js';
import { agreedMap, evaluatePlace } from './place-maps.js';

/** The connections of some pods and workloads, in one direction, with all that is not a pod. */
export class OutsideGraph {
  private readonly matrix: PairMatrix;

  constructor(
    readonly subjects: Layout,
    readonly ends: OutsideEnds,
    readonly direction: Direction,
  ) {
    const { list: rows } = subjects;
    const columns = new EndpointList(rows.context, ends.endpoints);
    const rowsAre = direction === 'egress' ? 'sources' : 'destinations';
    this.matrix = new PairMatrix({ rows, columns, rowsAre, maps: ends.maps });
  }

  /** Those of the asked ports that are open in each column. */
  openFor(subject: Place, asked: PortMap): PortMap {
    return agreedMap(this.ends.maps, evaluatePlace(this.matrix, subject, asked));
  }

  /** Of some columns, the domain names and entities that a subject's rules name. */
  namedBy({ position }: Place, among: PortMap): PortMap {
    return this.names().allowed(position, among);
  }

  /** Of some pieces, those at which a block of the subject's rules or its own node starts, or has just ended. */
  cutsOf({ position }: Place, among: PortMap): PortMap {
    const { pieces, pieceMaps } = this.ends;
    const ownNode = this.subjects.list.at(position).node?.addresses ?? NO_ITEMS;
    const ofNode = uniteAllRanges(ownNode.map((one) => [pieces.pieceOf(one), pieces.pieceOf(one) + 1]));
    return pieceMaps.unite(
      this.cuts().allowed(position, among),
      pieceMaps.intersect(among, pieceMaps.at(ofNode)),
    );
  }

  private readonly names = lazy(() => {
    const { endpoints, maps } = this.ends;
    const columns = groupIntoRanges(endpoints.keys(), (column) => endpoints[column]?.name);
    const namesOf = (peer: SimplePeer) =>
      peer.type === 'entity' ? [ENTITY_PREFIX + peer.entity] : hostsOf(peer);
    return this.markedByRules(maps, (peers) =>
      peers.flatMap(namesOf).map((name) => columns.get(name) ?? NO_ITEMS),
    );
  });

  private readonly cuts = lazy(() => {
    const { pieces, pieceMaps } = this.ends;
    const cutsOf = memoize((set: AddressSet) =>
      uniteAllRanges(pieces.piecesOf(set).map((bound, index) => [bound + (index % 2), bound + (index % 2)])),
    );
    return this.markedByRules(pieceMaps, (peers) =>
      addressSetsOf(this.subjects.list.context, peers).map(cutsOf),
    );
  });

  /** Each rule marks some columns for its subjects. In a matrix, that is a rule that allows just those. */
  private markedByRules(maps: PortMaps, marksOf: (peers: readonly SimplePeer[]) => Ranges[]): RuleMatrix {
    const { list } = this.subjects;
    const mapOf = memoize((columns: Ranges) => maps.at(columns));
    const marks = rulesOf(list.context.cluster.wholeStack(this.direction)).flatMap((rule) =>
      marksOf(rule.peers.flatMap(simplePeersOf)).map(
        (columns): MatrixRule => ({
          rows: list.selectedBy(rule),
          columns: mapOf(columns),
          size: columns.length / 2,
          action: 'allow',
        }),
      ),
    );
    return new RuleMatrix(maps, [[...marks, { rows: list.all, columns: maps.all, size: 1, action: 'deny' }]]);
  }
}
