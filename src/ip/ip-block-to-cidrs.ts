import { readFlag } from '../internal/read/arguments.js';
import { type AddressSet, type IpBlocks, requireBlocksOrSet } from './address-set.js';
import { printCidrs } from './print/cidrs.js';

/** How `ipBlockToCidrs` writes its result. */
export interface CidrOptions {
  /** Writes a `/0` as its two `/1` halves, for programs that refuse a `/0`, even if no block names it. */
  readonly splitZeroPrefix?: boolean | undefined;
}

/**
 * The fewest CIDRs for what a rule's ipBlocks allow: IPv4 first, ascending and canonical. Throws only for
 * what the API server refuses. An empty result allows nothing.
 *
 * @example ipBlockToCidrs({ cidr: '10.0.0.0/8', except: ['10.0.0.0/10'] }) // ['10.64.0.0/10', '10.128.0.0/9']
 * @example ipBlockToCidrs({ cidr: '::/0' }, { splitZeroPrefix: true }) // ['::/1', '8000::/1']
 */
export function ipBlockToCidrs(blocks: IpBlocks | AddressSet, options?: CidrOptions): string[] {
  const minLength = readFlag(options, 'splitZeroPrefix') ? 1 : 0;
  return printCidrs(requireBlocksOrSet(blocks), minLength);
}
