import { getOrCreate } from '../../../internal/data/collections.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, LABEL_VALUE } from '../../../internal/kube/formats.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import { HOST_NAME, normalizeHost } from '../../model/domain-names.js';
import { ALL_PORTS, portRange } from '../../model/port-set.js';
import { Variable } from '../search/formula.js';
import { uniteValues, type Values } from '../search/values.js';
import { ABSENT, Vocabulary } from '../search/vocabulary.js';
import { ENDS, type End, type EndKind, type TextField } from './conditions.js';

export type PerEnd = Readonly<Record<End, Variable>>;

/** A text of both ends, such as the value of the label `app`. */
export interface TextVariables extends PerEnd {
  readonly vocabulary: Vocabulary;
}

interface Label {
  readonly field: TextField;
  readonly key: string;
  readonly text: TextVariables;
}

/** The value of the variable `kind` is the position in this list, from 1. The search prefers the first. */
export const END_KINDS: readonly EndKind[] = [
  'pod',
  'outside',
  'kube-apiserver',
  'remote-node',
  'host',
  'ingress',
  'health',
  'host-network-pod',
  'own-node',
];

/**
 * What the destination calls the port of the connection: not this name; this name; or this name, which an
 * earlier port of another protocol also has. Only a given pod can have the last.
 */
export const PORT_NAMING = { other: 1, first: 2, repeated: 3 } as const;

/** The value of `given` for an end that is no pod or workload of the resources. */
export const NOT_GIVEN = 1;

const NORMAL_HOST: Format = {
  expected: HOST_NAME.expected,
  accepts: (text) => HOST_NAME.accepts(text) && text === normalizeHost(text),
};

const other = (index: number): string => (index === 1 ? 'other' : `other-${index}`);

/** The unknowns of one connection. Labels and port names get theirs when something first mentions them. */
export class Variables {
  readonly kind = perEnd();
  readonly address = perEnd();
  readonly given = perEnd();
  // A copy, since the port arithmetic takes `ALL_PORTS` itself to hold every other set.
  readonly port = new Variable().define([...ALL_PORTS], [portRange('TCP', 80, 80)]);
  readonly namespace = textVariables(DNS_LABEL, other);
  readonly serviceAccount = textVariables(DNS_SUBDOMAIN, other);
  readonly host = textVariables(NORMAL_HOST, (index) => `${other(index)}.example`);
  readonly podLabels = new Map<string, TextVariables>();
  /** These count only for a namespace that has no object. */
  readonly namespaceLabels = new Map<string, TextVariables>();
  readonly portNames = new Map<string, Variable>();
  private readonly labels = new Map<Variable, Label>();

  text(field: TextField, key: string): TextVariables {
    if (field === 'serviceAccount' || field === 'host') return this[field];
    if (field === 'namespaceLabel' && key === NAMESPACE_NAME_LABEL) return this.namespace;
    const byKey = field === 'podLabel' ? this.podLabels : this.namespaceLabels;
    return getOrCreate(byKey, key, () => {
      const text = textVariables(LABEL_VALUE, other);
      for (const end of ENDS) this.labels.set(text[end], { field, key, text });
      return text;
    });
  }

  /** The label whose value a variable is, if it is one. */
  labelOf(variable: Variable): Label | undefined {
    return this.labels.get(variable);
  }

  portName(name: string): Variable {
    return getOrCreate(this.portNames, name, () =>
      new Variable().define([PORT_NAMING.other, PORT_NAMING.repeated]),
    );
  }

  /** Gives each text its values. No text may be mentioned afterwards. */
  closeTexts(): void {
    const absent: Values = [ABSENT, ABSENT];
    const usualAccount = this.serviceAccount.vocabulary.numberOf('default');
    for (const text of [...this.podLabels.values(), ...this.namespaceLabels.values(), this.host]) {
      const { valid, samples } = text.vocabulary.close();
      for (const end of ENDS) text[end].define(uniteValues([absent, valid]), [absent, samples]);
    }
    for (const text of [this.namespace, this.serviceAccount]) {
      const { valid, samples } = text.vocabulary.close();
      const preferred = text === this.namespace ? [samples] : [[usualAccount, usualAccount], samples];
      for (const end of ENDS) text[end].define(valid, preferred);
    }
  }
}

function perEnd(): PerEnd {
  return { from: new Variable(), to: new Variable() };
}

function textVariables(format: Format, spares: (index: number) => string): TextVariables {
  return { from: new Variable(), to: new Variable(), vocabulary: new Vocabulary(format, spares) };
}
