// What each entry point adds to a browser bundle, with its dependencies: everything that it exports, bundled
// and minified by esbuild, then gzipped at level 9. The last rows take one function from the root.
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { report } from './measure.js';

const manifest = createRequire(import.meta.url)('../../package.json');
const entries = [
  manifest.name,
  ...Object.keys(manifest.typesVersions['*']).map((name) => `${manifest.name}/${name}`),
];
for (const entry of entries) measure(entry, `export * from '${entry}';`);
for (const name of ['ipBlockToCidrs', 'matchesSelector']) {
  measure(`only ${name}`, `export { ${name} } from '${manifest.name}';`);
}

function measure(name, contents) {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [output] = buildSync({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    logLevel: 'error',
  }).outputFiles;
  const gzipped = gzipSync(output.contents, { level: 9 }).length;
  report(name, output.contents.length / 1000, {
    unit: 'kB',
    detail: `${(gzipped / 1000).toFixed(2)} kB gzipped`,
  });
}
