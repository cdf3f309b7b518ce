// Gathers the documents of many files, and remembers what it could not use. It runs in Node and in browsers.
import {
  collectResources,
  formatProblem,
  type InputProblem,
  InvalidInputError,
  objectKey,
} from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';

export class Manifests {
  /** Every document of every file that could be read. */
  readonly documents: unknown[] = [];
  /** What the answers do not take into account, and why: one line each. */
  readonly leftOut = new Set<string>();
  private readonly filesByKey = new Map<string, Set<string>>();

  /** `namespace` is for the objects that name none. */
  constructor(readonly namespace?: string) {}

  add(file: string, content: Uint8Array | string): void {
    const folder = file.replace(/[^/\\]*$/, '') || '.';
    const name = file.slice(file.lastIndexOf('/') + 1);
    if (/^kustomization(\.ya?ml)?$/i.test(name)) {
      this.leftOut.add(
        `${file}: its namespace, labels and patches are not applied. Render it: kubectl kustomize ${quote(folder)}`,
      );
    } else if (name === 'Chart.yaml') {
      this.leftOut.add(`${file}: this is a Helm chart. Render it: helm template ${quote(folder)}`);
    } else {
      const documents = this.attempt(file, () => parseManifests(decode(content)));
      if (documents) this.addDocuments(file, documents);
    }
  }

  /** Pass it as `onInvalid`: the library then goes on, and an invalid policy allows nothing. */
  readonly onInvalid = (problem: InputProblem): void => {
    this.leftOut.add(this.describe(problem));
  };

  /** A problem as one line, after the files in which its object stands. */
  describe(problem: InputProblem): string {
    const files = this.filesByKey.get(problem.object ?? '');
    return files ? `${[...files].join(' and ')}: ${formatProblem(problem)}` : formatProblem(problem);
  }

  /** Runs `work`. If that fails, it notes the cause under `title` and gives `undefined`. */
  attempt<T>(title: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const causes =
        error instanceof InvalidInputError ? error.problems.map(formatProblem) : [(error as Error).message];
      for (const cause of causes) this.leftOut.add(`${title}: ${cause}`);
      return undefined;
    }
  }

  private addDocuments(file: string, documents: readonly unknown[]): void {
    const resources = collectResources(documents, {
      namespace: this.namespace,
      // Repeats are found later, across all the files.
      onInvalid: (problem) =>
        problem.code === 'duplicate' || this.leftOut.add(`${file}: ${formatProblem(problem)}`),
    });
    for (const object of Object.values(resources).flat()) {
      const key = this.attempt(file, () => objectKey(object));
      if (key) this.filesByKey.set(key, (this.filesByKey.get(key) ?? new Set<string>()).add(file));
    }
    this.documents.push(documents);
  }
}

/** Windows PowerShell's `kubectl get … > file` writes UTF-16. Bytes that are not valid in the encoding throw. */
export function decode(content: Uint8Array | string): string {
  if (typeof content === 'string') return content;
  const encoding = content[0] === 0xff ? 'utf-16le' : content[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(content);
}

/** A path as one word for a shell. */
function quote(path: string): string {
  const safe = path.startsWith('-') ? `./${path}` : path;
  return /^[\w./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", "'\\''")}'`;
}
