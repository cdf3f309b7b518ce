import type { Struct } from './struct.js';

/** Whether a live object has reached the state that its spec asks for. */
export interface Readiness {
  /**
   * `Current`: it has. `InProgress`: not yet. `Failed`: it will not without a change or a repair.
   * `Terminating`: it is being deleted. `NotFound`: there is no object.
   */
  readonly status: 'Current' | 'InProgress' | 'Failed' | 'Terminating' | 'NotFound';
  /** One word, for programs: `TooFewReady`, `ProgressDeadlineExceeded`, … */
  readonly reason: string;
  /** For people. The wording may change. */
  readonly message: string;
}

/** Options of `checkReadiness`. */
export interface ReadinessOptions {
  /** The present time. Without it, an unschedulable Pod stays `InProgress`. */
  readonly now?: Date | string | undefined;
}

/** What the rule of one kind reads. */
export interface ReadinessContext {
  readonly metadata: Struct;
  readonly spec: Struct;
  readonly status: Struct;
  readonly generation: number | undefined;
  /** In milliseconds since 1970, if the caller gave it. */
  readonly now: number | undefined;
}

export function current(reason: string, message: string): Readiness {
  return { status: 'Current', reason, message };
}

export function inProgress(reason: string, message: string): Readiness {
  return { status: 'InProgress', reason, message };
}

export function failed(reason: string, message: string): Readiness {
  return { status: 'Failed', reason, message };
}
