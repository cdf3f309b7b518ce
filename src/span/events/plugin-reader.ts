import { NO_ITEMS } from '../../internal/data/values.js';
import type { ResourceField } from '../../internal/kube/kinds.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { VendorObject } from '../../internal/read/vendor-objects.js';
import {
  isReadBy,
  listUnreadPolicy,
  nameVariable,
  type PluginDefinition,
  POLICY_FIELDS,
  type SpanInput,
  UnmodelledList,
} from '../../policy/internal.js';
import type { PluginReader } from './readers.js';

/** With no plugin, it only lists other projects' policies as unmodelled. */
export function pluginReaderOf(plugin: PluginDefinition | undefined): PluginReader {
  const fields: ResourceField[] = plugin ? [...POLICY_FIELDS] : [];
  if (plugin?.subjectsUse.services) fields.push('services');
  if (plugin?.subjectsUse.serviceAccountLabels) fields.push('serviceAccounts');
  return {
    fields,
    isRead: (kind) => isReadBy(plugin, kind),
    read(object) {
      const list = new UnmodelledList();
      let input: SpanInput | undefined;
      if (isVendorObject(object) && !isReadBy(plugin, object.info)) listUnreadPolicy(object, plugin, list);
      else input = namingVariables(object, () => plugin?.readForSpans(object, list));
      const entries = list.sorted();
      return { input, unmodelled: entries.length > 0 ? entries.map(({ problem }) => problem) : NO_ITEMS };
    },
  };
}

function isVendorObject(object: InputObject): object is VendorObject {
  return object.info.field === 'vendorObjects';
}

/** Runs `read`, and adds to each of its problems that quotes a `${VAR}` that this is an unrendered variable. */
function namingVariables<T>({ problems: { found } }: InputObject, read: () => T): T {
  const first = found.length;
  const result = read();
  for (let index = first; index < found.length; index++)
    found[index] = nameVariable(found[index] as InputProblem);
  return result;
}
