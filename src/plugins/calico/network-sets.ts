import { append, getOrCreate } from '../../internal/data/collections.js';
import { NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readLabels } from '../../internal/read/label-list.js';
import { type AddressSet, uniteSets } from '../../ip/internal.js';
import { makeNamespace, type PluginInput } from '../../policy/internal.js';
import { type LabelledSet, selectsSet } from './endpoint-labels.js';
import { Findings } from './findings.js';
import type { EntitySelection } from './read-entity.js';
import { checkDomains, readNets } from './read-nets.js';

interface NetworkSet extends LabelledSet {
  readonly key: string;
  readonly hasValidLabels: boolean;
  /** `undefined` if they cannot be read. */
  readonly addresses: AddressSet | undefined;
}

/** What a rule's selectors find among the network sets. */
export interface SelectedSets {
  /** `undefined` if they select no set. */
  readonly addresses: AddressSet | undefined;
  /** The key of a set that they could select, and whose labels or addresses cannot be read. */
  readonly unreadable: string | undefined;
}

const NO_SETS: SelectedSets = { addresses: undefined, unreadable: undefined };

/** The NetworkSets and GlobalNetworkSets. */
export class NetworkSets {
  private readonly all: NetworkSet[];
  private readonly byNamespace = new Map<string, NetworkSet[]>();
  /** Many rules have the same selectors, and a set may have thousands of CIDRs to unite. */
  private readonly selected = new Map<string, SelectedSets>();

  constructor(objects: readonly InputObject[], input: PluginInput) {
    this.all = objects.map((object) => readNetworkSet(object, input));
    for (const set of this.all) if (set.namespace) append(this.byNamespace, set.namespace.name, set);
  }

  select({ expression, namespace }: EntitySelection): SelectedSets {
    const candidates = namespace === undefined ? this.all : (this.byNamespace.get(namespace) ?? NO_ITEMS);
    if (candidates.length === 0) return NO_SETS;
    return getOrCreate(this.selected, JSON.stringify([namespace, expression]), () => {
      const sets = candidates.filter((set) => !set.hasValidLabels || selectsSet(expression, set));
      const readable = sets.flatMap(({ addresses }) => addresses ?? []);
      return {
        addresses: readable.length > 1 ? uniteSets(readable) : readable[0],
        unreadable: sets.find(({ addresses }) => addresses === undefined)?.key,
      };
    });
  }
}

function readNetworkSet(object: InputObject, { namespaces, unmodelled }: PluginInput): NetworkSet {
  const { key, at, fields, metadata, info, namespace: name } = object;
  const labels = at.attempt(() => readLabels(metadata.labels, at.in('metadata')));
  const findings = new Findings();
  const inSpec = at.in('spec');
  const addresses = at.attempt(() => {
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    inSpec.noteUnknownFields(spec, ['nets', 'allowedEgressDomains']);
    checkDomains(spec.allowedEgressDomains, inSpec.in('allowedEgressDomains'), findings);
    return readNets(spec.nets ?? NO_ITEMS, inSpec.in('nets'), findings);
  });
  for (const { at, message, value } of findings.unread)
    unmodelled.add('unmodelled-field', at, message, { value });
  return {
    key,
    labels: labels ?? NO_ITEMS,
    namespace: info.namespaced ? (namespaces.get(name) ?? makeNamespace(name)) : undefined,
    hasValidLabels: labels !== undefined,
    addresses: labels && findings.unread.length === 0 ? addresses : undefined,
  };
}
