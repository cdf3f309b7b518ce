import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { groupOf, KINDS_BY_NAME } from '../../internal/kube/kinds.js';
import { type Labels, labelValue } from '../../internal/read/label-list.js';
import type { Place } from '../../internal/read/place.js';
import { hasGeneratedName, type Source } from '../../internal/read/source.js';
import { includesAddress, type Member, type Namespace, type Owner, type PodNode } from '../model/ends.js';
import { readFinished, readNodeName } from './read-placement.js';
import { readHostAddresses, readPodAddresses } from './read-pod.js';
import { ProfileReader } from './read-profiles.js';

const TEMPLATE_PATH = ['spec', 'template'];
const CRON_TEMPLATE_PATH = ['spec', 'jobTemplate', 'spec', 'template'];
const JOB_NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];

/** Reads pods and workloads. What many of them have in common is checked once, and then shared. */
export class MemberReader {
  readonly profiles = new ProfileReader();
  private readonly podNodesByName = new Map<string, PodNode>();

  constructor(private readonly nodesByName: ReadonlyMap<string, PodNode>) {}

  readPod(source: Source, namespace: Namespace): Member {
    const { at, fields, metadata } = source;
    const inMetadata = at.in('metadata');
    const inSpec = at.in('spec');
    const inStatus = at.in('status');
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    const status = inStatus.fields(fields.status) ?? NO_FIELDS;
    const profile = this.profiles.read(namespace, metadata, inMetadata, spec, inSpec);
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
    let profile = this.profiles.read(namespace, metadata, at.in('metadata'), spec, at.in('spec'));
    if (kind === 'Job') {
      profile = this.profiles.add(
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
