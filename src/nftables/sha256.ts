import { lazy } from '../internal/data/lazy.js';

/** SHA-256's constants: the first 32 fractional bits of the square and cube roots of the first primes. */
const constants = /* @__PURE__ */ lazy(() => {
  const primes: number[] = [];
  for (let number = 2; primes.length < 64; number++)
    if (primes.every((prime) => number % prime !== 0)) primes.push(number);
  const fraction = (root: number): number => (root % 1) * 2 ** 32;
  return {
    initial: primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)) | 0),
    rounds: Int32Array.from(primes, (prime) => fraction(Math.cbrt(prime))),
  };
});

/**
 * The SHA-256 (FIPS 180-4) of an ASCII text, as eight 32-bit words. Web Crypto has only an asynchronous
 * digest, so it cannot be used.
 */
export function sha256(text: string): number[] {
  const { initial, rounds } = constants();
  const state = initial.slice();
  const schedule = new Array<number>(64).fill(0);
  // The text is followed by a 1 bit, zeros, and its length in bits. A block has 64 bytes.
  const blocks = Math.ceil((text.length + 9) / 64);
  const byteAt = (index: number): number =>
    index < text.length ? text.charCodeAt(index) : index === text.length ? 0x80 : 0;
  for (let block = 0; block < blocks; block++) {
    for (let word = 0, index = block * 64; word < 16; word++, index += 4)
      schedule[word] =
        (byteAt(index) << 24) | (byteAt(index + 1) << 16) | (byteAt(index + 2) << 8) | byteAt(index + 3);
    if (block === blocks - 1) {
      schedule[14] = text.length >>> 29;
      schedule[15] = text.length << 3;
    }
    compress(state, schedule, rounds);
  }
  return state;
}

function compress(state: number[], schedule: number[], rounds: Int32Array): void {
  for (let round = 16; round < 64; round++) {
    const early = schedule[round - 15] as number;
    const late = schedule[round - 2] as number;
    const mixed =
      (rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3)) +
      (rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10));
    schedule[round] = (mixed + (schedule[round - 16] as number) + (schedule[round - 7] as number)) | 0;
  }
  let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = state;
  for (let round = 0; round < 64; round++) {
    const input = (h + (rounds[round] as number) + (schedule[round] as number)) | 0;
    const first = (input + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g))) | 0;
    const second = ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  const sums = [a, b, c, d, e, f, g, h];
  for (let word = 0; word < 8; word++) state[word] = ((state[word] as number) + (sums[word] as number)) | 0;
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}
