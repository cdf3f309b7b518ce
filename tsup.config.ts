import { defineConfig } from 'tsup';
import manifest from './package.json' with { type: 'json' };

const modules = Object.keys(manifest.typesVersions['*']);

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    ...Object.fromEntries(modules.map((name) => [name, `src/${name}/index.ts`])),
  },
  format: ['esm', 'cjs'],
  dts: true,
  clean: true,
  target: 'es2022',
  platform: 'neutral',
  // Without splitting, each CommonJS entry has its own copy of every class, and `instanceof` fails.
  splitting: true,
  // With splitting alone, the CommonJS output turns `?.` and `??` into slow closures.
  treeshake: true,
});
