import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  EVERY_PORT,
  isOmitted,
  joinPortEntries,
  type PortEntry,
  type RulePorts,
  readNetworkPolicyPort,
  type UnmodelledList,
} from '../../policy/internal.js';
import { readAndCheck } from '../shared/read-and-check.js';

export interface AntreaPorts {
  /** The valid entries that name no source port. */
  readonly certain: RulePorts;
  /** All valid entries. It is `certain` itself if none names a source port. */
  readonly all: RulePorts;
  readonly isValid: boolean;
}

const PORT_FIELDS = ['protocol', 'port', 'endPort', 'sourcePort', 'sourceEndPort'];

/** Reads a rule's `ports` and `protocols`. The second is for ICMP and IGMP, so it adds no port. */
export function readPorts(rule: Fields, unmodelled: UnmodelledList, at: FieldPath): AntreaPorts {
  if (isOmitted(rule.ports) && isOmitted(rule.protocols))
    return { certain: EVERY_PORT, all: EVERY_PORT, isValid: true };
  let index = 0;
  const [entries, isValid] = readAndCheck(at, () => {
    at.list(rule.protocols, 'protocols');
    return at.items(rule.ports, 'ports', (item, inItem) =>
      at.attempt(() => readPort(item, index++, unmodelled, inItem)),
    );
  });
  const all = joinPortEntries(entries.map(({ entry }) => entry));
  const certain = entries.filter(({ hasSourcePort }) => !hasSourcePort).map(({ entry }) => entry);
  return { certain: certain.length === entries.length ? all : joinPortEntries(certain), all, isValid };
}

function readPort(
  value: unknown,
  index: number,
  unmodelled: UnmodelledList,
  at: FieldPath,
): { entry: PortEntry; hasSourcePort: boolean } | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, PORT_FIELDS);
  const { protocol, port, endPort, sourcePort, sourceEndPort } = fields;
  const entry = readNetworkPolicyPort({ protocol, port, endPort }, at, index);
  const first = at.integer(sourcePort, 'sourcePort', 0, LAST_PORT);
  at.integer(sourceEndPort, 'sourceEndPort', first ?? 0, LAST_PORT);
  if (isAbsent(sourcePort) && !isAbsent(sourceEndPort))
    at.in('sourceEndPort').report('invalid-value', 'needs a sourcePort');
  const hasSourcePort = first !== undefined;
  if (hasSourcePort)
    unmodelled.add('unmodelled-field', at.in('sourcePort'), 'is not read, since a query has no source port', {
      value: [sourcePort, sourceEndPort],
    });
  return entry && { entry, hasSourcePort };
}
