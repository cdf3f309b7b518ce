export { fromIpNum, type IpNumValue } from './from-ip-num.js';
export { toIpNumAddresses, toIpNumCidrs, toIpNumRanges } from './to-ip-num.js';
