import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesHost } from '../../../src/policy/model/domain-names.js';
import {
  allOf,
  anyOf,
  labelTest,
  makeServiceAccount,
  meetsCondition,
  not,
  type PodCondition,
} from '../../../src/policy/model/pod-condition.js';
import { selectionsWhere, selectsPod } from '../../../src/policy/model/pod-selection.js';
import { intersectPorts, portRange, uniteAllPorts } from '../../../src/policy/model/port-set.js';

const oneOf = fc.constantFrom;

test('intersectPorts keeps just the ports of both sets, however different their lengths', () => {
  const ports = fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 40, size: 'max' });
  const setOf = (numbers: number[]) => uniteAllPorts(numbers.map((port) => portRange('TCP', port, port)));
  const property = fc.property(ports, ports, (a, b) => {
    expect(intersectPorts(setOf(a), setOf(b))).toEqual(setOf(a.filter((port) => b.includes(port))));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a wildcard matches as the regular expression for it does', () => {
  const name = (...letters: string[]) =>
    fc
      .array(fc.string({ unit: oneOf(...letters), minLength: 1, maxLength: 3 }), {
        minLength: 1,
        maxLength: 3,
      })
      .map((labels) => labels.join('.'));
  const property = fc.property(name('a', 'b', '*', '*'), name('a', 'b'), (pattern, host) => {
    const escaped = pattern.replaceAll('.', '\\.');
    const byLabel = pattern === '*' ? '.+' : escaped.replace(/^\*{2,}\\\./, '.+\\.').replaceAll('*', '[^.]*');
    const matches = (wildcard: 'any-text' | 'within-label') =>
      matchesHost({ type: 'domainNames', names: [pattern], wildcard }, host);
    expect(matches('any-text')).toBe(new RegExp(`^${escaped.replaceAll('*', '.*')}$`).test(host));
    expect(matches('within-label')).toBe(new RegExp(`^${byLabel}$`).test(host));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('simplifying a condition, and splitting it into selections, keeps the pods that it selects', () => {
  const leaf = fc
    .tuple(
      oneOf('pod', 'namespace', 'serviceAccount'),
      oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'),
      fc.subarray(['a', 'b', 'not a label']),
    )
    .map(([of, operator, values]) => ({
      of,
      key: 'app',
      operator,
      values: operator.endsWith('In') ? values : [],
    }));
  const { tree } = fc.letrec<{ tree: any }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.record({ not: tie('tree') }),
      fc.record({ all: fc.boolean(), parts: fc.array(tie('tree'), { maxLength: 3 }) }),
    ),
  }));
  const build = (node: any): PodCondition =>
    node.not
      ? not(build(node.not))
      : node.parts
        ? (node.all ? allOf : anyOf)(node.parts.map(build))
        : labelTest(node.of, node);
  const holds = (node: any, values: any): boolean => {
    if (node.not) return !holds(node.not, values);
    if (node.parts) return node.parts[node.all ? 'every' : 'some']((part: any) => holds(part, values));
    const value = values[node.of];
    const isPresent = node.operator.endsWith('In') ? node.values.includes(value) : value !== undefined;
    return isPresent === (node.operator === 'In' || node.operator === 'Exists');
  };
  const value = oneOf('a', 'b', undefined);
  const property = fc.property(
    tree,
    fc.record({ pod: value, namespace: value, serviceAccount: value }),
    oneOf('x', 'y', undefined),
    (node, values, only) => {
      const labelsOf = (text: string | undefined) => (text ? ['app', text] : []);
      const pod = {
        labels: labelsOf(values.pod),
        namespace: { name: 'x', labels: labelsOf(values.namespace) },
        serviceAccount: makeServiceAccount('default', labelsOf(values.serviceAccount)),
      };
      expect(meetsCondition(build(node), pod)).toBe(holds(node, values));
      expect(selectionsWhere(build(node), only).some((selection) => selectsPod(selection, pod))).toBe(
        holds(node, values) && only !== 'y',
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
