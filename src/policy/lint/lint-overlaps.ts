// NetworkPolicies only add up, so one rule can undo what another leaves out.

import { lazy } from '../../internal/data/lazy.js';
import { AddressSet, type NumericRange, uniteSets } from '../../ip/internal.js';
import { allRangesOf } from '../cluster/range-index.js';
import { DIRECTIONS, type Rule } from '../model/policy.js';
import { intersectPorts, subtractPorts } from '../model/port-set.js';
import { overlap } from '../model/ranges.js';
import { coversSelections } from '../model/selector-logic.js';
import { memoize } from '../print/memoize.js';
import { printSome } from '../print/print-peer.js';
import { AllowedBlocks, type Block } from './allowed-blocks.js';
import { coversPortName, SubjectIndex } from './covering.js';
import { blocksOf, type WrittenPolicy, type WrittenRule } from './written-policies.js';

/** Notes each rule that allows everything to all the pods of a stricter policy. */
export function lintVoidedPolicies(policies: readonly WrittenPolicy[]): void {
  for (const direction of DIRECTIONS) {
    const opensAll = (rule: WrittenRule): boolean =>
      rule.direction === direction && rule.read !== undefined && !rule.peers?.length && !rule.ports?.length;
    const open = policies.filter(({ rules }) => rules.some(opensAll));
    if (open.length === 0) continue;
    const bySubject = new SubjectIndex(
      open,
      ({ policy }) => policy.subjects,
      (alike) => ({ alike, voided: [] as string[] }),
    );
    const groups = new Set<{ alike: WrittenPolicy[]; voided: string[] }>();
    for (const { policy, rules } of policies) {
      if (!policy.isolators.some((one) => one.direction === direction) || rules.some(opensAll)) continue;
      for (const group of policy.subjects
        .slice(0, 1)
        .flatMap((subject) => bySubject.candidatesFor(subject))) {
        if (!coversSelections(group.alike[0]?.policy.subjects ?? [], policy.subjects)) continue;
        groups.add(group);
        group.voided.push(policy.key);
      }
    }
    for (const { alike, voided } of groups) {
      const verb = voided.length === 1 ? 'restricts' : 'restrict';
      const message = `allows all ${direction}, and policies add up, so ${printSome(voided)} ${verb} no ${direction}; remove this rule, or select fewer pods`;
      for (const { rules } of alike)
        for (const { at } of rules.filter(opensAll)) at.note('voids-policy', message);
    }
  }
}

/** Of the blocks that overlap an `except`, only this many are tried for each subject. */
const MOST_BLOCKS = 256;
/** These are tried first, since one block is mostly enough to reopen it. */
const FIRST_BLOCKS = 8;

/** Notes each `except` entry that other blocks allow whole, for all the policy's pods and all the rule's ports. */
export function lintReopenedExcepts(policies: readonly WrittenPolicy[]): void {
  for (const direction of DIRECTIONS) {
    const rules = policies.flatMap((policy) => policy.rules).filter((rule) => rule.direction === direction);
    const bySubject = lazy(() => indexBlocks(rules.flatMap(({ read }) => read ?? [])));
    for (const written of rules) {
      const { read: rule } = written;
      if (rule === undefined) continue;
      const indexes = lazy(() =>
        rule.subjects.slice(0, 1).flatMap((subject) => bySubject().candidatesFor(subject)),
      );
      // YAML aliases can repeat one entry a million times.
      const messageFor = memoize((cidr: string) => {
        const except = AddressSet.fromIpBlocks({ cidr });
        const mayBeAllowed = (end: NumericRange): boolean =>
          indexes().some((index) => index.mayContain(end, rule.ports));
        if (!endsOf(except).every(mayBeAllowed)) return '';
        const explain = (most: number): string =>
          explainReopening(
            rule,
            except,
            indexes().flatMap((index) => index.overlapping(except, most)),
          );
        return explain(FIRST_BLOCKS) || explain(MOST_BLOCKS);
      });
      for (const { block, at } of blocksOf(written)) {
        for (const [index, cidr] of (Array.isArray(block.except) ? block.except : []).entries()) {
          const message = messageFor(cidr);
          if (message) at.in('except').in(index).note('reopened-except', message);
        }
      }
    }
  }
}

function indexBlocks(rules: readonly Rule[]): SubjectIndex<Rule, AllowedBlocks> {
  return new SubjectIndex(
    rules.filter(({ peers }) => peers.some(({ type }) => type === 'ipBlock')),
    ({ subjects }) => subjects,
    (alike) => new AllowedBlocks(alike),
  );
}

/** The first and the last address of each range of a set. Each is a range of one address. */
function endsOf(set: AddressSet): NumericRange[] {
  return allRangesOf(set).flatMap((range) => [
    { ...range, last: range.first },
    { ...range, first: range.last },
  ]);
}

/** The message, if the candidates allow all of `except` on each port of the rule. Otherwise `""`. */
function explainReopening(rule: Rule, except: AddressSet, candidates: readonly Block[]): string {
  const sharesPort = (other: Rule): boolean =>
    overlap(other.ports, rule.ports) || rule.portNames.some((name) => coversPortName(other, name));
  const blocks = [...new Set(candidates)].filter(
    (block) => sharesPort(block.rule) && coversSelections(block.rule.subjects, rule.subjects),
  );
  const used = new Set<Rule>();
  const allowWhole = (allowing: readonly Block[]): boolean => {
    const whole = allowing.find(({ addresses }) => addresses.contains(except));
    for (const block of whole ? [whole] : allowing) used.add(block.rule);
    return whole !== undefined || uniteSets(allowing.map(({ addresses }) => addresses)).contains(except);
  };
  // Each block's rule has all of such a piece of the ports, or none of it.
  let pieces = rule.ports.length > 0 ? [rule.ports] : [];
  for (const { ports } of new Set(blocks.map((block) => block.rule))) {
    pieces = pieces
      .flatMap((piece) => [intersectPorts(piece, ports), subtractPorts(piece, ports)])
      .filter(({ length }) => length > 0);
  }
  const isReopened =
    pieces.every((piece) =>
      allowWhole(blocks.filter((block) => intersectPorts(piece, block.rule.ports).length > 0)),
    ) &&
    rule.portNames.every((name) => allowWhole(blocks.filter((block) => coversPortName(block.rule, name))));
  if (!isReopened) return '';
  const names = [...used].map(({ policy, path }) => (policy === rule.policy ? path : `${policy} ${path}`));
  return `has no effect, since an except narrows only its own block, and other blocks allow all of it, in ${printSome(names.sort())}; narrow those too, or remove this entry`;
}
