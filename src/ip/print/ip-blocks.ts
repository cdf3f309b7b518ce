import { combine, DIFFERENCE, type Edges, MAPPED, type SetEdges } from '../ranges/edges.js';
import { type NestedPrefix, nestedPrefixes } from '../ranges/nested-prefixes.js';
import { printPrefix } from './print.js';

/** An ipBlock that the API server accepts with no warning. It fits any client's type for one. */
export interface CanonicalIpBlock {
  /** The addresses to allow. */
  readonly cidr: string;
  /** Those to leave out again. Absent if there are none. */
  readonly except?: string[];
}

/** A short list of ipBlocks whose union is the set. It is never empty. */
export function printIpBlocks(set: SetEdges): CanonicalIpBlock[] {
  // A wider IPv6 block can include all IPv4-mapped addresses. No block can include only some of them.
  const holdsMapped = combine(MAPPED, set.ipv6, 4, DIFFERENCE).length === 0;
  const ipv6 = holdsMapped ? set.ipv6 : combine(set.ipv6, MAPPED, 4, DIFFERENCE);
  const blocks = blocksOfFamily(set.ipv4, 1).concat(blocksOfFamily(ipv6, 4));
  return blocks.length > 0 ? blocks : [{ cidr: '0.0.0.0/31', except: ['0.0.0.0/32', '0.0.0.1/32'] }];
}

/** Each entry that allows is a block, and the entries directly inside it are its excepts. */
function blocksOfFamily(edges: Edges, width: number): CanonicalIpBlock[] {
  const blocksByEntry = new Map<NestedPrefix | undefined, { cidr: string; except?: string[] }>();
  for (const entry of nestedPrefixes(edges, width, 'api-server')) {
    const cidr = printPrefix(entry.first, entry.length);
    const around = blocksByEntry.get(entry.parent);
    if (around === undefined) blocksByEntry.set(entry, { cidr });
    else if (around.except) around.except.push(cidr);
    else around.except = [cidr];
  }
  return [...blocksByEntry.values()];
}
