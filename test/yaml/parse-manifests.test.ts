import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { collectResources, InvalidInputError } from '../../src/core/index.js';
import { parseManifests } from '../../src/yaml/index.js';
import { fixtureText } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';

describe('results', () => {
  test('a stream gives its documents, without the empty ones', () => {
    const text = '\uFEFF---\r\nmode: 0644\r\n---\r\n# nothing\r\n--- # next\r\ndebug: on\r\n---\r\n';
    expect(parseManifests(text)).toStrictEqual([{ mode: 420 }, { debug: true }]);
  });

  test.each(['', '\n', '\uFEFF', '---', '# only a comment', '---\n---\nnull\n'])(
    '%j has no documents',
    (text) => {
      expect(parseManifests(text)).toEqual([]);
    },
  );

  test('documents that are no objects are kept, for collectResources to check', () => {
    expect(parseManifests('text\n---\nfalse\n---\n0\n---\n[1]')).toEqual(['text', false, 0, [1]]);
  });

  test('JSON files that were joined keep their values, whatever stands between', () => {
    expect(parseManifests('\uFEFF{"a":1}\uFEFF{"a":2}\r\n\uFEFF[3]')).toEqual([{ a: 1 }, { a: 2 }, [3]]);
  });

  test("Helm's output holds one workload and one NetworkPolicy", () => {
    const documents = parseManifests(fixtureText('clients/helm-output.yaml'));
    const { workloads, networkPolicies } = collectResources(documents);
    expect([documents.length, workloads?.length, networkPolicies?.length]).toEqual([3, 1, 1]);
  });

  test('aliases and merges share nothing', () => {
    const [{ a, b, c }]: any = parseManifests('a: &a {list: [{}]}\nb: *a\nc: {<<: *a}');
    expect([b, c]).toEqual([a, a]);
    expect(new Set([a, b, c].flatMap((map) => [map, map.list, map.list[0]])).size).toBe(9);
  });

  test.each(['__proto__: {a: 1}', 'b: &b {__proto__: {a: 1}}\n<<: *b', '{"__proto__": {"a": 1}}'])(
    '%j sets no prototype',
    (text) => {
      const [map]: any = parseManifests(text);
      expect(Object.getOwnPropertyDescriptor(map, '__proto__')?.value).toEqual({ a: 1 });
      expect(Object.getPrototypeOf(map)).toBe(Object.prototype);
    },
  );

  const spec = { ingress: [{ from: [{ podSelector: {} }] }] };
  const policy = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec };
  test.each<[string, unknown, (document: any) => any]>([
    ['alone', policy, (document) => document],
    ['in an array', [policy], (document) => document[0]],
    ['in a List', { kind: 'List', items: [policy] }, (document) => document.items[0]],
    [
      'in a list reply',
      { ...policy, spec: null, kind: 'NetworkPolicyList', items: [{ spec }] },
      (list) => list.items[0],
    ],
  ])("a policy %s has client-node's name for its peers, hidden", (_where, document, find) => {
    for (const comment of ['', '# YAML\n']) {
      const [parsed] = parseManifests(comment + JSON.stringify(document));
      expect(find(parsed).spec.ingress[0]._from).toEqual([{ podSelector: {} }]);
      expect(parsed).toStrictEqual(document);
    }
  });
});

describe('problems', () => {
  const lines = (text: string) =>
    problemsOf(() => parseManifests(text)).map(({ code, message }) => `${message.split(':')[0]} ${code}`);

  test('each names the source and the line, all at once', () => {
    const text = 'a: b: c\nd: 1\ne: "\\q"\n---\nfine: 1\n---\nf: *g\nh: .inf\n---\ni: [1\n';
    expect(problemsOf(() => parseManifests(text, { source: 'deploy\\app.yaml' }))).toEqual(
      [1, 3, 7, 8, 10].map((line) => ({
        code: line === 8 ? 'invalid-value' : 'syntax-error',
        path: '',
        message: expect.stringMatching(new RegExp(`^deploy\\\\app\\.yaml: line ${line}: .`)),
      })),
    );
  });

  test.each([
    ['CRLF', 'a: 1\r\n\r\nb: c: d\r\n', 3],
    ['bare CR', 'a: 1\r\rb: c: d\r', 3],
    ['JSON', '{\n  "a": 1,\n  "b": [1}\n}', 3],
    ['the second of two JSON values', '{\n}\n{\n"a": 1 "b": 2\n}', 4],
    ['a quote that is never closed', 'a: 1\nb: "c\nd: 2\ne: 3\n', 2],
    ['a bracket that is never closed', 'a: 1\nb: [c,\n d,\n e\n', 2],
    ['text after an escaped quote', `a: "${"\\'".repeat(9)}"\nb: c: d\n`, 2],
    ['a control character', 'a: 1\nb: \x1b[0m', 2],
  ])('the line is right for %s', (_name, text, line) => {
    expect(lines(text)[0]).toBe(`line ${line} syntax-error`);
  });

  test.each([
    ['a value', 'a: 1\nb: {{ .Values.b }}\nc: {{ .Values.c }}', 2],
    ['a pipeline', 'a: 1\nb: {{ include "x" . | quote }}-y\nc: 1', 2],
    ['a condition', '{{- if .Values.on }}\na: 1\n{{- end }}', 1],
    ['an include', 'a:\n  {{- include "labels" . | nindent 2 }}\nb: 1', 2],
    ['an indented condition', 'a:\n  b: 1\n  {{- if .Values.c }}\n  c: 1\n  {{- end }}', 3],
  ])('a Helm template with %s is told once', (_name, text, line) => {
    expect(lines(text)).toEqual([`line ${line} unrendered-template`]);
  });

  test('a template inside a string is not blamed for an error elsewhere', () => {
    expect(lines('a: |\n  {{ .x }}\nb: c: d')).toEqual(['line 3 syntax-error']);
  });

  test('UTF-16 that was read as UTF-8 is named', () => {
    const text = Buffer.from('\uFEFFkind: Pod\n---\nkind: Pod\n', 'utf16le').toString();
    expect(problemsOf(() => parseManifests(text))).toEqual([
      { code: 'wrong-encoding', path: '', message: expect.stringContaining('UTF-16') },
    ]);
  });

  test.each<[string, any, any]>([
    ['text', Buffer.from('a: 1'), undefined],
    ['text', undefined, undefined],
    ['options', 'a: 1', 'app.yaml'],
    ['options.source', 'a: 1', { source: 1 }],
  ])('a wrong type for %s', (path, text, options) => {
    expect(problemsOf(() => parseManifests(text, options))).toMatchObject([{ code: 'wrong-type', path }]);
  });

  test('any text gives documents or InvalidInputError', () => {
    const words = String.raw`a 1 - : ? , [ ] { } " ' \ # | > &a *a << ! !!int !!set !!omap !!pairs !!binary !%e !<x % ... ---`;
    const piece = fc.constantFrom(
      ...words.split(' '),
      ' ',
      ' ',
      '\n',
      '\n',
      '\n  ',
      '\t',
      ': ',
      '- ',
      '\\U',
      '\uFEFF',
    );
    const property = fc.property(fc.array(piece, { maxLength: 16, size: 'max' }), (pieces) => {
      try {
        expect(parseManifests(pieces.join(''))).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(InvalidInputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
