import { MANIFEST } from './build.js';

/** The modules that have an entry point of their own. */
export const MODULES = Object.keys(MANIFEST.typesVersions['*']);

/** The modules that the root does not re-export. */
export const SEPARATE_MODULES = ['yaml', 'ip-num', 'testing'];

/** What users import: the root, then each module. */
export const ENTRY_POINTS: string[] = [MANIFEST.name, ...MODULES.map((name) => `${MANIFEST.name}/${name}`)];

const MAY_IMPORT: Record<string, string[]> = {
  policy: ['ip', 'labels'],
  plugins: ['ip', 'labels', 'policy'],
  span: ['ip', 'labels', 'policy'],
  nftables: ['ip', 'span'],
  update: ['defaults'],
  gateway: ['labels'],
  'ip-num': ['ip', '"ip-num"'],
  testing: ['policy', 'gateway'],
};

/** The folders of `src` that a module may import, and in quotes the packages, as docs/architecture.md has it. */
export function importsOf(module: string): string[] {
  return ['internal', '"fast-deep-equal"', ...(MAY_IMPORT[module] ?? [])];
}
