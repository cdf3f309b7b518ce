// Generates YAML in many layouts, together with the value that it stands for.
import fc from 'fast-check';
import { fixture } from '../support/fixtures.js';
import { edited } from './fuzzers.js';

/** A value, and how to write it after a key's colon or an item's dash at some indentation. */
interface Written {
  readonly value: unknown;
  readonly block: (indent: string) => string;
  /** Its form between brackets, if it has one. */
  readonly flow?: string | undefined;
}

const recorded = fixture('yaml/kubectl.json');
const fitsInBrackets = (text: string) => /^[-+.\w~]+$|^["'].*["']$/.test(text);
const lineEnd = fc.constantFrom('\n', '\n', '\n', ' \n', ' # note: x\n', '\n\n', '\n# note\n');

const oneLine = fc
  .tuple(fc.constantFrom<[string, unknown]>(...recorded.scalars), fc.constantFrom('', '', '&a '), lineEnd)
  .map(
    ([[text, value], anchor, end]): Written => ({
      value,
      block: () => ` ${anchor}${text}${end}`,
      flow: fitsInBrackets(text) ? anchor + text : undefined,
    }),
  );

/** `@` stands for the indentation of a continuing line. */
const severalLines = fc
  .constantFrom<[string, string]>(
    ['|\n@a: b\n@ # c\n\n@- d\n', 'a: b\n # c\n\n- d\n'],
    ['|-\n\n@a\n', '\na'],
    ['>\n@a\n@b\n\n@c\n@ d\n@e\n', 'a b\nc\n d\ne\n'],
    ['>- # note\n@a\n', 'a'],
    ['a\n@b\n\n@c\n', 'a b\nc'],
    ['"a \n@b\\\n@\\ c\\n"\n', 'a b c\n'],
    ["'a''b\n\n@c'\n", "a'b\nc"],
    ['\n@a b\n', 'a b'],
  )
  .map(([text, value]): Written => ({ value, block: (indent) => ` ${text.replaceAll('@', `${indent} `)}` }));

const key = fc.oneof(
  fc.constantFrom<[string, string]>(['a', 'a'], ['b', 'b'], ['"c d"', 'c d']),
  fc.constantFrom<[string, string]>(...recorded.keys),
);
const layout = fc.record({
  inBrackets: fc.boolean(),
  comma: fc.constantFrom(', ', ',', ',\n        '),
  step: fc.constantFrom(' ', '  ', '    '),
  end: lineEnd,
});

/** `entries` pairs each item with what stands before it: `-`, or a key and its colon. */
function collection(
  value: unknown,
  brackets: string,
  entries: [string, Written][],
  { inBrackets, comma, step, end },
): Written {
  const parts = entries.map(([head, { flow }]) =>
    head === '-' ? flow : flow && fitsInBrackets(head.slice(0, -1)) && `${head} ${flow}`,
  );
  const flow = parts.every(Boolean) ? `${brackets[0]}${parts.join(comma)}${brackets[1]}` : undefined;
  if (flow && (inBrackets || entries.length === 0)) return { value, flow, block: () => ` ${flow}${end}` };
  const lines = (indent: string) =>
    entries.map(([head, item]) => `${indent}${head}${item.block(indent)}`).join('');
  return { value, flow, block: (indent) => end + lines(indent + step) };
}

const { node } = fc.letrec<{ node: Written; list: Written; map: Written }>((tie) => ({
  node: fc.oneof({ maxDepth: 3 }, oneLine, severalLines, tie('list'), tie('map'), tie('map')),
  list: fc.tuple(fc.array(tie('node'), { maxLength: 3 }), layout).map(([items, style]) =>
    collection(
      items.map(({ value }) => value),
      '[]',
      items.map((item) => ['-', item]),
      style,
    ),
  ),
  map: fc.tuple(fc.array(fc.tuple(key, tie('node')), { maxLength: 3 }), layout).map(([entries, style]) =>
    collection(
      Object.fromEntries(entries.map(([[, name], { value }]) => [name, value])),
      '{}',
      entries.map(([[text], item]) => [`${text}:`, item]),
      style,
    ),
  ),
}));

/** Documents made of the scalars and keys whose values were recorded from kubectl. */
export const recordedDocument = fc.tuple(node, node, fc.boolean()).map(([first, second, isCompact]) => {
  // A map or list may start on its dash's line.
  const item = isCompact ? second.block('').replace(/^\n {2}/, ' ') : second.block('');
  return {
    text: `first:${first.block('')}second:\n-${item}`,
    value: { first: first.value, second: [second.value] },
  };
});

const PIECES = [
  ...String.raw`a 1 - : ? , [ ] { } " ' \ # | > |2 |+ &a *a << ! !!str !!int % ... ---`.split(' '),
  ...[
    ' ',
    '  ',
    '\n',
    '\n ',
    '\n  ',
    '\t',
    ': ',
    '- ',
    '? ',
    ' #',
    '\n- ',
    '\n: ',
    '&a ',
    '\r\n',
    '\u00a0',
    '\x85',
    'é',
  ],
];

/** Texts that are YAML, or nearly. */
export const nearlyYaml = fc.oneof(
  edited(
    recordedDocument.map(({ text }) => text),
    PIECES,
  ),
  edited(
    fc.constantFrom<string>(...recorded.documents.map(({ text }) => text.replaceAll('<head>', ''))),
    PIECES,
    3,
  ),
  fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => `a: ${pieces.join('')}`),
);
