import { firstIndexWhere } from '../../internal/data/collections.js';
import {
  type Address,
  type AddressSet,
  addressValue,
  FAMILIES,
  type IpFamily,
  type NumericRange,
  rangesOf,
  splitAddressSpace,
} from '../../ip/internal.js';
import { pushRange, type Ranges } from '../model/ranges.js';

/** All addresses, IPv4 first, in numbered pieces. Each of some sets holds all of a piece or none of it. */
export class AddressPieces {
  readonly all: readonly NumericRange[];

  constructor(sets: readonly AddressSet[]) {
    this.all = FAMILIES.flatMap((family) => splitAddressSpace(family, sets, []));
  }

  pieceOf(address: Address): number {
    return this.pieceAt(address.family, addressValue(address));
  }

  /** The pieces of one of the sets. */
  piecesOf(set: AddressSet): Ranges {
    const pieces: number[] = [];
    for (const { family, first, last } of FAMILIES.flatMap((one) => rangesOf(set, one)))
      pushRange(pieces, this.pieceAt(family, first), this.pieceAt(family, last));
    return pieces;
  }

  pieceAt(family: IpFamily, value: bigint): number {
    return firstIndexWhere(this.all, (piece) =>
      piece.family === family ? piece.last >= value : piece.family === 'ipv6',
    );
  }
}
