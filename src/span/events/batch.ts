import type { Labels } from '../../internal/read/label-list.js';
import { mayBeSame } from '../../internal/read/uid.js';

/** Which object a record is about. A policy's `name` is its whole key. */
export interface Identity {
  /** `""` for a namespace, a node or a policy. */
  readonly namespace: string;
  readonly name: string;
  readonly uid: string | undefined;
}

/** What we keep of a labelled object. */
export interface Labelled extends Identity {
  readonly labels: Labels;
}

/** An object that is gone, or that no longer matters. With a uid, it is about that incarnation only. */
export class Removal implements Identity {
  constructor(
    readonly namespace: string,
    readonly name: string,
    readonly uid: string | undefined,
  ) {}

  /** Some clients send a new object's ADDED before the DELETED of the old one with its name. */
  concerns(stored: Identity): boolean {
    return mayBeSame(this.uid, stored.uid);
  }
}

/** An object's record as it is now, or its removal. */
export type Edit<T> = T | Removal;

/** Edits that have been read and found sound, in the order of their events. Applying them cannot fail. */
export class Batch<Pod, Policy> {
  readonly namespaces: Edit<Labelled>[] = [];
  readonly pods: Edit<Pod>[] = [];
  readonly nodes: Edit<Pod>[] = [];
  readonly policies: Edit<Policy>[] = [];
}

/** What a batch does to one policy in the end. */
export interface PolicyEdit<Stored, Next> {
  readonly before: Stored | undefined;
  after: Next | undefined;
}

/** The net edit for each key. */
export function netPolicyEdits<Stored extends Identity, Next extends Identity>(
  edits: readonly Edit<Next>[],
  stored: ReadonlyMap<string, Stored>,
): Map<string, PolicyEdit<Stored, Next>> {
  const net = new Map<string, PolicyEdit<Stored, Next>>();
  for (const edit of edits) {
    const earlier = net.get(edit.name);
    const before = earlier ? earlier.before : stored.get(edit.name);
    const current = earlier ? earlier.after : before;
    if (edit instanceof Removal && !(current && edit.concerns(current))) continue;
    net.set(edit.name, { before, after: edit instanceof Removal ? undefined : edit });
  }
  return net;
}
