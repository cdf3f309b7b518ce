import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { groupOf, KINDS_BY_NAME } from '../../internal/kube/kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { hasGeneratedName, type InputObject } from '../../internal/read/input-object.js';
import { type Labels, labelValue } from '../../internal/read/label-list.js';
import { addedLabelsOf, JOB_NAME_LABELS, keptLabelsOf } from '../model/added-labels.js';
import {
  includesAddress,
  makeWorkload,
  type Namespace,
  type OwnerReference,
  type PodNode,
  type ResolvedPod,
  type Workload,
} from '../model/endpoints.js';
import type { ServiceAccount } from '../model/pod-condition.js';
import { readControllerSpec, readWorkloadSelector } from './read-controller.js';
import { readFinished, readNodeName } from './read-placement.js';
import { readHostAddresses, readNameServers, readPodAddresses } from './read-pod.js';
import { PodTemplateReader } from './read-templates.js';

const TEMPLATE_PATH = ['spec', 'template'];
const CRON_TEMPLATE_PATH = ['spec', 'jobTemplate', 'spec', 'template'];

/** Reads pods and workloads. What many of them have in common is checked once, and then shared. */
export class PodAndWorkloadReader {
  readonly templates: PodTemplateReader;
  private readonly podNodesByName = new Map<string, PodNode>();

  /** Without `serviceAccounts`, no pod's account is read. */
  constructor(
    private readonly nodesByName: ReadonlyMap<string, PodNode>,
    serviceAccounts: ReadonlyMap<string, ServiceAccount> | undefined,
  ) {
    this.templates = new PodTemplateReader(serviceAccounts);
  }

  readPod(object: InputObject, namespace: Namespace): ResolvedPod {
    const { at, fields, metadata } = object;
    const inMetadata = at.in('metadata');
    const inSpec = at.in('spec');
    const inStatus = at.in('status');
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    const status = inStatus.fields(fields.status) ?? NO_FIELDS;
    const template = this.templates.read(namespace, metadata, inMetadata, spec, inSpec);
    const node = this.readNode(spec, inSpec, status, inStatus);
    const finished = readFinished(status, inStatus);
    const own = readPodAddresses(status, inStatus);
    const addresses = own.length === 0 && template.hostNetwork && node ? node.addresses : own;
    return {
      type: 'pod',
      name: object.name,
      template,
      addresses: finished ? NO_ITEMS : addresses,
      node: finished ? undefined : node,
      kind: 'Pod',
      owner: readOwner(metadata, inMetadata),
      finished,
      nameServers: readNameServers(spec),
      added: NO_ITEMS,
    };
  }

  /** A workload stands for the pods of its template. Its own labels do not count. */
  readWorkload(object: InputObject, namespace: Namespace): Workload {
    const { kind, name } = object;
    let { fields, at } = object;
    let controller = fields;
    for (const step of kind === 'CronJob' ? CRON_TEMPLATE_PATH : TEMPLATE_PATH) {
      controller = fields;
      fields = at.fields(fields[step], step) ?? NO_FIELDS;
      at = at.in(step);
    }
    const metadata = at.fields(fields.metadata, 'metadata') ?? NO_FIELDS;
    const spec = at.fields(fields.spec, 'spec') ?? NO_FIELDS;
    let template = this.templates.read(namespace, metadata, at.in('metadata'), spec, at.in('spec'));
    if (kind === 'Job') {
      template = this.templates.add(
        namespace,
        withJobName(template.labels, object),
        template.ports,
        template.hostNetwork,
        template.serviceAccount,
      );
    }
    return makeWorkload(kind, name, template, {
      owner: readOwner(object.metadata, object.at.in('metadata')),
      selector: readWorkloadSelector(kind, controller),
      nameServers: readNameServers(spec),
      added: addedLabelsOf(kind, readControllerSpec(kind, name, controller), keptLabelsOf(template.labels)),
    });
  }

  private readNode(
    spec: Fields,
    inSpec: FieldPath,
    status: Fields,
    inStatus: FieldPath,
  ): PodNode | undefined {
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

/** The API server labels a Job's template with the Job's name, unless `manualSelector` is set. */
function withJobName(labels: Labels, object: InputObject): Labels {
  const inSpec = object.at.in('spec');
  const spec = isFields(object.fields.spec) ? object.fields.spec : NO_FIELDS;
  if (inSpec.boolean(spec.manualSelector, 'manualSelector') || hasGeneratedName(object)) return labels;
  const missing = JOB_NAME_LABELS.filter((key) => labelValue(labels, key) === undefined);
  return labels.concat(missing.flatMap((key) => [key, object.name]));
}

/** The workload that controls an object. Other owners, such as a Node or a custom resource, are ignored. */
function readOwner(metadata: Fields, at: FieldPath): OwnerReference | undefined {
  if (isAbsent(metadata.ownerReferences)) return undefined;
  return at.items(metadata.ownerReferences, 'ownerReferences', (item, inItem) => {
    const reference = inItem.fields(item) ?? NO_FIELDS;
    if (!inItem.boolean(reference.controller, 'controller')) return undefined;
    const info = KINDS_BY_NAME.get(inItem.string(reference.kind, 'kind') ?? '');
    const apiVersion = inItem.string(reference.apiVersion, 'apiVersion');
    const name = inItem.string(reference.name, 'name');
    const isWorkload = info?.field === 'workloads' && (!apiVersion || groupOf(apiVersion) === info.group);
    return isWorkload && name ? { kind: info.kind, name } : undefined;
  })[0];
}
