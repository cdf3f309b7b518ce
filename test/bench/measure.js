import { cpuUsage } from 'node:process';

/** Processor milliseconds of one call. No collection is forced before it, since no real program forces one. */
export function cpuTime(work) {
  const start = cpuUsage();
  work();
  const { user, system } = cpuUsage(start);
  return (user + system) / 1000;
}

/** The best time of each piece of work. They take turns, so that a busy moment hits them all alike. */
export function bestTimes(works, rounds = 5) {
  const best = works.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) best[index] = Math.min(best[index], cpuTime(work));
  }
  return best;
}

/** Prints a figure beside its bound. A missed limit fails the run; a missed target is only shown. */
export function report(name, value, { unit = '×', atMost, atLeast, target = false, detail = '' } = {}) {
  const met = !(value > atMost) && !(value < atLeast) && !Number.isNaN(value);
  const bound = atMost === undefined ? (atLeast === undefined ? '' : `≥ ${atLeast}`) : `≤ ${atMost}`;
  const verdict = bound && `${target ? 'target' : 'limit'} ${bound} ${met ? 'met' : 'MISSED'}`;
  console.log(
    `${name.padEnd(58)} ${value.toFixed(2).padStart(9)} ${unit.padEnd(2)} ${verdict.padEnd(24)} ${detail}`.trimEnd(),
  );
  if (!met && !target) process.exitCode = 1;
}

/** A seeded source of whole numbers below a bound. */
export function seededRandom(seed) {
  let state = seed;
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * bound);
  };
}
