import type { KubeObject } from '../../internal/kube/object-types.js';
import type { ApplyPlan, FieldChange, JsonPatch, UpdateOptions } from '../read/plan-types.js';

/** The address of an object. A list of them is a bundle's inventory, which is a stored format. */
export type ObjectRef = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
};

/** Options of `planBundle`. Those of `planUpdate` apply to every object. */
export interface BundleOptions extends Omit<UpdateOptions, 'token'> {
  /** The value of the annotation `kube-primitives/bundle` on each object. Keep it unique in the cluster. */
  readonly name: string;
  /** The field manager under which you send every write. */
  readonly fieldManager: string;
  /** `put`, the default, plans as `planUpdate` does, and `apply` as `planApply` does. */
  readonly method?: 'put' | 'apply' | undefined;
  /** The inventory of the last plan. Without it nothing is pruned. */
  readonly inventory?: readonly ObjectRef[] | undefined;
  /** The kinds, or the keys of objects, that may be deleted although that destroys data. */
  readonly allowDataLoss?: readonly string[] | undefined;
  /** One object's own options, such as its `token`, `keep` or `ignore`. Each replaces the bundle's. */
  readonly optionsFor?: ((ref: ObjectRef) => UpdateOptions | undefined) | undefined;
}

/** What to do about one object. It narrows on `action`. */
export type BundleStep = { readonly ref: ObjectRef } & (
  | {
      /** Send `object`: by POST or PUT, or under the method `apply` as a server-side apply. */
      readonly action: 'create' | 'update';
      readonly object: KubeObject;
      readonly changes: readonly FieldChange[];
      /** Under the method `apply`: what the apply meets without force. */
      readonly conflicts?: ApplyPlan<unknown>['conflicts'];
      /** Under the method `apply`: a JSON patch to send first. */
      readonly handover?: JsonPatch;
    }
  | {
      /** DELETE it, with `uid` as a precondition and background propagation. */
      readonly action: 'delete';
      /** After `immutable`, a later plan creates it again. */
      readonly reason: 'unwanted' | 'immutable';
      readonly uid: string;
    }
  | {
      /** Send nothing for it now, and plan again later. */
      readonly action: 'wait';
      readonly reason: 'definition' | 'namespace' | 'terminating' | 'order';
    }
  | {
      /** Send nothing. It stays so until the options, the desired objects or the cluster change. */
      readonly action: 'blocked';
      readonly reason: 'loses-data' | 'in-use' | 'other-owner';
    }
);

/** The result of `planBundle`. */
export interface BundlePlan {
  /** In the order in which to carry them out. An object that needs nothing has no step. */
  readonly steps: readonly BundleStep[];
  /** Store it before the first step, and pass it to the next plan. */
  readonly inventory: readonly ObjectRef[];
}
