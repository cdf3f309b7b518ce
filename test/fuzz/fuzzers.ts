import { readdirSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { InvalidInputError } from '../../src/core/index.js';

/** Each `*.fuzz.ts` file of this folder has a list of these as its default export. */
export interface Fuzzer {
  readonly name: string;
  readonly property: fc.IProperty<any>;
}

/** A batch takes a few seconds at most, so one that takes this long is stuck. */
const HANG_MILLISECONDS = 50_000;

export async function loadFuzzers(): Promise<Fuzzer[]> {
  const files = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.fuzz.ts'));
  const modules = await Promise.all(files.sort().map((name) => import(new URL(name, import.meta.url).href)));
  return modules.flatMap((module) => module.default);
}

/** Tries `numRuns` inputs. Throws with the smallest input that fails, or if the batch hangs. */
export function runBatch({ property }: Fuzzer, seed: number, numRuns: number): void {
  // Only a script's timeout can interrupt a loop that never returns.
  const run = () => fc.assert(property, { seed, numRuns, includeErrorInReport: true });
  runInNewContext('run()', { run }, { timeout: HANG_MILLISECONDS });
}

export const REFUSED = Symbol('refused');

/** The result of `read`, or `REFUSED` for an `InvalidInputError`. Any other error is a crash, and is thrown. */
export function orRefused<T>(read: () => T): T | typeof REFUSED {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidInputError && error.problems.length > 0) return REFUSED;
    throw error;
  }
}

/** Texts from `valid` with up to `mostEdits` edits. Each edit puts a piece, or nothing, in place of a few characters. */
export function edited(
  valid: fc.Arbitrary<string>,
  pieces: readonly string[],
  mostEdits = 2,
): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(2), fc.constantFrom('', ...pieces));
  return fc.tuple(valid, fc.array(edit, { maxLength: mostEdits })).map(([text, edits]) =>
    edits.reduce((result, [position, removed, piece]) => {
      const start = position % (result.length + 1);
      return result.slice(0, start) + piece + result.slice(start + removed);
    }, text),
  );
}
