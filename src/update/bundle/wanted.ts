// The steps for the desired objects.
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import type { Problems } from '../../internal/read/problems.js';
import { planApply } from '../plan/plan-apply.js';
import { planUpdate } from '../plan/plan-update.js';
import type { ApplyPlan, UpdatePlan } from '../read/plan-types.js';
import { BUNDLE_ANNOTATION, bundleNameOf, exceptBundleAnnotation } from './annotations.js';
import type { BundleSettings, ObjectOptions } from './bundle-settings.js';
import type { BundleStep } from './bundle-types.js';
import { isEstablished, kindDefinedBy } from './definitions.js';
import { deletion, hasOthersKeys, isDataLossAllowed, isTerminating } from './deletion.js';
import { copyRef, type Identity } from './identity.js';
import type { Bundle, BundleEntry, LiveEntry } from './read-bundle.js';

type WaitReason = Extract<BundleStep, { action: 'wait' }>['reason'];
type ObjectPlan = UpdatePlan<Fields> | ApplyPlan<Fields>;

/** In the order of writes. */
export function planWanted(bundle: Bundle, settings: BundleSettings, problems: Problems): BundleStep[] {
  const planner = new WantedPlanner(bundle, settings, problems);
  return bundle.entries.flatMap((entry) => planner.stepFor(entry) ?? []);
}

/** Takes entries in the order of writes, so it knows each definition and Namespace before their objects. */
class WantedPlanner {
  /** The kinds whose definition cannot take objects yet. */
  private readonly pendingKinds = new Set<string>();
  /** The live definitions that stay as they are because their step is blocked. */
  private readonly blockedDefinitions = new Map<string, Fields>();
  private readonly terminatingNamespaces = new Set<string>();

  constructor(
    private readonly bundle: Bundle,
    private readonly settings: BundleSettings,
    private readonly problems: Problems,
  ) {}

  stepFor(entry: BundleEntry): BundleStep | undefined {
    const { identity, desired, live } = entry;
    const step = desired && this.decide(identity, desired, live);
    const isOurs = desired !== undefined || (live && bundleNameOf(live.fields) === this.settings.name);
    if (isOurs && identity.type.id === 'CustomResourceDefinition') this.noteDefinition(entry, step);
    if (isOurs && identity.type.id === 'Namespace' && live && isTerminating(live)) {
      this.terminatingNamespaces.add(identity.ref.metadata.name);
    }
    return step;
  }

  private noteDefinition({ desired, live }: BundleEntry, step: BundleStep | undefined): void {
    const kind = kindDefinedBy(desired ?? live?.fields ?? {});
    // To wait for a blocked step would never end.
    if (live && step?.action === 'blocked') this.blockedDefinitions.set(kind, live.fields);
    const willChange = step !== undefined && step.action !== 'blocked';
    if (willChange || !live || isTerminating(live) || !isEstablished(live.fields))
      this.pendingKinds.add(kind);
  }

  private decide(identity: Identity, desired: Fields, live: LiveEntry | undefined): BundleStep | undefined {
    const options = this.settings.optionsFor(identity.ref);
    const reason = this.reasonToWait(identity, live);
    const owner = live && bundleNameOf(live.fields);
    const hasOtherOwner = owner !== undefined && owner !== this.settings.name;
    // An object that gets no write now is still planned, as a create, so that its problems show.
    const plan = this.plan(identity, desired, reason || hasOtherOwner ? undefined : live, options);
    if (plan === undefined || (plan !== 'other-controller' && plan.action === 'none')) return undefined;

    const ref = copyRef(identity.ref);
    if (reason) return { ref, action: 'wait', reason };
    if (hasOtherOwner || plan === 'other-controller')
      return { ref, action: 'blocked', reason: 'other-owner' };
    if (plan.action !== 'recreate') return { ref, ...plan };
    return live && this.firstStepOfRecreate(live, plan, options);
  }

  private reasonToWait(identity: Identity, live: LiveEntry | undefined): WaitReason | undefined {
    if (live && isTerminating(live)) return 'terminating';
    if (this.terminatingNamespaces.has(identity.namespace)) return 'namespace';
    return this.pendingKinds.has(identity.groupKind) ? 'definition' : undefined;
  }

  /** `undefined` if the object has problems. */
  private plan(
    identity: Identity,
    desired: Fields,
    live: LiveEntry | undefined,
    options: ObjectOptions,
  ): ObjectPlan | 'other-controller' | undefined {
    const planObject = this.settings.method === 'apply' ? planApply : planUpdate;
    const crds = this.definitionsFor(identity, options);
    const isAdopted = live !== undefined && bundleNameOf(live.fields) === undefined;
    const ignore = isAdopted
      ? exceptBundleAnnotation(options.ignore, [desired, live.fields])
      : options.ignore;
    try {
      return planObject(this.withBundleMetadata(identity, desired), live?.fields, {
        ...options,
        crds,
        ignore,
      });
    } catch (error) {
      if (!(error instanceof InvalidInputError)) throw error;
      if (error.problems.every(({ code }) => code === 'other-controller')) return 'other-controller';
      for (const problem of error.problems) this.problems.found.push({ object: identity.key, ...problem });
      return undefined;
    }
  }

  /** The `crds` for one object's plan: only its own definition, so that the plan does not search them all. */
  private definitionsFor({ groupKind }: Identity, options: ObjectOptions): ObjectOptions['crds'] {
    if (options.crds !== this.settings.common.crds) return options.crds;
    const blocked = this.blockedDefinitions.get(groupKind);
    return blocked ? [blocked] : this.bundle.definitions.of(groupKind);
  }

  /** The desired object with the bundle's annotation, at the address that the inventory will hold. */
  private withBundleMetadata({ ref }: Identity, desired: Fields): Fields {
    const metadata = objectAt(desired, 'metadata');
    const given = metadata?.annotations;
    // Annotations of the wrong type are left for the plan to report.
    const annotations =
      isAbsent(given) || isFields(given) ? { ...given, [BUNDLE_ANNOTATION]: this.settings.name } : given;
    const { namespace } = ref.metadata;
    return { ...desired, apiVersion: ref.apiVersion, metadata: { ...metadata, namespace, annotations } };
  }

  private firstStepOfRecreate(
    live: LiveEntry,
    { losesData, object }: { readonly losesData: boolean; readonly object: Fields },
    options: ObjectOptions,
  ): BundleStep {
    const ref = copyRef(live.identity.ref);
    if (this.definesLiveObjects(live)) return { ref, action: 'blocked', reason: 'in-use' };
    const isSafe = !losesData && !hasOthersKeys(live, options, object, this.problems);
    return isSafe || isDataLossAllowed(live.identity, this.settings)
      ? deletion(live, 'immutable')
      : { ref, action: 'blocked', reason: 'loses-data' };
  }

  private definesLiveObjects({ identity, fields }: LiveEntry): boolean {
    if (identity.type.id !== 'CustomResourceDefinition') return false;
    const kind = kindDefinedBy(fields);
    return this.bundle.entries.some(({ live }) => live?.identity.groupKind === kind && !isTerminating(live));
  }
}
