import { compareText } from '../../internal/data/collections.js';
import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { readInputObjects, requireResources } from '../../internal/read/read-resources.js';
import type { GatewayClassStatusOptions, GatewayClassStatusResult } from '../model/status-types.js';
import { readClassController, readRefusal } from '../options/controller.js';
import { type Callback, readAnswer, readCallback } from '../options/settings.js';
import { readNow } from '../options/status-settings.js';
import { CONTROLLER_NAME, checkLength, OBJECT_NAME } from '../read/schema.js';
import { readEntries } from '../read/stored-status.js';
import { holdsUnless, startDraft } from './status-draft.js';

/**
 * The status of each GatewayClass that has this `controllerName`, sorted by key. Write those that have
 * `changed`; once they are stored, none has. Conditions other than `Accepted` stay.
 *
 * @example computeGatewayClassStatus({ gatewayClasses: [{ metadata: { name: 'ours' }, spec: { controllerName: 'example.com/gateway' } }] }, { controllerName: 'example.com/gateway', now: '2026-01-02T03:04:05Z' })[0]?.status.conditions[0]?.status
 * // 'True'
 */
export function computeGatewayClassStatus(
  resources: Resources,
  options: GatewayClassStatusOptions,
): GatewayClassStatusResult[] {
  requireResources(resources);
  const settings = readOptions(options, readClassSettings);
  const problems = new Problems();
  const results = readInputObjects(resources, 'gatewayClasses', problems)
    .filter((object) => readClassController(object) === settings.controllerName && object.isValid)
    .flatMap((object) => writeClassStatus(object, settings) ?? []);
  problems.settle(options);
  return results.sort((a, b) => compareText(a.key, b.key));
}

interface ClassSettings {
  readonly controllerName: string | undefined;
  readonly now: string;
  /** Sorted, each once. */
  readonly features: readonly string[] | undefined;
  readonly refusal: Callback<string> | undefined;
}

function readClassSettings(options: Fields, at: FieldPath): ClassSettings {
  const given = at.items(options.supportedFeatures, 'supportedFeatures', (item, itemAt) =>
    itemAt.string(itemAt.required(item), undefined, OBJECT_NAME),
  );
  const features = [...new Set(given)].sort();
  checkLength(features, 'supportedFeatures', 64, at);
  return {
    controllerName: at.string(
      at.required(options.controllerName, 'controllerName'),
      'controllerName',
      CONTROLLER_NAME,
    ),
    now: readNow(options, at),
    features: isAbsent(options.supportedFeatures) ? undefined : features,
    refusal: readCallback(options.classRefusal, at.in('classRefusal')),
  };
}

function writeClassStatus(
  object: InputObject,
  settings: ClassSettings,
): GatewayClassStatusResult | undefined {
  const draft = startDraft(object, settings.now);
  if (draft === undefined) return undefined;
  const refusal = readAnswer(settings.refusal?.(object.key), 'classRefusal', readRefusal);
  const stored = readEntries(draft.stored.conditions, draft.at.in('conditions'));
  const conditions = draft.conditions(
    stored,
    [holdsUnless('Accepted', refusal, 'the GatewayClass is accepted')],
    ['Accepted'],
  );
  const { features } = settings;
  if (features === undefined) return draft.finish<GatewayClassStatusResult>({ conditions });
  const old = readEntries(draft.stored.supportedFeatures, draft.at.in('supportedFeatures'));
  draft.changed ||=
    old.length !== features.length || old.some(({ fields }, index) => fields.name !== features[index]);
  return draft.finish<GatewayClassStatusResult>({
    conditions,
    supportedFeatures: features.map((name) => ({ name })),
  });
}
