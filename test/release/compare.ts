import type { Correction } from './corrections.js';

/** How one test of the release ended. */
export interface Outcome {
  readonly file: string;
  readonly test: string;
  /** `undefined` if it passed. */
  readonly failure: string | undefined;
}

/** One message for each failure that no correction explains, and each correction that explains no failure. */
export function findSurprises(outcomes: readonly Outcome[], corrections: readonly Correction[]): string[] {
  if (outcomes.length === 0) return ['No test of the release ran.'];
  const broken = outcomes.filter(
    (outcome) => outcome.failure !== undefined && !corrections.some((entry) => explains(entry, outcome)),
  );
  const stale = corrections.filter((entry) => !outcomes.some((outcome) => explains(entry, outcome)));
  return [
    ...broken.map(({ file, test, failure }) => `${file} > ${test}\nfails with today's package: ${failure}`),
    ...stale.map(
      ({ file, test, failsWith }) =>
        `${file} > ${test}\nis listed in test/release/corrections.ts, but does not fail with "${failsWith}".`,
    ),
  ];
}

function explains({ file, test, failsWith }: Correction, outcome: Outcome): boolean {
  return outcome.file === file && outcome.test === test && outcome.failure?.includes(failsWith) === true;
}
