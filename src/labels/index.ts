export { formatSelector, type NormalSelector, parseSelector } from './convert.js';
export { createLabelIndex, type LabelIndex } from './label-index.js';
export { matchesSelector } from './match.js';
