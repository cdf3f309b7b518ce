// What other modules may import. It is not public API.
export { AddressSet, requireSet } from './address-set.js';
export { nftElements } from './nft.js';
export { NFT_NAME } from './nft-name.js';
export {
  AddressSetBuilder,
  addressValue,
  findAddress,
  isMappedRange,
  mapPrefixes,
  type NumericAddress,
  type NumericRange,
  printRange,
  rangesOf,
  splitAddressSpace,
} from './numeric-ranges.js';
export { FAMILIES, type IpFamily, type PerFamily } from './ranges/family.js';
export {
  type Address,
  holdsAddress,
  holdsFamily,
  isAddressText,
  isCidr,
  parseAddress,
  parseStrictNet,
  readAddress,
  readCidr,
  readIpBlock,
  uniteSets,
} from './read-ip.js';
export { coveringBlock, onlyFamily, withoutMapped } from './set-parts.js';
export { validateIpBlock } from './validate.js';
