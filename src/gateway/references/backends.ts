import { getOrCreate } from '../../internal/data/collections.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { BackendReference } from '../model/rule-types.js';
import type { RuleSettings, SupportedKind } from '../options/rule-settings.js';
import { isKind, keyOfReference, SERVICE } from '../read/read-reference.js';
import { readServicePorts, type ServicePortSpec, type ServicePorts } from '../read/read-service.js';
import {
  type ListedTarget,
  MISSING,
  printReference,
  type ReferenceChecker,
  type ReferenceTarget,
  type ReferenceUsage,
} from './references.js';

/** A reference to a backend, looked up. */
export interface ResolvedBackend {
  readonly key: string;
  readonly port: number | undefined;
  /** The item of the Service's `spec.ports` that it names. */
  readonly servicePort: ServicePortSpec | undefined;
  /** True if it counts as present though we have not seen it, so that the names of its ports are unknown. */
  readonly isAssumed: boolean;
  /** Why no traffic may be sent to it. */
  readonly failure: ConditionFailure | undefined;
}

/** Checks what a route's rules refer to. Status and routing both ask it, so they cannot disagree. */
export class BackendChecker {
  private readonly services: ListedTarget;
  private readonly backends: ReferenceUsage;
  private readonly extensions: ReferenceUsage | undefined;
  private readonly portsByService = new Map<InputObject, ServicePorts>();

  constructor(
    private readonly references: ReferenceChecker,
    { backendKinds, extensionKinds }: RuleSettings,
  ) {
    this.services = references.services();
    this.backends = this.toUsage(backendKinds);
    this.extensions = extensionKinds && this.toUsage(extensionKinds);
  }

  /** Checks a backend's kind, grant and existence, but not its port. */
  check(route: InputObject, ref: BackendReference): ConditionFailure | undefined {
    return this.references.check(route, ref, this.backends);
  }

  checkExtension(route: InputObject, ref: BackendReference): ConditionFailure | undefined {
    return this.extensions && this.references.check(route, ref, this.extensions);
  }

  /** As `check`, and also finds the Service's port. */
  resolve(route: InputObject, ref: BackendReference): ResolvedBackend {
    const { port, namespace = route.namespace } = ref;
    const key = keyOfReference(ref, namespace);
    const failure = this.check(route, ref);
    const ports = failure ? undefined : this.portsOf(ref, namespace);
    const protocol = route.kind === 'UDPRoute' ? 'UDP' : 'TCP';
    const servicePort = ports?.listed.find((listed) => listed.port === port && listed.protocol === protocol);
    const isAssumed = failure === undefined && ports === undefined;
    if (ports === undefined || servicePort || ports.hasEveryPort)
      return { key, port, servicePort, isAssumed, failure };
    const message = `${printReference(ref, namespace)} has no ${protocol} port ${port}`;
    return { key, port, servicePort, isAssumed, failure: { reason: 'BackendNotFound', message } };
  }

  /** The ports of the Service that a reference names, if it names one that was given. */
  portsOf(ref: BackendReference, namespace: string): ServicePorts | undefined {
    const service = isKind(ref, SERVICE) ? this.services.objects.get(`${namespace}/${ref.name}`) : undefined;
    return service && getOrCreate(this.portsByService, service, readServicePorts);
  }

  private toUsage(kinds: readonly SupportedKind[]): ReferenceUsage {
    const targets = kinds.map((supported): ReferenceTarget => {
      const { group, kind, existing } = supported;
      if (existing === undefined && isKind(supported, SERVICE)) return this.services;
      const find = (namespace: string, name: string): string | undefined =>
        existing === undefined || existing.has(`${namespace}/${name}`) ? undefined : MISSING;
      return { group, kind, find };
    });
    return { targets, wrongKind: 'InvalidKind', unusable: 'BackendNotFound' };
  }
}
