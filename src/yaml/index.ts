export { type ParseManifestsOptions, parseManifests } from './parse-manifests.js';
