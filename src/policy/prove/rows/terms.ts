import { Budget } from '../search/budget.js';
import type { ConnectionCondition, End } from '../space/conditions.js';

/** Facts and negations that must all hold. It is what one `ConnectionSet` without lists can say. */
export type Term = readonly ConnectionCondition[];

const MOST_TERMS = 200_000;

/** A condition as a union. Negations stay whole, since a set can say them with `except`. */
export function termsOf(condition: ConnectionCondition): Term[] {
  return expand(
    condition,
    new Budget(MOST_TERMS, 'a selector has too many alternatives to list them as rows'),
  );
}

function expand(condition: ConnectionCondition, budget: Budget): Term[] {
  if (condition.type === 'any') return condition.parts.flatMap((part) => expand(part, budget));
  if (condition.type !== 'all') return [[condition]];
  let product: Term[] = [[]];
  for (const part of condition.parts) {
    const factors = expand(part, budget);
    budget.spend(product.length * factors.length);
    const next: Term[] = [];
    for (const term of product) for (const factor of factors) next.push(term.concat(factor));
    product = next;
  }
  return product;
}

/** The one end that a condition is about, or `ports`. `both` is for anything else. */
export function topicOf(condition: ConnectionCondition): End | 'ports' | 'both' {
  if (condition.type === 'not') return topicOf(condition.part);
  if ('end' in condition) return condition.end;
  if (!('parts' in condition)) return condition.type === 'ports' ? 'ports' : 'both';
  const [first = 'both', ...others] = condition.parts.map(topicOf);
  return others.every((topic) => topic === first) ? first : 'both';
}
