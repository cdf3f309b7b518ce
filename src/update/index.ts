export type { BundleOptions, BundlePlan, BundleStep, ObjectRef } from './bundle/bundle-types.js';
export { planBundle } from './bundle/plan-bundle.js';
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
export { checkReadiness } from './readiness/check-readiness.js';
export type { Readiness, ReadinessOptions } from './readiness/readiness.js';
