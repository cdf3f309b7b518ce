import { append } from '../../internal/data/collections.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import type { Peer } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { portRange } from '../model/port-set.js';
import { type Ranges, uniteAllRanges } from '../model/ranges.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import { coversPeer } from './covering.js';
import { PeerIndex } from './peer-index.js';
import { allowsPort, type NamedPort } from './rule-ports.js';

/** Finds the rules of one direction that allow a pod's port. */
export class AllowingRules {
  /** Rules that have the same ports are in one list, so that a port does not visit each of them. */
  private readonly byNumber: RangeSetIndex<readonly Rule[]>;
  private readonly byName = new Map<string, (readonly Rule[])[]>();

  constructor(
    rules: readonly Rule[],
    private readonly subjectsOf: (rule: Rule) => Ranges,
  ) {
    const byPorts = new Map<string, Rule[]>();
    for (const rule of rules.filter(({ action }) => action === 'allow'))
      append(
        byPorts,
        `${rule.ports} ${rule.portNames.map(({ name, protocol }) => `${name}/${protocol}`)}`,
        rule,
      );
    const lists = [...byPorts.values()];
    this.byNumber = new RangeSetIndex(lists.map((list) => [(list[0] as Rule).ports, list]));
    for (const list of lists)
      for (const { name } of (list[0] as Rule).portNames) append(this.byName, name, list);
  }

  /** The pods that have such a rule. */
  readonly podsAllowing = memoizeBy(JSON.stringify, (port: NamedPort) =>
    uniteAllRanges(this.listsFor(port).map(this.podsOfList)),
  );

  /** Such rules that have a peer that covers this one. */
  covering(port: NamedPort, peer: Peer): Rule[] {
    return this.listsFor(port)
      .flatMap((list) => this.peersOf(list).candidatesFor(peer))
      .flatMap((found) => (coversPeer(found.peer, peer) ? [found.rule] : []));
  }

  private readonly listsFor = memoizeBy(JSON.stringify, (named: NamedPort) => {
    const { name, protocol, port } = named;
    const lists = this.byNumber
      .overlapping(portRange(protocol, port, port))
      .concat(this.byName.get(name) ?? []);
    return [...new Set(lists)].filter(([rule]) => allowsPort(rule as Rule, named));
  });

  private readonly podsOfList = memoize((list: readonly Rule[]) => uniteAllRanges(list.map(this.subjectsOf)));

  private readonly peersOf = memoize(
    (list: readonly Rule[]) =>
      new PeerIndex(list.flatMap((rule) => rule.peers.map((peer) => [peer, { rule, peer }] as const))),
  );
}
