import { differences } from './differences.js';
import { contentOf } from './stored-content.js';

/** The two usual ways to decide on a write. Both leave out status and the server's own metadata. */
export const NAIVE_DECIDERS = {
  'deep equality': (desired: any, live: any) => differences(contentOf(desired), contentOf(live)).length > 0,
  'subset test': (desired: any, live: any) => !isSubset(contentOf(desired), contentOf(live)),
};

/** Every value that the first sets is in the second. A null or an empty list or object sets nothing. */
function isSubset(part: any, whole: any): boolean {
  if (part === null) return true;
  if (typeof part !== 'object') return part === whole;
  return Object.keys(part).every((key) => isSubset(part[key], whole?.[key]));
}
