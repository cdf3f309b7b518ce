import { isIP } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePrefix, parseWords } from '../../../src/ip/ranges/parse.js';
import { fixture } from '../../support/fixtures.js';

/** The API server's grammar is Node's, but for leading zeros (and zones, which no edit here makes). */
function bitsOf(address: string): number | undefined {
  const version = isIP(address.replace(/(?<![\da-f])0+(?=[\da-f])/gi, ''));
  return { 4: 32, 6: 128 }[version];
}

test('a slightly edited CIDR or address parses just if Node takes it without its leading zeros', () => {
  const accepted = fixture('ip/spellings.json').flatMap(({ block, cidrs }: any) =>
    cidrs ? [block.cidr] : [],
  );
  const edit = fc.tuple(
    fc.nat(40),
    fc.nat(1),
    fc.constantFrom('', '0', '00', '9', 'f', 'g', ':', '::', '1:', '.', '/'),
  );
  const edited = fc
    .tuple(fc.constantFrom<string>(...accepted), fc.array(edit, { maxLength: 2 }))
    .map(([cidr, edits]) =>
      edits.reduce((text, [at, cut, put]) => {
        const position = at % (text.length + 1);
        return text.slice(0, position) + put + text.slice(position + cut);
      }, cidr),
    );
  const wrong = fc.sample(edited, { seed: 10, numRuns: 20_000 }).filter((text) => {
    const [, address = text, length] = /^(.*)\/(\d+)$/.exec(text) ?? [];
    const bits = bitsOf(address);
    const isCidr = bits !== undefined && Number(length) <= bits;
    return Boolean(parsePrefix(text)) !== isCidr || Boolean(parseWords(address)) !== Boolean(bits);
  });
  expect(wrong).toEqual([]);
});
