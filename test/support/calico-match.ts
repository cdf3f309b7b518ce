import { calico } from '../../src/plugins/index.js';
import { compilePolicies } from '../../src/policy/index.js';
import { calicoPolicy } from './plugin-objects.js';

/** Whether a policy with this selector selects a pod with these labels, or `undefined` if Calico drops it. */
export function calicoMatch(selector: string, labels: Record<string, string>): boolean | undefined {
  const model = compilePolicies({ vendorObjects: [calicoPolicy('x/p', { selector })] }, { plugin: calico() });
  if (model.unmodelled().some(({ code }) => code === 'ignored-by-plugin')) return undefined;
  return !model.check({ from: '192.0.2.1', to: { namespace: 'x', labels }, port: 80 }).allowed;
}
