import { append, getOrCreate } from '../../../internal/data/collections.js';
import type { Format } from '../../../internal/kube/formats.js';
import { PatternMatcher } from './patterns.js';
import { type Values, valuesOf } from './values.js';

/** The value of a variable for a label or a name that is not there. */
export const ABSENT = 1;

/**
 * Numbers the texts that one field can have, such as the values of the label `app`.
 *
 * There are endlessly many, but the policies and the question mention only a few. `close` adds samples that
 * stand for all the others: two of each kind, so that the two ends of a connection can differ.
 */
export class Vocabulary {
  readonly texts: string[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly patterns = new Set<string>();
  private readonly numbersByPattern = new Map<string, number[]>();
  private isClosed = false;

  /** `spares` are the samples to use if no pattern tells the other texts apart. */
  constructor(
    readonly format: Format,
    private readonly spares: (index: number) => string,
  ) {}

  numberOf(text: string): number {
    return getOrCreate(this.numbers, text, () => {
      if (this.isClosed) throw new Error(`"${text}" was first mentioned after the search began`);
      return this.texts.push(text) + ABSENT;
    });
  }

  textOf(number: number): string | undefined {
    return this.texts[number - ABSENT - 1];
  }

  addPattern(pattern: string): void {
    this.patterns.add(pattern);
  }

  /** Mentions all that another vocabulary can tell apart in the rest of a text that starts with `prefix`. */
  addEndings(whole: Vocabulary, prefix: string): void {
    for (const text of whole.texts) if (text.startsWith(prefix)) this.numberOf(text.slice(prefix.length));
    for (const pattern of whole.patterns) {
      for (let start = 0; start < pattern.length; start++) this.addPattern(pattern.slice(start));
    }
  }

  /** The texts that fit a pattern. It is known once the vocabulary is closed. */
  fitting(pattern: string): Values {
    return valuesOf(this.numbersByPattern.get(pattern) ?? []);
  }

  /** Ends the mentions. Gives every valid text, and the samples among them. */
  close(): { valid: Values; samples: Values } {
    const mentioned = this.texts.filter((text) => this.format.accepts(text));
    const samples = this.patterns.size === 0 ? this.plainSamples() : this.samplesOfPatterns(mentioned);
    const numbers = (texts: readonly string[]): Values => valuesOf(texts.map((text) => this.numberOf(text)));
    const closed = { valid: numbers([...mentioned, ...samples]), samples: numbers(samples) };
    this.isClosed = true;
    return closed;
  }

  private plainSamples(): string[] {
    const samples: string[] = [];
    for (let index = 1; samples.length < 2; index++) {
      if (!this.numbers.has(this.spares(index))) samples.push(this.spares(index));
    }
    return samples;
  }

  private samplesOfPatterns(mentioned: readonly string[]): string[] {
    // A mentioned text is a pattern that only it fits, so no sample is taken for it.
    const matcher = new PatternMatcher([...this.patterns, ...mentioned]);
    const found = [...this.plainSamples(), ...matcher.samples(this.format)];
    const samples = [...new Set(found)].filter((text) => !this.numbers.has(text));
    for (const text of [...mentioned, ...samples]) {
      for (const pattern of matcher.match(text)) append(this.numbersByPattern, pattern, this.numberOf(text));
    }
    return samples;
  }
}
