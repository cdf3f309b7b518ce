// Addresses the slow and plain way, with BigInt and no code of ours, and seeded rules to try them on.
import fc from 'fast-check';

export type Bits = 32 | 128;
export interface Net {
  bits: Bits;
  first: bigint;
  length: number;
}
export interface Block {
  cidr: string;
  except?: string[];
}

export function addressText(bits: Bits, value: bigint): string {
  if (bits === 32) return [24n, 16n, 8n, 0n].map((shift) => (value >> shift) & 255n).join('.');
  // The URL standard prints IPv6 as RFC 5952 does, in hex alone.
  const groups = value.toString(16).padStart(32, '0').match(/.{4}/g)!;
  return new URL(`http://[${groups.join(':')}]`).hostname.slice(1, -1);
}

/** A canonical address or CIDR. */
export function netOf(text: string): Net {
  const [address, length] = text.split('/') as [string, string?];
  if (address.includes('.')) {
    const first = address.split('.').reduce((sum, octet) => sum * 256n + BigInt(octet), 0n);
    return { bits: 32, first, length: Number(length ?? 32) };
  }
  const [head, tail = []] = address.split('::').map((side) => side.split(':').filter(Boolean)) as [
    string[],
    string[]?,
  ];
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  const first = BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
  return { bits: 128, first, length: Number(length ?? 128) };
}

export const netText = ({ bits, first, length }: Net) => `${addressText(bits, first)}/${length}`;
export const sizeOf = ({ bits, length }: Net) => 1n << BigInt(bits - length);

export function covers(cidr: string, address: string): boolean {
  const [net, { bits, first }] = [netOf(cidr), netOf(address)];
  return net.bits === bits && first >= net.first && first < net.first + sizeOf(net);
}

/** What a rule means, word for word. */
export function ruleAllows(blocks: readonly Block[], address: string): boolean {
  return blocks.some(
    ({ cidr, except }) => covers(cidr, address) && !except?.some((hole) => covers(hole, address)),
  );
}

/** What the kernel does with a `hash:net` set: the longest matching prefix decides. */
export function ipsetMatches(
  entries: readonly { cidr: string; nomatch: boolean }[],
  address: string,
): boolean {
  const matching = entries.filter(({ cidr }) => covers(cidr, address));
  return matching.sort((a, b) => netOf(b.cidr).length - netOf(a.cidr).length)[0]?.nomatch === false;
}

/** The addresses on both sides of both ends of each CIDR, and the ends of each family. */
export function addressesAround(cidrs: readonly string[]): string[] {
  const addresses = [...cidrs, '0.0.0.0/0', '::/0'].map(netOf).flatMap((net) => {
    const end = net.first + sizeOf(net);
    const values = [net.first - 1n, net.first, end - 1n, end];
    return values
      .filter((value) => value >= 0n && value < 1n << BigInt(net.bits))
      .map((value) => addressText(net.bits, value));
  });
  return [...new Set(addresses)];
}

export const cidrsOf = (blocks: readonly Block[]) =>
  blocks.flatMap(({ cidr, except = [] }) => [cidr, ...except]);
export const isMappedText = (address: string) => covers('::ffff:0:0/96', address);

/** Numbers near a few others, so that prefixes nest and touch, also across the borders of words. */
function valueArbitrary(bits: Bits) {
  const all = (1n << BigInt(bits)) - 1n;
  const anchors = [0n, all, all / 3n, BigInt.asUintN(bits, 0x20010db8_00000000_0000ffff_80000000n)];
  const flips = fc.array(fc.nat(bits - 1), { maxLength: 3 });
  return fc
    .tuple(fc.constantFrom(...anchors), flips)
    .map(([anchor, positions]) => positions.reduce((value, bit) => value ^ (1n << BigInt(bit)), anchor));
}

function netAround(bits: Bits, value: bigint, length: number): Net {
  return { bits, first: value - (value % sizeOf({ bits, first: 0n, length })), length };
}

function blockArbitrary(bits: Bits) {
  const hole = fc.tuple(valueArbitrary(bits), fc.oneof(fc.nat(2), fc.nat(bits)));
  return fc
    .tuple(valueArbitrary(bits), fc.nat(bits), fc.array(hole, { maxLength: 4 }))
    .map(([value, length, holes]): Block => {
      const net = netAround(bits, value, length);
      const except = (length === bits ? [] : holes).map(([offset, depth]) =>
        netAround(bits, net.first + (offset % sizeOf(net)), Math.min(length + 1 + depth, bits)),
      );
      return { cidr: netText(net), except: except.map(netText) };
    })
    .filter((block) => !cidrsOf([block]).some(isMappedText));
}

/** A rule of both families that the API server accepts. */
export const ruleArbitrary = fc.array(fc.oneof(blockArbitrary(32), blockArbitrary(128)), { maxLength: 6 });
