export { type AddressRange, AddressSet, type IpBlocks } from './address-set.js';
export type { IpFamily, PerFamily } from './family.js';
