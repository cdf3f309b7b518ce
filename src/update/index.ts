export { formatPlan } from './plan/format-plan.js';
export { planUpdate } from './plan/plan-update.js';
export { updateToken } from './plan/token.js';
export type { FieldChange, UpdateOptions, UpdatePlan } from './read/plan-types.js';
