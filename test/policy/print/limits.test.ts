import { describe, expect, test } from 'vitest';
import {
  connectionsToMarkdown,
  connectionsToMermaid,
  diffToMarkdown,
  diffToMermaid,
} from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { NONE, tcp } from '../../support/policy-objects.js';

const range = (length: number) => Array.from({ length }, (_, index) => index);

describe('maxLength', () => {
  const rows = range(30).map((index) => ({ from: `Pod/x/p${index}`, to: 'Pod/x/db', ports: tcp(80) }));
  const whole = connectionsToMarkdown(rows);

  test('is never passed, and the rows shown and counted add up', () => {
    for (let maxLength = 40; maxLength < whole.length; maxLength += 7) {
      const text = connectionsToMarkdown(rows, { maxLength });
      const [, table = '', leftOut] = /^(.*?)\n?(\d+) rows? (?:is|are) left out\.\n$/s.exec(text) ?? [];
      expect(text.length).toBeLessThanOrEqual(maxLength);
      expect(whole.startsWith(table)).toBe(true);
      expect((table.match(/TCP/g)?.length ?? 0) + Number(leftOut)).toBe(rows.length);
    }
    expect(connectionsToMarkdown(rows, { maxLength: whole.length })).toBe(whole);
  });

  test('keeps the openings of a diff, and passes over a row that could never fit', () => {
    const changes = [
      {
        from: 'Pod/x/a',
        to: 'Pod/x/b',
        opened: tcp(...range(200).map((index) => 2 * index + 1)),
        closed: NONE,
      },
      ...rows.map(({ from, to, ports }) => ({ from, to, opened: NONE, closed: ports })),
      { from: 'Pod/x/z', to: 'Pod/x/db', opened: tcp(22), closed: NONE },
    ];
    expect(diffToMarkdown(changes, { maxLength: 140 }).split('\n').slice(2)).toEqual([
      '| `Pod/x/z` | `Pod/x/db` | TCP 22 |  |',
      '',
      '31 rows are left out.',
      '',
    ]);
  });

  test('is not the index that map passes', () => {
    expect([rows, rows].map(connectionsToMarkdown)).toEqual([whole, whole]);
  });

  test.each([{ maxLength: 39 }, { maxLength: '100' }, { maxlength: 100 }])('%j is refused', (options) => {
    expect(problemsOf(() => connectionsToMarkdown([], options as never))).toMatchObject([
      { path: `options.${Object.keys(options)}` },
    ]);
  });
});

describe('a diagram', () => {
  const mesh = (
    count: number,
    keyOf: (index: number) => string,
    portsOf = (a: number, b: number) => tcp(1 + a * count + b),
  ) =>
    range(count).flatMap((a) =>
      range(count).map((b) => ({ from: keyOf(a), to: keyOf(b), ports: portsOf(a, b) })),
    );
  const long = (index: number) => `${index}${'é'.repeat(150)}`;
  const manyPorts = tcp(...range(500).map((index) => 2 * index + 1));

  test.each([
    ['34 workloads', mesh(34, (index) => `Deployment/ns-${index % 3}/w${index}`), true],
    ['60 namespaces', mesh(60, (index) => `Deployment/ns-${index}/w`), true],
    [
      'names that take many characters',
      range(59).map((index) => ({
        from: `Pod/${long(index)}/${long(index)}`,
        to: 'Pod/x/db',
        ports: tcp(index + 1),
      })),
      true,
    ],
    [
      'many domain names',
      range(600).map((index) => ({ from: 'Pod/x/a', to: `h${index}.example.com`, ports: tcp(index + 1) })),
      true,
    ],
    [
      'long lists of ports',
      mesh(
        5,
        (index) => `Pod/x/w${index}`,
        () => manyPorts,
      ),
      false,
    ],
    ['ten workloads', mesh(10, (index) => `Pod/x/w${index}`), false],
  ])("of %s stays within Mermaid's limits", (_, rows, isGrouped) => {
    const changes = rows.map(({ from, to, ports }) => ({ from, to, opened: ports, closed: NONE }));
    for (const text of [connectionsToMermaid(rows), diffToMermaid(changes)]) {
      expect(text.length).toBeLessThanOrEqual(50_000);
      expect(text.match(/->/g)?.length).toBeLessThanOrEqual(500);
      expect(text.includes('grouped by namespace')).toBe(isGrouped);
    }
  });

  test("that is grouped has each namespace's workloads and ports", () => {
    const rows = range(70).map((index) => ({
      from: `Deployment/front/w${index}`,
      to: 'Deployment/data/db',
      ports: tcp(80 + (index % 2)),
    }));
    expect(
      connectionsToMermaid([
        ...rows,
        { from: '10.0.0.0/8', to: 'Deployment/front/w0', ports: tcp(443) },
      ]).split('\n'),
    ).toEqual([
      'flowchart LR',
      '  n0["front<br>70 workloads"]',
      '  n1["data<br>1 workload"]',
      '  n2(["outside addresses"])',
      '  note["Workloads are grouped by namespace.<br>An arrow has the ports of all its pairs together."]',
      '  style note fill:none,stroke:none',
      '  n0 -->|"TCP 80-81"| n1',
      '  n2 -->|"TCP 443"| n0',
      '',
    ]);
  });
});
