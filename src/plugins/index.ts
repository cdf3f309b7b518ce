export type { NetworkPlugin } from '../policy/internal.js';
export { type CiliumSettings, cilium } from './cilium/cilium.js';
