import { expect, test } from 'vitest';
import {
  connectionsToMarkdown,
  connectionsToMermaid,
  diffToMarkdown,
  diffToMermaid,
  formatPorts,
  type PortRanges,
} from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { ALL, modelOf, NONE, tcp, workload } from '../../support/policy-objects.js';

const WEB = 'Deployment/shop/web';
const DB = 'StatefulSet/data/db';
const lines = (...texts: string[]) => `${texts.join('\n')}\n`;

test.each<[PortRanges, string]>([
  [NONE, 'no ports'],
  [ALL, 'all ports'],
  [tcp(443, 80, 81), 'TCP 80-81, 443'],
  [{ ...tcp(53), UDP: [[1, 65535]] }, 'TCP 53; all UDP'],
  [
    {
      ...ALL,
      TCP: [
        [1, 21],
        [23, 65535],
      ],
    },
    'all ports except TCP 22',
  ],
  [{ ...ALL, SCTP: [] }, 'all TCP; all UDP'],
])('formatPorts(%j) is %s', (ports, text) => {
  expect(formatPorts(ports)).toBe(text);
});

const CONNECTIONS = [
  { from: WEB, to: DB, ports: tcp(5432) },
  { from: WEB, to: '0.0.0.0-9.255.255.255', ports: tcp(443) },
  { from: WEB, to: '11.0.0.0-255.255.255.255', ports: tcp(443) },
  { from: DB, to: DB, ports: tcp(7000) },
  { from: '0.0.0.0/0', to: WEB, ports: ALL },
  { from: '::/0', to: WEB, ports: ALL },
];

test('a table joins the outside addresses that have the same ports', () => {
  expect(connectionsToMarkdown(CONNECTIONS)).toBe(
    lines(
      '| From | To | Ports |',
      '| --- | --- | --- |',
      '| `Deployment/shop/web` | `StatefulSet/data/db` | TCP 5432 |',
      '| `Deployment/shop/web` | `0.0.0.0/0` except `10.0.0.0/8` | TCP 443 |',
      '| `StatefulSet/data/db` | `StatefulSet/data/db` | TCP 7000 |',
      '| any outside address | `Deployment/shop/web` | all ports |',
    ),
  );
});

test('a table leaves out no address', () => {
  const addresses = Array.from({ length: 30 }, (_, index) => `10.${index * 7}.0.1/32`);
  const table = connectionsToMarkdown(addresses.map((to) => ({ from: WEB, to, ports: ALL })));
  expect(table.match(/[\d.]+\/32/g)).toEqual(addresses);
});

test('a name stays in its cell, as text', () => {
  expect(diffToMarkdown([{ from: 'a|b`\n<i>@x', to: '*.example.com', opened: NONE, closed: tcp(80) }])).toBe(
    lines(
      '| From | To | Opened | Closed |',
      '| --- | --- | --- | --- |',
      '| <code>a&#124;b&#96;&#10;&#60;i&#62;&#64;x</code> | `*.example.com` |  | TCP 80 |',
    ),
  );
});

test('a diagram has a box for each namespace', () => {
  expect(connectionsToMermaid(CONNECTIONS)).toBe(
    lines(
      'flowchart LR',
      '  n2(["0.0.0.0/0 except 10.0.0.0/8"])',
      '  n3(["any outside address"])',
      '  subgraph ns0["data"]',
      '    n1["db<br>#40;StatefulSet#41;<br>to itself#58; TCP 7000"]',
      '  end',
      '  style ns0 fill:#8881,stroke:#888',
      '  subgraph ns1["shop"]',
      '    n0["web"]',
      '  end',
      '  style ns1 fill:#8881,stroke:#888',
      '  n0 -->|"TCP 5432"| n1',
      '  n0 -->|"TCP 443"| n2',
      '  n3 -->|"all ports"| n0',
    ),
  );
});

test('a diff has an arrow of its own for what opens and for what closes', () => {
  const diagram = diffToMermaid([{ from: WEB, to: DB, opened: tcp(81), closed: tcp(80) }]);
  expect(diagram.split('\n').slice(-5, -1)).toEqual([
    '  n0 -->|"opens TCP 81"| n1',
    '  n0 -.->|"closes TCP 80"| n1',
    '  linkStyle 0 stroke:#2da44e,stroke-width:2px',
    '  linkStyle 1 stroke:#e5534b,stroke-width:2px',
  ]);
});

test('arrows are bundled only where every workload has them', () => {
  const rows = [
    ...modelOf(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => workload(`x/${name}`))).connections(),
  ];
  const inside = rows.filter(({ from, to }) => from.includes('/x/') && to.includes('/x/'));
  const arrows = (given: typeof rows) => connectionsToMermaid(given).match(/-->/g)?.length;
  expect(arrows(inside)).toBe(6);
  // Without a to b, the other four that reach b each need an arrow.
  expect(arrows(inside.filter((_, index) => index !== 1))).toBe(5 + 4);
});

test.each<[string, () => unknown]>([
  ['connections', () => connectionsToMarkdown('text' as never)],
  ['connections[0]', () => connectionsToMermaid([null] as never)],
  ['connections[0].ports', () => connectionsToMarkdown([{ from: WEB, to: DB }] as never)],
  ['changes[0].from', () => diffToMermaid([{ from: 1, to: DB, opened: ALL, closed: NONE }] as never)],
  ['ports.TCP[0]', () => formatPorts({ TCP: [80] } as never)],
  ['ports.TCP[0][1]', () => formatPorts({ ...NONE, TCP: [[80, 79]] })],
])('a bad %s is named', (path, call) => {
  expect(problemsOf(call)).toMatchObject([{ path }]);
});
