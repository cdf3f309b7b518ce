import { ALL_KINDS, groupOf, isKubernetesGroup, type KindInfo } from './kinds.js';

const BY_NAME = /* @__PURE__ */ new Map(/* @__PURE__ */ ALL_KINDS.map((info) => [info.kind, info]));

/** A name this short is one keystroke from ordinary words (`Node`, `Mode`), so its typos need an `apiVersion`. */
const SHORT_NAME = 4;

/**
 * The kind of ours that an object's author meant, allowing for a typo in `kind` or in the API group.
 * Returns `undefined` for other kinds, including one of the same name in another project's group.
 */
export function findIntendedKind(apiVersion: string | undefined, kind: string): KindInfo | undefined {
  const named = BY_NAME.get(kind);
  if (named && (!apiVersion || apiVersion === named.apiVersion)) return named;
  const group = groupOf(apiVersion ?? '');
  // Kubernetes uses each of these names in one group only.
  if (named) return isKubernetesGroup(group) || mayMeanGroup(group, named) ? named : undefined;

  const letters = lettersOf(kind);
  const candidates = ALL_KINDS.filter((info) => mayMeanGroup(group, info));
  return (
    candidates.find((info) => info.kind.toLowerCase() === letters) ??
    candidates.find((info) => (apiVersion || info.kind.length > SHORT_NAME) && isTypoOf(info.kind, letters))
  );
}

/** A group with no dot cannot be another project's, so it is a typo or a retired API. */
function mayMeanGroup(group: string, info: KindInfo): boolean {
  return !group.includes('.') || isWithinOneKeystroke(group.toLowerCase(), info.group);
}

/** A kind's name without its case, character width, spaces and punctuation. */
export function lettersOf(kind: string): string {
  return kind
    .slice(0, 100)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
}

/** Whether `letters`, a result of `lettersOf`, are a kind's name, its plural, or one keystroke from it. */
export function isTypoOf(kind: string, letters: string): boolean {
  const name = kind.toLowerCase();
  return isWithinOneKeystroke(name, letters) || letters === pluralOf(name);
}

function pluralOf(name: string): string {
  if (name.endsWith('y')) return `${name.slice(0, -1)}ies`;
  return name.endsWith('s') ? `${name}es` : `${name}s`;
}

/** True if the texts are equal, or one character was added, dropped, replaced or swapped with the next. */
function isWithinOneKeystroke(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const restsMatch = (skipA: number, skipB: number): boolean =>
    a.slice(start + skipA) === b.slice(start + skipB);
  const isSwap = a[start] === b[start + 1] && a[start + 1] === b[start];
  return restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1) || (isSwap && restsMatch(2, 2));
}
