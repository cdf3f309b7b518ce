import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { readSimpleBlock } from '../../src/yaml/simple-block.js';

const key = fc.constantFrom('a', 'b', 'on', '0x10', '1.0', 'null', '__proto__', 'a.b/c', 'a b', '<<');
const value = fc.constantFrom(
  ...[
    '',
    '',
    '',
    'x',
    '1',
    '-1',
    '-0.0',
    'no',
    '~',
    '.inf',
    'x y  ',
    'x # c',
    'x#c',
    '# c',
    'x: y',
    'x:',
    'x:y',
    '-',
    '- x',
  ],
  ...[
    '--x',
    '"x # y"',
    '"x" # c',
    '"x"y',
    '"\\n"',
    "'x'",
    "'x''y'",
    '""',
    '{}',
    '[]',
    '[x]',
    'x]',
    'x, y',
    '|',
    '&a x',
  ],
  ...['x\u00a0', '\u00a0', '? x', '"x', 'x"', '-#', '- # c'],
);
const line = fc
  .tuple(
    fc.constantFrom('', '', '', ' ', '  ', '  ', '    '),
    fc.constantFrom('', '', '', '- ', '- ', '-   ', '- - '),
    fc.oneof({ weight: 4, arbitrary: key.map((name) => `${name}: `) }, fc.constant('')),
    value,
  )
  .map((parts) => parts.join(''));

test('whatever the fast path reads, the yaml package reads alike', () => {
  // Each text grows by the lines that leave it simple, or nearly all would be refused.
  const simple: string[] = [];
  for (const lines of fc.sample(fc.array(line, { minLength: 30, maxLength: 30 }), {
    seed: 1,
    numRuns: 600,
  })) {
    let text = '';
    for (const next of lines) {
      if (!readSimpleBlock(text + next)) continue;
      simple.push(text + next);
      text += `${next}\n`;
    }
  }
  expect(simple.length).toBeGreaterThan(1000);
  for (const text of simple) {
    // The end marker keeps a document off the fast path.
    expect(readSimpleBlock(`${text}\n...`)).toBeUndefined();
    expect(JSON.stringify([readSimpleBlock(text)]), text).toBe(
      JSON.stringify(parseManifests(`${text}\n...`)),
    );
  }
});
