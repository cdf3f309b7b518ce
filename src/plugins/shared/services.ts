import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { type Address, AddressSet, readAddress } from '../../ip/internal.js';
import {
  type PluginInput,
  type PortSet,
  PROTOCOLS,
  portRange,
  type Service,
  uniteAllPorts,
} from '../../policy/internal.js';

/** The addresses of one EndpointSlice, or of one subset of an Endpoints object, and their ports. */
export interface ServiceEndpoints {
  readonly addresses: AddressSet;
  readonly ports: PortSet;
}

const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';

/** The Services that policies refer to. Only the endpoints that are asked for are read and checked. */
export class ServiceTable {
  /** The Services that are not malformed, sorted by key. */
  readonly all: readonly Service[];
  private readonly byName: ReadonlyMap<string, Service>;
  private readonly endpointsByName = new Map<string, readonly ServiceEndpoints[]>();
  private objectsByName: ReadonlyMap<string, readonly InputObject[]> | undefined = undefined;

  constructor(private readonly input: Pick<PluginInput, 'services' | 'readEndpointObjects'>) {
    this.all = sortBy(
      input.services.filter(({ problem }) => problem === undefined),
      ({ key }) => key,
    );
    this.byName = new Map(this.all.map((service) => [`${service.namespace}/${service.name}`, service]));
  }

  named(namespace: string, name: string): Service | undefined {
    return this.byName.get(`${namespace}/${name}`);
  }

  /** From its EndpointSlices or, if there are none, its Endpoints. `undefined` if neither is given. */
  endpointsOf(namespace: string, name: string): readonly ServiceEndpoints[] | undefined {
    this.objectsByName ??= groupByService(this.input.readEndpointObjects());
    const id = `${namespace}/${name}`;
    const objects = this.objectsByName.get(id);
    if (objects === undefined) return undefined;
    return getOrCreate(this.endpointsByName, id, () => {
      const slices = objects.filter(({ kind }) => kind === 'EndpointSlice');
      return slices.length > 0 ? slices.map(readSlice) : objects.flatMap(readSubsets);
    });
  }
}

function groupByService(objects: readonly InputObject[]): Map<string, InputObject[]> {
  const byName = new Map<string, InputObject[]>();
  for (const object of sortBy([...objects], ({ key }) => key)) {
    const labels = isFields(object.metadata.labels) ? object.metadata.labels : NO_FIELDS;
    const name = object.kind === 'EndpointSlice' ? labels[SERVICE_NAME_LABEL] : object.name;
    if (typeof name === 'string') append(byName, `${object.namespace}/${name}`, object);
  }
  return byName;
}

function readSlice({ at, fields }: InputObject): ServiceEndpoints {
  const endpoints = fields.addressType === 'FQDN' ? undefined : fields.endpoints;
  const addresses = at.items(endpoints, 'endpoints', (item, inItem) =>
    inItem.items(inItem.fields(item)?.addresses, 'addresses', readAddress),
  );
  return { addresses: setOf(addresses.flat()), ports: readPorts(fields, at) };
}

function readSubsets({ at, fields }: InputObject): ServiceEndpoints[] {
  return at.items(fields.subsets, 'subsets', (item, inItem) => {
    const subset = inItem.fields(item) ?? NO_FIELDS;
    const addresses = ['addresses', 'notReadyAddresses'].flatMap((field) =>
      inItem.items(subset[field], field, (entry, inEntry) =>
        readAddress(inEntry.fields(entry)?.ip, inEntry, 'ip'),
      ),
    );
    return { addresses: setOf(addresses), ports: readPorts(subset, inItem) };
  });
}

/** An entry with no number is every port of its protocol. */
function readPorts(holder: Fields, at: FieldPath): PortSet {
  const readEntry = (fields: Fields, inEntry: FieldPath): PortSet => {
    const protocol = inEntry.oneOf(fields.protocol, 'protocol', PROTOCOLS) ?? 'TCP';
    const port = inEntry.integer(fields.port, 'port', 1, LAST_PORT);
    return portRange(protocol, port ?? 1, port ?? LAST_PORT);
  };
  return uniteAllPorts(
    at.items(holder.ports, 'ports', (item, inItem) =>
      at.attempt(() => readEntry(inItem.fields(item) ?? NO_FIELDS, inItem)),
    ),
  );
}

function setOf(addresses: readonly Address[]): AddressSet {
  return AddressSet.from(addresses.map(({ text }) => text));
}
