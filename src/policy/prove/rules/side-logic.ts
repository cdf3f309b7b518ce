import { append, getOrCreate } from '../../../internal/data/collections.js';
import type { Direction } from '../../model/policy.js';
import type { Formula } from '../search/formula.js';
import { valuesOf } from '../search/values.js';
import { POD_KINDS, subjectEnd } from '../space/conditions.js';
import type { Space } from '../space/space.js';
import { FirstMatch, type MatchFormulas } from './first-match.js';
import { NamespacedList } from './namespaced-list.js';
import type { SideStep } from './steps.js';

interface TierSteps {
  readonly list: NamespacedList<SideStep>;
  readonly trees: Map<string | undefined, FirstMatch>;
}

/**
 * What one side of one model decides, as formulas. A namespace's steps are joined only when a search gets
 * there.
 */
export class SideLogic {
  readonly list: NamespacedList<SideStep>;
  /** The side allows the connection. An end that is no pod always does. */
  readonly allows: Formula;
  private readonly tiers = new Map<string, TierSteps>();
  private readonly elsewhereByTier = new Map<TierSteps, Formula>();
  /** For each tier, that no earlier one decides. */
  private readonly arrivals = new Map<string, Formula>();

  /** `formulaOf` says when a step matches. By default that is as `check` reads it. */
  constructor(
    private readonly space: Space,
    readonly direction: Direction,
    steps: readonly SideStep[],
    private readonly formulaOf: (step: SideStep) => Formula = ({ formula }) => formula,
  ) {
    const { logic } = space;
    this.list = new NamespacedList(steps);
    const byTier = new Map<string, SideStep[]>();
    for (const step of steps) append(byTier, step.tier, step);
    let arrival = logic.always;
    for (const [name, ofTier] of byTier) {
      const tier = { list: new NamespacedList(ofTier), trees: new Map<string | undefined, FirstMatch>() };
      this.tiers.set(name, tier);
      this.arrivals.set(name, arrival);
      arrival = logic.all([
        arrival,
        this.byNamespace(tier, undefined, ({ outcome }) => this.goesOn(outcome)),
      ]);
    }
    this.allows = this.allowsWithout([]);
  }

  /**
   * No earlier step keeps the connection from this one. It is meant for connections that the step matches.
   */
  reaches({ tier, namespace, index }: SideStep): Formula {
    const { logic } = this.space;
    const isFirst = this.byNamespace(this.tiers.get(tier) as TierSteps, namespace, (tree) =>
      logic.not(tree.matchesBefore(index)),
    );
    return logic.all([this.arrivals.get(tier) as Formula, isFirst]);
  }

  /**
   * The side would allow the connection without some steps. If they have one namespace, it is meant for that.
   */
  allowsWithout(steps: readonly SideStep[]): Formula {
    const { logic } = this.space;
    const namespace = steps.every((step) => step.namespace === steps[0]?.namespace)
      ? steps[0]?.namespace
      : undefined;
    const allows = [...this.tiers.values()].reduceRight(
      (later, tier) =>
        this.byNamespace(tier, namespace, (tree) => {
          const outcome = tree.without(steps);
          return logic.any([outcome.allows, logic.all([this.goesOn(outcome), later])]);
        }),
      logic.never,
    );
    return logic.any([allows, logic.not(this.space.isKind(subjectEnd(this.direction), POD_KINDS))]);
  }

  private goesOn({ passes, matches }: MatchFormulas): Formula {
    return this.space.logic.any([passes, this.space.logic.not(matches)]);
  }

  /** What `build` says of a tier's steps for the pod's namespace, which may be `known`. */
  private byNamespace(
    tier: TierSteps,
    known: string | undefined,
    build: (tree: FirstMatch) => Formula,
  ): Formula {
    const { logic, variables } = this.space;
    const { list, trees } = tier;
    const treeIn = (name: string | undefined): FirstMatch =>
      getOrCreate(
        trees,
        list.has(name) ? name : undefined,
        (key) => new FirstMatch(logic, list.in(key), this.formulaOf),
      );
    if (known !== undefined || !list.hasNamespaces) return build(treeIn(known));
    const { vocabulary, [subjectEnd(this.direction)]: variable } = variables.namespace;
    return logic.cases(variable, (value) => {
      const name = vocabulary.textOf(value);
      const condition = list.has(name) ? logic.is(variable, value) : this.elsewhere(tier);
      return { condition, formula: build(treeIn(name)) };
    });
  }

  /** The pod is in a namespace that has no steps of its own in this tier. */
  private elsewhere(tier: TierSteps): Formula {
    return getOrCreate(this.elsewhereByTier, tier, ({ list }) => {
      const { logic, variables } = this.space;
      const { vocabulary, [subjectEnd(this.direction)]: variable } = variables.namespace;
      const numbers = list.namespaces.map((name) => vocabulary.numberOf(name));
      return logic.not(logic.test(variable, valuesOf(numbers)));
    });
  }
}
