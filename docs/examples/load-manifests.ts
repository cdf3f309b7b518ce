// Reads files and folders of manifests, and names the file in every problem. The report and the diff share it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  collectResources,
  formatProblem,
  type InputProblem,
  InvalidInputError,
  objectKey,
} from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';

export class Manifests {
  /** Every document of every file. */
  readonly documents: unknown[] = [];
  private readonly filesByKey = new Map<string, Set<string>>();

  /** Throws one error for the problems of all the files. */
  constructor(paths: readonly string[]) {
    const lines = paths.flatMap(findFiles).flatMap((file) => this.load(file));
    if (lines.length > 0) throw new Error(lines.join('\n'));
  }

  /** A problem as one line, after the files in which its object stands. */
  describe(problem: InputProblem): string {
    const files = this.filesByKey.get(problem.object ?? '');
    return files ? `${[...files].join(' and ')}: ${formatProblem(problem)}` : formatProblem(problem);
  }

  /** Runs `work`, and adds the files to any problems that it throws. */
  use<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InvalidInputError)) throw error;
      throw new Error(error.problems.map((problem) => this.describe(problem)).join('\n'));
    }
  }

  private load(file: string): string[] {
    let documents: unknown[];
    try {
      documents = parseManifests(readText(file), { source: file });
    } catch (error) {
      if (error instanceof InvalidInputError) return error.problems.map(formatProblem);
      throw error;
    }
    const problems: InputProblem[] = [];
    // Repeats are judged later, across all the files.
    const resources = collectResources(documents, {
      onInvalid: (problem) => problem.code === 'duplicate' || problems.push(problem),
    });
    for (const object of problems.length > 0 ? [] : Object.values(resources).flat()) {
      const key = objectKey(object);
      this.filesByKey.set(key, (this.filesByKey.get(key) ?? new Set<string>()).add(file));
    }
    for (const document of documents) this.documents.push(document);
    return problems.map((problem) => `${file}: ${formatProblem(problem)}`);
  }
}

/** Runs a program's main function. A failure prints its message alone, and exits with 1. */
export function runTool(main: (paths: string[]) => string): void {
  try {
    // npm runs scripts in the package's folder, but paths are meant from where it was typed.
    if (process.env.npm_lifecycle_event === 'start') process.chdir(process.env.INIT_CWD ?? '.');
    console.log(main(process.argv.slice(2)));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

function findFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) throw new Error(`${path}: no such file or folder`);
  if (!stats.isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .filter((entry) => entry.isDirectory() || /\.(ya?ml|json)$/i.test(entry.name))
    .map(({ name }) => join(path, name))
    .sort()
    .flatMap(findFiles);
}

/** Windows PowerShell's `kubectl get … > file` writes UTF-16. */
function readText(file: string): string {
  const bytes = readFileSync(file);
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}
