/** Each place where two JSON values differ, as `path: first | second`. */
export function differences(a: any, b: any, path = ''): string[] {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) {
    return a === b ? [] : [`${path}: ${JSON.stringify(a)} | ${JSON.stringify(b)}`];
  }
  const own = (holder: any, key: string) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differences(own(a, key), own(b, key), `${path}/${key}`),
  );
}
