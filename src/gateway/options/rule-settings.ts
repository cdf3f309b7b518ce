import { type Fields, isAbsent } from '../../internal/data/values.js';
import { badArgument } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type GroupKind, readGroupKind, SERVICE } from '../read/read-reference.js';
import { type Callback, readCallback } from './settings.js';

/** The options that decide what a rule means, checked and with defaults. Status and routing share them. */
export interface RuleSettings {
  readonly backendKinds: readonly SupportedKind[];
  /** Absent if every extension resolves. */
  readonly extensionKinds: readonly SupportedKind[] | undefined;
  /** Gives `undefined` for a pattern that does not compile. Each pattern is compiled once. */
  readonly compilePattern: (pattern: string) => PatternTest | undefined;
}

export interface SupportedKind extends GroupKind {
  /** The `namespace/name` of each object that exists, if the caller listed them. */
  readonly existing?: ReadonlySet<string>;
}

/** Whether a pattern fits the whole text. */
export type PatternTest = (text: string) => boolean;

export function readRuleSettings(options: Fields, at: FieldPath): RuleSettings {
  const readKinds = (name: string): SupportedKind[] | undefined =>
    isAbsent(options[name]) ? undefined : at.items(options[name], name, readSupportedKind);
  const backendKinds = readKinds('supportedBackendKinds') ?? [SERVICE];
  const extensionKinds = readKinds('supportedExtensions');
  const engine = readCallback<string>(options.regex, at.in('regex')) ?? compileRegExp;
  const tests = new Map<string, PatternTest | undefined>();
  const compilePattern = (pattern: string): PatternTest | undefined => {
    if (!tests.has(pattern)) tests.set(pattern, tryCompile(engine, pattern));
    return tests.get(pattern);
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

function tryCompile(engine: Callback<string>, pattern: string): PatternTest | undefined {
  let test: unknown;
  try {
    test = engine(pattern);
  } catch {
    return undefined;
  }
  if (typeof test !== 'function')
    throw badArgument('options.regex', 'it to return a function that tests a text', test);
  return test as PatternTest;
}

function compileRegExp(pattern: string): PatternTest {
  // The pattern is compiled alone first. Otherwise `a)|(b` would compile, and escape the anchors.
  const whole = new RegExp(`^(?:${new RegExp(pattern).source})$`);
  return (text) => {
    try {
      return whole.test(text);
    } catch {
      // The engine runs out of stack on some patterns, given megabytes of text.
      return false;
    }
  };
}
