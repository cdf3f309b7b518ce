export { updatePatch } from './patch/update-patch.js';
export { formatPlan } from './plan/format-plan.js';
export { planApply } from './plan/plan-apply.js';
export { planUpdate } from './plan/plan-update.js';
export { updateToken } from './plan/token.js';
export type {
  ApplyOptions,
  ApplyPlan,
  FieldChange,
  JsonPatch,
  UpdateOptions,
  UpdatePlan,
} from './read/plan-types.js';
