// Texts at and beyond the limits of parseManifests, for its tests and its benchmark.
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const tower = (leaf, levels) =>
  `a0: &a0 ${leaf}\n${lines(levels, (n) => `a${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]`)}`;
const MEGABYTE = 1_000_000;

/** Each row is a name, the code of the first problem, and the text. */
export const REFUSED = [
  ['aliases that expand to 10^12 values', 'too-large', () => tower('x', 12)],
  ['aliases that expand to 10^12 maps', 'too-large', () => tower('{}', 12)],
  ['a thousand documents of a million values', 'too-large', () => `${tower('x', 6)}\n---\n`.repeat(1000)],
  [
    'merges that expand to 10^12 values',
    'too-large',
    () => `a0: &a0 {x: 1}\n${lines(12, (n) => `a${n + 1}: &a${n + 1} {<<: [${Array(10).fill(`*a${n}`)}]}`)}`,
  ],
  ['an alias inside its anchor', 'too-deep', () => 'a: &a {b: [*a]}'],
  ['a merge of its own map', 'too-deep', () => 'a: &a {<<: *a}'],
  [
    'aliases nested 10,000 deep',
    'too-deep',
    () => `a0: &a0 []\n${lines(10_000, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`,
  ],
  ['JSON nested 100,000 deep', 'too-deep', () => '['.repeat(100_000) + ']'.repeat(100_000)],
  ['brackets nested 100,000 deep', 'too-deep', () => `a: ${'['.repeat(100_000)}${']'.repeat(100_000)}`],
  ['braces nested 100,000 deep, never closed', 'too-deep', () => '{a: '.repeat(100_000)],
  ['block lists nested 100,000 deep', 'too-deep', () => `${'- '.repeat(100_000)}a`],
  ['explicit keys nested 100,000 deep', 'too-deep', () => `${'? '.repeat(100_000)}a`],
  ['block maps nested 2,000 deep', 'too-deep', () => lines(2000, (n) => `${' '.repeat(n)}a:`)],
  ['100,000 stray brackets', 'syntax-error', () => ']\n'.repeat(100_000)],
  ['100,000 commas', 'syntax-error', () => `a: [${','.repeat(100_000)}]`],
  ['100,000 bad documents', 'syntax-error', () => 'a: b: c\n---\n'.repeat(100_000)],
  ['50,000 bad values on one line', 'invalid-value', () => '[1e999]'.repeat(50_000)],
  ['a megabyte alias', 'syntax-error', () => `a: *${'x'.repeat(MEGABYTE)}`],
  ['a megabyte of bad escapes', 'syntax-error', () => `a: "${'\\q'.repeat(MEGABYTE / 2)}"`],
];

/** Each row is a name, the length of the result as JSON, and the text. */
export const ACCEPTED = [
  ['a map of 50,000 keys in braces', 588_893, () => `{${lines(50_000, (n) => `k${n}: 10,`)}}`],
  ['a map of 100,000 keys', 1_188_893, () => lines(100_000, (n) => `k${n}: 10`)],
  ['20,000 aliases of one anchor', 160_021, () => `a: &a {b: 1}\nc:\n${'- *a\n'.repeat(20_000)}`],
  ['20,000 anchors, each used once', 160_003, () => lines(20_000, (n) => `- &a${n} [1]\n- *a${n}`)],
  ['50,000 documents', 400_001, () => 'a: 1\n---\n'.repeat(50_000)],
  ['50,000 JSON values', 400_001, () => '{"a":1}'.repeat(50_000)],
  ['brackets nested 500 deep', 1003, () => `${'['.repeat(500)}1${']'.repeat(500)} # YAML`],
  ['block lists nested 500 deep', 1003, () => `${'- '.repeat(500)}1`],
  ['a megabyte of text', MEGABYTE + 4, () => 'x'.repeat(MEGABYTE)],
  ['a megabyte of digits', MEGABYTE + 4, () => '1'.repeat(MEGABYTE)],
  ['a megabyte of zeros', MEGABYTE + 5, () => `${'0'.repeat(MEGABYTE)}x`],
  ['a megabyte of spaces in text', MEGABYTE + 6, () => `a${' '.repeat(MEGABYTE)}b`],
  ['a megabyte of spaces in quotes', MEGABYTE + 7, () => `'a${' '.repeat(MEGABYTE)}b\n'`],
  ['a megabyte of spaces in double quotes', MEGABYTE + 5, () => `"${' '.repeat(MEGABYTE)}b"`],
  ['a megabyte of escapes', MEGABYTE + 4, () => `"${'\\n'.repeat(MEGABYTE / 2)}"`],
  ['a block of 100,000 lines', 300_004, () => `|\n${' x\n'.repeat(100_000)}`],
  ['a megabyte of base64', 750_004, () => `!!binary ${'eHh4'.repeat(MEGABYTE / 4)}`],
];
