import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type Labels, readLabels } from '../../internal/read/label-list.js';
import { readServiceAccountName } from '../kinds/service-accounts.js';
import { makePodTemplate, type Namespace, type PodTemplate } from '../model/endpoints.js';
import { DEFAULT_SERVICE_ACCOUNT, makeServiceAccount, type ServiceAccount } from '../model/pod-condition.js';
import type { PodPort } from '../model/pod-ports.js';
import { hashText } from './hash.js';
import { readHostNetwork } from './read-placement.js';
import { readPodPorts } from './read-pod.js';

/**
 * Reads the labels and ports of pods and workloads. Replicas get the same `PodTemplate`, so their labels are
 * checked once. Sharing only saves time and memory: no answer depends on it.
 */
export class PodTemplateReader {
  readonly all: PodTemplate[] = [];
  private readonly latestByHash = new Map<number, PodTemplate>();

  constructor(private readonly serviceAccounts: ReadonlyMap<string, ServiceAccount> | undefined) {}

  read(
    namespace: Namespace,
    metadata: Fields,
    inMetadata: FieldPath,
    spec: Fields,
    inSpec: FieldPath,
  ): PodTemplate {
    const hash = hashLabels(metadata.labels, namespace.name);
    const known = this.latestByHash.get(hash);
    const repeats = known?.namespace === namespace && areLabels(metadata.labels, known.labels);
    const labels = repeats ? known.labels : readLabels(metadata.labels, inMetadata);
    const ports = readPodPorts(spec, inSpec);
    const hostNetwork = readHostNetwork(spec, inSpec);
    const accounts = this.serviceAccounts;
    const account = accounts ? readServiceAccountName(spec, inSpec) : DEFAULT_SERVICE_ACCOUNT.name;
    if (
      repeats &&
      known.hostNetwork === hostNetwork &&
      known.serviceAccount.name === account &&
      arePorts(ports, known.ports)
    )
      return known;

    const serviceAccount =
      accounts && (accounts.get(`${namespace.name}/${account}`) ?? makeServiceAccount(account));
    const template = this.add(namespace, labels, ports, hostNetwork, serviceAccount);
    // An invalid object shares no template: the next one with the same labels must report them too.
    if (inMetadata.input.isValid) this.latestByHash.set(hash, template);
    return template;
  }

  add(...parts: Parameters<typeof makePodTemplate>): PodTemplate {
    const template = makePodTemplate(...parts);
    this.all.push(template);
    return template;
  }
}

/** A hash of a namespace and of label values, which need not be valid. */
function hashLabels(labels: unknown, namespace: string): number {
  let hash = hashText(0, namespace);
  if (isFields(labels)) {
    for (const key in labels) {
      const value = labels[key];
      if (typeof value === 'string' && value.length <= LONGEST_LABEL) hash = hashText(hash, value);
    }
  }
  return hash;
}

const LONGEST_LABEL = 63;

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
  return (
    a.length === b.length &&
    a.every(({ name, protocol, port, sidecar }, index) => {
      const other = b[index];
      return (
        other?.port === port &&
        other.name === name &&
        other.protocol === protocol &&
        other.sidecar === sidecar
      );
    })
  );
}
