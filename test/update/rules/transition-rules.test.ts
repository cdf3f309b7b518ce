import { expect, test } from 'vitest';
import { planUpdate } from '../../../src/update/index.js';
import { thing, thingDefinition } from '../../support/apply-cases.js';

function immutableUnder(rule: string | object, before: object, after: object) {
  const rules = [typeof rule === 'string' ? { rule } : rule];
  const crds = [
    thingDefinition({ 'x-kubernetes-preserve-unknown-fields': true, 'x-kubernetes-validations': rules }),
  ];
  const plan = planUpdate(thing(after), thing(before), { crds });
  return plan.action === 'recreate' ? plan.immutable.join() : plan.action;
}

test.each<[string, object, object, string]>([
  ['has(oldSelf.a) || !has(self.a)', {}, { a: 1 }, 'spec.a'],
  ['has(oldSelf.a) || !has(self.a)', { a: 1 }, { a: 2 }, 'update'],
  ['has(oldSelf.a) ? has(self.a) : true', { a: 1 }, {}, 'spec.a'],
  ['self.?a.b == oldSelf.?a.b', { a: { b: 1 } }, {}, 'spec.a.b'],
  ['self.?a.orValue(1) == oldSelf.?a.orValue(1)', {}, { a: 1 }, 'update'],
  ['oldSelf.a != -1 || self.a == -1', { a: -1 }, { a: 2 }, 'spec.a'],
  ['!oldSelf.a || self.a // stays on', { a: true }, { a: false }, 'spec.a'],
  ['oldSelf.a == "x && y" || self.a == oldSelf.a', { a: 'x && y' }, { a: '' }, 'update'],
  ['self.max__dash__size == oldSelf.max__dash__size', { 'max-size': 1 }, { 'max-size': 2 }, 'spec.max-size'],
  ['self.__namespace__ == oldSelf.__namespace__', { namespace: 'a' }, { namespace: 'b' }, 'spec.namespace'],
  ['self.a == oldSelf.a && has(self.b) == has(oldSelf.b)', { a: 1, b: 1 }, { a: 2, b: 2 }, 'spec.a'],
  // A missing field is an error, which refuses unless the other operand decides.
  ['self.a == oldSelf.a', { a: 1 }, {}, 'spec.a'],
  ['self.a == oldSelf.a || !has(oldSelf.a)', {}, { a: 1 }, 'update'],
  ['!(self.a != oldSelf.a && has(oldSelf.a))', {}, { a: 1 }, 'update'],
  // What we do not evaluate never causes a recreate, and does not hide another clause.
  ['self.a >= oldSelf.a', { a: 2 }, { a: 1 }, 'update'],
  ['self.a == oldSelf.a || size(self.a) > 1', { a: 'a' }, { a: 'b' }, 'update'],
  ['oldSelf.b.all(x, x in [1, (2)]) && self.a == oldSelf.a', { a: 1 }, { a: 2 }, 'spec.a'],
  ['self == oldSelf || self.unlocked', { a: 1 }, { a: 2 }, 'update'],
  ['(self.a == oldSelf.a', { a: 1 }, { a: 2 }, 'update'],
  ['self.a == oldSelf.a && f(', { a: 1 }, { a: 2 }, 'update'],
])('under %s, from %j to %j: %s', (rule, before, after, expected) => {
  expect(immutableUnder(rule, before, after)).toBe(expected);
});

test('an object is not deleted for a value that the server would refuse in a new one too', () => {
  const rule = { rule: 'self.a == oldSelf.?a.orValue(1)', optionalOldSelf: true };
  expect([immutableUnder(rule, { a: 1 }, { a: 2 }), immutableUnder(rule, { a: 2 }, { a: 1 })]).toEqual([
    'update',
    'spec.a',
  ]);
});
