import { deepStrictEqual, match, ok } from 'node:assert';
import fc from 'fast-check';
import { dump, load } from 'js-yaml';
import { isMap, isScalar, isSeq, parseAllDocuments, stringify } from 'yaml';
import { parseManifests } from '../../src/yaml/index.js';
import { resolveScalar, toJson, toJsonKey } from '../../src/yaml/scalars.js';
import { type Fuzzer, orRefused, REFUSED } from './fuzzers.js';
import { nearlyYaml, recordedDocument } from './yaml-texts.js';

/**
 * Text for which kubectl and YAML 1.2 differ, or that has its own rules: tags, merges, aliases and markers.
 * The package also drops, in silence, a value after `? key` that has no colon.
 */
const NOT_COMPARABLE =
  /[^\n -~é\xa0]|[!*%]|\?\s|&\S*[:?]|\d[eE]\+?\d{3}|-0\b|<<|---|\.\.\.|[-:?][,\]}]|[|>].*\n +(?:\n|$)|\\\n *\n/s;

/** What the `yaml` package makes of a text's structure, with kubectl's scalars. `undefined` if it is no JSON. */
function readWithLibrary(text: string): unknown[] | undefined {
  const documents = parseAllDocuments(text.endsWith('\n') ? text : `${text}\n`, {
    schema: 'failsafe',
    uniqueKeys: false,
  });
  let isJson = documents.length === 1 && documents[0]?.errors.length === 0;
  const scalar = (node) => (node.type === 'PLAIN' ? resolveScalar(node.source) : node.source);
  const checked = (value) => {
    isJson &&= value !== undefined;
    return value;
  };
  const convert = (node): unknown => {
    if (isSeq(node)) return node.items.map(convert);
    if (!isMap(node)) return isScalar(node) ? checked(toJson(scalar(node))) : null;
    return Object.fromEntries(
      node.items.map(({ key, value }) => [
        checked(isScalar(key) ? toJsonKey(scalar(key)) : undefined),
        convert(value),
      ]),
    );
  };
  const value = convert(documents[0]?.contents);
  return isJson && isValidForJsYaml(text) && typeof value === 'object' && value !== null
    ? [value]
    : undefined;
}

/** The `yaml` package accepts some invalid text, such as a key whose colon is on the next line. */
function isValidForJsYaml(text: string): boolean {
  try {
    load(text, { json: true });
    return true;
  } catch {
    return false;
  }
}

const text = fc
  .string({ unit: fc.constantFrom(...'ab  \n\n\t:-,]}#\'"\\é|>&*%?'), size: 'small' })
  .map((rest) => `${rest}x${rest}`);
const { data } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('data'),
  ),
  data: fc.dictionary(
    text.filter((key) => !key.startsWith('---')),
    tie('value'),
    { maxKeys: 3, noNullPrototype: true },
  ),
}));

export default [
  {
    name: "YAML has kubectl's recorded values in any layout",
    property: fc.property(
      recordedDocument,
      fc.constantFrom('\n', '\r\n', '\r'),
      ({ text, value }, lineEnd) => {
        deepStrictEqual(parseManifests(text.replaceAll('\n', lineEnd)), [value]);
      },
    ),
  },
  {
    name: 'YAML that two libraries read has the same structure',
    property: fc.property(nearlyYaml, (text) => {
      const expected = NOT_COMPARABLE.test(text) ? undefined : readWithLibrary(text);
      if (expected)
        deepStrictEqual(
          orRefused(() => parseManifests(text)),
          expected,
        );
    }),
  },
  {
    name: 'YAML that a library writes gives the data back',
    property: fc.property(
      data,
      fc.integer({ min: 1, max: 4 }),
      fc.constantFrom(20, 80),
      fc.boolean(),
      (value, indent, lineWidth, flag) => {
        const texts = [
          dump(value, { indent: indent + 1, lineWidth, flowLevel: flag ? 1 : -1 }),
          stringify(value, { lineWidth: 0, indentSeq: flag, blockQuote: false, doubleQuotedAsJSON: true }),
          `# Not JSON, because of this line\n${JSON.stringify(value, null, indent)}`,
        ];
        for (const written of texts) deepStrictEqual(parseManifests(written), [value], written);
      },
    ),
  },
  {
    name: 'YAML is read, or refused with a line that it has',
    property: fc.property(nearlyYaml, (text) => {
      if (orRefused(() => parseManifests(text)) !== REFUSED) return;
      try {
        parseManifests(text);
      } catch (error: any) {
        for (const { message } of error.problems) {
          match(message, /^line [1-9]\d*: [^\0]+$/);
          ok(Number.parseInt(message.slice(5), 10) <= text.split(/\r\n?|\n/).length, message);
        }
      }
    }),
  },
] satisfies Fuzzer[];
