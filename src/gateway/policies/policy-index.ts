import { compareText, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { compareAge } from '../read/metadata.js';
import type { AttachedPolicySpec } from '../read/read-attached-policy.js';
import { keyOfReference } from '../read/read-reference.js';
import type { ResolvedBackend } from '../references/backends.js';
import type { ReferenceChecker } from '../references/references.js';
import { type ResolvedTls, resolveTls } from './backend-tls.js';

export interface AttachedPolicy extends AttachedPolicySpec {
  /** Present for a BackendTLSPolicy. */
  readonly tls: ResolvedTls | undefined;
}

/**
 * The policy of each kind that wins on each target and section: the oldest.
 *
 *     target's key → section, or "" for the whole object → policy's kind and group → policy
 */
export class PolicyIndex {
  /** Winners and losers, oldest first. */
  readonly all: readonly AttachedPolicy[];
  /** The keys of the backends that have a BackendTLSPolicy on one of their ports. */
  readonly withTlsOnPort = new Set<string>();
  private readonly winners = new Map<string, Map<string, Map<string, AttachedPolicy>>>();

  constructor(specs: readonly AttachedPolicySpec[], references: ReferenceChecker) {
    this.all = specs
      .map((spec) => ({ ...spec, tls: spec.validation && resolveTls(spec, spec.validation, references) }))
      .sort(compareAge);
    for (const policy of this.all) {
      const { namespace, info } = policy.object;
      for (const target of policy.targets) {
        const key = keyOfReference(target, namespace);
        if (policy.tls && target.sectionName) this.withTlsOnPort.add(key);
        const bySection = getOrCreate(this.winners, key, () => new Map());
        const byKind = getOrCreate(bySection, target.sectionName ?? '', () => new Map());
        if (!byKind.has(info.groupKind)) byKind.set(info.groupKind, policy);
      }
    }
  }

  /** The winner among the policies of this one's kind on a target and section. */
  winnerAmong(
    { object }: AttachedPolicy,
    target: string,
    section: string | undefined,
  ): AttachedPolicy | undefined {
    return this.winners
      .get(target)
      ?.get(section ?? '')
      ?.get(object.info.groupKind);
  }

  /** The keys of the winners on a section of a target, if one is given, and then of those on the whole. */
  keysOn(target: string, section: string | undefined): readonly string[] {
    const bySection = this.winners.get(target);
    if (bySection === undefined) return NO_ITEMS;
    const keysIn = (name: string): string[] =>
      Array.from(bySection.get(name)?.values() ?? [], ({ key }) => key).sort(compareText);
    return section ? [...keysIn(section), ...keysIn('')] : keysIn('');
  }

  /** A backend's BackendTLSPolicy. One on its port beats one on the whole Service, whatever their age. */
  tlsOf({ key, servicePort }: ResolvedBackend): ResolvedTls | undefined {
    const bySection = this.winners.get(key);
    if (bySection === undefined) return undefined;
    const onPort = bySection.get(servicePort?.name ?? '')?.get(BACKEND_TLS_POLICY);
    return (onPort ?? bySection.get('')?.get(BACKEND_TLS_POLICY))?.tls;
  }
}

const BACKEND_TLS_POLICY = 'BackendTLSPolicy.gateway.networking.k8s.io';
