import { type Fields, isAbsent } from '../../internal/data/values.js';
import { combine, DIFFERENCE, type Edges, NO_EDGES, type SetEdges } from './edges.js';
import { type Prefix, parsePrefix } from './parse.js';
import { addPrefix, edgesOfPrefix, type RangeList, uniteRanges } from './range-list.js';
import { sharedBits } from './words.js';

/** An ipBlock's `cidr` less its own `except`, or `undefined` if the API server would refuse it. */
export function edgesOfBlock(block: Fields): SetEdges | undefined {
  const cidr = typeof block.cidr === 'string' ? parsePrefix(block.cidr) : undefined;
  if (cidr === undefined) return undefined;
  const edges = isAbsent(block.except) ? edgesOfPrefix(cidr) : subtractExcepts(cidr, block.except);
  if (edges === undefined) return undefined;
  return cidr.family === 'ipv4' ? { ipv4: edges, ipv6: NO_EDGES } : { ipv4: NO_EDGES, ipv6: edges };
}

function subtractExcepts(cidr: Prefix, excepts: unknown): Edges | undefined {
  if (!Array.isArray(excepts)) return undefined;
  const holes: RangeList = [];
  for (const text of excepts) {
    const except = typeof text === 'string' ? parsePrefix(text) : undefined;
    if (except === undefined || !isStrictlyInside(except, cidr)) return undefined;
    addPrefix(holes, except);
  }
  const width = cidr.first.length;
  return combine(edgesOfPrefix(cidr), uniteRanges(holes, width), width, DIFFERENCE);
}

/** The API server's check of an except. It compares lengths as written, so a mapped except may be the wider. */
export function isStrictlyInside(except: Prefix, cidr: Prefix): boolean {
  return (
    except.family === cidr.family &&
    except.writtenLength > cidr.writtenLength &&
    sharedBits(except.first, 0, cidr.first, 0, cidr.first.length) >= cidr.length
  );
}
