import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { Formula } from '../search/formula.js';
import { all, any, type Condition, not } from '../space/conditions.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import type { Region } from './exceptions.js';
import { type Term, topicOf } from './terms.js';

/** A region as it is printed. */
export interface Outline {
  readonly terms: readonly Term[];
  readonly except: readonly Outline[];
}

/** Says a row's exceptions in fewer words, without changing which connections it has. */
export class Simplifier {
  constructor(
    private readonly space: Space,
    private readonly prover: Prover,
  ) {}

  row(term: Term, except: readonly Region[]): Outline {
    const outline = this.outline([term], except, []);
    return { ...outline, terms: outline.terms.map((one) => this.withoutWhatKeysImply(one)) };
  }

  private outline(terms: readonly Term[], regions: readonly Outline[], outer: readonly Formula[]): Outline {
    const context = [...outer, this.space.formulaOf(any(terms.map(all)))];
    const folded: Condition[] = [];
    const except: Outline[] = [];
    for (const region of regions) {
      const inner = this.outline(region.terms, region.except, context);
      const [term = [], ...others] = inner.terms;
      const news = others.length === 0 ? term.filter((part) => !this.follows(context, part)) : undefined;
      const [only, second] = inner.except;
      if (news?.length === 1 && !only && this.canFold(news[0] as Condition))
        folded.push(not(news[0] as Condition));
      else if (news?.length === 0 && only?.terms.length === 1 && !second) {
        // "Except all but these" is "only these".
        folded.push(...(only.terms[0] as Term));
        except.push(...only.except);
      } else except.push({ ...inner, terms: inner.terms.map((one) => this.withoutRepeats(one, context)) });
    }
    return { terms: terms.map((term) => [...term, ...folded]), except };
  }

  /** Whether a set can leave out these ports, addresses, namespaces or kinds in its own fields. */
  private canFold(condition: Condition): boolean {
    const fact = condition.type === 'not' ? condition.part : condition;
    if (fact.type === 'ports') return fact.portNames.length === 0;
    if (fact.type === 'text')
      return (
        fact.key === NAMESPACE_NAME_LABEL && fact.field === 'namespaceLabel' && fact.patterns.length === 0
      );
    return fact.type === 'address' || (fact.type === 'kind' && !this.space.kinds.includes('host'));
  }

  /** An exception need not name an end, or the ports, if it has all that its row has there. */
  private withoutRepeats(term: Term, context: readonly Formula[]): Term {
    const repeated = [...new Set(term.map(topicOf))].filter((topic) =>
      this.follows(context, all(term.filter((part) => topicOf(part) === topic))),
    );
    return term.filter((part) => !repeated.includes(topicOf(part)));
  }

  /** An end that is a key is printed as that key, so whatever else is said of it takes an exception. */
  private withoutWhatKeysImply(term: Term): Term {
    const keys = term.filter(({ type }) => type === 'given');
    const context = [this.space.formulaOf(all(keys))];
    const isImplied = (part: Condition): boolean =>
      !keys.includes(part) &&
      keys.some((key) => topicOf(key) === topicOf(part)) &&
      this.follows(context, part);
    return term.filter((part) => !isImplied(part));
  }

  private follows(context: readonly Formula[], condition: Condition): boolean {
    return !this.prover.isPossible([this.space.logic.not(this.space.formulaOf(condition)), ...context]);
  }
}
