import { isAbsent, isFields } from '../internal/data/values.js';
import { badArgument, requireOptions } from '../internal/read/arguments.js';
import { type FieldPath, Input } from '../internal/read/field-path.js';
import { itemTypeOf } from '../internal/read/lists.js';
import { Problems } from '../internal/read/problems.js';
import { addClientAliases } from '../internal/read/renamed-fields.js';
import { readJson } from './json.js';
import { ManifestText, type Section } from './manifest-text.js';
import { readYaml } from './read-yaml.js';
import { splitDocuments, splitJsonValues } from './split.js';
import { CopyBudget } from './value-builder.js';

/** Options of `parseManifests`. */
export interface ParseManifestsOptions {
  /** What problems call the text, such as its file name. */
  readonly source?: string | undefined;
}

/**
 * The documents of a YAML stream or of JSON, with the values that kubectl gives them: `0644` is 420, `on`
 * is true, `2024-01-02` stays text, and the last of a repeated key wins. Empty documents are left out.
 * The results are plain data that share nothing, ready for `collectResources` or any client.
 *
 * Throws `InvalidInputError` with the problems of every document at once, each naming `options.source` and
 * the line. Text that would lose an object is a problem, such as two objects with no `---` between them.
 *
 * @example parseManifests('mode: 0644\n---\n# empty\n---\ndebug: on') // [{ mode: 420 }, { debug: true }]
 */
export function parseManifests(text: string, options?: ParseManifestsOptions): unknown[] {
  if (typeof text !== 'string') throw badArgument('text', 'a string; decode a file as UTF-8 first', text);
  requireOptions(options);
  const source = options?.source;
  if (!isAbsent(source) && typeof source !== 'string')
    throw badArgument('options.source', 'a string', source);

  const problems = new Problems();
  const at = new Input(problems, text).at;
  const manifest = new ManifestText(text, source, at);
  const documents = manifest.checkEncoding() ? readDocuments(manifest) : [];
  releaseLastMatch();
  problems.settle();
  for (const document of documents) makeSendable(document, at);
  return documents;
}

function readDocuments(manifest: ManifestText): unknown[] {
  const budget = new CopyBudget();
  const documents: unknown[] = [];
  const read = (section: Section): void => {
    if (manifest.hasTooManyProblems || budget.isSpent) return;
    const json = readJson(section);
    const parts = json ? [] : splitJsonValues(section);
    if (parts.length > 0) {
      for (const part of parts) read(part);
      return;
    }
    const document = json ?? readYaml(section, budget);
    if (document !== null) documents.push(document);
  };
  for (const section of splitDocuments(manifest.whole)) read(section);
  return documents;
}

/** JavaScript keeps the last text that a regular expression matched, as `RegExp.input`. This frees ours. */
function releaseLastMatch(): void {
  /^/.test('');
}

/** Adds client-node's names of fields. Without them it would drop a policy's `from`, and the policy would admit everyone. */
function makeSendable(value: unknown, at: FieldPath): void {
  if (Array.isArray(value)) {
    for (const item of value) makeSendable(item, at);
  } else if (isFields(value)) {
    addClientAliases(value, at);
    const type = itemTypeOf(value);
    if ((type === undefined && value.kind !== 'List') || !Array.isArray(value.items)) return;
    for (const item of value.items) {
      // An item of a typed list has no kind. The shallow copy shares the nested fields that get the aliases.
      const isKindless = isFields(item) && isAbsent(item.kind);
      makeSendable(isKindless ? { ...item, ...type } : item, at);
    }
  }
}
