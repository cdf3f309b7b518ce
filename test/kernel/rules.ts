import fc from 'fast-check';
import { fixture } from '../support/fixtures.js';
import { addressesAround, type Block, cidrsOf, ruleAllows, ruleArbitrary } from '../support/ip-oracle.js';

export interface Rule {
  name: string;
  blocks: Block[];
  allowed: string[];
  denied: string[];
}

/** `meaning` is the rule in canonical spelling, for the oracle. */
function ruleOf(name: string, blocks: Block[], meaning = blocks): Rule {
  const addresses = addressesAround(cidrsOf(meaning));
  const allowed = addresses.filter((address) => ruleAllows(meaning, address));
  return { name, blocks, allowed, denied: addresses.filter((address) => !allowed.includes(address)) };
}

/** Tricky and seeded random rules of both families, each with the addresses on both sides of its edges. */
export const RULES: Rule[] = [
  ...fixture('ip/rules.json'),
  ruleOf('leading zeros are not octal', [{ cidr: '010.001.0.0/016' }], [{ cidr: '10.1.0.0/16' }]),
  ruleOf('a mapped CIDR is IPv4', [{ cidr: '::ffff:10.0.0.0/104' }], [{ cidr: '10.0.0.0/8' }]),
  ruleOf('mapped addresses that are left over stay IPv6', [
    { cidr: '::fffe:0:0/95', except: ['::fffe:0:0/96'] },
  ]),
  ...fc
    .sample(ruleArbitrary, { seed: 9, numRuns: 60 })
    .map((blocks, index) => ruleOf(`random rule ${index}`, blocks)),
];

export const EVERYTHING: Block[] = [{ cidr: '0.0.0.0/0' }, { cidr: '::/0' }];
export const SETS = { ipv4: 'rule4', ipv6: 'rule6' };
export const setFor = (address: string) => (address.includes(':') ? SETS.ipv6 : SETS.ipv4);

/** Hosts that are too far apart to share an entry: 10.0.0.1, 10.0.0.9 and so on. */
export function hosts(count: number): Block[] {
  return Array.from({ length: count }, (_, at) => ({
    cidr: `10.${at >> 13}.${(at >> 5) & 255}.${(at & 31) * 8 + 1}/32`,
  }));
}
