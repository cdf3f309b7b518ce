import type { Fields } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { StoredEntry } from '../read/stored-status.js';

/** How our own `Programmed=False` begins. It is stored, so it must never change. */
const OUR_MARK = 'cannot be programmed: ';

/** The reasons that the API also defines for `Programmed=False`. Any other becomes `Invalid`. */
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
    // A message from the caller may already be near the API server's limit, with no room for the mark.
    message: OUR_MARK + (message.length < 30_000 ? message : reason),
  };
}

/**
 * `Programmed` when the caller gives no answer: what the caller stored for this generation, or else
 * `Unknown`. A stored `False` with our mark is not kept, since its cause, such as a missing Secret, can end
 * with no new generation.
 */
export function lastProgrammed(
  stored: readonly StoredEntry[],
  generation: number | undefined,
): ConditionUpdate {
  const fields = stored.find((entry) => entry.fields.type === 'Programmed')?.fields;
  const isCurrent = fields !== undefined && (fields.observedGeneration ?? undefined) === generation;
  return (isCurrent && readCallersCondition(fields)) || PENDING;
}

function readCallersCondition({ status, reason, message }: Fields): ConditionUpdate | undefined {
  const text = typeof message === 'string' ? message : '';
  if (status !== 'True' && status !== 'False' && status !== 'Unknown') return undefined;
  if (typeof reason !== 'string' || text.startsWith(OUR_MARK)) return undefined;
  return { type: 'Programmed', status, reason, message: text };
}
