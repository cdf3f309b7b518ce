import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type Controller, readController } from './controller.js';
import { type RuleSettings, readRuleSettings } from './rule-settings.js';

/** `RoutingOptions`, checked and with defaults. */
export interface RoutingSettings extends Controller, RuleSettings {
  /** Not yet read. They are users' objects, so their problems go to `onInvalid`. */
  readonly policies: readonly unknown[];
}

export function readRoutingSettings(options: Fields, at: FieldPath): RoutingSettings {
  return {
    ...readController(options, at),
    ...readRuleSettings(options, at),
    policies: at.list(options.policies, 'policies'),
  };
}
