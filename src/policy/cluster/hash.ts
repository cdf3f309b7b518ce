const FNV_PRIME = 16_777_619;

/** Mixes a text into a hash. The result has 30 bits, so that engines keep it unboxed. */
export function hashText(seed: number, text: string): number {
  let hash = seed ^ text.length;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >> 2;
}
