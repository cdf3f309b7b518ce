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
  {
    file: 'test/package/doc-samples.test.ts',
    test: "'docs/core.md:20' prints what it says",
    failsWith: 'vendorObjects',
    reason: "Plugins' policies are collected. To skip such a policy read as all allowed.",
  },
  {
    file: 'test/policy/properties.test.ts',
    test: 'a diff is the difference of allowedPorts, and that of equal models is empty',
    failsWith: 'Property failed after 22 tests',
    reason:
      'A live replica that only one model lists has not come or gone. The test expected it to open or close all its ports.',
  },
  ...[
    '/spec/zone = "b"',
    '/spec/zone = undefined',
    '/spec/class = "b"',
    '/spec/tags = ["a"]',
    '/spec/ports/0/target = 1',
  ].map((edit) => ({
    file: 'test/update/immutable.test.ts',
    test: `Widget/full is recreated for ${edit}`,
    failsWith: '"losesData": true',
    reason: 'To delete a custom resource can make its controller delete data, so `losesData` is true.',
  })),
];
