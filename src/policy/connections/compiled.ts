import { badArgument } from '../../internal/read/arguments.js';
import type { Cluster } from '../cluster/cluster.js';
import type { EvaluationContext } from '../evaluate/side.js';
import type { PluginBehaviour } from '../model/behaviour.js';
import { Graph } from './graph.js';
import { type ListedEndpoints, listEndpoints } from './listed-endpoints.js';
import { withIndexedTiers } from './tier-index.js';

/** The data behind a `PolicyModel`. The parts that only `connections` and diffs need are built on first use. */
export class Compiled implements EvaluationContext {
  private knownEndpoints: ListedEndpoints | undefined = undefined;
  private knownGraph: Graph | undefined = undefined;

  constructor(
    readonly cluster: Cluster,
    readonly behaviour: PluginBehaviour,
  ) {}

  get endpoints(): ListedEndpoints {
    this.knownEndpoints ??= listEndpoints(this.cluster);
    return this.knownEndpoints;
  }

  get graph(): Graph {
    this.knownGraph ??= new Graph(withIndexedTiers(this), this.endpoints);
    return this.knownGraph;
  }
}

/** A registered symbol, so that a program that both imports and requires the package can mix its models. */
export const COMPILED = /* @__PURE__ */ Symbol.for('kube-primitives.policy-model.2');

/** The data behind a `PolicyModel` argument. Throws if the argument is not a model. */
export function compiledOf(model: unknown, path: string): Compiled {
  if (typeof model === 'object' && model !== null && COMPILED in model) return model[COMPILED] as Compiled;
  throw badArgument(path, 'a model, as compilePolicies returns', model);
}
