import { expect, test } from 'vitest';
import { type FieldPath, Input } from '../../src/internal/read/field-path.js';
import { Problems } from '../../src/internal/read/problems.js';
import { AddressSet } from '../../src/ip/index.js';
import {
  holdsAddress,
  holdsFamily,
  parseAddress,
  readAddress,
  readCidr,
  readIpBlock,
  uniteSets,
} from '../../src/ip/read-ip.js';

function read<T>(reader: (at: FieldPath) => T) {
  const problems = new Problems({ keepNotes: true });
  const result = reader(new Input(problems, undefined).at.in('peer'));
  return {
    result,
    found: problems.found.map(({ path }) => path),
    notes: problems.notes?.map(({ path }) => path),
  };
}

test('an ipBlock with a bad except gives no addresses, and an unknown field is noted', () => {
  expect(read((at) => readIpBlock({ cidr: '::/0', except: ['x'], excepts: [] }, at))).toEqual({
    result: undefined,
    found: ['peer.except[0]'],
    notes: ['peer.excepts'],
  });
});

test.each([
  { text: '10.1.2.3/8', strict: true },
  { text: '2001:0DB8::/32', strict: true },
  { text: '010.0.0.0/8', strict: false },
  { text: '10.0.0.0/08', strict: false },
  { text: '2001:00db8::/32', strict: false },
  { text: '::ffff:10.0.0.0/104', strict: false },
])("CEL's isCIDR($text) is $strict", ({ text, strict }) => {
  const set = AddressSet.from(text);
  expect(read((at) => readCidr(text, at, 'sloppy')).result).toEqual(set);
  expect(read((at) => readCidr(text, at, 'strict'))).toEqual({
    result: strict ? set : undefined,
    found: strict ? [] : ['peer'],
    notes: [],
  });
});

test.each([
  { written: '0.10.100.255', family: 'ipv4', text: '0.10.100.255' },
  { written: '10.0.0.01', family: 'ipv4', text: '10.0.0.1' },
  { written: '::ffff:ffff:ffff', family: 'ipv4', text: '255.255.255.255' },
  { written: '::ffff:a64:6464', family: 'ipv4', text: '10.100.100.100' },
  { written: 'FD00:0::01', family: 'ipv6', text: 'fd00::1' },
])('the address $written is $text', ({ written, family, text }) => {
  expect(parseAddress(written)).toMatchObject({ family, text });
});

test('an empty address is absent, and a bad one is reported', () => {
  expect(read((at) => readAddress('', at, 'ip'))).toMatchObject({ result: undefined, found: [] });
  expect(read((at) => readAddress('::/0', at, 'ip'))).toMatchObject({
    result: undefined,
    found: ['peer.ip'],
  });
});

test('sets are united, and asked about parsed addresses and whole families', () => {
  const set = uniteSets(['128.0.0.0/1', '8000::/1', '0.0.0.0/1'].map(AddressSet.from));
  expect([holdsFamily(set, 'ipv4'), holdsFamily(set, 'ipv6')]).toEqual([true, false]);
  expect(['1.2.3.4', '::1', 'ff::', 'ff00::'].map((text) => holdsAddress(set, parseAddress(text)!))).toEqual([
    true,
    false,
    false,
    true,
  ]);
});
