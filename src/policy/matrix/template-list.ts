import type { Cluster } from '../cluster/cluster.js';
import { describedPod, type PodTemplate } from '../model/endpoints.js';
import { numbersIn, type Ranges } from '../model/ranges.js';
import { inMatrixOrder } from './endpoint-order.js';
import { PodPositions } from './pod-positions.js';

/** Distinct templates at numbered positions, in an order that suits a cluster's selections. */
export class TemplateList {
  readonly templates: readonly PodTemplate[];
  readonly pods: PodPositions;
  private readonly positions: ReadonlyMap<PodTemplate, number>;

  constructor(cluster: Cluster, templates: readonly PodTemplate[]) {
    this.templates = inMatrixOrder([...new Set(templates)], (one) => describedPod('', one), [cluster]);
    this.pods = new PodPositions(this.templates);
    this.positions = new Map(this.templates.map((template, position) => [template, position]));
  }

  /** The template must be in the list. */
  positionOf(template: PodTemplate): number {
    return this.positions.get(template) as number;
  }

  at(positions: Ranges): PodTemplate[] {
    return numbersIn(positions).map((position) => this.templates[position] as PodTemplate);
  }
}
