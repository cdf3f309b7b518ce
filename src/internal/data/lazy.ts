/**
 * A constant that is built on first use, so that importing the package stays cheap. At module level,
 * mark the call as pure, or bundlers keep it.
 */
export function lazy<T extends object>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
