export type { NetworkPlugin } from '../policy/internal.js';
export { antrea } from './antrea/antrea.js';
export { calico } from './calico/calico.js';
export { type CiliumSettings, cilium } from './cilium/cilium.js';
