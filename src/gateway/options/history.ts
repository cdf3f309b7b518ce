import { append } from '../../internal/data/collections.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { mayBeSame } from '../../internal/read/uid.js';
import type { ListenerSpec } from '../read/read-listener.js';
import type { GatewaySpec, ListenerOwner } from '../read/read-owner.js';

/**
 * The fields that we read from an accepted entry of `previous`. Users store these, so they must never
 * change.
 */
interface Served {
  readonly port: number | undefined;
  readonly protocol: string | undefined;
  readonly hostname: string | undefined;
  readonly uid: string | undefined;
  readonly parent: string | undefined;
  readonly gatewayClassName: string | undefined;
}

/** The listeners that were accepted in the last round, by `owner key/listener name`. */
export type History = ReadonlyMap<string, readonly Served[]>;

export function readHistory(previous: unknown, listAt: FieldPath): History {
  const history = new Map<string, Served[]>();
  listAt.items(previous, undefined, (item, at) => {
    const entry = at.fields(at.required(item));
    if (entry === undefined || !at.boolean(at.required(entry.accepted, 'accepted'), 'accepted')) return;
    const owner = at.string(at.required(entry.owner, 'owner'), 'owner') ?? '';
    const name = at.string(at.required(entry.name, 'name'), 'name') ?? '';
    const served: Served = {
      port: at.integer(at.required(entry.port, 'port'), 'port', 1, LAST_PORT),
      protocol: at.string(at.required(entry.protocol, 'protocol'), 'protocol'),
      hostname: at.string(entry.hostname, 'hostname') || undefined,
      uid: at.string(entry.uid, 'uid') || undefined,
      parent: at.string(entry.parent, 'parent') || undefined,
      gatewayClassName: at.string(entry.gatewayClassName, 'gatewayClassName') || undefined,
    };
    append(history, `${owner}/${name}`, served);
  });
  return history;
}

/** Whether a listener was accepted in the last round with the same port, protocol, hostname and data plane. */
export function wasServing(
  history: History,
  listener: ListenerSpec,
  owner: ListenerOwner,
  gateway: GatewaySpec,
): boolean {
  const isUnchanged = (served: Served): boolean =>
    served.port === listener.port &&
    served.protocol === listener.protocol &&
    served.hostname === listener.hostname &&
    mayBeSame(served.uid, owner.uid) &&
    mayBeSame(served.parent, gateway.key) &&
    mayBeSame(served.gatewayClassName, gateway.className);
  return history.get(`${owner.key}/${listener.name}`)?.some(isUnchanged) ?? false;
}
