export { applyDefaults, type DefaultsOptions } from './apply-defaults.js';
export { compareQuantities, parseQuantity, type Quantity } from './quantity.js';
