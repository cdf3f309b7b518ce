import { equal } from 'node:assert';
import fc from 'fast-check';
import { calicoMatch } from '../support/calico-match.js';
import { calicoSelectors, naiveCalicoMatch } from '../support/naive-calico-selectors.js';
import { edited, type Fuzzer } from './fuzzers.js';

// Words of the language may be keys too.
const KEYS = ['a', 'in', 'has', 'all', 'example.com/a', 'constructor'];
const VALUES = ['x', 'xy', 'yx', ''];
const PIECES = [
  ...'=!&|(){},\'" \t\n/.-_é\0\\',
  '==',
  '&&',
  '||',
  ' in ',
  ' not ',
  'has(',
  'all()',
  'with',
  'k'.repeat(512),
];

const valid = calicoSelectors(Object.fromEntries(KEYS.map((key) => [key, VALUES])), ['all()', 'global( )']);
const soup = fc
  .array(fc.constantFrom(...PIECES, ...KEYS, "'x'"), { maxLength: 8 })
  .map((pieces) => pieces.join(''));
const labels = fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES));

export default [
  {
    name: "a text parses as Calico's selector, and matches, as a naive reading says",
    property: fc.property(
      fc.oneof(edited(valid, PIECES), edited(valid, PIECES), soup),
      labels,
      (text, given) => {
        equal(calicoMatch(text, given), naiveCalicoMatch(text, given));
      },
    ),
  },
] satisfies Fuzzer[];
