import { type Fields, isAbsent, isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { Format } from '../../internal/kube/formats.js';
import { badArgument, readOptions } from '../../internal/read/arguments.js';
import type { UpdateOptions } from '../read/plan-types.js';
import { readSettings } from '../read/settings.js';
import type { BundleOptions, ObjectRef } from './bundle-types.js';
import { copyRef } from './identity.js';

/** `BundleOptions`, checked. */
export interface BundleSettings {
  readonly name: string;
  readonly method: 'put' | 'apply';
  /** Its items are not checked yet. */
  readonly inventory: readonly unknown[];
  readonly allowDataLoss: ReadonlySet<string>;
  readonly crds: readonly Fields[];
  /** The options that all objects share. */
  readonly common: ObjectOptions;
  /** `common`, with what the caller gives for this object. */
  optionsFor(ref: ObjectRef): ObjectOptions;
}

export type ObjectOptions = UpdateOptions & { readonly fieldManager: string };

const NAME: Format = { expected: 'a name', accepts: (text) => text !== '' };

export function readBundleSettings(options: BundleOptions): BundleSettings {
  return readOptions(options, (fields, at) => {
    const { name, method, inventory, allowDataLoss, optionsFor, ...shared } = { ...options };
    // A token belongs to one object, so it can come only from `optionsFor`.
    const common = { ...shared, token: undefined };
    at.string(at.required(fields.fieldManager, 'fieldManager'), 'fieldManager');
    if (!isAbsent(optionsFor) && typeof optionsFor !== 'function') {
      at.in('optionsFor').wrongType('a function', optionsFor);
    }
    // Checked here too, so that a bad option is refused when there is nothing but pruning to do.
    readSettings(common);
    return {
      name: at.string(at.required(name, 'name'), 'name', NAME) ?? '',
      method: at.oneOf(method, 'method', ['put', 'apply']) ?? 'put',
      inventory: at.list(inventory, 'inventory'),
      allowDataLoss: new Set(
        at.items(allowDataLoss, 'allowDataLoss', (item, inItem) => inItem.string(inItem.required(item))),
      ),
      crds: at.items(fields.crds, 'crds', (item, inItem) => inItem.fields(item)),
      common,
      optionsFor: (ref) => (optionsFor ? withOwnOptions(common, optionsFor(copyRef(ref))) : common),
    };
  });
}

function withOwnOptions(common: ObjectOptions, own: unknown): ObjectOptions {
  if (!isAbsent(own) && !isFields(own)) throw badArgument('options.optionsFor', 'it to return options', own);
  const given = Object.entries(own ?? NO_FIELDS).filter(([, value]) => !isAbsent(value));
  return { ...common, ...Object.fromEntries(given) };
}
