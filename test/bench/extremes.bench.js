// The slowest call of any public function with a value beyond the limits in its arguments, under a 512 MB heap.
// It tries 40 places in each call; give another number to try more.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { report } from './measure.js';

const script = join(import.meta.dirname, '../support/extremes.js');
const output = execFileSync(process.execPath, ['--max-old-space-size=512', script, process.argv[2] ?? '40']);
for (const { extreme, calls, crashes, slowest } of JSON.parse(output)) {
  assert.deepEqual(crashes, []);
  report(`${extreme}, slowest of ${calls} calls`, slowest.ms / 1000, {
    unit: 's',
    atMost: 2,
    detail: slowest.where,
  });
}
