import { describe, expect, test } from 'vitest';
import { accessToMarkdown, diffAccess, exposureOf, findAllowed, findDenied } from '../../src/policy/index.js';
import { policyMatchers } from '../../src/testing/index.js';
import { platformObjects } from '../bench/proof-models.js';
import { problemsOf } from '../support/inputs.js';
import { createMembership } from '../support/naive-sets.js';
import { modelOf } from '../support/policy-objects.js';
import { readCase } from '../support/shared-cases.js';

const casesOf = (name: string): any => JSON.parse(readCase(`proofs/${name}.json`));

describe('semantics', () => {
  const having = (field: string) => casesOf('semantics').filter((one: any) => one[field]);

  test.each(having('searches'))('searches: $name', ({ objects, options, searches }: any) => {
    const model = modelOf(objects, options);
    for (const { set, allowed, throws } of searches) {
      if (throws) {
        for (const find of [findAllowed, findDenied]) {
          expect(problemsOf(() => find(model, set)).map(({ code }) => code)).toEqual([throws]);
        }
        continue;
      }
      const verdicts = [findAllowed, findDenied]
        .map((find) => find(model, set))
        .map((one) => one && model.check(one).allowed);
      const expected = { none: [undefined, false], some: [true, false], all: [true, undefined] };
      expect(verdicts, JSON.stringify(set)).toEqual(expected[allowed as keyof typeof expected]);
    }
  });

  test.each(having('defaults'))('defaults: $name', ({ objects, options, defaults }: any) => {
    for (const { side, pods, holds } of defaults) {
      expect(policyMatchers.toDenyByDefault(modelOf(objects, options), side, pods).pass).toBe(holds);
    }
  });

  test.each(having('after'))('diff: $name', ({ objects, after, options, differs }: any) => {
    expect(diffAccess(modelOf(objects, options), modelOf(after, options)).length > 0).toBe(differs);
  });
});

test.each(casesOf('commits'))('the commit $source', ({ common, before, after, opened, closed }: any) => {
  const [earlier, later] = [modelOf([...common, ...before]), modelOf([...common, ...after])];
  const isIn = createMembership([...common, ...after]);
  const rows = diffAccess(earlier, later);
  for (const [change, queries] of Object.entries({ opened, closed })) {
    const own = rows.filter((row) => row.change === change);
    expect(own.length > 0).toBe(queries.length > 0);
    for (const query of queries)
      expect(
        own.some((row) => isIn(row, query)),
        JSON.stringify(query),
      ).toBe(true);
  }
  for (const row of rows) {
    const verdicts = [earlier, later].map((model) => model.check(row.witness).allowed);
    expect(verdicts).toEqual(row.change === 'opened' ? [false, true] : [true, false]);
    expect(isIn(row, row.witness)).toBe(true);
    expect((row.change === 'opened' ? findAllowed : findDenied)(later, row)).toBeDefined();
  }
  expect(accessToMarkdown(rows)).not.toContain('left out');
});

test.each(casesOf('exposure'))("netpol-analyzer's exposure of $name", ({ objects, probes }: any) => {
  const model = modelOf(objects);
  const isIn = createMembership(objects);
  for (const { workload, side, far, ports, perhaps = [] } of probes) {
    const [own, other] = side === 'ingress' ? ['to', 'from'] : ['from', 'to'];
    const rows = exposureOf(model, workload).filter((row) => row.side === side);
    const pod = {
      ...(findAllowed(model, { [own]: workload }) ?? (findDenied(model, { [own]: workload }) as any))[own],
      ip: '10.244.0.9',
    };
    const numbers = [...ports, ...perhaps].flatMap(({ port, endPort = port }: any) =>
      typeof port === 'number' ? [port - 1, port, endPort, endPort + 1] : [],
    );
    for (const port of [1, 80, 65535, ...numbers].filter((one) => one > 0 && one < 65536)) {
      for (const protocol of ['TCP', 'UDP', 'SCTP'] as const) {
        const query: any = { [own]: pod, [other]: far, port, protocol };
        const inRows = rows.some((row) => isIn(withoutKey(row, own), query));
        const isStopped = !model.check(query)[side === 'ingress' ? 'egress' : 'ingress'].allowed;
        const about = JSON.stringify({ workload, side, query });
        if (isIn({ ports }, query) && !isStopped) expect(inRows, about).toBe(true);
        if (!isIn({ ports: [...ports, ...perhaps] }, query)) expect(inRows, about).toBe(false);
      }
    }
  }
});

function withoutKey(row: any, end: string) {
  expect(row[end]).toEqual(expect.any(String));
  return { ...row, [end]: undefined };
}

test('on the platform, the outside reaches just the open namespaces', () => {
  const { namespaces, openToOutside } = casesOf('platform');
  const model = modelOf(platformObjects(casesOf('platform')));
  const closed = namespaces.flatMap(([name]: string[]) =>
    openToOutside.includes(name) ? [] : [{ namespace: name }],
  );
  expect(findAllowed(model, { from: { outside: true }, to: closed })).toBeUndefined();
  for (const namespace of openToOutside) {
    const witness = findAllowed(model, { from: { outside: true }, to: { namespace } });
    expect(witness).toMatchObject({ from: expect.any(String), to: { namespace } });
    expect(model.check(witness!).allowed).toBe(true);
  }
});
