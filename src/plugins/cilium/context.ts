import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { hasUnrenderedVariable, UnmodelledList } from '../../policy/internal.js';
import { anyEffectOf, namespaceOf } from '../shared/policy-scope.js';

/**
 * The state of reading one Cilium policy. A mistake in it is one of two kinds. What the CRD refuses is a
 * problem, as in every other kind. What only Cilium's agent refuses is stored, and the agent then drops the
 * whole policy.
 */
export class CiliumPolicyContext {
  /** What is not modelled in this policy. It counts only if the policy is not dropped. */
  readonly unmodelled = new UnmodelledList();
  private readonly dropReasons: { readonly path: string; readonly reason: string }[] = [];

  constructor(
    readonly object: InputObject,
    readonly clusterName: string,
  ) {}

  /** `undefined` for a CiliumClusterwideNetworkPolicy. */
  get namespace(): string | undefined {
    return namespaceOf(this.object);
  }

  /** Records a reason for which the agent drops the policy. In the message, it follows the field's path. */
  drop(at: FieldPath, reason: string): undefined {
    this.dropReasons.push({ path: at.path, reason });
    return undefined;
  }

  /** The result of `read`, or `undefined` if it found a mistake of either kind. */
  attempt<T>(read: () => T): T | undefined {
    const before = this.dropReasons.length;
    const result = this.object.attempt(read);
    return this.dropReasons.length === before ? result : undefined;
  }

  /**
   * Lists what is not modelled, and says whether the policy is in force. One that has a problem is never
   * dropped: it fails closed.
   */
  finish(unmodelled: UnmodelledList): boolean {
    const [first] = this.dropReasons;
    if (first === undefined || !this.object.isValid) {
      unmodelled.addAll(this.unmodelled);
      return true;
    }
    const [, field = 'spec', index] = /^(specs?)(?:\[(\d+)\])?/.exec(first.path) ?? [];
    const at = this.object.at.in(field).in(index === undefined ? undefined : Number(index));
    const message = `Cilium drops the whole policy, so it neither isolates nor denies: ${first.path} ${first.reason}`;
    // Once its variables are rendered, the policy may well be in force.
    const isUnrendered = this.dropReasons.every(({ reason }) => hasUnrenderedVariable(reason));
    unmodelled.add('ignored-by-plugin', at, message, isUnrendered ? anyEffectOf(this.object) : undefined);
    return false;
  }
}
