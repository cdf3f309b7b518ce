export { type MatcherResult, type PolicyMatchers, policyMatchers } from './matchers.js';
