export { createNftRuleset, type NftRuleset, type NftRulesetOptions } from './ruleset.js';
