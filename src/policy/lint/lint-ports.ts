import { quote } from '../../internal/data/describe.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { PortName, Rule } from '../model/policy.js';
import { PROTOCOLS } from '../model/port-set.js';
import { intersectRanges, overlap, subtractRanges } from '../model/ranges.js';
import type { Protocol } from '../model/types.js';
import type { LintContext } from './lint-context.js';
import { destinationsOf, listedPortsOf, portsPath } from './rule-ports.js';

/** Port names that resolve nowhere, and UDP ports that are allowed only as TCP. */
export function lintPorts(context: LintContext): InputProblem[] {
  return context.rules.flatMap((rule) =>
    rule.portNames
      .flatMap((name) => lintPortName(context, rule, name) ?? [])
      .concat(lintUdpNumbers(context, rule)),
  );
}

/** Whether the resources have all the pods of a selection, and the manifest of each. */
function knowsPortsOf(context: LintContext, selection: PodSelection): boolean {
  const pods = context.podsOf(selection);
  return context.knowsAllOf(selection) && pods.length > 0 && !overlap(pods, context.implied);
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
  const isDeclared = (one: Protocol): boolean =>
    destinations.some((selection) =>
      overlap(context.podsOf(selection), context.declaredPorts.named(name, one)),
    );
  const protocols = new Set(PROTOCOLS.filter(isDeclared));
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
  if (!destinations.every((one) => knowsPortsOf(context, one))) return undefined;
  const other = protocols.size > 0 ? `, only for ${[...protocols].sort().join(' and ')}` : '';
  const wanted = protocol ? `${protocol} port` : 'port';
  return finding(
    'unresolved-port-name',
    `no destination pod has a ${wanted} named ${quote(name)}${other}, so this matches nothing; name the container's port, or write its number`,
  );
}

/** A rule that names a TCP port which its destination declares as UDP, if no rule allows that. */
function lintUdpNumbers(context: LintContext, rule: Rule): InputProblem[] {
  const { direction, tier, action } = rule;
  // An admin rule does not isolate, so what it leaves out may well be open.
  if (tier.stage !== 'namespace' || action !== 'allow') return [];
  const isClosed = (port: number): boolean =>
    [...context.declaredPorts.numbered('UDP', port)].some(([name, declaring]) =>
      destinationsOf(rule).some((selection) => {
        const destinations = intersectRanges(context.podsOf(selection), declaring);
        if (destinations.length === 0) return false;
        const governed = direction === 'ingress' ? destinations : context.subjectsOf(rule);
        const allowing = context.allowingRules(direction).podsAllowing({ name, protocol: 'UDP', port });
        return subtractRanges(governed, allowing).length > 0;
      }),
    );
  return listedPortsOf(rule).flatMap(({ protocol, port }) => {
    if (protocol !== 'TCP' || !isClosed(port)) return [];
    const message = `allows TCP ${port}, but no rule allows UDP ${port}, which a destination pod declares; add it with protocol: UDP`;
    return [{ code: 'udp-allowed-as-tcp', object: rule.policy, path: portsPath(rule), message }];
  });
}
