export * from './core/index.js';
export * from './defaults/index.js';
export * from './gateway/index.js';
export * from './ip/index.js';
export * from './labels/index.js';
export * from './policy/index.js';
export * from './span/index.js';
export * from './update/index.js';
