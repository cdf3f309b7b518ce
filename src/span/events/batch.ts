import type { ResourceField } from '../../internal/kube/kinds.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { Labels } from '../../internal/read/label-list.js';
import { mayBeSame } from '../../internal/read/uid.js';
import type { SpanInput } from '../../policy/internal.js';

/** Identifies a stored object. For a policy, `name` is its whole key. */
export interface StoredIdentity {
  /** `""` for a namespace, a node or a policy. For a `PluginObject`, its API group. */
  readonly namespace: string;
  readonly name: string;
  readonly uid: string | undefined;
}

/** A stored object that selectors can match: a pod, a Namespace, a Node or a ServiceAccount. */
export interface Labelled extends StoredIdentity {
  readonly labels: Labels;
}

/**
 * Another project's object, or one that the plugin reads: a Service, or a policy of Kubernetes. Its `name` is
 * its key. One key can be in two API groups, as two views of one object.
 */
export interface PluginObject extends StoredIdentity {
  /** A relist of this field removes the object unless it is listed. */
  readonly field: ResourceField;
  /** `undefined` if it is not read, or if no span depends on it. */
  readonly input: SpanInput | undefined;
  readonly unmodelled: readonly InputProblem[];
}

/** An object that was deleted or no longer counts, such as a finished pod. */
export class Removal implements StoredIdentity {
  constructor(
    readonly namespace: string,
    readonly name: string,
    readonly uid: string | undefined,
  ) {}

  /**
   * False if the stored object has another uid. When an object is recreated under the same name, some
   * clients send the new one's ADDED before the old one's DELETED.
   */
  appliesTo(stored: StoredIdentity): boolean {
    return mayBeSame(this.uid, stored.uid);
  }
}

/** An object's new state, or its removal. */
export type Edit<T> = T | Removal;

/** Validated edits, in the order of their events. Applying them cannot fail. */
export class Batch<Pod, Policy> {
  readonly namespaces: Edit<Labelled>[] = [];
  readonly pods: Edit<Pod>[] = [];
  readonly nodes: Edit<Pod>[] = [];
  readonly policies: Edit<Policy>[] = [];
  readonly serviceAccounts: Edit<Labelled>[] = [];
  readonly pluginObjects: Edit<PluginObject>[] = [];
}

/** One policy before and after a whole batch. */
export interface PolicyEdit<Stored, Next> {
  readonly before: Stored | undefined;
  after: Next | undefined;
}

/** Combines a batch's policy edits into one for each key. */
export function netPolicyEdits<Stored extends StoredIdentity, Next extends StoredIdentity>(
  edits: readonly Edit<Next>[],
  stored: ReadonlyMap<string, Stored>,
): Map<string, PolicyEdit<Stored, Next>> {
  const net = new Map<string, PolicyEdit<Stored, Next>>();
  for (const edit of edits) {
    const earlier = net.get(edit.name);
    const before = earlier ? earlier.before : stored.get(edit.name);
    const current = earlier ? earlier.after : before;
    if (edit instanceof Removal && !(current && edit.appliesTo(current))) continue;
    net.set(edit.name, { before, after: edit instanceof Removal ? undefined : edit });
  }
  return net;
}
