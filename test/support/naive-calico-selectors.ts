// Calico's selector language by rewriting text: each test becomes T or F, and then the operators are reduced.
// It shares no code with the library's parser.
import fc from 'fast-check';

type Labels = Record<string, string>;

const KEY = '([A-Za-z0-9_./-]{1,512})';
const STRING = `(?:'[^']*'|"[^"]*")`;
const SET = `\\{_((?:${STRING}_,_)*(?:${STRING}_)?)\\}`;
const pattern = (source: string) => new RegExp(`^${source.replace(/(?<!9)_/g, '[ \\t]*')}`);
const unquote = (text: string) => text.slice(1, -1);
const itemsOf = (set: string) => (set.match(new RegExp(STRING, 'g')) ?? []).map(unquote);

/** Each test gets the label's value, and the text of its operand. */
const TESTS: [RegExp, (value: string | undefined, operand: string) => boolean | undefined][] = [
  [pattern(`has\\(_${KEY}_\\)`), (value) => value !== undefined],
  [pattern(`${KEY}_==_(${STRING})`), (value, text) => value === unquote(text)],
  [pattern(`${KEY}_!=_(${STRING})`), (value, text) => value !== unquote(text)],
  [pattern(`${KEY}[ \\t]+contains_(${STRING})`), (value, text) => value?.includes(unquote(text))],
  [pattern(`${KEY}[ \\t]+starts_with_(${STRING})`), (value, text) => value?.startsWith(unquote(text))],
  [pattern(`${KEY}[ \\t]+ends_with_(${STRING})`), (value, text) => value?.endsWith(unquote(text))],
  [pattern(`${KEY}[ \\t]+in_${SET}`), (value, set) => itemsOf(set).some((item) => item === value)],
  [pattern(`${KEY}[ \\t]+not_in_${SET}`), (value, set) => itemsOf(set).every((item) => item !== value)],
];
const CONSTANT = pattern('(?:all|global)\\(_\\)');

/** Whether a selector matches the labels, or `undefined` if it does not parse. */
export function naiveCalicoMatch(selector: string, labels: Labels): boolean | undefined {
  let symbols = '';
  for (let rest = selector; rest !== ''; ) {
    const [length, symbol] = nextSymbol(rest, labels);
    symbols += symbol;
    rest = rest.slice(length);
  }
  for (let before = ''; before !== symbols; ) {
    before = symbols;
    symbols = symbols
      .replace(/!([TF])/, (_, a) => (a === 'T' ? 'F' : 'T'))
      .replace(/\(([TF])\)/, '$1')
      .replace(/(?<!!)([TF])&([TF])/, (_, a, b) => (a === 'T' ? b : 'F'))
      .replace(/(?<![!&])([TF])\|([TF])(?!&)/, (_, a, b) => (a === 'T' ? 'T' : b));
  }
  return { '': true, T: true, F: false }[symbols];
}

function nextSymbol(text: string, labels: Labels): [length: number, symbol: string] {
  const operator = /^(&&|\|\||[!() \t])/.exec(text)?.[0];
  if (operator) return [operator.length, operator.charAt(0).trim()];
  const constant = CONSTANT.exec(text)?.[0];
  if (constant) return [constant.length, 'T'];
  for (const [test, holds] of TESTS) {
    const [whole, key = '', operand = ''] = test.exec(text) ?? [];
    if (whole)
      return [whole.length, holds(Object.hasOwn(labels, key) ? labels[key] : undefined, operand) ? 'T' : 'F'];
  }
  return [text.length, '?'];
}

/** Valid selectors over a few keys, each with its own few values. `constants` are such as `all()`. */
export function calicoSelectors(valuesByKey: Record<string, string[]>, constants = ['all()']) {
  const tests = Object.entries(valuesByKey).flatMap(([key, values]) => [
    `has(${key})`,
    `${key} in {}`,
    `${key} in {${values.map((value) => `'${value}'`).join(', ')},}`,
    ...values.flatMap((value) => [
      `${key} == '${value}'`,
      `${key}=="${value}"`,
      `${key} != '${value}'`,
      `${key} not in {'${value}', "z"}`,
      `${key} contains '${value.slice(1, 2)}'`,
      `${key} starts with '${value.slice(0, 2)}'`,
      `${key} ends with '${value.slice(-1)}'`,
    ]),
  ]);
  return fc.letrec<{ selector: string }>((tie) => ({
    selector: fc.oneof(
      { maxDepth: 3 },
      { weight: 5, arbitrary: fc.constantFrom(...tests) },
      fc.constantFrom(...constants),
      tie('selector').map((operand) => `!${operand}`),
      fc.tuple(fc.constantFrom('', '!'), tie('selector')).map(([sign, operand]) => `${sign}(${operand})`),
      ...[' && ', ' || '].map((operator) =>
        fc.tuple(tie('selector'), tie('selector')).map((operands) => operands.join(operator)),
      ),
    ),
  })).selector;
}
