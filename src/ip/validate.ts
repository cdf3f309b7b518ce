import { readFlag } from '../internal/read/arguments.js';
import type { InputProblem } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';
import type { IpBlocks } from './address-set.js';
import { readBlocks } from './read/read-blocks.js';
import { REFUSED_BY_STRICT_GATE } from './read/sloppy.js';

/** What `validateIpBlock` checks. */
export interface IpBlockValidationOptions {
  /**
   * Also reports, with the code `sloppy-cidr`, what an API server with `StrictIPCIDRValidation` refuses: leading
   * zeros, host bits and IPv4-mapped addresses.
   */
  readonly strict?: boolean | undefined;
}

/**
 * What the API server would refuse in an ipBlock, or in a list of them, with its field paths. It does not
 * throw for an invalid block.
 *
 * @example validateIpBlock({ cidr: '10.0.0.0/8', except: ['11.0.0.0/16'] })[0]?.path // 'except[0]'
 * @example validateIpBlock({ cidr: '010.0.0.0/8' }, { strict: true })[0]?.code // 'sloppy-cidr'
 */
export function validateIpBlock(block: IpBlocks, options?: IpBlockValidationOptions): InputProblem[] {
  const problems = new Problems();
  const refused = readFlag(options, 'strict') ? REFUSED_BY_STRICT_GATE : undefined;
  readBlocks(block, new Input(problems, block).at, refused);
  return problems.found;
}
