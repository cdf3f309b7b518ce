import { getOrCreate } from '../internal/collections.js';
import { groupOf, KINDS_BY_NAME } from '../internal/kinds.js';
import { type Labels, labelValue, readLabels } from '../internal/label-list.js';
import type { Place } from '../internal/place.js';
import { hasGeneratedName, type Source } from '../internal/source.js';
import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../internal/values.js';
import {
  includesAddress,
  type Member,
  makeProfile,
  type Namespace,
  type Owner,
  type PodNode,
  type Profile,
} from './ends.js';
import { readFinished, readHostNetwork, readNodeName } from './read-placement.js';
import { type PodPort, portsText, readHostAddresses, readPodAddresses, readPodPorts } from './read-pod.js';

const TEMPLATE_PATH = ['spec', 'template'];
const CRON_TEMPLATE_PATH = ['spec', 'jobTemplate', 'spec', 'template'];
const JOB_NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];

/** Reads pods and workloads. What many of them have in common is checked once, and then shared. */
export class MemberReader {
  readonly profiles: Profile[] = [];
  private readonly profilesByText = new Map<string, Profile>();
  /** Replicas mostly come in a row, so the last profile is tried before a text is made to look one up. */
  private last: Profile | undefined = undefined;
  private readonly podNodesByName = new Map<string, PodNode>();

  constructor(private readonly nodesByName: ReadonlyMap<string, PodNode>) {}

  readPod(source: Source, namespace: Namespace): Member {
    const { at, fields, metadata } = source;
    const inMetadata = at.in('metadata');
    const inSpec = at.in('spec');
    const inStatus = at.in('status');
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    const status = inStatus.fields(fields.status) ?? NO_FIELDS;
    const profile = this.readProfile(namespace, metadata, inMetadata, spec, inSpec);
    const node = this.readNode(spec, inSpec, status, inStatus);
    const finished = readFinished(status, inStatus);
    const own = readPodAddresses(status, inStatus);
    const addresses = own.length === 0 && profile.hostNetwork && node ? node.addresses : own;
    return {
      kind: 'Pod',
      name: source.name,
      profile,
      addresses: finished ? NO_ITEMS : addresses,
      node: finished ? undefined : node,
      host: undefined,
      owner: readOwner(metadata, inMetadata),
      finished,
    };
  }

  /** A workload stands for the pods of its template. Its own labels do not count. */
  readWorkload(source: Source, namespace: Namespace): Member {
    const { kind, name } = source;
    let { fields: template, at } = source;
    for (const step of kind === 'CronJob' ? CRON_TEMPLATE_PATH : TEMPLATE_PATH) {
      template = at.fields(template[step], step) ?? NO_FIELDS;
      at = at.in(step);
    }
    const metadata = at.fields(template.metadata, 'metadata') ?? NO_FIELDS;
    const spec = at.fields(template.spec, 'spec') ?? NO_FIELDS;
    let profile = this.readProfile(namespace, metadata, at.in('metadata'), spec, at.in('spec'));
    if (kind === 'Job') {
      profile = this.addProfile(
        namespace,
        withJobName(profile.labels, source),
        profile.ports,
        profile.hostNetwork,
      );
    }
    const owner = readOwner(source.metadata, source.at.in('metadata'));
    return {
      kind,
      name,
      profile,
      addresses: NO_ITEMS,
      node: undefined,
      host: undefined,
      owner,
      finished: false,
    };
  }

  private readProfile(
    namespace: Namespace,
    metadata: Fields,
    inMetadata: Place,
    spec: Fields,
    inSpec: Place,
  ) {
    const { last } = this;
    const faults = inMetadata.input.faults;
    const repeats = last?.namespace === namespace && areLabels(metadata.labels, last.labels);
    const labels = repeats ? last.labels : readLabels(metadata.labels, inMetadata);
    const ports = readPodPorts(spec, inSpec);
    const hostNetwork = readHostNetwork(spec, inSpec);
    if (repeats && last.hostNetwork === hostNetwork && arePorts(ports, last.ports)) return last;

    const add = (): Profile => this.addProfile(namespace, labels, ports, hostNetwork);
    // Bad labels are shared with nothing: each object that has them must report them.
    if (inMetadata.input.faults > faults) return add();
    this.last = getOrCreate(
      this.profilesByText,
      `${namespace.name} ${hostNetwork} ${portsText(ports)} ${labels}`,
      add,
    );
    return this.last;
  }

  private addProfile(namespace: Namespace, labels: Labels, ports: readonly PodPort[], hostNetwork: boolean) {
    const profile = makeProfile(namespace, labels, ports, hostNetwork);
    this.profiles.push(profile);
    return profile;
  }

  private readNode(spec: Fields, inSpec: Place, status: Fields, inStatus: Place): PodNode | undefined {
    const hostAddresses = readHostAddresses(status, inStatus);
    const known = typeof spec.nodeName === 'string' ? this.podNodesByName.get(spec.nodeName) : undefined;
    const name = known?.name ?? readNodeName(spec, inSpec);
    if (name === undefined)
      return hostAddresses.length > 0 ? { name: '', addresses: hostAddresses } : undefined;
    const node = known ?? this.nodesByName.get(name) ?? { name, addresses: NO_ITEMS };
    if (known === undefined) this.podNodesByName.set(name, node);
    if (hostAddresses.length === 0) return node;
    const more = hostAddresses.filter((address) => !includesAddress(node.addresses, address));
    return more.length === 0 ? node : { name, addresses: node.addresses.concat(more) };
  }
}

/** Whether a value is a map of just these labels, in this order. */
function areLabels(value: unknown, labels: Labels): boolean {
  if (!isFields(value)) return isAbsent(value) && labels.length === 0;
  let index = 0;
  for (const key in value) {
    if (key !== labels[index++] || value[key] !== labels[index++]) return false;
  }
  return index === labels.length;
}

function arePorts(a: readonly PodPort[], b: readonly PodPort[]): boolean {
  return a.length === b.length && (a.length === 0 || portsText(a) === portsText(b));
}

/** The API server labels a Job's template with the Job's name, unless the selector is the author's own. */
function withJobName(labels: Labels, source: Source): Labels {
  const inSpec = source.at.in('spec');
  const spec = isFields(source.fields.spec) ? source.fields.spec : NO_FIELDS;
  if (inSpec.boolean(spec.manualSelector, 'manualSelector') || hasGeneratedName(source)) return labels;
  const missing = JOB_NAME_LABELS.filter((key) => labelValue(labels, key) === undefined);
  return labels.concat(missing.flatMap((key) => [key, source.name]));
}

/** The workload that controls an object. A Node, or an operator's own kind, is none. */
function readOwner(metadata: Fields, at: Place): Owner | undefined {
  if (isAbsent(metadata.ownerReferences)) return undefined;
  return at.items(metadata.ownerReferences, 'ownerReferences', (item, place) => {
    const reference = place.fields(item) ?? NO_FIELDS;
    if (!place.boolean(reference.controller, 'controller')) return undefined;
    const info = KINDS_BY_NAME.get(place.string(reference.kind, 'kind') ?? '');
    const apiVersion = place.string(reference.apiVersion, 'apiVersion');
    const name = place.string(reference.name, 'name');
    const isWorkload = info?.field === 'workloads' && (!apiVersion || groupOf(apiVersion) === info.group);
    return isWorkload && name ? { kind: info.kind, name } : undefined;
  })[0];
}
