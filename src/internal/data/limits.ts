export const MAX_DEPTH = 500;
export const MAX_VALUES = 4_000_000;
/** The most problems that are reported for one input. */
export const MAX_PROBLEMS = 1000;

/** The code and message of the problem for an object beyond a limit. */
export interface Excess {
  readonly code: 'too-deep' | 'too-large';
  readonly message: string;
}

export const TOO_DEEP: Excess = {
  code: 'too-deep',
  message: 'is nested more than 500 deep, or contains itself',
};

export const TOO_LARGE: Excess = {
  code: 'too-large',
  message: 'has more than 4,000,000 values, counting shared parts each time',
};

/** The limit that a value breaks, if any. A value that breaks none is safe to walk by recursion. */
export function findExcess(root: unknown): Excess | undefined {
  let values = 1;
  const visit = (value: object, depth: number): Excess | undefined => {
    if (depth > MAX_DEPTH) return TOO_DEEP;
    if (ArrayBuffer.isView(value)) return undefined;
    const children: readonly unknown[] = Array.isArray(value) ? value : Object.values(value);
    values += children.length;
    if (values > MAX_VALUES) return TOO_LARGE;
    for (const child of children) {
      const excess = typeof child === 'object' && child !== null ? visit(child, depth + 1) : undefined;
      if (excess) return excess;
    }
    return undefined;
  };
  return typeof root === 'object' && root !== null ? visit(root, 1) : undefined;
}
