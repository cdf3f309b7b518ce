import type { Fields } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { Entry } from '../read/stored-status.js';

/** How our own `Programmed=False` begins. It is stored, so it must never change. */
const OUR_MARK = 'cannot be programmed: ';

/** The faults that the API also has as reasons of `Programmed=False`. Any other is `Invalid`. */
const SHARED_REASONS = ['HostnameConflict', 'ProtocolConflict', 'NotAllowed', 'ListenersNotValid'];

const PENDING: ConditionUpdate = {
  type: 'Programmed',
  status: 'Unknown',
  reason: 'Pending',
  message: 'waiting for the data plane',
};

/** `Programmed` for what cannot serve, whatever the data plane does. */
export function notProgrammed({ reason, message }: ConditionFailure): ConditionUpdate {
  return {
    type: 'Programmed',
    status: 'False',
    reason: SHARED_REASONS.includes(reason) ? reason : 'Invalid',
    // The cause may be a message of the caller's, with no room to spare.
    message: OUR_MARK + (message.length < 30_000 ? message : reason),
  };
}

/**
 * `Programmed` where the caller has given no verdict. It reports on a data plane, so we never make it true.
 * Our own `False` must not pass for the caller's: a Secret can appear with no new generation.
 */
export function lastProgrammed(stored: readonly Entry[], generation: number | undefined): ConditionUpdate {
  const fields = stored.find((entry) => entry.fields.type === 'Programmed')?.fields;
  const isCurrent = fields !== undefined && (fields.observedGeneration ?? undefined) === generation;
  return (isCurrent && callersVerdict(fields)) || PENDING;
}

function callersVerdict({ status, reason, message }: Fields): ConditionUpdate | undefined {
  const text = typeof message === 'string' ? message : '';
  if (status !== 'True' && status !== 'False' && status !== 'Unknown') return undefined;
  if (typeof reason !== 'string' || text.startsWith(OUR_MARK)) return undefined;
  return { type: 'Programmed', status, reason, message: text };
}
