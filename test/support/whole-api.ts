export * from '../../src/index.js';
export * from '../../src/ip-num/index.js';
export * from '../../src/testing/index.js';
export * from '../../src/yaml/index.js';
