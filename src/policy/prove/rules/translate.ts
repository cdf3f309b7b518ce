// What `evaluate/match.ts` decides for one connection, as conditions on all of them.
import { append } from '../../../internal/data/collections.js';
import { lazy } from '../../../internal/data/lazy.js';
import { labelValue } from '../../../internal/read/label-list.js';
import { AddressSet } from '../../../ip/internal.js';
import { isPositive, type Requirement } from '../../../labels/internal.js';
import type { Compiled } from '../../connections/compiled.js';
import type { DomainNamesPeer, EntityPeer, NodesPeer, Peer } from '../../model/peers.js';
import {
  type LabelTest,
  type PodCondition,
  passesTest,
  SERVICE_ACCOUNT_NAME,
  type ServiceAccount,
  type TextTest,
} from '../../model/pod-condition.js';
import type { PodSelection } from '../../model/pod-selection.js';
import type { Rule, Stage } from '../../model/policy.js';
import {
  ANYTHING,
  all,
  any,
  type ConnectionCondition,
  type End,
  hasAddress,
  hasHost,
  hasText,
  inNamespaces,
  isKind,
  NOTHING,
  not,
  OUTSIDE_KINDS,
  onPorts,
  otherEnd,
  POD_KINDS,
  subjectEnd,
  type TextFact,
} from '../space/conditions.js';
import type { FixedNamespaces } from '../space/namespaces.js';

const FIELDS = { pod: 'podLabel', namespace: 'namespaceLabel', serviceAccount: 'serviceAccount' } as const;
const ON_POD_NETWORK = ['pod'] as const;
const PATTERNS = {
  contains: (text: string) => `**${text}**`,
  startsWith: (text: string) => `${text}**`,
  endsWith: (text: string) => `**${text}`,
};

/** Translates the parts of one model's policies. */
export class Translator {
  private readonly nodeAddresses: () => AddressSet;

  constructor(
    private readonly model: Compiled,
    private readonly namespaces: FixedNamespaces,
  ) {
    this.nodeAddresses = lazy(() => AddressSet.from(model.cluster.nodeAddresses()));
  }

  /** The connections that a rule matches, whether or not it applies to the pod. */
  rule(rule: Rule): ConnectionCondition {
    const { direction, ports, portNames, exceptPorts } = rule;
    // One condition for all the blocks keeps a long allowlist to one test, and to one row.
    const hasBlocks = rule.peers.filter(({ type }) => type === 'ipBlock').length > 1;
    const peers = hasBlocks ? this.model.cluster.unitedPeersOf(rule) : rule.peers;
    return all([
      any(peers.map((peer) => this.peer(peer, otherEnd(subjectEnd(direction)), rule))),
      onPorts({ ports, portNames }),
      exceptPorts ? not(onPorts(exceptPorts)) : ANYTHING,
    ]);
  }

  /** The end is a pod in one of the selections. Only the namespace tier sees host-network pods. */
  pods(selections: readonly PodSelection[], end: End, stage: Stage): ConnectionCondition {
    const isPod = isKind(end, stage === 'namespace' ? POD_KINDS : ON_POD_NETWORK);
    return any(selections.map((selection) => all([isPod, ...this.selection(selection, end)])));
  }

  /** The end is a node, as `isNode` has it. */
  node(end: End): ConnectionCondition {
    return any([isKind(end, ['kube-apiserver', 'remote-node', 'host', 'own-node']), this.nodeAddress(end)]);
  }

  private selection({ namespaces, pods, where }: PodSelection, end: End): ConnectionCondition[] {
    const meets = (of: 'pod' | 'namespace') => (requirement: Requirement) =>
      this.test({ type: 'label', of, ...requirement }, end);
    return [
      ...(typeof namespaces === 'string'
        ? [inNamespaces(end, [namespaces])]
        : namespaces.requirements.map(meets('namespace'))),
      ...pods.requirements.map(meets('pod')),
      ...(where ? [this.podCondition(where, end)] : []),
    ];
  }

  private podCondition(condition: PodCondition, end: End): ConnectionCondition {
    if (condition.type === 'not') return not(this.podCondition(condition.condition, end));
    if (!('conditions' in condition)) return this.test(condition, end);
    const parts = condition.conditions.map((part) => this.podCondition(part, end));
    return condition.type === 'allOf' ? all(parts) : any(parts);
  }

  private test(test: LabelTest | TextTest, end: End): ConnectionCondition {
    if (test.type === 'label' && !isPositive(test.operator)) {
      return not(this.test({ ...test, operator: test.operator === 'NotIn' ? 'In' : 'Exists' }, end));
    }
    const isAccount = test.of === 'serviceAccount';
    if (isAccount && test.key !== SERVICE_ACCOUNT_NAME) return this.accountsWith(test, end);
    const fact = factOf(test, end, isAccount ? '' : test.key);
    if (fact === undefined) return NOTHING;
    return test.of === 'namespace' ? this.namespaces.asIn(this.model.cluster, fact) : fact;
  }

  /** Only an account whose object is given has labels. */
  private accountsWith(test: LabelTest | TextTest, end: End): ConnectionCondition {
    const byNamespace = new Map<string, string[]>();
    const { serviceAccounts } = this.model.cluster.content;
    for (const key of [...serviceAccounts.keys()].sort()) {
      const { name, labels } = serviceAccounts.get(key) as ServiceAccount;
      if (passesTest(test, labelValue(labels, test.key)))
        append(byNamespace, key.slice(0, key.indexOf('/')), name);
    }
    return any(
      [...byNamespace].map(([namespace, names]) =>
        all([inNamespaces(end, [namespace]), hasText(end, 'serviceAccount', '', names)]),
      ),
    );
  }

  private peer(peer: Peer, end: End, rule: Rule): ConnectionCondition {
    switch (peer.type) {
      case 'any':
        return ANYTHING;
      case 'pods':
        return this.pods([peer], end, rule.tier.stage);
      case 'ipBlock':
        return all([this.seenByIpBlocks(end), hasAddress(end, peer.addresses)]);
      case 'networks':
        return hasAddress(end, peer.addresses);
      case 'nodes':
        return this.nodes(peer, end);
      case 'domainNames':
        return hasHost(
          end,
          peer.names.map((name) => toPattern(name, peer)),
        );
      case 'entity':
        return this.entity(peer, end);
      case 'sameLabels':
        return all([isKind(end, POD_KINDS), ...peer.keys.map((key) => this.sameLabel(key, end, rule))]);
      case 'allOf':
        return all(peer.peers.map((part) => this.peer(part, end, rule)));
      case 'anyOf':
        return any(peer.peers.map((part) => this.peer(part, end, rule)));
      case 'not':
        return not(this.peer(peer.peer, end, rule));
      case 'ownPod':
        return this.peer(peer.peer, subjectEnd(rule.direction), rule);
    }
  }

  private sameLabel(key: string, end: End, { direction }: Rule): ConnectionCondition {
    if (end !== subjectEnd(direction)) return this.namespaces.sameLabelIn(this.model.cluster, key);
    return this.test({ type: 'label', of: 'namespace', key, operator: 'Exists', values: [] }, end);
  }

  private seenByIpBlocks(end: End): ConnectionCondition {
    const { ipBlocks } = this.model.behaviour;
    if (ipBlocks === 'any-address') return ANYTHING;
    return ipBlocks === 'outside-only' ? not(isKind(end, POD_KINDS)) : this.world(end);
  }

  private nodes(peer: NodesPeer, end: End): ConnectionCondition {
    const isSelected = hasAddress(end, this.model.cluster.addressesOf(peer));
    const isEvery = peer.selector.requirements.length === 0;
    return any([
      all([isKind(end, OUTSIDE_KINDS), isSelected]),
      isEvery ? isKind(end, ['kube-apiserver', 'remote-node', 'host']) : NOTHING,
      all([isKind(end, ['host-network-pod']), isEvery ? ANYTHING : isSelected]),
    ]);
  }

  private entity({ entity }: EntityPeer, end: End): ConnectionCondition {
    switch (entity) {
      case 'world':
        return this.world(end);
      case 'cluster':
        return any([not(isKind(end, ['outside'])), this.nodeAddress(end)]);
      case 'host':
        return isKind(end, ['host', 'own-node']);
      case 'remote-node':
        return any([isKind(end, ['kube-apiserver', 'remote-node']), this.nodeAddress(end)]);
      default:
        return isKind(end, [entity]);
    }
  }

  private world(end: End): ConnectionCondition {
    return all([isKind(end, ['outside']), not(hasAddress(end, this.nodeAddresses()))]);
  }

  private nodeAddress(end: End): ConnectionCondition {
    return all([isKind(end, ['outside']), hasAddress(end, this.nodeAddresses())]);
  }
}

/** `undefined` if the test can match no label, since none has a `*`. */
function factOf(test: LabelTest | TextTest, end: End, key: string): TextFact | undefined {
  if (test.type === 'label') return hasText(end, FIELDS[test.of], key, test.values);
  return test.text.includes('*')
    ? undefined
    : hasText(end, FIELDS[test.of], key, [], [PATTERNS[test.type](test.text)]);
}

/** A plugin's wildcards in our spelling, where `*` stays within one label and `**` does not. */
function toPattern(name: string, { wildcard }: DomainNamesPeer): string {
  if (wildcard === 'any-text' || name === '*') return name.replace(/\*+/g, '**');
  return name.replace(/\*+/g, (stars, at) =>
    at === 0 && stars.length > 1 && name[stars.length] === '.' ? '**' : '*',
  );
}
