import { append } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import { lazy } from '../../internal/data/lazy.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { PodTemplate } from '../model/endpoints.js';
import type { PodPort } from '../model/pod-ports.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import type { PortName, Rule } from '../model/policy.js';
import { rulesOf, type Stack } from '../model/stack.js';
import type { Protocol } from '../model/types.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import type { LintContext } from './lint-context.js';
import { allowsPort, destinationsOf, listedPortsOf, portsPath } from './rule-ports.js';

/** The ports that the pods of a selection declare. */
interface DeclaredPorts {
  readonly protocolsByName: ReadonlyMap<string, readonly Protocol[]>;
  readonly udpByNumber: ReadonlyMap<
    number,
    readonly { readonly template: PodTemplate; readonly port: PodPort }[]
  >;
  /** Whether the resources have all such pods, and the manifest of each. */
  readonly areComplete: boolean;
}

type PortsOf = (selection: PodSelection) => DeclaredPorts;

/** Port names that resolve nowhere, and UDP ports that are allowed only as TCP. */
export function lintPorts(context: LintContext): InputProblem[] {
  const portsOf = memoizeBy(selectionKey, (selection) => declaredPortsOf(context, selection));
  const lintUdpNumbers = udpLint(context, portsOf);
  return context.rules.flatMap((rule) =>
    rule.portNames.flatMap((name) => lintPortName(portsOf, rule, name) ?? []).concat(lintUdpNumbers(rule)),
  );
}

function declaredPortsOf(context: LintContext, selection: PodSelection): DeclaredPorts {
  const templates = context.templatesOf(selection);
  const protocolsByName = new Map<string, Protocol[]>();
  const udpByNumber = new Map<number, { template: PodTemplate; port: PodPort }[]>();
  for (const template of templates) {
    for (const port of template.ports) {
      const { name, protocol } = port;
      if (!protocolsByName.get(name)?.includes(protocol)) append(protocolsByName, name, protocol);
      if (protocol === 'UDP') append(udpByNumber, port.port, { template, port });
    }
  }
  const areComplete =
    context.knowsAllOf(selection) &&
    templates.length > 0 &&
    !templates.some((template) => context.isImplied(template));
  return { protocolsByName, udpByNumber, areComplete };
}

function lintPortName(
  portsOf: PortsOf,
  rule: Rule,
  { name, protocol, index }: PortName,
): InputProblem | undefined {
  const finding = (code: string, message: string): InputProblem => {
    return { code, object: rule.policy, path: `${portsPath(rule)}[${index}]`, message };
  };
  const destinations = destinationsOf(rule);
  if (destinations.length === 0) {
    return finding(
      'unresolved-port-name',
      `${quote(name)} names a pod's port, and the peers are only addresses; write its number`,
    );
  }
  const protocols = new Set(destinations.flatMap((one) => portsOf(one).protocolsByName.get(name) ?? []));
  if (protocol === undefined ? protocols.size > 0 : protocols.has(protocol)) return undefined;
  // Listing a name under several protocols is a common way to cover whichever it has.
  if (rule.portNames.some((other) => other.name === name && other.protocol && protocols.has(other.protocol)))
    return undefined;
  if (protocol === 'TCP' && protocols.has('UDP')) {
    return finding(
      'udp-allowed-as-tcp',
      `${quote(name)} is a UDP port, and the rule is for TCP; add protocol: UDP`,
    );
  }
  if (!destinations.every((one) => portsOf(one).areComplete)) return undefined;
  const other = protocols.size > 0 ? `, only for ${[...protocols].sort().join(' and ')}` : '';
  const wanted = protocol ? `${protocol} port` : 'port';
  return finding(
    'unresolved-port-name',
    `no destination pod has a ${wanted} named ${quote(name)}${other}, so this matches nothing; name the container's port, or write its number`,
  );
}

/** Returns the lint for a rule that names a TCP port which its destination declares as UDP, if no rule allows that. */
function udpLint(context: LintContext, portsOf: PortsOf): (rule: Rule) => InputProblem[] {
  const allowsIn = memoize((stack: Stack) => {
    const rules = rulesOf(stack);
    return memoizeBy(
      ({ name, port }: PodPort) => `${name} ${port}`,
      (port) => rules.some((rule) => allowsPort(rule, port)),
    );
  });
  return (rule) => {
    const { direction, tier, action, subjects } = rule;
    // An admin rule does not isolate, so what it leaves out may well be open.
    if (tier.stage !== 'namespace' || action !== 'allow') return [];
    const isClosed = ({ template, port }: { template: PodTemplate; port: PodPort }): boolean => {
      const governed =
        direction === 'ingress' ? [template] : subjects.flatMap((subject) => context.templatesOf(subject));
      return governed.some((one) => !allowsIn(context.cluster.stackOf({ template: one }, direction))(port));
    };
    const destinations = lazy(() =>
      destinationsOf(rule)
        .map(portsOf)
        .filter(({ udpByNumber }) => udpByNumber.size > 0),
    );
    return listedPortsOf(rule).flatMap(({ protocol, port }) => {
      if (
        protocol !== 'TCP' ||
        !destinations().some(({ udpByNumber }) => udpByNumber.get(port)?.some(isClosed))
      )
        return [];
      const message = `allows TCP ${port}, but no rule allows UDP ${port}, which a destination pod declares; add it with protocol: UDP`;
      return [{ code: 'udp-allowed-as-tcp', object: rule.policy, path: portsPath(rule), message }];
    });
  };
}
