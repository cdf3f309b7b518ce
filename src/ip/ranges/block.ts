import { type Fields, isAbsent } from '../../internal/data/values.js';
import { insertHole, newHoles, subtractHoles } from '../subtract-ipv4.js';
import { combine, DIFFERENCE, type Edges, NO_EDGES, type SetEdges } from './edges.js';
import { type Prefix, parsePrefix } from './parse.js';
import { addPrefix, edgesOfPrefix, type RangeList, uniteRanges } from './range-list.js';
import { FEW } from './sort-ranges.js';
import { sharedBits } from './words.js';

/** An ipBlock's `cidr` less its own `except`; nothing if the API server would refuse it. */
export function edgesOfBlock(block: Fields): SetEdges | undefined {
  const cidr = typeof block.cidr === 'string' ? parsePrefix(block.cidr) : undefined;
  if (cidr === undefined) return undefined;
  const edges = isAbsent(block.except) ? edgesOfPrefix(cidr) : subtractExcepts(cidr, block.except);
  if (edges === undefined) return undefined;
  return cidr.family === 'ipv4' ? { ipv4: edges, ipv6: NO_EDGES } : { ipv4: NO_EDGES, ipv6: edges };
}

function subtractExcepts(cidr: Prefix, excepts: unknown): Edges | undefined {
  if (!Array.isArray(excepts)) return undefined;
  if (cidr.family === 'ipv4' && excepts.length <= FEW) return subtractFewExcepts(cidr, excepts);
  const holes: RangeList = [];
  for (const text of excepts) {
    const except = parseExcept(text, cidr);
    if (except === undefined) return undefined;
    addPrefix(holes, except);
  }
  const width = cidr.first.length;
  return combine(edgesOfPrefix(cidr), uniteRanges(holes, width), width, DIFFERENCE);
}

function subtractFewExcepts(cidr: Prefix, excepts: readonly unknown[]): Edges | undefined {
  const holes = newHoles(excepts.length);
  for (let index = 0; index < excepts.length; index++) {
    const except = parseExcept(excepts[index], cidr);
    if (except === undefined) return undefined;
    insertHole(holes, index, except);
  }
  return subtractHoles(cidr, holes);
}

function parseExcept(text: unknown, cidr: Prefix): Prefix | undefined {
  const except = typeof text === 'string' ? parsePrefix(text) : undefined;
  return except && isStrictlyInside(except, cidr) ? except : undefined;
}

/** The API server's test. It compares lengths as written, so an IPv4-mapped except may be the wider one. */
export function isStrictlyInside(except: Prefix, cidr: Prefix): boolean {
  return (
    except.family === cidr.family &&
    except.writtenLength > cidr.writtenLength &&
    sharedBits(except.first, 0, cidr.first, 0, cidr.first.length) >= cidr.length
  );
}
