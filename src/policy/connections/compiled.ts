import { lazy } from '../../internal/data/lazy.js';
import { badArgument } from '../../internal/read/arguments.js';
import type { Cluster } from '../cluster/cluster.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { PluginBehaviour } from '../model/behaviour.js';
import type { Direction } from '../model/policy.js';
import { memoize } from '../print/memoize.js';
import { Graph } from './graph.js';
import { layOutOne } from './layout.js';
import { type ListedEndpoints, listEndpoints } from './listed-endpoints.js';
import { OutsideEnds } from './outside-ends.js';
import { OutsideGraph } from './outside-graph.js';

/** The data behind a `PolicyModel`. The parts that only `connections` needs are built on first use. */
export class Compiled implements EvaluationContext {
  private knownEndpoints: ListedEndpoints | undefined = undefined;
  readonly layout = lazy(() => layOutOne(this, this.endpoints));
  readonly graph = lazy(() => new Graph(this.layout(), this.layout()));
  readonly outsideEnds = lazy(() => new OutsideEnds([this.cluster]));
  readonly outsideGraph = memoize(
    (direction: Direction) => new OutsideGraph(this.layout(), this.outsideEnds(), direction),
  );

  constructor(
    readonly cluster: Cluster,
    readonly behaviour: PluginBehaviour,
  ) {}

  get endpoints(): ListedEndpoints {
    this.knownEndpoints ??= listEndpoints(this.cluster);
    return this.knownEndpoints;
  }
}

/** A registered symbol, so that a program that both imports and requires the package can mix its models. */
export const COMPILED = /* @__PURE__ */ Symbol.for('kube-primitives.policy-model.2');

/** The data behind a `PolicyModel` argument. Throws if the argument is not a model. */
export function compiledOf(model: unknown, path: string): Compiled {
  if (typeof model === 'object' && model !== null && COMPILED in model) return model[COMPILED] as Compiled;
  throw badArgument(path, 'a model, as compilePolicies returns', model);
}
