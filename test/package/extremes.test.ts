import { expect, test } from 'vitest';
import { createPackedProject } from '../support/packed.js';

test('values beyond the limits crash nothing under a 512 MB heap, and messages stay short', () => {
  const project = createPackedProject();
  try {
    for (const path of [
      'test/support/extremes.js',
      'test/support/every-call.js',
      'test/support/calls',
      'test/fixtures/inputs',
    ])
      project.copy(path);
    const { status, stdout, stderr } = project.run('node', [
      '--max-old-space-size=512',
      'test/support/extremes.js',
      '12',
    ]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    const outcomes = JSON.parse(stdout);
    expect(outcomes).toHaveLength(8);
    for (const { extreme, crashes, refused, longestMessage } of outcomes) {
      expect(crashes, extreme).toEqual([]);
      expect(refused, extreme).toBeGreaterThan(100);
      expect(longestMessage.length, longestMessage.where).toBeLessThan(1000);
    }
  } finally {
    project.remove();
  }
});
