import { isAbsent } from '../internal/data/values.js';
import type { Format } from '../internal/kube/formats.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { FAMILIES, type IpFamily } from './ranges/family.js';

/** The kernel keeps each family in a set of its own. A family with no name is left out of the script. */
export interface SetNames {
  /** The name of the set for IPv4. */
  readonly ipv4?: string | undefined;
  /** The name of the set for IPv6. */
  readonly ipv6?: string | undefined;
}

export interface NamedSet {
  readonly family: IpFamily;
  readonly name: string;
}

/** The sets to write, from the `SetNames` at `at`. */
export function readSetNames(value: unknown, at: FieldPath, format: Format): NamedSet[] {
  const names = at.fields(at.required(value));
  if (names === undefined) return [];
  if (isAbsent(names.ipv4) && isAbsent(names.ipv6))
    at.report('required', 'needs a name for ipv4, ipv6 or both');
  const sets = FAMILIES.flatMap((family) => {
    const name = at.string(names[family], family, format);
    return name === undefined ? [] : [{ family, name }];
  });
  if (sets.length === 2 && names.ipv4 === names.ipv6)
    at.in('ipv6').invalid("a name other than ipv4's", names.ipv6);
  return sets;
}
