// Reads files, folders and standard input into Manifests. A file that cannot be read is noted, and the rest go on.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseManifests } from 'kube-primitives/yaml';
import { decode, Manifests } from './manifests.js';

const MANIFEST = /(\.ya?ml|\.json|^kustomization)$/i;
const TEMPLATE = /\.(ya?ml|json)\.(j2|jinja2?|tm?pl|gotmpl|template|erb|in)$|\.(jsonnet|cue)$/i;

/** The path `-` is standard input. */
export async function readManifests(paths: readonly string[], namespace?: string): Promise<Manifests> {
  const manifests = new Manifests(namespace);
  const seen = new Set<string>();

  function visit(path: string, isNamed: boolean, patches: readonly string[]): void {
    if (!existsSync(path)) throw new Error('no such file or folder');
    // A link can lead to a folder above it.
    if (seen.has(realpathSync(path))) return;
    seen.add(realpathSync(path));
    if (statSync(path).isDirectory()) {
      const names = readdirSync(path).filter((name) => !name.startsWith('.') && name !== 'node_modules');
      const inner = [...patches, ...names.flatMap((name) => patchesOf(join(path, name)))];
      for (const child of names.sort().map((name) => join(path, name))) {
        manifests.attempt(child, () => visit(child, false, inner));
      }
    } else if (patches.includes(resolve(path))) {
      throw new Error('this is a patch of a kustomization, not a whole object');
    } else if (TEMPLATE.test(path)) {
      throw new Error('this is a template; render it first');
    } else if (isNamed || MANIFEST.test(basename(path))) {
      const bytes = readFileSync(path);
      if (isNamed || mayHoldObjects(path, bytes)) manifests.add(path, bytes);
    }
  }

  for (const path of paths) {
    if (path === '-') manifests.add('standard input', await buffer(process.stdin));
    else manifests.attempt(path, () => visit(path, true, []));
  }
  return manifests;
}

/** For programs that must not start on part of their input: it throws if anything was left out. */
export async function readWholeManifests(paths: readonly string[]): Promise<unknown[]> {
  const { documents, leftOut } = await readManifests(paths);
  if (leftOut.size > 0) throw new Error([...leftOut].join('\n'));
  return documents;
}

/** False for the other YAML and JSON files of a repository, such as tsconfig.json or Helm's values. */
function mayHoldObjects(path: string, bytes: Buffer): boolean {
  const text = bytes.toString('latin1').replaceAll('\0', '');
  return /kustomization[^/\\]*$/i.test(path) || /apiVersion|\bkind\b|^\{\{|^error/im.test(text);
}

/** The files that a kustomization uses as patches. None for any other file. */
function patchesOf(file: string): string[] {
  if (!/kustomization(\.ya?ml)?$/i.test(file)) return [];
  try {
    const [settings] = parseManifests(decode(readFileSync(file))) as Record<string, unknown>[];
    return [settings?.patches, settings?.patchesStrategicMerge, settings?.patchesJson6902]
      .flat()
      .map((patch) => (patch as { path?: unknown } | undefined)?.path ?? patch)
      .flatMap((path) => (typeof path === 'string' ? resolve(dirname(file), path) : []));
  } catch {
    // The kustomization is listed as left out in any case.
    return [];
  }
}
