import { NO_FIELDS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type Labels, readLabels } from '../../internal/read/label-list.js';
import { type AddressSet, readCidr, uniteSets } from '../../ip/internal.js';
import type { PluginInput } from '../../policy/internal.js';
import { ServiceTable } from '../shared/services.js';

export const CIDR_GROUP_KIND = 'CiliumCIDRGroup';

export interface CidrGroup {
  readonly labels: Labels;
  /** `undefined` if the group is invalid. A rule that names it then fails closed. */
  readonly addresses: AddressSet | undefined;
}

/** The objects that Cilium's rules refer to. */
export class References {
  readonly services: ServiceTable;
  readonly cidrGroupsByName: ReadonlyMap<string, CidrGroup>;

  constructor(input: PluginInput) {
    this.services = new ServiceTable(input);
    const groups = input.objects.filter(({ kind }) => kind === CIDR_GROUP_KIND);
    this.cidrGroupsByName = new Map(groups.map((object) => [object.name, readCidrGroup(object)]));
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
