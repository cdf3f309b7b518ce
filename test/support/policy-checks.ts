import { expect } from 'vitest';
import type { PolicyModel, PolicyQuery } from '../../src/policy/index.js';
import { hasPort } from './policy-objects.js';

/** A query with its expected answer, as the case files have it. */
export interface Check extends PolicyQuery {
  allowed: boolean;
  egress?: boolean;
  ingress?: boolean;
}

/** Holds `check`, `allowedPorts` and `explain` to each expected answer. */
export function expectChecks(model: PolicyModel, checks: readonly Check[]): void {
  expect(checks.length).toBeGreaterThan(0);
  for (const check of checks) {
    const { from, to, port, protocol = 'TCP' } = check;
    const { allowed, egress, ingress } = model.check(check);
    const explanation = model.explain(check);
    expect(
      { ...check, allowed, egress: egress.allowed, ingress: ingress.allowed },
      explanation,
    ).toMatchObject(check);
    expect(hasPort(model.allowedPorts(from, to), protocol, port), explanation).toBe(check.allowed);
    expect(explanation.split('\n')[0]).toMatch(check.allowed ? /is allowed\.$/ : /is denied\.$/);
  }
}
