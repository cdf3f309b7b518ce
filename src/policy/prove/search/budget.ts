import { InvalidInputError } from '../../../internal/read/errors.js';

/** Selectors can spell any Boolean formula, so some questions take for ever. A budget stops those. */
export class Budget {
  private left: number;

  /** `advice` says what the user can do when the steps run out. */
  constructor(
    steps: number,
    private readonly advice: string,
  ) {
    this.left = steps;
  }

  /** Throws `too-complex` once the steps are used up. */
  spend(steps: number): void {
    this.left -= steps;
    if (this.left >= 0) return;
    const message = `the search gave up, so nothing is proved; ${this.advice}`;
    throw new InvalidInputError([{ code: 'too-complex', path: '', message }]);
  }
}
