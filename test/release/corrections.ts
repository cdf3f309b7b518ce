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

export const CORRECTIONS: readonly Correction[] = [
  {
    file: 'test/core/collect.test.ts',
    test: 'sorts by group and kind, and skips empty documents and other kinds',
    failsWith: 'to strictly equal',
    reason:
      "ServiceAccounts and plugins' policies have fields of Resources. To skip such a policy read as all allowed.",
  },
  {
    file: 'test/yaml/values.test.ts',
    test: "'a block scalar of spaces'",
    failsWith: 'to strictly equal',
    reason:
      'A last line of only spaces, in a block with a stated indentation, lost its spaces. kubectl keeps them.',
  },
];
