import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { readArgument } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type ListenerProtocol, PROTOCOLS } from '../model/protocols.js';
import { PROTOCOL } from '../read/schema.js';
import { type History, readHistory } from './history.js';

const UNCHECKABLE = ['secrets', 'configMaps', 'services', 'referenceGrants', 'gatewayClasses'] as const;

/** `ListenerOptions`, checked and with defaults. */
export interface ListenerSettings {
  readonly keepServing: boolean;
  readonly mergeGateways: boolean;
  /** Absent if no `previous` was given, and under `reject-all`. */
  readonly history: History | undefined;
  readonly protocols: ReadonlyMap<string, ListenerProtocol>;
  readonly unchecked: ReadonlySet<(typeof UNCHECKABLE)[number]>;
}

export function readSettings(options: Fields, at: FieldPath): ListenerSettings {
  const keepServing =
    at.oneOf(options.strategy, 'strategy', ['reject-all', 'keep-serving']) === 'keep-serving';
  const hasHistory = keepServing && !isAbsent(options.previous);
  const unchecked = at.items(options.unchecked, 'unchecked', (item, itemAt) =>
    itemAt.oneOf(itemAt.required(item), undefined, UNCHECKABLE),
  );
  return {
    keepServing,
    mergeGateways: at.boolean(options.mergeGateways, 'mergeGateways') ?? false,
    history: hasHistory ? readHistory(options.previous, at.in('previous')) : undefined,
    protocols: isAbsent(options.supportedProtocols)
      ? PROTOCOLS
      : new Map(at.items(options.supportedProtocols, 'supportedProtocols', readProtocol)),
    unchecked: new Set(unchecked),
  };
}

function readProtocol(item: unknown, at: FieldPath): [string, ListenerProtocol] | undefined {
  const standard = [...PROTOCOLS.keys()];
  if (isFields(item)) {
    const name = at.string(at.required(item.name, 'name'), 'name', PROTOCOL);
    const protocol = PROTOCOLS.get(at.oneOf(at.required(item.like, 'like'), 'like', standard) ?? '');
    return name === undefined || protocol === undefined ? undefined : [name, protocol];
  }
  const protocol = typeof item === 'string' ? PROTOCOLS.get(item) : undefined;
  if (protocol) return [String(item), protocol];
  return at.invalid(`${standard.join(', ')}, or { name, like } for a protocol of your own`, item);
}

/** An option that is a function of the caller's. What it returns is not yet checked. */
export type Callback<Argument> = (argument: Argument) => unknown;

export function readCallback<Argument>(value: unknown, at: FieldPath): Callback<Argument> | undefined {
  if (typeof value === 'function') return value as Callback<Argument>;
  return isAbsent(value) ? undefined : at.wrongType('a function', value);
}

/**
 * Reads what the callback in `options[name]` returned. An invalid answer throws, as an invalid option does.
 */
export function readAnswer<T>(
  answer: unknown,
  name: string,
  read: (answer: unknown, at: FieldPath) => T,
): T | undefined {
  if (isAbsent(answer)) return undefined;
  return readArgument(answer, 'options', (at) => read(answer, at.in(name)));
}
