// Runs each `*.bench.js` in a process of its own. `npm run bench -- span load` passes `load` to span's.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

const [only, ...rest] = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith(`${only ?? ''}.bench.js`));
if (files.length === 0) throw new Error(`there is no benchmark called ${only}`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const file of files) {
  console.log(`\n${file}`);
  const flags = ['--expose-gc', '--single-threaded-gc', '--max-old-space-size=6144'];
  const run = spawnSync(process.execPath, [...flags, join(import.meta.dirname, file), ...rest], {
    stdio: 'inherit',
  });
  if (run.status !== 0) process.exitCode = 1;
}
