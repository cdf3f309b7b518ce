import { objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import {
  desiredSpec,
  type Exception,
  ifUnowned,
  type KeepContext,
  type KeepDecision,
  type KeepTest,
  type KindRow,
  keepIf,
} from './kind-row.js';

export function serviceRow(): KindRow {
  return {
    kept: [
      { path: 'spec.clusterIP', decide: keepsAddress },
      { path: 'spec.clusterIPs', decide: keepsAddress },
      { path: 'spec.clusterIPs[*]', decide: keepsSecondFamily },
      { path: 'spec.ipFamilies', decide: keepsFamilies },
      { path: 'spec.ipFamilies[*]', decide: keepsSecondFamily },
      { path: 'spec.ipFamilyPolicy', decide: keepsFamilies },
      { path: 'spec.ports[*].nodePort', decide: keepsNodePort },
      { path: 'spec.healthCheckNodePort', decide: keepsHealthPort },
      // Defaults that follow from another field. The desired object lacks them if that field is in `ignore`.
      {
        path: 'spec.externalTrafficPolicy',
        decide: ({ live }, context) => keepIf(live === 'Cluster' && isExternal(desiredSpec(context))),
      },
      {
        path: 'spec.allocateLoadBalancerNodePorts',
        decide: ({ live }, context) => keepIf(live === true && desiredSpec(context).type === 'LoadBalancer'),
      },
      {
        path: 'spec.loadBalancerClass',
        decide: (field, context) =>
          desiredSpec(context).type === 'LoadBalancer' ? ifUnowned(field, context) : 'remove',
      },
    ],
    immutable: [
      { path: 'spec.clusterIP', unless: hasNoAddress },
      {
        path: 'spec.clusterIPs[0]',
        unless: (before, after, transition) => isAbsent(after) || hasNoAddress(before, after, transition),
      },
      {
        path: 'spec.ipFamilies[0]',
        unless: eitherSpec(
          (spec) => spec.type === 'ExternalName' || (spec.clusterIP === 'None' && !spec.selector),
        ),
      },
      {
        path: 'spec.healthCheckNodePort',
        unless: eitherSpec((spec) => !hasHealthPort(spec)),
      },
      { path: 'spec.loadBalancerClass', unless: eitherSpec((spec) => spec.type !== 'LoadBalancer') },
    ],
    adjustBody: useSingleFamily,
    apply: { adjustResult: carryOverAllocations },
  };
}

/** What the server allocated is kept while the Service can use it. After that, the server refuses it. */
function keepWhile(isUsable: boolean): KeepDecision {
  return isUsable ? 'keep' : 'remove';
}

const keepsFamilies: KeepTest = (_, context) => keepWhile(desiredSpec(context).type !== 'ExternalName');

/** `clusterIP: None` is set by the user and not allocated, so it goes once the desired object lacks it. */
const keepsAddress: KeepTest = (_, context) => {
  const isHeadless = valueAt(context.root.live, 'spec', 'clusterIP') === 'None';
  const { type, clusterIP, clusterIPs } = desiredSpec(context);
  return keepWhile(type !== 'ExternalName' && (!isHeadless || Boolean(clusterIP ?? clusterIPs)));
};

const keepsSecondFamily: KeepTest = ({ step }, context) => {
  const policy = desiredSpec(context).ipFamilyPolicy ?? valueAt(context.root.live, 'spec', 'ipFamilyPolicy');
  return keepIf(step === 1 && policy !== 'SingleStack');
};

const keepsNodePort: KeepTest = ({ live }, context) =>
  keepWhile(allocatesNodePorts(desiredSpec(context)) && !context.once(namedNodePorts).has(live));

function namedNodePorts(context: KeepContext): ReadonlySet<unknown> {
  return new Set(objectsAt(desiredSpec(context), 'ports').map((port) => port.nodePort));
}

function allocatesNodePorts({ type, allocateLoadBalancerNodePorts }: Fields): boolean {
  return type === 'NodePort' || (type === 'LoadBalancer' && allocateLoadBalancerNodePorts !== false);
}

function hasHealthPort({ type, externalTrafficPolicy }: Fields): boolean {
  return type === 'LoadBalancer' && externalTrafficPolicy === 'Local';
}

const keepsHealthPort: KeepTest = (_, context) => keepWhile(hasHealthPort(desiredSpec(context)));

/** Allows a change if the test holds for the spec before it or after it. */
function eitherSpec(test: (spec: Fields) => boolean): Exception {
  return (_before, _after, { live, body }) =>
    [live, body].some((object) => test(objectAt(object, 'spec') ?? {}));
}

const hasNoAddress = /* @__PURE__ */ eitherSpec((spec) => spec.type === 'ExternalName');

/**
 * The server gives both address families to a headless Service with no selector, even in a cluster that has
 * one. It refuses a selector for that Service unless told to use a single family, as a new Service would.
 */
function useSingleFamily(body: OwnFields, desired: Fields, live: Fields): void {
  const [ours, before] = [desired, live].map((object) => objectAt(object, 'spec'));
  const gainsSelector = before?.clusterIP === 'None' && !before.selector && ours?.selector;
  if (!gainsSelector || ours.ipFamilyPolicy || ours.type !== 'ClusterIP') return;
  const { ipFamilies, ...rest } = objectAt(body, 'spec') ?? NO_FIELDS;
  body.spec = {
    ...rest,
    ipFamilyPolicy: 'SingleStack',
    ...(ours.ipFamilies ? { ipFamilies: ours.ipFamilies } : {}),
  };
}

/** The server restores the allocations that a write leaves out, and drops what only the old type could use. */
function carryOverAllocations(result: OwnFields, live: Fields): void {
  const spec = objectAt(result, 'spec') ?? {};
  const before = objectAt(live, 'spec') ?? NO_FIELDS;
  const carryOver = (isUsable: (spec: Fields) => boolean, ...names: string[]): void => {
    for (const name of isUsable(before) ? names : []) {
      if (isUsable(spec)) spec[name] ??= before[name];
      else if (isSame(spec[name], before[name])) delete spec[name];
    }
  };
  carryOver(({ type }) => type !== 'ExternalName', 'clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy');
  carryOver(hasHealthPort, 'healthCheckNodePort');
  carryOver(({ type }) => type === 'LoadBalancer', 'allocateLoadBalancerNodePorts');
  carryOver(isExternal, 'externalTrafficPolicy');

  const ports = objectsAt(spec, 'ports');
  const named = new Set(ports.map((port) => port.nodePort));
  const nodePortsByName = new Map(objectsAt(before, 'ports').map((port) => [port.name, port.nodePort]));
  for (const port of ports) {
    const old = nodePortsByName.get(port.name);
    if (hasNodePorts(before.type) && !hasNodePorts(spec.type)) delete port.nodePort;
    else if (allocatesNodePorts(before) && allocatesNodePorts(spec) && !named.has(old)) port.nodePort ??= old;
  }
}

/** Whether traffic from outside the cluster can reach the Service. */
function isExternal({ type, externalIPs }: Fields): boolean {
  return hasNodePorts(type) || (type === 'ClusterIP' && Boolean(externalIPs));
}

function hasNodePorts(type: unknown): boolean {
  return type === 'NodePort' || type === 'LoadBalancer';
}
