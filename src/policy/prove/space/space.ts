import { getOrCreate } from '../../../internal/data/collections.js';
import { LABEL_KEY } from '../../../internal/kube/formats.js';
import { LAST_PORT } from '../../../internal/kube/network.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { AddressSet } from '../../../ip/internal.js';
import type { Compiled } from '../../connections/compiled.js';
import { simplePeersOf } from '../../model/peers.js';
import { PORT_NAME } from '../../model/pod-ports.js';
import { DIRECTIONS, type RulePorts } from '../../model/policy.js';
import { ALL_PORTS, portRange } from '../../model/port-set.js';
import { AddressLine } from '../search/address-line.js';
import { type Formula, Logic } from '../search/formula.js';
import { uniteValues, valuesOf } from '../search/values.js';
import { ABSENT } from '../search/vocabulary.js';
import {
  ANYTHING,
  type ConnectionCondition,
  ENDS,
  type End,
  type EndKind,
  type Fact,
  hasText,
  kindsIn,
  POD_KINDS,
  type TextFact,
} from './conditions.js';
import { GivenPods } from './given-pods.js';
import { FixedNamespaces } from './namespaces.js';
import { END_KINDS, PORT_NAMING, Variables } from './variables.js';

/**
 * Turns conditions into formulas over the variables of one connection. Translate all that a question involves
 * before making a `Prover`: each translation may mention a label, a value or an address that needs a number.
 */
export class Space {
  readonly logic = new Logic();
  readonly variables = new Variables();
  readonly addresses = new AddressLine();
  readonly namespaces: FixedNamespaces;
  readonly givenPods: GivenPods;
  /** The model whose namespace labels and `podCidrs` count. */
  readonly last: Compiled;
  /** What an end can be. */
  readonly kinds: readonly EndKind[];
  private readonly kindTests = { from: new Map<object, Formula>(), to: new Map<object, Formula>() };
  private readonly formulasByFact = new Map<Fact, Formula>();
  private readonly formulasByText = new Map<string, Formula>();

  /**
   * `models` is one model, or the two of a diff in order. Every connection that is asked about meets
   * `question`.
   */
  constructor(
    readonly models: readonly Compiled[],
    readonly question: ConnectionCondition = ANYTHING,
  ) {
    this.kinds = possibleKinds(models, question);
    this.last = models.at(-1) as Compiled;
    this.namespaces = new FixedNamespaces(
      models.map(({ cluster }) => cluster),
      this.last.cluster,
    );
    this.givenPods = new GivenPods(this.logic, this.variables, (condition) => this.formulaOf(condition));
    for (const name of this.namespaces.names) this.variables.namespace.vocabulary.numberOf(name);
  }

  formulaOf(condition: ConnectionCondition): Formula {
    const { logic } = this;
    switch (condition.type) {
      case 'all':
      case 'any':
        return logic[condition.type](condition.parts.map((part) => this.formulaOf(part)));
      case 'not':
        return logic.not(this.formulaOf(condition.part));
      default:
        return this.formulaOfFact(condition);
    }
  }

  isKind(end: End, kinds: readonly EndKind[]): Formula {
    const valuesOfKinds = () => valuesOf(kinds.map((kind) => END_KINDS.indexOf(kind) + 1));
    return getOrCreate(this.kindTests[end], kinds, () =>
      this.logic.test(this.variables.kind[end], valuesOfKinds()),
    );
  }

  hasAddress(end: End, set: AddressSet): Formula {
    return this.shared(`address ${end} ${set}`, () => {
      this.addresses.mention(set);
      return this.logic.later(() =>
        this.logic.test(this.variables.address[end], this.addresses.valuesIn(set)),
      );
    });
  }

  /** The end's namespace has an object, so its labels are not variables. */
  isFixed(end: End): Formula {
    const { length } = this.namespaces.names;
    return this.logic.test(this.variables.namespace[end], length === 0 ? [] : [ABSENT + 1, ABSENT + length]);
  }

  private formulaOfFact(fact: Fact): Formula {
    switch (fact.type) {
      case 'kind':
        return this.isKind(fact.end, fact.kinds);
      case 'address':
        return this.hasAddress(fact.end, fact.addresses);
      case 'text':
        return getOrCreate(this.formulasByFact, fact, () => this.hasText(fact));
      case 'sameLabel':
        return this.shared(`same ${fact.key}`, () => this.haveSameLabel(fact.key));
      case 'ports':
        return this.hasPort(fact);
      case 'given':
        return this.givenPods.is(fact.end, fact.object);
    }
  }

  private hasText(fact: TextFact): Formula {
    const { logic } = this;
    const { end, field, key, values, patterns } = fact;
    // Calico's selectors can spell keys that no object can have.
    if (key !== '' && key !== NAMESPACE_NAME_LABEL && !LABEL_KEY.accepts(key)) return logic.never;
    if (field !== 'namespaceLabel' || key === NAMESPACE_NAME_LABEL) return this.variableHas(fact);
    return this.shared(JSON.stringify([end, key, values, patterns]), () => {
      const { vocabulary, [end]: namespace } = this.variables.namespace;
      const fixed = valuesOf(this.namespaces.matching(fact).map((name) => vocabulary.numberOf(name)));
      const free = logic.all([logic.not(this.isFixed(end)), this.variableHas(fact)]);
      return logic.any([free, logic.test(namespace, fixed)]);
    });
  }

  private variableHas({ end, field, key, values, patterns }: TextFact): Formula {
    const { logic } = this;
    const { vocabulary, [end]: variable } = this.variables.text(field, key);
    if (values.length + patterns.length === 0) return logic.not(logic.is(variable, ABSENT));
    const listed = valuesOf(values.map((value) => vocabulary.numberOf(value)));
    if (patterns.length === 0) return logic.test(variable, listed);
    for (const pattern of patterns) vocabulary.addPattern(pattern);
    return this.shared(JSON.stringify(['fits', end, field, key, values, patterns]), () =>
      logic.later(() =>
        logic.test(variable, uniteValues([listed, ...patterns.map((one) => vocabulary.fitting(one))])),
      ),
    );
  }

  private haveSameLabel(key: string): Formula {
    const { logic } = this;
    const { from, to, vocabulary } = this.variables.text('namespaceLabel', key);
    if (key === NAMESPACE_NAME_LABEL) return logic.equal(from, to);
    if (!LABEL_KEY.accepts(key)) return logic.never;
    const bothHave = (value: string): Formula =>
      logic.all(ENDS.map((end) => this.hasText(hasText(end, 'namespaceLabel', key, [value]))));
    for (const value of this.namespaces.byValue(key).keys()) vocabulary.numberOf(value);
    return logic.later(() => logic.any(vocabulary.texts.map(bothHave)));
  }

  private hasPort({ ports, portNames }: RulePorts): Formula {
    const { logic, variables } = this;
    if (ports === ALL_PORTS) return logic.always;
    const named = portNames.map(({ name, protocol }) => {
      if (!PORT_NAME.accepts(name)) return logic.never;
      if (protocol === undefined) return logic.is(variables.portName(name), PORT_NAMING.first);
      return logic.all([
        logic.test(variables.portName(name), [PORT_NAMING.first, PORT_NAMING.repeated]),
        logic.test(variables.port, portRange(protocol, 1, LAST_PORT)),
      ]);
    });
    return logic.any([logic.test(variables.port, ports), ...named]);
  }

  /** One formula for each text, so that equal facts of two models are the same formula. */
  private shared(text: string, build: () => Formula): Formula {
    return getOrCreate(this.formulasByText, text, build);
  }
}

/** An entity is an end of its own only where policies can tell it from every address. */
function possibleKinds(models: readonly Compiled[], question: ConnectionCondition): readonly EndKind[] {
  if (models.some(({ behaviour }) => behaviour.ipBlocks === 'world-only')) return END_KINDS;
  const inRules = models
    .flatMap(({ cluster }) => DIRECTIONS.flatMap((direction) => cluster.wholeStack(direction).tiers))
    .filter(({ usesEntities }) => usesEntities)
    .flatMap(({ rules }) => rules.flatMap(({ peers }) => peers.flatMap(simplePeersOf)))
    .flatMap((peer) => (peer.type === 'entity' ? [peer.entity] : []));
  const possible = new Set<string>([
    ...POD_KINDS,
    'outside',
    ...kindsIn(question).filter((kind) => kind !== 'own-node'),
    ...inRules,
  ]);
  return END_KINDS.filter((kind) => possible.has(kind));
}
