export { formatPlan } from './format-plan.js';
export type { FieldChange, UpdateOptions, UpdatePlan } from './plan-types.js';
export { planUpdate } from './plan-update.js';
export { updateToken } from './token.js';
