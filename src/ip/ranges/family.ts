/** An address family. The two are separate spaces: `::/0` holds no IPv4 address. */
export type IpFamily = 'ipv4' | 'ipv6';

/** One value for each address family. */
export interface PerFamily<T> {
  /** The value for IPv4. */
  readonly ipv4: T;
  /** The value for IPv6. */
  readonly ipv6: T;
}

/** The families, in the order in which they are printed. */
export const FAMILIES: readonly IpFamily[] = ['ipv4', 'ipv6'];

export function perFamily<T>(make: (family: IpFamily) => T): PerFamily<T> {
  return { ipv4: make('ipv4'), ipv6: make('ipv6') };
}

/** The same as `values[family]`, without the slower look-up of a computed key. */
export function ofFamily<T>(values: PerFamily<T>, family: IpFamily): T {
  return family === 'ipv4' ? values.ipv4 : values.ipv6;
}

/** How many 32-bit words an address has. */
export function widthOf(family: IpFamily): number {
  return family === 'ipv4' ? 1 : 4;
}
