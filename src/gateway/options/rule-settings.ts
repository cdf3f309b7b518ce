import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type GroupKind, readGroupKind, SERVICE } from '../read/read-reference.js';
import { type CompiledPattern, tryCompile } from './patterns.js';
import { readCallback } from './settings.js';

/** The options that decide what a rule means, checked and with defaults. Status and routing share them. */
export interface RuleSettings {
  readonly backendKinds: readonly SupportedKind[];
  /** Absent if every extension resolves. */
  readonly extensionKinds: readonly SupportedKind[] | undefined;
  /** Gives `undefined` for a pattern that does not compile. Each pattern is compiled once. */
  readonly compilePattern: (pattern: string) => CompiledPattern | undefined;
}

export interface SupportedKind extends GroupKind {
  /** The `namespace/name` of each object that exists, if the caller listed them. */
  readonly existing?: ReadonlySet<string>;
}

export function readRuleSettings(options: Fields, at: FieldPath): RuleSettings {
  const readKinds = (name: string): SupportedKind[] | undefined =>
    isAbsent(options[name]) ? undefined : at.items(options[name], name, readSupportedKind);
  const backendKinds = readKinds('supportedBackendKinds') ?? [SERVICE];
  const extensionKinds = readKinds('supportedExtensions');
  const engine = readCallback<string>(options.regex, at.in('regex'));
  const compiled = new Map<string, CompiledPattern | undefined>();
  const compilePattern = (pattern: string): CompiledPattern | undefined => {
    if (!compiled.has(pattern)) compiled.set(pattern, tryCompile(engine, pattern));
    return compiled.get(pattern);
  };
  return { backendKinds, extensionKinds, compilePattern };
}

function readSupportedKind(item: unknown, at: FieldPath): SupportedKind | undefined {
  const fields = at.fields(at.required(item));
  const type = fields && readGroupKind(fields, {}, at);
  if (type === undefined || isAbsent(fields?.existing)) return type;
  const names = at.items(fields.existing, 'existing', (name, itemAt) => itemAt.string(itemAt.required(name)));
  return { ...type, existing: new Set(names) };
}
