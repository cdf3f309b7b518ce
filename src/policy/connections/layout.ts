import { append } from '../../internal/data/collections.js';
import type { Cluster } from '../cluster/cluster.js';
import type { EvaluationContext } from '../evaluate/side.js';
import { EndpointList } from '../matrix/endpoint-list.js';
import { inMatrixOrder } from '../matrix/endpoint-order.js';
import { type PortMap, PortMaps } from '../matrix/port-map.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { positionsWhere, uniteAllRanges } from '../model/ranges.js';
import { memoize } from '../print/memoize.js';
import { AddressClasses } from './address-classes.js';

/** Endpoints by name, and the model whose policies govern them. */
export interface NamedEndpoints {
  readonly context: EvaluationContext;
  readonly endpoints: ReadonlyMap<string, ResolvedEndpoint>;
}

/** Where one endpoint is in a matrix. */
export interface Place {
  readonly name: string;
  /** Its number in the order of the names. */
  readonly rank: number;
  position: number;
  /**
   * For a workload that blocks split: the positions of its copies, one for each class of its pods' addresses.
   * `position` then has it with an unknown address.
   */
  readonly variants: number[];
}

/** The endpoints of one model at their positions. */
export class Layout {
  readonly maps: PortMaps;
  /** In the order of their names. */
  readonly places: readonly Place[];
  /** All ports at the positions of the endpoints that this model has. */
  readonly present: PortMap;
  /** All ports at the positions of the workloads that have variants. */
  readonly split: PortMap;
  private readonly byRank: readonly (ResolvedEndpoint | undefined)[];

  constructor(
    private readonly grid: Grid,
    readonly list: EndpointList,
    endpoints: ReadonlyMap<string, ResolvedEndpoint>,
  ) {
    this.maps = grid.maps;
    this.places = grid.places;
    this.byRank = grid.places.map(({ name }) => endpoints.get(name));
    this.present = this.maps.at(positionsWhere(grid.placesByPosition, (place) => this.has(place)));
    this.split = this.maps.at(positionsWhere(grid.placesByPosition, ({ variants }) => variants.length > 0));
  }

  /** Whether this model has the endpoint. */
  has({ rank }: Place): boolean {
    return this.byRank[rank] !== undefined;
  }

  placeAt(position: number): Place {
    return this.grid.placesByPosition[position] as Place;
  }

  endpointOf({ rank }: Place): ResolvedEndpoint {
    return this.byRank[rank] as ResolvedEndpoint;
  }

  /** All ports at the positions of an endpoint's variants. */
  readonly variantsOf = memoize(({ variants }: Place) =>
    this.maps.at(uniteAllRanges(variants.map((position) => [position, position]))),
  );

  /** All ports at all its positions. */
  readonly positionsOf = memoize((place: Place) =>
    this.maps.unite(this.maps.at([place.position, place.position]), this.variantsOf(place)),
  );
}

/** What the layouts of several models have in common. */
interface Grid {
  readonly maps: PortMaps;
  readonly places: readonly Place[];
  readonly placesByPosition: readonly Place[];
}

/** One position, before the order is known. */
interface Slot {
  readonly place: Place;
  readonly isVariant: boolean;
  /** What each model has there. */
  readonly endpoints: readonly (ResolvedEndpoint | undefined)[];
  /** One of those, by which the slot is sorted. */
  readonly sample: ResolvedEndpoint;
}

/** A layout for each model. Endpoints of the same name have the same place in all, so their maps can be compared. */
export function layOut(models: readonly NamedEndpoints[]): Layout[] {
  const names = [...new Set(models.flatMap(({ endpoints }) => [...endpoints.keys()]))].sort();
  const places = names.map((name, rank): Place => ({ name, rank, position: -1, variants: [] }));
  const slots = inOrder(
    places.flatMap((place) => slotsOf(place, models)),
    models.map(({ context }) => context.cluster),
  );
  for (const [position, { place, isVariant }] of slots.entries()) {
    if (isVariant) place.variants.push(position);
    else place.position = position;
  }
  const grid = {
    maps: new PortMaps(slots.length),
    places,
    placesByPosition: slots.map(({ place }) => place),
  };
  return models.map(({ context, endpoints }, index) => {
    // Where a model has no endpoint, another's fills the position. `present` leaves it out.
    const filled = slots.map((slot) => slot.endpoints[index] ?? slot.sample);
    return new Layout(grid, new EndpointList(context, filled), endpoints);
  });
}

export function layOutOne(context: EvaluationContext, endpoints: NamedEndpoints['endpoints']): Layout {
  return layOut([{ context, endpoints }])[0] as Layout;
}

function slotsOf(place: Place, models: readonly NamedEndpoints[]): Slot[] {
  const given = models.map(({ endpoints }) => endpoints.get(place.name));
  const variants = models.map(({ context }, index) => variantsOf(context.cluster, given[index]));
  const most = variants.reduce((longest, list) => (list.length > longest.length ? list : longest));
  const endpoints = variants.map((list, index) => (list.length === 1 ? list[0] : given[index]));
  const main = { place, isVariant: false, endpoints, sample: endpoints.find(Boolean) as ResolvedEndpoint };
  if (most.length === 1) return [main];
  // A model with fewer variants repeats one, which does not change what they agree on.
  const ofVariants = most.map((sample, index) => ({
    place,
    isVariant: true,
    endpoints: variants.map((list) => list[index] ?? list[0]),
    sample,
  }));
  return [main, ...ofVariants];
}

/** A workload with the addresses of one pod of each class. Anything else is its own only variant. */
function variantsOf(cluster: Cluster, endpoint: ResolvedEndpoint | undefined): ResolvedEndpoint[] {
  if (endpoint === undefined) return [];
  if (endpoint.type !== 'workload' || endpoint.pods.length === 0) return [endpoint];
  const classes = cluster.index(AddressClasses);
  const pods = classes.hasBlocks ? classes.samplesOf(endpoint) : [];
  return pods.length === 0 ? [endpoint] : pods.map(({ addresses }) => ({ ...endpoint, addresses }));
}

/** Slots that the same models fill stay together, so that `present` is short. */
function inOrder(slots: readonly Slot[], clusters: readonly Cluster[]): Slot[] {
  const byModels = new Map<string, Slot[]>();
  for (const slot of slots) append(byModels, slot.endpoints.map(Boolean).join(), slot);
  return [...byModels.values()].flatMap((alike) => inMatrixOrder(alike, ({ sample }) => sample, clusters));
}
