import { quote } from '../../internal/data/describe.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { EVERYTHING } from '../../labels/internal.js';
import type { PodTemplate } from '../model/endpoints.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { PortName, Rule } from '../model/policy.js';
import { intersectPorts, portRange, toPortRanges } from '../model/port-set.js';
import { rulesOf } from '../model/stack.js';
import type { LintContext } from './lint-context.js';

const ALL_PODS: PodSelection = { namespaces: EVERYTHING, pods: EVERYTHING };

/** Port names that resolve nowhere, and UDP ports that are allowed only as TCP. */
export function lintPorts(context: LintContext): InputProblem[] {
  return context.rules.flatMap((rule) =>
    rule.portNames
      .flatMap((name) => lintPortName(context, rule, name) ?? [])
      .concat(lintUdpNumbers(context, rule)),
  );
}

/** The selections that hold a rule's destination pods. */
function destinationsOf(rule: Rule): readonly PodSelection[] {
  if (rule.direction === 'ingress') return rule.subjects;
  return rule.peers.flatMap((peer) =>
    peer.type === 'pods' ? [peer] : peer.type === 'any' ? [ALL_PODS] : [],
  );
}

function portsPath({ path, portsField }: Rule): string {
  return `${path}.${portsField}`;
}

function lintPortName(
  context: LintContext,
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
  const protocols = new Set(
    destinations.flatMap((one) => context.portsOf(one).protocolsByName.get(name) ?? []),
  );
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
  const isSure = destinations.every((one) => context.knowsAllOf(one) && context.portsOf(one).areKnown);
  if (!isSure) return undefined;
  const other = protocols.size > 0 ? `, only for ${[...protocols].sort().join(' and ')}` : '';
  const wanted = protocol ? `${protocol} port` : 'port';
  return finding(
    'unresolved-port-name',
    `no destination pod has a ${wanted} named ${quote(name)}${other}, so this matches nothing`,
  );
}

/** A rule names a TCP port that its destination declares as UDP, and no rule allows the UDP port. */
function lintUdpNumbers(context: LintContext, rule: Rule): InputProblem[] {
  const { direction } = rule;
  // An admin rule does not isolate, so what it leaves out may well be open.
  if (rule.tier.stage !== 'namespace') return [];
  const destinations = destinationsOf(rule);
  const numbers = toPortRanges(rule.ports).TCP.flatMap(([first, last]) =>
    // Neighbouring numbers have been merged into short ranges. A long one names no port in particular.
    last - first < 8 ? Array.from({ length: last - first + 1 }, (_, step) => first + step) : [],
  );
  return numbers.flatMap((port) => {
    const declared = destinations.flatMap((one) => context.portsOf(one).udpByNumber.get(port) ?? []);
    const isClosed = ({ template, name }: { template: PodTemplate; name: string }): boolean => {
      const allows = (rules: readonly Rule[]): boolean => rules.some((other) => allowsUdp(other, port, name));
      const governed =
        direction === 'ingress'
          ? [template]
          : rule.subjects.flatMap((subject) => context.templatesOf(subject));
      return governed.some((one) => !allows(rulesOf(context.cluster.stackOf({ template: one }, direction))));
    };
    if (!declared.some(isClosed)) return [];
    const message = `allows TCP ${port}, but no rule allows UDP ${port}, which a destination pod declares; add it with protocol: UDP`;
    return [{ code: 'udp-allowed-as-tcp', object: rule.policy, path: portsPath(rule), message }];
  });
}

/** Whether a rule allows a UDP port to any peer, by its number or by its name. */
function allowsUdp({ action, ports, portNames }: Rule, port: number, name: string): boolean {
  if (action !== 'allow') return false;
  if (intersectPorts(ports, portRange('UDP', port, port)).length > 0) return true;
  return portNames.some((one) => one.name === name && (one.protocol ?? 'UDP') === 'UDP');
}
