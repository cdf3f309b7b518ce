import { InvalidInputError } from '../../../internal/read/errors.js';
import { AddressSet, FAMILIES } from '../../../ip/internal.js';
import { DIRECTIONS } from '../../model/policy.js';
import { serviceNameOfHost } from '../../model/services.js';
import type { PolicyQuery, PolicyVerdict } from '../../model/types.js';
import { answerQuery } from '../../query/answer-query.js';
import { readQuery } from '../../query/read-query.js';
import { UNKNOWN_ADDRESSES, WHOLE_FAMILY } from '../search/address-line.js';
import { type Formula, Variable } from '../search/formula.js';
import { Search } from '../search/search.js';
import { subtractValues, valuesOf } from '../search/values.js';
import { ABSENT } from '../search/vocabulary.js';
import { ENDS, type End, OUTSIDE_KINDS, POD_KINDS } from './conditions.js';
import type { Space } from './space.js';
import { END_KINDS, PORT_NAMING } from './variables.js';
import { witnessesOf } from './witness.js';

/** What one search may take: about a second, and more in a large model, where an easy one is long too. */
const STEPS = 30_000_000;
const STEPS_PER_RULE = 20_000;

/** A witness has the first of these addresses that it can. */
const POD_ADDRESSES = ['10.244.0.0/16', '10.0.0.0/8'];
const OUTSIDE_ADDRESSES = ['203.0.113.0/24', '198.51.100.0/24'];
const OTHER_ADDRESSES = ['1.0.0.0-126.255.255.255', '0.0.0.0/0', '2001:db8::/32', '2000::/3'];

/** Answers questions about the possible connections of a space. Nothing new can be translated afterwards. */
export class Prover {
  private readonly search: Search;

  constructor(private readonly space: Space) {
    const { logic, variables, addresses, kinds, models } = space;
    const possible = logic.all([
      logic.any(ENDS.map((end) => space.isKind(end, POD_KINDS))),
      ...space.givenPods.define(kinds),
      ...addressRules(space),
      hostRule(space),
      onlyPodsNamePorts(space),
      ...ENDS.map((end) => preferOutsideAddress(space, end)),
      oneNamespaceHasOneSetOfLabels(space),
    ]);
    const usual = [...POD_ADDRESSES, ...OUTSIDE_ADDRESSES, ...OTHER_ADDRESSES].map((text) =>
      addresses.mention(AddressSet.from(text)),
    );
    const valid = addresses.close();
    const preferred = usual.map((set) => subtractValues(addresses.valuesIn(set), UNKNOWN_ADDRESSES));
    for (const end of ENDS) {
      variables.address[end].define(valid, preferred);
      variables.kind[end].define(valuesOf(kinds.map((kind) => END_KINDS.indexOf(kind) + 1)));
    }
    variables.closeTexts();
    const tiers = models.flatMap(({ cluster }) =>
      DIRECTIONS.flatMap((side) => cluster.wholeStack(side).tiers),
    );
    const rules = tiers.reduce((count, tier) => count + tier.rules.length + tier.isolators.length, 0);
    this.search = new Search(logic, possible, STEPS + STEPS_PER_RULE * rules);
  }

  /** Whether all the formulas hold for some possible connection. */
  isPossible(formulas: readonly Formula[]): boolean {
    return this.search.solve(formulas, () => true) === true;
  }

  /**
   * A possible connection for which all the formulas hold. If a query cannot say all about it, `isExpected`
   * picks one by the verdict of `check`. That happens only if the question names a given pod.
   */
  find(
    formulas: readonly Formula[],
    isExpected: (verdict: PolicyVerdict) => boolean = ({ allowed }) => allowed,
  ): PolicyQuery | undefined {
    const { space } = this;
    const queries = this.search.solve(formulas, (narrowed) =>
      witnessesOf(
        space,
        narrowed.map(({ variable }) => variable),
      ),
    );
    if (queries === undefined || queries.length === 1) return queries?.[0];
    const confirmed = queries.find((query) =>
      isExpected(answerQuery(space.last, readQuery(space.last, query)).verdict),
    );
    if (confirmed) return confirmed;
    const message =
      'the search found a connection that no query can describe, so nothing is proved; name a Pod that has an address, and add its Namespace to the resources';
    throw new InvalidInputError([{ code: 'too-complex', path: '', message }]);
  }
}

/** Both ends have an address of one family. Pods and the outside each have their own, and entities none. */
function addressRules(space: Space): Formula[] {
  const { logic, variables, models, last } = space;
  const ofPods = models.flatMap(({ cluster }) =>
    cluster.content.pods.flatMap((pod) => (pod.template.hostNetwork ? [] : pod.addresses)),
  );
  const ofServices = models.flatMap(({ cluster }) =>
    cluster.content.services.flatMap(({ clusterIps }) => clusterIps),
  );
  const [given, clusterIps] = [ofPods, ofServices].map((list) =>
    AddressSet.from(list.map(({ text }) => text)),
  ) as [AddressSet, AddressSet];
  const { podCidrs } = last.cluster.content;
  const forPods = podCidrs?.union(given);
  const notOutside = (forPods ?? given).union(clusterIps);
  const rulesOf = (end: End): Formula => {
    const isKnown = logic.not(logic.test(variables.address[end], UNKNOWN_ADDRESSES));
    const isPod = space.isKind(end, ['pod']);
    const isOutside = space.isKind(end, OUTSIDE_KINDS);
    return logic.any([
      logic.all([isPod, isKnown, forPods ? space.hasAddress(end, forPods) : logic.always]),
      logic.all([isOutside, isKnown, logic.not(space.hasAddress(end, notOutside))]),
      logic.all([space.isKind(end, ['host-network-pod']), isKnown]),
      logic.all([logic.not(space.isKind(end, [...POD_KINDS, ...OUTSIDE_KINDS])), logic.not(isKnown)]),
    ]);
  };
  const families = FAMILIES.map((family) => AddressSet.from(WHOLE_FAMILY[family]));
  const oneFamily = logic.any(
    families.map((family) => logic.all(ENDS.map((end) => space.hasAddress(end, family)))),
  );
  return [...ENDS.map(rulesOf), oneFamily];
}

/** Only an outside destination has a host name, and never that of a given Service. */
function hostRule(space: Space): Formula {
  const { logic, variables, models } = space;
  const { from, to, vocabulary } = variables.host;
  const isService = (host: string): boolean => {
    const name = serviceNameOfHost(host);
    return name !== undefined && models.some(({ cluster }) => cluster.serviceNamed(name) !== undefined);
  };
  const namesService = logic.later(() =>
    logic.test(to, valuesOf(vocabulary.texts.filter(isService).map((host) => vocabulary.numberOf(host)))),
  );
  return logic.all([
    logic.is(from, ABSENT),
    logic.any([
      logic.is(to, ABSENT),
      logic.all([space.isKind('to', OUTSIDE_KINDS), logic.not(namesService)]),
    ]),
  ]);
}

function onlyPodsNamePorts(space: Space): Formula {
  const { logic, variables } = space;
  const unnamed = [...variables.portNames.values()].map((naming) => logic.is(naming, PORT_NAMING.other));
  return logic.any([space.isKind('to', POD_KINDS), logic.all(unnamed)]);
}

/** Rules nothing out. It makes the search try a documentation address for an outside end before a pod's. */
function preferOutsideAddress(space: Space, end: End): Formula {
  const { logic } = space;
  const looksOutside = space.hasAddress(end, AddressSet.from(OUTSIDE_ADDRESSES));
  const lastResort = logic.is(new Variable().define([1, 2]), 2);
  return logic.any([looksOutside, logic.not(space.isKind(end, ['outside'])), lastResort]);
}

/**
 * Each end has its own variables for its namespace's labels. They must agree if the namespace is the same.
 */
function oneNamespaceHasOneSetOfLabels(space: Space): Formula {
  const { logic, variables } = space;
  const labelsAgree = [...variables.namespaceLabels.values()].map(({ from, to }) => logic.equal(from, to));
  // An end that is no pod can always take the other namespace's labels, so it needs no case of its own.
  return logic.any([
    logic.not(logic.equal(variables.namespace.from, variables.namespace.to)),
    space.isFixed('from'),
    logic.all(labelsAgree),
  ]);
}
