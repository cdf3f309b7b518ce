// What other modules may import. It is not public API.
export { AddressSet, edgesOf, requireSet, setOfEdges } from './address-set.js';
export {
  AddressSetBuilder,
  findAddress,
  isMappedRange,
  mapPrefixes,
  type NumericAddress,
  type NumericRange,
  printRange,
  rangesOf,
  splitAddressSpace,
} from './numeric-ranges.js';
export { forEachPrefix } from './print/cidrs.js';
export { printAddress, printPrefix } from './print/print.js';
export { combine, DIFFERENCE, type Edges, forEachRange, MAPPED } from './ranges/edges.js';
export { FAMILIES, type IpFamily, type PerFamily, widthOf } from './ranges/family.js';
export { parsePrefix } from './ranges/parse.js';
export { newRangeLists, type RangeList, uniteRangeLists } from './ranges/range-list.js';
export {
  addressBefore,
  clearHostBits,
  compare,
  fromBigInt,
  isMapped,
  sharedBits,
  toBigInt,
  type Words,
  ZERO,
} from './ranges/words.js';
export { addWrittenRange } from './read/read-entries.js';
export {
  type Address,
  holdsAddress,
  holdsFamily,
  isAddressText,
  isCidr,
  parseAddress,
  readAddress,
  readCidr,
  readIpBlock,
  uniteSets,
} from './read-ip.js';
export { coveringBlock, onlyFamily, withoutMapped } from './set-parts.js';
