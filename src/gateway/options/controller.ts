import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readResourceList } from '../../internal/read/read-resources.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import { ROUTE_KINDS } from '../model/protocols.js';
import type { GatewaySpec } from '../read/read-owner.js';
import { CONTROLLER_NAME, REASON } from '../read/schema.js';
import { type ListenerSettings, readAnswer, readCallback, readSettings } from './settings.js';

/** `AttachOptions`, checked and with defaults. */
export interface Controller extends ListenerSettings {
  /** Absent where every Gateway counts, as in a preview. */
  readonly name: string | undefined;
  readonly routeKinds: readonly string[];
  readonly refusalOf: (gateway: GatewaySpec) => ConditionFailure | undefined;
}

export function readNamedController(options: Fields, at: FieldPath): Controller {
  at.required(options.controllerName, 'controllerName');
  return readController(options, at);
}

export function readController(options: Fields, at: FieldPath): Controller {
  const name = at.string(options.controllerName, 'controllerName', CONTROLLER_NAME);
  const routeKinds = isAbsent(options.supportedRouteKinds)
    ? ROUTE_KINDS
    : at.items(options.supportedRouteKinds, 'supportedRouteKinds', (item, itemAt) =>
        itemAt.oneOf(itemAt.required(item), undefined, ROUTE_KINDS),
      );
  const refusal = readCallback<string>(options.refusal, at.in('refusal'));
  const refusalOf = ({ key }: GatewaySpec): ConditionFailure | undefined =>
    readAnswer(refusal?.(key), 'refusal', readRefusal);
  return { ...readSettings(options, at), name, routeKinds, refusalOf };
}

/** A controller that has every Gateway and every route kind, and refuses nothing. */
export function forEveryGateway(settings: ListenerSettings): Controller {
  return { ...settings, name: undefined, routeKinds: ROUTE_KINDS, refusalOf: () => undefined };
}

export function readRefusal(answer: unknown, at: FieldPath): ConditionFailure | undefined {
  const fields = at.fields(answer);
  const reason = fields && at.string(at.required(fields.reason, 'reason'), 'reason', REASON);
  return fields && reason ? { reason, message: readMessage(fields, at) } : undefined;
}

/** The API server refuses a longer message, and with it the whole status. */
const LONGEST_MESSAGE = 32_768;

/** The `message` that the caller gave for a condition, as the API server would store it. */
export function readMessage(fields: Fields, at: FieldPath): string {
  const message = at.string(fields.message, 'message') ?? '';
  return message.slice(0, LONGEST_MESSAGE).replace(/\p{Surrogate}/gu, '\uFFFD');
}

/**
 * Whether a Gateway is this controller's. With malformed input it is `unknown`, and its stored status is
 * kept.
 */
export type Ownership = 'ours' | 'foreign' | 'unknown';

export function readOwnership(
  resources: Resources,
  controller: Controller,
  problems: Problems,
): (gateway: GatewaySpec) => Ownership {
  if (controller.name === undefined) return () => 'ours';
  const byClassName = new Map<string, Ownership>();
  const { objects, mayHaveLost } = readResourceList(resources, 'gatewayClasses', problems);
  for (const object of objects) {
    const name = readClassController(object);
    const ownership = name === controller.name ? 'ours' : 'foreign';
    byClassName.set(object.name, object.isValid ? ownership : 'unknown');
  }
  const ifMissing = controller.unchecked.has('gatewayClasses') ? 'ours' : mayHaveLost ? 'unknown' : 'foreign';
  return ({ className }) => (className === undefined ? 'unknown' : (byClassName.get(className) ?? ifMissing));
}

/** A GatewayClass's `spec.controllerName`. */
export function readClassController(object: InputObject): string | undefined {
  const at = object.at.in('spec');
  const spec = at.fields(at.required(object.fields.spec));
  return (
    spec && at.string(at.required(spec.controllerName, 'controllerName'), 'controllerName', CONTROLLER_NAME)
  );
}
