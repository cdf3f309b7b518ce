import { isFields } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';

export interface ServicePorts {
  /** The valid items of `spec.ports`. */
  readonly listed: readonly ServicePortSpec[];
  /** True for an ExternalName, and for a Service that lists no ports. */
  readonly hasEveryPort: boolean;
}

export interface ServicePortSpec {
  readonly port: number;
  readonly protocol: string;
  readonly name: string | undefined;
  readonly appProtocol: string | undefined;
}

export function readServicePorts({ at: root, fields }: InputObject): ServicePorts {
  const at = root.in('spec');
  const listed: ServicePortSpec[] = [];
  const listsNone = at.attempt(() => {
    at.items(at.fields(fields.spec)?.ports, 'ports', (item, itemAt) => {
      const port = itemAt.attempt(() => readPort(item, itemAt));
      if (port) listed.push(port);
    });
    return listed.length === 0;
  });
  return {
    listed,
    hasEveryPort: listsNone === true || (isFields(fields.spec) && fields.spec.type === 'ExternalName'),
  };
}

function readPort(item: unknown, at: FieldPath): ServicePortSpec | undefined {
  const fields = at.fields(at.required(item));
  return (
    fields && {
      port: at.integer(at.required(fields.port, 'port'), 'port', 1, LAST_PORT) ?? 0,
      protocol: at.oneOf(fields.protocol || undefined, 'protocol', ['TCP', 'UDP', 'SCTP']) ?? 'TCP',
      name: at.string(fields.name, 'name') || undefined,
      appProtocol: at.string(fields.appProtocol, 'appProtocol') || undefined,
    }
  );
}
