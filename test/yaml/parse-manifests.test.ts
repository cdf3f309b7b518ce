import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';

test('a stream gives its documents, without the empty ones', () => {
  const text = '\uFEFF---\r\nmode: 0644\r\n---\r\n# nothing\r\n--- # next\r\ndebug: on\r\n---\r\n';
  expect(parseManifests(text)).toStrictEqual([{ mode: 420 }, { debug: true }]);
});
