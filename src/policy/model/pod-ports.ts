import type { Fields } from '../../internal/data/values.js';
import type { Format } from '../../internal/kube/formats.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { Protocol } from './types.js';

/** A port that a container declares. */
export interface PodPort {
  /** `""` if it has none. */
  readonly name: string;
  readonly protocol: Protocol;
  readonly port: number;
  /** Whether it is a sidecar's: an init container that keeps running. */
  readonly sidecar: boolean;
}

/** Equal for equal lists of ports. */
export function portsText(ports: readonly PodPort[]): string {
  let text = '';
  for (const { name, protocol, port, sidecar } of ports) text += `${name}/${protocol}/${port}/${sidecar},`;
  return text;
}

const PORT_NAME_PATTERN = /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/;

export const PORT_NAME: Format = {
  expected: 'a port name: at most 15 lower-case letters, digits and inner "-", with at least one letter',
  accepts: (text) => text.length <= 15 && PORT_NAME_PATTERN.test(text),
};

/** Reads a port number that must be there. */
export function readPortNumber(fields: Fields, field: string, at: FieldPath): number | undefined {
  return at.integer(at.required(fields[field], field), field, 1, LAST_PORT);
}
