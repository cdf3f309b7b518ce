export type { Outcome, RouteModel, RouteRequest } from './model/request-types.js';
