import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPackedProject, type Project } from '../support/packed.js';
import { typeErrors } from '../support/typecheck.js';

let project: Project;
beforeAll(() => {
  project = createPackedProject();
});
afterAll(() => project.remove());

test("users' objects compile with no cast, and their mistakes do not", () => {
  project.copy('test/package/types', 'types');
  expect(typeErrors(project, ['types'])).toEqual([]);
});

test('the examples compile', () => {
  project.copy('docs/examples', 'examples');
  expect(typeErrors(project, ['examples'])).toEqual([]);
});
