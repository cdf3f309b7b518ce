import type { DefaultsOptions } from '../../defaults/internal.js';

/** What `planUpdate` needs to know besides the two objects. */
export interface UpdateOptions extends DefaultsOptions {
  /** The field manager name that your client writes with. Without it, that is whoever owns the stamp. */
  readonly fieldManager?: string | undefined;
  /** Earlier field managers, such as `helm`. Their fields count as ours, and go if the desired object lacks them. */
  readonly adopt?: readonly string[] | undefined;
  /** Fields that are set at creation and then left as they are, even if absent. Paths are as in `keep`. */
  readonly ignore?: readonly string[] | undefined;
  /** What else belongs to others. It is left alone wherever the desired object leaves it unset. */
  readonly keep?:
    | {
        /** Fields, with all below them: `spec.paused`, `spec.template.spec.containers[*].resources`. */
        readonly paths?: readonly string[] | undefined;
        /** Field managers, by the names in `metadata.managedFields`. A final `*` matches any ending, but never us. */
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
      /** Whether the DELETE can destroy stored data: a volume's files, a custom resource, or others' keys in a Secret. */
      readonly losesData: boolean;
    };

/** A JSON patch (RFC 6902). Send it with the content type `application/json-patch+json`. */
export type JsonPatch = readonly {
  readonly op: 'add' | 'remove' | 'replace';
  /** A JSON pointer, such as `/spec/ports/0`. */
  readonly path: string;
  /** Absent for `remove`. */
  readonly value?: unknown;
}[];

/** What `planApply` needs to know besides the two objects. */
export type ApplyOptions = Omit<UpdateOptions, 'keep' | 'stamp'> & {
  /** The field manager name that you apply with. */
  readonly fieldManager: string;
};

/** What a server-side apply would do. For `create` and `update`, apply `object`. It narrows on `action`. */
export type ApplyPlan<T> = UpdatePlan<T> & {
  /** The fields that the apply would take from other managers, sorted. If there are any, it needs `force`. Empty except for `update`. */
  readonly conflicts: readonly { readonly path: string; readonly manager: string }[];
  /** A patch of `managedFields` to send before the apply. The rest of the plan assumes that it was sent. */
  readonly handover?: JsonPatch;
};
