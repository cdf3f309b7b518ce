import { defineConfig } from 'vitest/config';

/** Suites that need more than Node. Each is a folder of `test` and has an npm script. */
const SUITES = ['cases', 'kernel', 'cluster', 'browser', 'package'];

export default defineConfig({
  test: {
    coverage: { include: ['src/**'] },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...SUITES, 'toolchain'].map((name) => `test/${name}/**`),
          testTimeout: 60_000,
        },
      },
      ...SUITES.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      })),
    ],
  },
});
