export { type AddressRange, AddressSet, type IpBlocks } from './address-set.js';
export { type CidrOptions, ipBlockToCidrs } from './ip-block-to-cidrs.js';
export { type IpsetEntry, type IpsetScriptOptions, ipsetEntries, ipsetRestoreScript } from './ipset.js';
export { type NftScriptOptions, nftElements, nftScript } from './nft.js';
export type { CanonicalIpBlock } from './print/ip-blocks.js';
export type { IpFamily, PerFamily } from './ranges/family.js';
export type { SetNames } from './set-names.js';
export { type IpBlockValidationOptions, validateIpBlock } from './validate.js';
