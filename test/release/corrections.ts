/** An expectation of the release that was wrong, so that its test must now fail. */
export interface Correction {
  /** The test's file in the release, such as `test/core/keys.test.ts`. */
  readonly file: string;
  /** Its name as vitest prints it, such as `a token > changes with the desired object`. */
  readonly test: string;
  /** Part of the failure's message, so that the entry does not excuse some other failure of that test. */
  readonly failsWith: string;
  /** Why the released result was wrong. The changelog says what users must do about it. */
  readonly reason: string;
}

export const CORRECTIONS: readonly Correction[] = [];
