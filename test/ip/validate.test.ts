import { expect, test } from 'vitest';
import { validateIpBlock } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';

test.each<any>(fixture('ip/spellings.json'))('validates $block as the API server does', (recorded) => {
  const { block, problems = [], strictAccepts = false } = recorded;
  expect(validateIpBlock(block).map(({ path }) => path)).toEqual(problems);
  expect(validateIpBlock(block, { strict: true }).length === 0).toBe(strictAccepts);
});

test('strict mode names each sloppy spelling and its fix', () => {
  const block = { cidr: '010.0.0.1/8', except: ['10.1.0.0/16', '::ffff:10.2.0.0/112'] };
  expect(validateIpBlock(block, { strict: true })).toEqual([
    {
      code: 'sloppy-cidr',
      path: 'cidr',
      message:
        '"010.0.0.1/8" has leading zeros, which some programs read as octal, and has bits set beyond its prefix length; write "10.0.0.0/8"',
    },
    {
      code: 'sloppy-cidr',
      path: 'except[1]',
      message: '"::ffff:10.2.0.0/112" is an IPv4-mapped IPv6 address; write "10.2.0.0/16"',
    },
  ]);
});

test.each([
  { block: { cidr: '10.0.0.1' }, says: 'write "10.0.0.1/32"' },
  { block: { cidr: '10.0.0.0/8\n' }, says: 'remove the white space' },
  { block: { cidr: '::/0', except: ['10.0.0.0/8'] }, says: 'other address family' },
  { block: { cidr: '10.0.0.0/8', except: ['10.0.0.0/8'] }, says: 'strictly inside 10.0.0.0/8' },
  { block: { cidr: '10.0.0.0/8', except: '10.1.0.0/16' }, says: 'write it as a list' },
  { block: '10.0.0.0/8', says: 'such as { cidr: "10.0.0.0/8" }' },
])('the message for $block says $says', ({ block, says }) => {
  expect(validateIpBlock(block as any).map(({ message }) => message)).toEqual([
    expect.stringContaining(says),
  ]);
});

test('in a list, a path starts with the index', () => {
  const blocks: any = [{ cidr: '::/0' }, null, { cidr: '::/0', except: [null] }, { cidr: 8 }];
  expect(validateIpBlock(blocks).map(({ path, code }) => `${path} ${code}`)).toEqual([
    '[1].cidr required',
    '[2].except[0] required',
    '[3].cidr wrong-type',
  ]);
});
