import { getOrCreate } from '../../../internal/data/collections.js';
import { type Format, LABEL_VALUE } from '../../../internal/kube/formats.js';
import { labelValue } from '../../../internal/read/label-list.js';
import { AddressSet } from '../../../ip/internal.js';
import { type AddedLabels, parseOrdinal } from '../../model/added-labels.js';
import type { PodOrWorkload } from '../../model/endpoints.js';
import type { PodPort } from '../../model/pod-ports.js';
import { portRange, subtractPorts, uniteAllPorts } from '../../model/port-set.js';
import type { Formula, Logic } from '../search/formula.js';
import { ABSENT, Vocabulary } from '../search/vocabulary.js';
import {
  all,
  any,
  type ConnectionCondition,
  ENDS,
  type End,
  type EndKind,
  hasAddress,
  hasText,
  inNamespaces,
  isKind,
  not,
  otherEnd,
} from './conditions.js';
import { NOT_GIVEN, PORT_NAMING, type Variables } from './variables.js';

const ORDINAL: Format = { expected: 'an ordinal', accepts: (text) => parseOrdinal(text) !== undefined };

/**
 * The pods and workloads that a question names. Unlike a selector, each has just its own labels and ports.
 */
export class GivenPods {
  private readonly numbers = new Map<PodOrWorkload, number>();

  constructor(
    private readonly logic: Logic,
    private readonly variables: Variables,
    private readonly formulaOf: (condition: ConnectionCondition) => Formula,
  ) {}

  get objects(): PodOrWorkload[] {
    return [...this.numbers.keys()];
  }

  is(end: End, object: PodOrWorkload): Formula {
    const number = getOrCreate(this.numbers, object, () => this.numbers.size + NOT_GIVEN + 1);
    return this.logic.is(this.variables.given[end], number);
  }

  isNone(end: End): Formula {
    return this.logic.is(this.variables.given[end], NOT_GIVEN);
  }

  /** What it means to be each of the objects, or none. Call it once, after every other translation. */
  define(kinds: readonly EndKind[]): Formula[] {
    const { logic, variables, objects } = this;
    const implies = (premise: Formula, conclusions: Formula[]): Formula =>
      logic.any([logic.not(premise), logic.all(conclusions)]);
    return ENDS.flatMap((end) => {
      variables.given[end].define([NOT_GIVEN, NOT_GIVEN + objects.length]);
      const onlyForGiven = [
        this.formulaOf(isKind(end, ['host-network-pod'])),
        this.formulaOf(isKind(otherEnd(end), ['own-node'])),
        ...(end === 'to'
          ? [...variables.portNames.values()].map((one) => logic.is(one, PORT_NAMING.repeated))
          : []),
      ];
      return [
        implies(this.isNone(end), [logic.not(logic.any(onlyForGiven))]),
        ...objects.map((object) =>
          implies(this.is(end, object), [
            ...this.factsOf(end, object),
            kinds.includes('own-node') ? this.seesNode(end, object) : logic.always,
          ]),
        ),
      ];
    });
  }

  private factsOf(end: End, object: PodOrWorkload): Formula[] {
    const { template } = object;
    const addresses = object.type === 'pod' ? object.addresses.map(({ text }) => text) : [];
    const identity = all([
      isKind(end, [template.hostNetwork ? 'host-network-pod' : 'pod']),
      inNamespaces(end, [template.namespace.name]),
      hasText(end, 'serviceAccount', '', [template.serviceAccount.name]),
      ...(addresses.length > 0 ? [hasAddress(end, AddressSet.from(addresses))] : []),
    ]);
    const added = object.added.map((labels) => this.hasAdded(end, labels));
    const ports = end === 'to' ? this.hasJustPorts(template.ports) : [];
    return [this.formulaOf(identity), this.hasJustLabels(end, object), ...added, ...ports];
  }

  private hasJustLabels(end: End, { template: { labels }, added }: PodOrWorkload): Formula {
    const { logic, variables } = this;
    const addedKeys = added.flatMap((one) => one.labels.map(({ key }) => key));
    const numberFor = (key: string): number => {
      const value = labelValue(labels, key);
      return value === undefined ? ABSENT : variables.text('podLabel', key).vocabulary.numberOf(value);
    };
    for (let index = 0; index < labels.length; index += 2) numberFor(labels[index] as string);
    return logic.later(() => {
      const fixed = [...variables.podLabels].filter(([key]) => !addedKeys.includes(key));
      return logic.all(fixed.map(([key, text]) => logic.is(text[end], numberFor(key))));
    });
  }

  /**
   * Each of the labels is its prefix and one shared text. That text is tried at each value that can matter.
   */
  private hasAdded(end: End, { labels, values }: AddedLabels): Formula {
    const isOrdinal = values === 'ordinal';
    const fits = (text: string): boolean => labels.every(({ prefix }) => LABEL_VALUE.accepts(prefix + text));
    const shared = isOrdinal
      ? new Vocabulary(ORDINAL, (index) => String(index - 1))
      : new Vocabulary(
          { ...LABEL_VALUE, accepts: (text) => text !== '' && LABEL_VALUE.accepts(text) },
          (index) => `${index}abc`,
        );
    for (const { key, prefix } of labels)
      shared.addEndings(this.variables.text('podLabel', key).vocabulary, prefix);
    shared.close();
    const withText = (text: string): Formula =>
      this.formulaOf(all(labels.map(({ key, prefix }) => hasText(end, 'podLabel', key, [prefix + text]))));
    return this.logic.any(
      shared.texts.filter((text) => shared.format.accepts(text) && fits(text)).map(withText),
    );
  }

  private hasJustPorts(ports: readonly PodPort[]): Formula[] {
    const { logic, variables } = this;
    return [...variables.portNames].map(([name, naming]) => {
      const named = ports.filter((port) => port.name === name);
      const [first = [], ...others] = named
        .filter((port) => port === named.find(({ protocol }) => protocol === port.protocol))
        .map(({ protocol, port }) => portRange(protocol, port, port));
      const repeated = subtractPorts(uniteAllPorts(others), first);
      const isNamed = logic.test(variables.port, uniteAllPorts([first, repeated]));
      return logic.any([
        logic.all([logic.is(naming, PORT_NAMING.other), logic.not(isNamed)]),
        logic.all([logic.is(naming, PORT_NAMING.first), logic.test(variables.port, first)]),
        logic.all([logic.is(naming, PORT_NAMING.repeated), logic.test(variables.port, repeated)]),
      ]);
    });
  }

  /** The addresses of the pod's node, and no others, are its `own-node`. */
  private seesNode(end: End, { node }: PodOrWorkload): Formula {
    const peer = otherEnd(end);
    const isOnNode = hasAddress(peer, AddressSet.from(node?.addresses.map(({ text }) => text) ?? []));
    return this.formulaOf(
      all([
        any([not(isKind(peer, ['own-node'])), isOnNode]),
        any([not(isKind(peer, ['outside'])), not(isOnNode)]),
      ]),
    );
  }
}
