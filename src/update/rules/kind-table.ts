import { type ObjectType, SECURITY_CONTEXT_CONSTRAINTS } from '../../defaults/internal.js';
import { lazy } from '../../internal/data/lazy.js';
import { type PathPattern, parsePathPattern } from '../fields/path-pattern.js';
import { clusterRows } from './cluster-kinds.js';
import type { ImmutableRule, KeepRule, KindRow } from './kind-row.js';
import { constraintsRow } from './openshift.js';
import { podRow } from './pod.js';
import { serviceRow } from './service.js';
import { storageRows } from './storage-kinds.js';
import { workloadRows } from './workload-kinds.js';

/** A rule with its path parsed. */
export type Parsed<Rule> = Rule & { readonly pattern: PathPattern };

/** A kind's row, ready for use. */
export interface KindRules extends KindRow {
  readonly kept: readonly Parsed<KeepRule>[];
  readonly immutable: readonly Parsed<ImmutableRule>[];
}

const NO_RULES: KindRules = { kept: [], immutable: [] };

const rulesByKind = /* @__PURE__ */ lazy(() => {
  const rows = {
    Pod: podRow(),
    Service: serviceRow(),
    ...workloadRows(),
    ...storageRows(),
    ...clusterRows(),
    [SECURITY_CONTEXT_CONSTRAINTS]: constraintsRow(),
  };
  return new Map(Object.entries(rows).map(([kind, row]) => [kind, parseRow(row)]));
});

/** The rules for a built-in kind from the table, or for a custom resource from its definition. */
export function rulesOf({ id, shape, definition }: ObjectType): KindRules {
  const rules = rulesByKind().get(id) ?? NO_RULES;
  if (shape) return rules;
  const path = definition?.replicasPath;
  const pattern = path ? parsePathPattern(path) : undefined;
  return {
    ...rules,
    kept: path && pattern ? [...rules.kept, { path, pattern }] : rules.kept,
    // We cannot know what its controller deletes with it.
    losesData: () => true,
    // A kind that we know nothing about may have no status subresource.
    createsStatus: !definition,
  };
}

function parseRow(row: KindRow): KindRules {
  return { ...row, kept: (row.kept ?? []).map(parseRule), immutable: (row.immutable ?? []).map(parseRule) };
}

function parseRule<Rule extends { readonly path: string }>(rule: Rule): Parsed<Rule> {
  const pattern = parsePathPattern(rule.path);
  if (pattern === undefined) throw new Error(`${rule.path} is not a valid path`);
  return { ...rule, pattern };
}
