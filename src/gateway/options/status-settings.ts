import { formatTime } from '../../internal/data/time.js';
import type { Fields } from '../../internal/data/values.js';
import type { ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { GatewayAddress } from '../model/status-types.js';
import { OBJECT_NAME, REASON, readBoundedList } from '../read/schema.js';
import { type Controller, readMessage, readNamedController } from './controller.js';
import { type RuleSettings, readRuleSettings } from './rule-settings.js';
import { readAnswer, readCallback } from './settings.js';

/** `StatusOptions`, checked and with defaults. */
export interface StatusSettings extends Controller, RuleSettings {
  /** Formatted for `lastTransitionTime`. */
  readonly now: string;
  readonly checkRules: boolean;
  readonly programmedOf: (owner: string, name: string | undefined) => ConditionUpdate | undefined;
  readonly addressesOf: (gateway: string) => GatewayAddress[] | undefined;
}

export function readStatusSettings(options: Fields, at: FieldPath): StatusSettings {
  const programmed = readCallback<{ owner: string; name?: string }>(options.programmed, at.in('programmed'));
  const addresses = readCallback<string>(options.addresses, at.in('addresses'));
  return {
    ...readNamedController(options, at),
    ...readRuleSettings(options, at),
    now: readNow(options, at),
    checkRules: at.boolean(options.checkRules, 'checkRules') ?? false,
    programmedOf: (owner, name) =>
      readAnswer(
        programmed?.(name === undefined ? { owner } : { owner, name }),
        'programmed',
        readProgrammed,
      ),
    addressesOf: (gateway) => readAnswer(addresses?.(gateway), 'addresses', readAddresses),
  };
}

/** The option `now`, formatted for `lastTransitionTime`. */
export function readNow(options: Fields, at: FieldPath): string {
  return formatTime(at.time(at.required(options.now, 'now'), 'now') ?? 0);
}

function readProgrammed(answer: unknown, at: FieldPath): ConditionUpdate | undefined {
  const fields = at.fields(answer);
  const status =
    fields && at.oneOf(at.required(fields.status, 'status'), 'status', ['True', 'False', 'Unknown']);
  if (fields === undefined || status === undefined) return undefined;
  const reason = at.string(fields.reason, 'reason', REASON) ?? (status === 'True' ? 'Programmed' : 'Pending');
  return { type: 'Programmed', status, reason, message: readMessage(fields, at) };
}

function readAddresses(answer: unknown, listAt: FieldPath): GatewayAddress[] {
  return listAt.items(readBoundedList(answer, undefined, 16, listAt), undefined, (item, at) => {
    const fields = at.fields(at.required(item));
    if (fields === undefined) return undefined;
    const type = at.string(fields.type, 'type', OBJECT_NAME) ?? 'IPAddress';
    return { type, value: at.string(at.required(fields.value, 'value'), 'value', OBJECT_NAME) ?? '' };
  });
}
