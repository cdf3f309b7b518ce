import fc from 'fast-check';

/** A selector's meaning, straight from the API's description. */
export function naiveSelects(selector: any, labels: any): boolean {
  const values = new Map(Object.entries(labels ?? {}));
  return (
    Object.entries(selector?.matchLabels ?? {}).every(([key, value]) => values.get(key) === value) &&
    (selector?.matchExpressions ?? []).every(({ key, operator, values: listed }: any) => {
      if (operator === 'In') return listed.includes(values.get(key));
      if (operator === 'NotIn') return !listed.includes(values.get(key));
      return values.has(key) === (operator === 'Exists');
    })
  );
}

const key = fc.constantFrom('app', 'example.com/tier', 'constructor');
const value = fc.constantFrom('a', 'b', '');

/** So few keys and values that selectors and labels often meet. */
export const anyLabels = fc.dictionary(key, value, { maxKeys: 3 });

export const anySelector = fc.record(
  {
    matchLabels: fc.dictionary(key, value, { maxKeys: 1 }),
    matchExpressions: fc.array(
      fc.oneof(
        fc.record({
          key,
          operator: fc.constantFrom('In', 'NotIn'),
          values: fc.array(value, { minLength: 1, maxLength: 3 }),
        }),
        fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
      ),
      { maxLength: 2 },
    ),
  },
  { requiredKeys: [] },
);
