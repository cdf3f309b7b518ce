// A row starts as one term of one step. This file finds the exceptions that make it exact.
//
//   row      ── except ── steps that decide some of it the wrong way
//                 └ except ── earlier steps that decide some of those the right way, or pass them on
//                     └ except ── passes that skip those earlier steps
import { getOrCreate } from '../../../internal/data/collections.js';
import { NamespacedList } from '../rules/namespaced-list.js';
import type { SideLogic } from '../rules/side-logic.js';
import { type SideStep, withRuns } from '../rules/steps.js';
import type { Formula } from '../search/formula.js';
import { all, subjectEnd } from '../space/conditions.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import { type Term, termsOf, topicOf } from './terms.js';

/** The connections of some terms, without those of `except`. */
export interface Region {
  readonly terms: readonly Term[];
  readonly except: readonly Region[];
  /** The one namespace of the side's pods, if it has one. */
  readonly namespace: string | undefined;
  readonly formula: Formula;
}

/** The steps of one side that decide a connection otherwise than a row says. */
export interface WrongSteps {
  readonly side: SideLogic;
  readonly isWrong: (step: SideStep) => boolean;
  /** Holds for every connection that one of them takes. If the row has none, no step needs a look. */
  readonly within: Formula;
  /** Whether an isolator counts for all its pods, even those for which a rule matches first. */
  readonly wholeIsolators?: boolean;
}

/** Terms of consecutive steps with one action, which differ only in their pods. */
interface Group {
  /** Stands for all of them. Its index is that at which their run starts. */
  readonly first: SideStep;
  readonly terms: Term[];
}

/**
 * A needless exception leaves a row exact, and to find each among n takes n² steps. So only this many, which is
 * more than a person reads, are compared with each other.
 */
const MOST_COMPARED = 64;

export class ExceptionFinder {
  private readonly termsByStep = new Map<SideStep, readonly Term[]>();

  constructor(
    private readonly space: Space,
    private readonly prover: Prover,
  ) {}

  termsOf(step: SideStep): readonly Term[] {
    return getOrCreate(this.termsByStep, step, ({ condition }) => termsOf(condition));
  }

  formulaOf(term: Term): Formula {
    return this.space.formulaOf(all(term));
  }

  /** Exceptions that take from a term all that the wrong steps decide, and nothing for which `keep` holds. */
  find(
    term: Term,
    namespace: string | undefined,
    keep: readonly Formula[],
    wrong: readonly WrongSteps[],
  ): Region[] {
    const row = this.formulaOf(term);
    const found = new NamespacedList<Region>();
    for (const { side, isWrong, within, wholeIsolators } of wrong) {
      const steps = side.list.around(namespace);
      if (!steps.some(isWrong) || !this.prover.isPossible([row, within])) continue;
      for (const { first, terms: candidates } of this.groupsOf(side, steps, isWrong)) {
        const overlapping = candidates
          .map((candidate) => this.region([candidate], [], undefined))
          .filter(({ formula }) => this.prover.isPossible([formula, row]));
        const terms = this.prune([row], overlapping).flatMap((one) => one.terms);
        const whole = this.region(terms, [], first.namespace).formula;
        const isReached = wholeIsolators && first.type === 'isolator' ? [] : [side.reaches(first)];
        if (!this.addsTo(found.around(first.namespace), [whole, row, ...isReached])) continue;
        const nested = this.earlierSteps(side, first, first.namespace ?? namespace, [row, whole], keep);
        found.add(this.region(terms, nested, first.namespace));
      }
    }
    return this.prune([row], found.items);
  }

  /** The steps before a wrong one that take from it a connection to keep. */
  private earlierSteps(
    side: SideLogic,
    wrong: SideStep,
    namespace: string | undefined,
    context: readonly Formula[],
    keep: readonly Formula[],
  ): Region[] {
    const overrules = ({ index, action, tier }: SideStep): boolean =>
      index < wrong.index && action !== wrong.action && (action !== 'pass' || tier === wrong.tier);
    const steps = side.list.around(namespace);
    if (!steps.some(overrules) || !this.prover.isPossible([...context, ...keep])) return [];
    const regions = this.decidingTerms(side, steps.filter(overrules), context, keep).map(({ step, term }) => {
      const passes = side.list
        .around(step.namespace ?? namespace)
        .filter(
          ({ index, action, tier }) =>
            action === 'pass' && tier === step.tier && tier !== wrong.tier && index < step.index,
        );
      const skipping = this.decidingTerms(side, passes, [...context, this.formulaOf(term)]);
      return this.region(
        [term],
        skipping.map((pass) => this.region([pass.term], [], pass.step.namespace)),
        step.namespace,
      );
    });
    return this.prune(context, regions);
  }

  /** At least the terms that are the first match of their tier for a connection of both `context` and `keep`. */
  private decidingTerms(
    side: SideLogic,
    steps: readonly SideStep[],
    context: readonly Formula[],
    keep: readonly Formula[] = [],
  ): { step: SideStep; term: Term }[] {
    const overlapping = steps
      .flatMap((step) => this.termsOf(step).map((term) => ({ step, term })))
      .filter(({ term }) => this.prover.isPossible([this.formulaOf(term), ...context]));
    if (overlapping.length > MOST_COMPARED) return overlapping;
    return overlapping.filter(({ step, term }) =>
      this.prover.isPossible([this.formulaOf(term), ...context, ...keep, side.reaches(step)]),
    );
  }

  /** The default comes first, since it often covers the exceptions that would follow it. */
  private groupsOf(
    side: SideLogic,
    steps: readonly SideStep[],
    isWrong: (step: SideStep) => boolean,
  ): Group[] {
    const groups = new Map<string, Group>();
    for (const [step, run] of withRuns(steps)) {
      if (!isWrong(step)) continue;
      for (const term of this.termsOf(step)) {
        const rest = this.formulaOf(term.filter((part) => topicOf(part) !== subjectEnd(side.direction)));
        const create = (): Group => ({ first: { ...step, index: run }, terms: [] });
        getOrCreate(groups, `${run} ${step.namespace} ${rest.id}`, create).terms.push(term);
      }
    }
    return [...groups.values()].sort(
      (a, b) => Number(b.first.type === 'default') - Number(a.first.type === 'default'),
    );
  }

  /** Drops the regions that take nothing from the context that the others do not. */
  private prune(context: readonly Formula[], regions: readonly Region[]): Region[] {
    const list = new NamespacedList(regions);
    const kept = new Set(regions);
    for (const region of regions.length > 1 ? [...regions].reverse() : []) {
      const others = list
        .around(region.namespace)
        .slice(0, MOST_COMPARED)
        .filter((other) => other !== region && kept.has(other));
      if (others.length > 0 && !this.addsTo(others, [region.formula, ...context])) kept.delete(region);
    }
    return [...kept];
  }

  /** False only if the regions have every connection for which the formulas hold. */
  private addsTo(regions: readonly Region[], formulas: readonly Formula[]): boolean {
    return this.prover.isPossible([
      ...formulas,
      ...regions.slice(0, MOST_COMPARED).map(({ formula }) => this.space.logic.not(formula)),
    ]);
  }

  private region(terms: readonly Term[], except: readonly Region[], namespace: string | undefined): Region {
    const { logic } = this.space;
    const union = logic.any(terms.map((term) => this.formulaOf(term)));
    return {
      terms,
      except,
      namespace,
      formula: logic.all([union, ...except.map(({ formula }) => logic.not(formula))]),
    };
  }
}
