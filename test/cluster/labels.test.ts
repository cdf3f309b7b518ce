import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatSelector, matchesSelector, parseSelector } from '../../src/labels/index.js';
import { type ApiServer, startApiServer } from '../support/api-server.js';

const LABELS = [
  {},
  { a: '' },
  { a: 'x' },
  { a: 'in' },
  { in: 'x' },
  { a: 'x', 'b.c/d': 'a' },
  { x: 'a', notin: '' },
];

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  for (const [index, labels] of LABELS.entries()) {
    await server.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `${index}`, labels } });
  }
});
afterAll(() => server?.stop());

async function serverSelects(text: string) {
  const { status, body } = await server.send(
    'GET',
    `/api/v1/namespaces/default/configmaps?labelSelector=${encodeURIComponent(text)}`,
  );
  return status === 200 ? body.items.map(({ metadata }) => LABELS[metadata.name]) : 'refused';
}

function weSelect(text: string) {
  try {
    return LABELS.filter((labels) => matchesSelector(text, labels));
  } catch (error) {
    if (error.name === 'InvalidInputError') return 'refused';
    throw error;
  }
}

test('the string form means what it means to the API server', async () => {
  const word = fc.constantFrom('a', 'a', 'x', 'in', 'notin', 'b.c/d', '', '-');
  const set = fc.array(word, { maxLength: 3 }).map((words) => `(${words})`);
  const requirement = fc.oneof(
    fc.tuple(fc.constantFrom('', '!', '! '), word),
    fc.tuple(word, fc.constantFrom('=', '==', '!=', ' = ', '=!'), word),
    fc.tuple(word, fc.constantFrom(' in ', ' notin', ' '), set),
    fc.array(fc.constantFrom('a', ' ', ',', '(', ')', '=', '!', ' in'), { maxLength: 5 }),
  );
  const texts = fc
    .array(
      requirement.map((parts) => parts.join('')),
      { maxLength: 2 },
    )
    .map(String);
  let accepted = 0;
  for (const text of new Set(fc.sample(texts, { seed: 1, numRuns: 3000 }))) {
    // The server's parser trips over two commas before the bracket, though it takes one or three.
    if (text.includes(',,)')) continue;
    const expected = await serverSelects(text);
    expect.soft(weSelect(text), text).toEqual(expected);
    if (expected === 'refused') continue;
    accepted++;
    expect(await serverSelects(formatSelector(parseSelector(text))), text).toEqual(expected);
  }
  expect(accepted).toBeGreaterThan(200);
});
