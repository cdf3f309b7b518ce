import type { DefaultsOptions } from '../../defaults/internal.js';

/** What `planUpdate` needs to know besides the two objects. */
export interface UpdateOptions extends DefaultsOptions {
  /** What else belongs to others. It is left alone wherever the desired object leaves it unset. */
  readonly keep?:
    | {
        /** Fields, with all below them: `spec.paused`, `spec.template.spec.containers[*].resources`. */
        readonly paths?: readonly string[] | undefined;
        /** Field managers, by the names in `metadata.managedFields`. */
        readonly managers?: readonly string[] | undefined;
      }
    | undefined;
  /** With `false`, no annotation is written or read, and every live object counts as adopted. */
  readonly stamp?: boolean | undefined;
  /** The result of `updateToken` for the reply to this object's last write. */
  readonly token?: string | undefined;
}

/** One difference that a write would remove. */
export interface FieldChange {
  /** As in `spec.ports[0].name` or `data["a.b"]`. An index is the live list's, unless the item is new. */
  readonly path: string;
  /** `undefined` for a field that the write adds. A Secret's value is the text `(hidden)`. */
  readonly live: unknown;
  /** `undefined` for a field that the write removes. A Secret's value is the text `(hidden)`. */
  readonly desired: unknown;
  /** The field manager that set the live value, where `managedFields` names one. */
  readonly manager?: string;
}

/** Whether a live object needs a write, and which. It narrows on `action`. */
export type UpdatePlan<T> =
  | {
      /** Send nothing. */
      readonly action: 'none';
      /** Empty. */
      readonly changes: readonly FieldChange[];
      /** Absent. */
      readonly object?: undefined;
    }
  | {
      /** POST `object` for `create`, and PUT it for `update`. */
      readonly action: 'create' | 'update';
      /** Sorted by path. Empty for `create`. */
      readonly changes: readonly FieldChange[];
      /** The body to send. For `update` it has the live `resourceVersion`, and all that others own. */
      readonly object: T;
    }
  | {
      /** The server will not make this change in place: DELETE the live object, then POST `object`. */
      readonly action: 'recreate';
      /** Sorted by path. */
      readonly changes: readonly FieldChange[];
      /** The body to send, built from the desired object alone. */
      readonly object: T;
      /** The paths of the fields that cannot change. */
      readonly immutable: readonly string[];
      /** Whether the DELETE can destroy stored data: a volume's files, or a definition's objects. */
      readonly losesData: boolean;
    };
