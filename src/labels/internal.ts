// What other modules may import. It is not public API.

export { type NormalSelector, toNormalSelector } from './convert.js';
export { ItemIndex } from './item-index.js';
export type { Item } from './item-list.js';
export { readSelector } from './read-selector.js';
export { readSelectorText } from './read-selector-text.js';
export {
  EVERYTHING,
  isPositive,
  makeRequirement,
  makeSelector,
  type ParsedSelector,
  type Requirement,
  satisfies,
  selects,
} from './selector.js';
export { SelectorIndex } from './selector-index.js';
