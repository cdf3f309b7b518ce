import { append, getOrCreate } from '../../internal/data/collections.js';
import { quote, shorten } from '../../internal/data/describe.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { labelValue, NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { ItemIndex, isPositive, type ParsedSelector, type Requirement } from '../../labels/internal.js';
import type { LabelledNode } from '../model/endpoints.js';
import { type Peer, simplePeersOf } from '../model/peers.js';
import { type PodSelection, selectionKey, soleNamespaceOf } from '../model/pod-selection.js';
import { subtractRanges } from '../model/ranges.js';
import { contradictsItself } from '../model/selector-logic.js';
import { memoize } from '../print/memoize.js';
import { TypoIndex } from '../print/near-matches.js';
import { printPeer, printSelection } from '../print/print-peer.js';
import { NamespaceTypos } from '../query/read-description.js';
import type { LintContext } from './lint-context.js';

type Finding = Pick<InputProblem, 'code' | 'message'>;

const FIX = 'correct the selector, or remove what it was for';

/** Subjects and peers that select nothing, or only host-network pods. */
export function lintSelectors(context: LintContext): InputProblem[] {
  const lint = new SelectorLint(context);
  const subjects = context.policies.flatMap(({ key, subjects: all }) =>
    all.map((subject) => ({ object: key, path: subject.path, finding: lint.ofSelection(subject) })),
  );
  const peers = context.rules.flatMap((rule) =>
    rule.peers.flatMap(writtenPeersOf).map((peer) => ({
      object: rule.policy,
      path: `${rule.path}.${peer.field}`,
      finding: lint.ofPeer(peer),
    })),
  );
  // One field may have been read as several alternatives. It is a mistake only if they all are.
  const results = subjects.concat(peers);
  const keyOf = ({ object, path }: (typeof results)[number]): string => `${object} ${path}`;
  const byField = new Map<string, InputProblem>();
  for (const result of results) {
    const { object, path, finding } = result;
    if (finding)
      getOrCreate(byField, keyOf(result), () => ({
        code: finding.code,
        object,
        path,
        message: finding.message,
      }));
  }
  if (byField.size > 0) for (const result of results) if (!result.finding) byField.delete(keyOf(result));
  return [...byField.values()];
}

/** The parts of a peer that stand for a field, and that an endpoint must or may match. */
function writtenPeersOf(peer: Peer): readonly Peer[] {
  if ('peers' in peer) return peer.peers.flatMap(writtenPeersOf);
  return peer.field === undefined ? NO_ITEMS : [peer];
}

class SelectorLint {
  private readonly findingsBySelection = new Map<string, Finding | null>();
  private readonly nodes = new ItemIndex<LabelledNode>();
  /** For a key, its value in each namespace that has it. */
  private readonly namespaceValues = new Map<string, string[]>();
  private readonly valuesOf = memoize((key: string) => {
    const all = this.namespaceValues.get(key) ?? [];
    const distinct = new Set(all);
    return { count: all.length, distinct, typos: lazy(() => new TypoIndex(distinct)) };
  });
  private readonly declaredNamespaces: number;
  private readonly usersBySelector = lazy(() => findUsers(this.context));

  constructor(private readonly context: LintContext) {
    const { nodes, namespaces } = context.cluster.content;
    this.declaredNamespaces = [...namespaces.values()].filter(({ declared }) => declared).length;
    for (const node of nodes) this.nodes.add(node);
    for (const { labels } of namespaces.values()) {
      for (let index = 0; index < labels.length; index += 2) {
        append(this.namespaceValues, labels[index] as string, labels[index + 1] as string);
      }
    }
  }

  ofPeer(peer: Peer): Finding | null {
    if (peer.type === 'pods') return this.ofSelection(peer);
    const isEmpty =
      peer.type === 'nodes' && this.nodes.size > 0 && this.nodes.select(peer.selector).length === 0;
    return isEmpty ? nothing(`there are no ${printPeer(peer)}; ${FIX}`) : null;
  }

  ofSelection(selection: PodSelection): Finding | null {
    return getOrCreate(this.findingsBySelection, selectionKey(selection), () =>
      this.lintSelection(selection),
    );
  }

  private lintSelection(selection: PodSelection): Finding | null {
    const { context } = this;
    const { namespaces, pods } = selection;
    if (contradictsItself(pods) || (typeof namespaces !== 'string' && contradictsItself(namespaces))) {
      return nothing(
        `there can be no ${printSelection(selection)}: the requirements contradict each other; remove one of them`,
      );
    }
    if (typeof namespaces !== 'string' && !context.hasNamespace(namespaces))
      return this.lintNoNamespace(selection, namespaces);
    // A selector that requires no label, such as `{}`, is no mistake even if it selects nothing yet.
    if (!pods.requirements.some(({ operator }) => isPositive(operator))) return null;
    const selected = context.podsOf(selection);
    if (selected.length === 0) {
      return context.knowsAllOf(selection) && !context.maySelectImplied(selection)
        ? nothing(`there are no ${printSelection(selection)}; ${FIX}`)
        : null;
    }
    if (subtractRanges(selected, context.hostNetwork).length > 0) return null;
    const message = `the ${printSelection(selection)} are on the host network, where most plugins see only the node; go by the nodes' addresses`;
    return { code: 'selects-host-network', message };
  }

  /** A selector that matches no known namespace is a finding, unless it may mean one that was not given. */
  private lintNoNamespace(selection: PodSelection, selector: ParsedSelector): Finding | null {
    if (selector.requirements.length === 0) return null;
    const { cluster, isWholeCluster } = this.context;
    const { namespaces } = cluster.content;
    const finding = (fix: string) =>
      nothing(`there are no namespaces with ${shorten(selector.text, 240)}; ${fix}`);
    const named = selector.requirements.find(({ key, operator }) => key === 'name' && operator === 'In')
      ?.values[0];
    const meant = named === undefined ? undefined : namespaces.get(named);
    if (meant && labelValue(meant.labels, 'name') !== named) {
      return finding(`Kubernetes sets no label "name", so write ${NAMESPACE_NAME_LABEL}`);
    }
    const sole = soleNamespaceOf(selection);
    const near =
      sole === undefined || namespaces.has(sole) ? undefined : cluster.index(NamespaceTypos).nearest(sole);
    if (near !== undefined) return finding(`did you mean ${quote(near)}?`);
    const isMistake =
      isWholeCluster ||
      (sole === undefined
        ? selector.requirements.some((one) => this.missesKnownLabel(one, selector))
        : namespaces.get(sole)?.declared);
    return isMistake ? finding('correct the selector, or label the namespace') : null;
  }

  /**
   * Whether it is a mistake that no namespace has a wanted value. It is if one has nearly that value, or if most
   * have the key. But a value that the policies of several namespaces ask for is likely a shared namespace's.
   */
  private missesKnownLabel({ key, operator, values }: Requirement, selector: ParsedSelector): boolean {
    if (key === NAMESPACE_NAME_LABEL || operator !== 'In') return false;
    const { count, distinct, typos } = this.valuesOf(key);
    if (values.some((value) => distinct.has(value))) return false;
    if (values.some((value) => typos().nearest(value) !== undefined)) return true;
    return (
      count > 1 &&
      2 * count >= this.declaredNamespaces &&
      (this.usersBySelector().get(selector.text)?.size ?? 0) < 2
    );
  }
}

/** For each namespace selector of a peer, the namespaces whose policies have it. */
function findUsers({ rules }: LintContext): Map<string, Set<string | undefined>> {
  const users = new Map<string, Set<string | undefined>>();
  for (const { peers, subjects } of rules) {
    const [user] = subjects.slice(0, 1).map(soleNamespaceOf);
    for (const peer of peers.flatMap(simplePeersOf)) {
      if (peer.type !== 'pods' || typeof peer.namespaces === 'string') continue;
      getOrCreate(users, peer.namespaces.text, () => new Set<string | undefined>()).add(user);
    }
  }
  return users;
}

function nothing(message: string): Finding {
  return { code: 'selects-nothing', message };
}
