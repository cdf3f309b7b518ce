import { getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { type Address, FAMILIES, type IpFamily } from '../../ip/internal.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import { sharedFamilies } from '../evaluate/evaluate.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { DIRECTIONS } from '../model/policy.js';
import { groupIntoRanges, uniteAllRanges } from '../model/ranges.js';
import { memoize } from '../print/memoize.js';
import { type MatrixAxes, matrixRulesOf } from './matrix-rules.js';
import type { PortMap } from './port-map.js';
import { RuleMatrix } from './rule-matrix.js';

/** An address family, and the columns for which a row is evaluated in it. */
interface FamilyColumns {
  readonly family: IpFamily;
  readonly columns: PortMap;
}

/**
 * The open ports between each row and all columns: what `openPorts` gives for one pair. A pod that is a row
 * and a column counts as two pods.
 */
export class PairMatrix {
  private readonly sidesOf = memoize((family: IpFamily) =>
    DIRECTIONS.map(
      (direction) => new RuleMatrix(this.axes.maps, matrixRulesOf(this.axes, direction, family)),
    ),
  );
  private readonly familiesByText = new Map<string, readonly FamilyColumns[]>();
  private readonly columnsByFamilies = lazy(() => {
    const { columns } = this.axes;
    return [...groupIntoRanges(columns.endpoints.keys(), (at) => familiesText(columns.at(at))).values()];
  });

  constructor(readonly axes: MatrixAxes) {}

  /** Those of the asked ports on which one address family passes both sides. */
  open(row: number, asked: PortMap): PortMap {
    const { maps, rows } = this.axes;
    let open = maps.none;
    for (const { family, columns } of this.familiesOf(rows.at(row))) {
      const [a, b] = this.sidesOf(family) as [RuleMatrix, RuleMatrix];
      // The cheaper side goes first. The other is then asked only about what it leaves open.
      const [first, second] = a.costOfRow(row) <= b.costOfRow(row) ? [a, b] : [b, a];
      open = maps.unite(open, second.allowed(row, first.allowed(row, maps.intersect(asked, columns))));
    }
    return open;
  }

  private familiesOf(row: ResolvedEndpoint): readonly FamilyColumns[] {
    return getOrCreate(this.familiesByText, familiesText(row), () => {
      const { columns, maps } = this.axes;
      const { cluster } = columns.context;
      if (cluster.index(PolicyParts).blocks.length === 0) return [{ family: 'ipv4', columns: maps.all }];
      return FAMILIES.flatMap((family) => {
        const sharing = this.columnsByFamilies().filter(([first]) =>
          sharedFamilies(cluster, row, columns.at(first as number)).includes(family),
        );
        return sharing.length > 0 ? [{ family, columns: maps.at(uniteAllRanges(sharing)) }] : [];
      });
    });
  }
}

/** Equal for endpoints whose addresses are of the same families. */
export function familiesText({ addresses }: ResolvedEndpoint): string {
  return addresses.length === 1
    ? (addresses[0] as Address).family
    : addresses.map(({ family }) => family).join();
}
