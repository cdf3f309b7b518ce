import type { Fields } from '../../internal/data/values.js';
import type { IpBlock } from '../../internal/kube/policy-types.js';
import { validateIpBlock } from '../../ip/internal.js';
import { isOmitted } from '../kinds/kubernetes/read-shapes.js';
import { memoize } from '../print/memoize.js';
import { blocksOf, type WrittenPolicy, type WrittenRule } from './written-policies.js';

/** Notes empty lists that allow more than they seem to, and CIDRs that newer servers refuse. */
export function lintSpelling(policies: readonly WrittenPolicy[]): void {
  // YAML aliases can repeat one block a million times.
  const sloppyCidrsOf = memoize((block: Fields) =>
    validateIpBlock(block as unknown as IpBlock, { strict: true }),
  );
  for (const { spec, at, rules } of policies) {
    if (spec.egress !== undefined && isOmitted(spec.egress) && isOmitted(spec.policyTypes)) {
      const message =
        'is empty and there are no policyTypes, so egress stays open; to deny it, add policyTypes: [Ingress, Egress]';
      at.in('egress').note('egress-not-isolated', message);
    }
    for (const rule of rules) {
      if (rule.read) lintEmptyLists(rule);
      for (const { block, at: inBlock } of blocksOf(rule)) {
        for (const { code, path, message } of sloppyCidrsOf(block)) {
          const [, index] = /^except\[(\d+)\]$/.exec(path) ?? [];
          const inCidr = index === undefined ? inBlock.in('cidr') : inBlock.in('except').in(Number(index));
          inCidr.note(code, `${message}, since Kubernetes 1.36 and later refuse it`);
        }
      }
    }
  }
}

function lintEmptyLists({ direction, peers, ports, at }: WrittenRule): void {
  const note = (field: string, everything: string): void => {
    at.in(field).note(
      'empty-list',
      `is empty, so the rule allows ${everything}; list what to allow, or remove the rule to allow nothing`,
    );
  };
  // `to: []` beside ports is a common way to write "these ports, anywhere".
  if (peers?.length === 0 && direction === 'ingress') note('from', 'every source');
  else if (peers?.length === 0 && !ports?.length) note('to', 'every destination');
  if (ports?.length === 0) note('ports', 'every port');
}
