import type { PortSet } from '../model/port-set.js';
import { memoize } from '../print/memoize.js';

/** Gives equal texts the same small number, so that long ones are stored and compared once. */
export type Numbering = (text: string) => number;

export function newNumbering(): Numbering {
  let next = 0;
  return memoize(() => next++);
}

/** Returns a function that gives equal sets of ports the same number. */
export function portSetNumbers(): (ports: PortSet) => number {
  const numberOf = newNumbering();
  return memoize((ports) => numberOf(ports.join()));
}
