import { getOrCreate } from '../../../internal/data/collections.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { Formula } from '../search/formula.js';
import { all, any, type ConnectionCondition, not } from '../space/conditions.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import type { Region } from './exceptions.js';
import { type Term, topicOf } from './terms.js';

/** A region as it is printed. */
export interface SetOutline {
  readonly terms: readonly Term[];
  readonly except: readonly SetOutline[];
}

/** Says a row's exceptions in fewer words, without changing which connections it has. */
export class Simplifier {
  private readonly implications = new Map<Formula, boolean>();

  constructor(
    private readonly space: Space,
    private readonly prover: Prover,
  ) {}

  row(term: Term, except: readonly Region[]): SetOutline {
    const outline = this.outline({ terms: [term], except }, this.space.logic.always);
    return { ...outline, terms: outline.terms.map((one) => this.withoutWhatKeysImply(one)) };
  }

  /** `outer` holds wherever the outline is used. */
  private outline(given: SetOutline, outer: Formula): SetOutline {
    if (given.except.length === 0) return given;
    const { space, prover } = this;
    const context = space.logic.all([outer, space.formulaOf(any(given.terms.map(all)))]);
    const folded: ConnectionCondition[] = [];
    const except: SetOutline[] = [];
    for (const inner of given.except.map((one) => this.outline(one, context))) {
      const [term, otherTerm] = inner.terms;
      const [only, otherException] = inner.except;
      const narrowing = term && !otherTerm ? term.filter((part) => !this.follows(context, part)) : undefined;
      const [sole] = narrowing?.length === 1 ? narrowing : [];
      if (sole && !only && this.canFold(sole)) folded.push(not(sole));
      else if (narrowing?.length === 0 && only?.terms.length === 1 && !otherException) {
        // "Except all but these" is "only these".
        folded.push(...(only.terms[0] as Term));
        except.push(...only.except);
      } else except.push({ ...inner, terms: inner.terms.map((one) => this.withoutRepeats(one, context)) });
    }
    if (folded.length === 0) return { terms: given.terms, except };
    const terms = given.terms.map((term) => [...term, ...folded]);
    return { terms: terms.filter((term) => prover.isPossible([space.formulaOf(all(term))])), except };
  }

  /** Whether a set can leave out these ports, addresses, namespaces or kinds in its own fields. */
  private canFold(condition: ConnectionCondition): boolean {
    const fact = condition.type === 'not' ? condition.part : condition;
    if (fact.type === 'ports') return fact.portNames.length === 0;
    if (fact.type === 'text')
      return (
        fact.key === NAMESPACE_NAME_LABEL && fact.field === 'namespaceLabel' && fact.patterns.length === 0
      );
    return fact.type === 'address' || (fact.type === 'kind' && !this.space.kinds.includes('host'));
  }

  /** An exception need not name an end, or the ports, if it has all that its row has there. */
  private withoutRepeats(term: Term, context: Formula): Term {
    const repeated = [...new Set(term.map(topicOf))].filter((topic) =>
      this.follows(context, all(term.filter((part) => topicOf(part) === topic))),
    );
    return term.filter((part) => !repeated.includes(topicOf(part)));
  }

  /** An end that is a key is printed as that key, so whatever else is said of it takes an exception. */
  private withoutWhatKeysImply(term: Term): Term {
    const keys = term.filter(({ type }) => type === 'given');
    if (keys.length === 0) return term;
    const context = this.space.formulaOf(all(keys));
    const isImplied = (part: ConnectionCondition): boolean =>
      !keys.includes(part) &&
      keys.some((key) => topicOf(key) === topicOf(part)) &&
      this.follows(context, part);
    return term.filter((part) => !isImplied(part));
  }

  private follows(context: Formula, condition: ConnectionCondition): boolean {
    const { logic } = this.space;
    const counterexample = logic.all([logic.not(this.space.formulaOf(condition)), context]);
    return getOrCreate(this.implications, counterexample, () => !this.prover.isPossible([counterexample]));
  }
}
