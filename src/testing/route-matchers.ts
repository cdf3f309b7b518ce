import type { Outcome, RouteModel, RouteRequest } from '../gateway/internal.js';
import { isFields } from '../internal/data/values.js';
import { badArgument, readArgument } from '../internal/read/arguments.js';
import type { FieldPath } from '../internal/read/field-path.js';
import type { MatcherResult } from './matchers.js';

/**
 * The route matchers as a test sees them. Add them to your runner's types:
 *
 *     declare module 'vitest' { interface Matchers extends RouteMatchers {} }
 */
export interface RouteMatchers<R = void> {
  /**
   * The request is forwarded to this backend and to no other, or to these backends with these shares of 1. A
   * backend is a key, or a Service's `namespace/name`.
   */
  toForward(request: RouteRequest, backend: string | Readonly<Record<string, number>>): R;
  /** The Gateway itself answers every such request with this status, and with this `location` if one is given. */
  toRespond(request: RouteRequest, status: number, location?: string): R;
}

/**
 * Matchers for a `RouteModel`, to hand to vitest's or jest's `expect.extend`. A test then reads
 * `expect(model).toForward({ host, path }, 'shop/web')`, and a failure prints the model's explanation.
 */
export const routeMatchers = {
  /** Passes if exactly these backends get the request, with these shares. */
  toForward(
    model: unknown,
    request: RouteRequest,
    backend: string | Readonly<Record<string, number>>,
  ): MatcherResult {
    const wanted = readArgument(backend, 'backend', (at) => readShares(backend, at));
    const expectation = `forwarded to ${Array.from(wanted, ([key, share]) => (share === 1 ? key : `${key} (${share})`)).join(', ')}`;
    return match(model, request, expectation, (outcomes) => hasShares(outcomes, wanted));
  },
  /** Passes if the Gateway answers the request itself, with this status and `location`. */
  toRespond(model: unknown, request: RouteRequest, status: number, location?: string): MatcherResult {
    readArgument(undefined, undefined, (at) => {
      at.integer(at.required(status, 'status'), 'status', 100, 599);
      at.string(location, 'location');
    });
    const fits = (outcome: Outcome): boolean =>
      outcome.action === 'respond' &&
      outcome.status === status &&
      (location === undefined || outcome.headers.location === location);
    return match(
      model,
      request,
      `answered with ${status}${location === undefined ? '' : ` to ${location}`}`,
      (outcomes) => outcomes.every(fits),
    );
  },
};

/** A bad model or request throws. As a failure, `.not` would turn it into a pass. */
function match(
  model: unknown,
  request: RouteRequest,
  expectation: string,
  test: (outcomes: readonly Outcome[]) => boolean,
): MatcherResult {
  if (!isRouteModel(model)) throw badArgument('expect(model)', 'a model, as compileRoutes returns', model);
  const pass = test(model.route(request).outcomes);
  return {
    pass,
    message: () =>
      `Expected the request ${pass ? 'not ' : ''}to be ${expectation}.\n\n${model.explain(request)}`,
  };
}

function isRouteModel(value: unknown): value is RouteModel {
  return isFields(value) && typeof value.route === 'function' && typeof value.explain === 'function';
}

function readShares(backend: unknown, at: FieldPath): Map<string, number> {
  const given =
    typeof backend === 'string'
      ? [[backend, 1] as const]
      : Object.entries(at.fields(at.required(backend)) ?? {});
  if (at.input.isValid && given.length === 0) at.report('required', 'needs one backend or more');
  const shares = new Map<string, number>();
  for (const [name, share] of given) {
    const parts = name.split('/');
    if (parts.length < 2 || parts.includes('')) at.invalid('a key, or a Service\'s "namespace/name"', name);
    const key = parts.length === 2 ? `Service/${name}` : name;
    if (typeof share === 'number' && share >= 0 && share <= 1)
      shares.set(key, (shares.get(key) ?? 0) + share);
    else at.in(name).invalid('a share from 0 to 1', share);
  }
  return shares;
}

/** Shares are compared with this margin, so that `1 / 3` and `1 - 2 / 3` are equal. */
const MARGIN = 1e-9;

function hasShares(outcomes: readonly Outcome[], wanted: ReadonlyMap<string, number>): boolean {
  const left = new Map(wanted);
  for (const outcome of outcomes) {
    if (outcome.action === 'forward')
      left.set(outcome.backend, (left.get(outcome.backend) ?? 0) - outcome.share);
  }
  return [...left.values()].every((share) => Math.abs(share) < MARGIN);
}
