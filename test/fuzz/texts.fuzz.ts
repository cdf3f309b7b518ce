// The small parsers: selectors, addresses, quantities and `keep` paths.
import { deepStrictEqual, equal, ok } from 'node:assert';
import { BlockList, isIP } from 'node:net';
import fc from 'fast-check';
import {
  AddressSet,
  compareQuantities,
  formatSelector,
  matchesSelector,
  parseQuantity,
  parseSelector,
  planUpdate,
} from '../../src/index.js';
import { edited, type Fuzzer, orRefused, REFUSED } from './fuzzers.js';

const joined = (part: fc.Arbitrary<string>, separator: string) =>
  fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(separator));

const requirement = fc
  .tuple(
    fc.constantFrom('a', 'b', 'in', 'example.com/a', 'constructor'),
    fc.constantFrom('K', '!K', 'K=x', 'K==y', 'K != x', 'K=', 'K in (x,y)', 'K notin (y)', 'K in (x,)'),
  )
  .map(([key, form]) => form.replace('K', key));
const selector = edited(joined(requirement, ','), [
  ...'=!(),<> \t/.-_é\0',
  ' in ',
  ' notin ',
  'x'.repeat(64),
]);
const labels = fc.dictionary(fc.constantFrom('a', 'b', 'in'), fc.constantFrom('x', 'y', ''));

const address = fc.oneof(fc.ipV4(), fc.ipV6());
const cidr = fc.tuple(address, fc.nat(130)).map(([first, length]) => `${first}/${length}`);
const ADDRESS_PIECES = [...'019afF.:/-% x', '::', '256', '::ffff:'];

const quantity = edited(
  fc
    .tuple(
      fc.constantFrom('', '+', '-'),
      fc.nat(),
      fc.constantFrom('', '.', '.5', '.001'),
      fc.constantFrom('', 'n', 'm', 'k', 'E', 'Ki', 'Ei', 'e3', 'E-2'),
    )
    .map((parts) => parts.join('')),
  [...'09.+-eEimK ', '9'.repeat(30), 'e999999999'],
);

const configMap = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data });
const keepPath = edited(
  joined(fc.constantFrom('data', '.a', '.*', '[*]', '[0]', '["a.b"]', '[name=web]'), ''),
  [...'.[]"\\*=/ 1a'],
);
const dataKey = fc.string({ unit: fc.constantFrom(...'ab1._-'), minLength: 1, maxLength: 6 });

export default [
  {
    name: 'a selector is refused, or prints as text that means the same',
    property: fc.property(selector, labels, (text, given) => {
      const parsed = orRefused(() => parseSelector(text));
      if (parsed === REFUSED) return;
      const printed = formatSelector(parsed);
      equal(formatSelector(parseSelector(printed)), printed);
      equal(matchesSelector(printed, given), matchesSelector(text, given));
      equal(matchesSelector(parsed, given), matchesSelector(text, given));
    }),
  },
  {
    name: 'an address or block is refused, or prints as the same set',
    property: fc.property(edited(fc.oneof(address, cidr, joined(address, '-')), ADDRESS_PIECES), (text) => {
      const set = orRefused(() => AddressSet.from([text]));
      if (set === REFUSED) return;
      // IPv6 blocks within the IPv4-mapped range may be left out, since Kubernetes would read them as IPv4.
      if (set.overlaps(AddressSet.from(['::fffe:0:0/95']))) return;
      ok(AddressSet.from(set.toCidrs()).equals(set));
      ok(AddressSet.fromIpBlocks(set.toIpBlocks()).equals(set));
    }),
  },
  {
    name: 'an address that Node reads is the same address',
    property: fc.property(edited(address, ADDRESS_PIECES), (text) => {
      if (isIP(text) === 0 || text.includes('%')) return;
      const familyOf = (each: string) => (isIP(each) === 4 ? 'ipv4' : 'ipv6');
      const list = new BlockList();
      list.addAddress(text, familyOf(text));
      const [printed = ''] = String(AddressSet.from([text]).toCidrs()).split('/');
      ok(list.check(printed, familyOf(printed)), printed);
    }),
  },
  {
    name: 'a quantity is refused, or its canonical form is equal and stable',
    property: fc.property(quantity, (text) => {
      const parsed = orRefused(() => parseQuantity(text));
      if (parsed === REFUSED) return;
      equal(compareQuantities(text, parsed.text), 0, parsed.text);
      equal(compareQuantities(parsed.text, parseQuantity(parsed.text).text), 0);
    }),
  },
  {
    name: 'a keep path is refused, or gives a plan',
    property: fc.property(keepPath, (path) => {
      const plan = orRefused(() =>
        planUpdate(configMap({ a: '1' }), configMap({ a: '1' }), { keep: { paths: [path] } }),
      );
      if (plan !== REFUSED) equal(plan.action, 'none');
    }),
  },
  {
    name: 'the path of a change, given to keep, keeps that field',
    property: fc.property(dataKey, (key) => {
      const [desired, live] = [configMap({ other: '1' }), configMap({ other: '1', [key]: '2' })];
      const paths = planUpdate(desired, live).changes.map(({ path }) => path);
      equal(paths.length, 1);
      deepStrictEqual(planUpdate(desired, live, { keep: { paths } }).changes, []);
    }),
  },
] satisfies Fuzzer[];
