export { type MatcherResult, type PolicyMatchers, policyMatchers, type VerdictOptions } from './matchers.js';
export { type RouteMatchers, routeMatchers } from './route-matchers.js';
