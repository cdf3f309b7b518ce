import { append, sortBy } from '../../internal/data/collections.js';
import { NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type Labels, readLabels } from '../../internal/read/label-list.js';
import { type AddressSet, readCidr, uniteSets } from '../../ip/internal.js';
import { ItemIndex, type ParsedSelector } from '../../labels/internal.js';
import type { PluginInput, Service } from '../../policy/internal.js';
import { ServiceTable } from '../shared/services.js';

export const CIDR_GROUP_KIND = 'CiliumCIDRGroup';

export interface CidrGroup {
  readonly labels: Labels;
  /** `undefined` if the group is invalid. A rule that names it then fails closed. */
  readonly addresses: AddressSet | undefined;
}

/** The objects that Cilium's rules refer to. */
export class CiliumReferences {
  private readonly services: ServiceTable;
  private readonly servicesByName = new Map<string, Service[]>();
  private readonly servicesByLabels = new ItemIndex<Service>();
  private readonly groupsByName = new Map<string, CidrGroup>();
  private readonly groupsByLabels = new ItemIndex<CidrGroup>();

  constructor(input: PluginInput) {
    this.services = new ServiceTable(input);
    for (const service of this.services.all) {
      append(this.servicesByName, service.name, service);
      this.servicesByLabels.add(service);
    }
    for (const object of input.objects.filter(({ kind }) => kind === CIDR_GROUP_KIND)) {
      const group = readCidrGroup(object);
      this.groupsByName.set(object.name, group);
      this.groupsByLabels.add(group);
    }
  }

  /**
   * The Services with a name or with some labels, sorted by key. With no `namespace`, those of every
   * namespace.
   */
  findServices(wanted: string | ParsedSelector, namespace: string | undefined): readonly Service[] {
    if (typeof wanted === 'string') {
      if (namespace === undefined) return this.servicesByName.get(wanted) ?? NO_ITEMS;
      const service = this.services.named(namespace, wanted);
      return service ? [service] : NO_ITEMS;
    }
    const found = this.servicesByLabels
      .select(wanted)
      .filter((one) => namespace === undefined || one.namespace === namespace);
    return sortBy(found, ({ key }) => key);
  }

  /** The CiliumCIDRGroups with a name or with some labels. */
  findCidrGroups(wanted: string | ParsedSelector): readonly CidrGroup[] {
    if (typeof wanted !== 'string') return this.groupsByLabels.select(wanted);
    const group = this.groupsByName.get(wanted);
    return group ? [group] : NO_ITEMS;
  }

  /** The addresses of a Service's endpoints, if those are given. */
  addressesOf(namespace: string, name: string): AddressSet | undefined {
    const endpoints = this.services.endpointsOf(namespace, name);
    return endpoints && uniteSets(endpoints.map(({ addresses }) => addresses));
  }
}

function readCidrGroup({ at, fields, metadata }: InputObject): CidrGroup {
  const labels = readLabels(metadata.labels, at.in('metadata'));
  const inSpec = at.in('spec');
  const cidrs = at.attempt(() => {
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    inSpec.noteUnknownFields(spec, ['externalCIDRs']);
    return inSpec.items(spec.externalCIDRs, 'externalCIDRs', (item, inItem) =>
      readCidr(item, inItem, 'sloppy'),
    );
  });
  return { labels, addresses: cidrs && uniteSets(cidrs) };
}
