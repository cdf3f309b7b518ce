// A set in words, for the cells of a Markdown table. Long lists are cut short, and say how many more they
// have.
import { append } from '../../../internal/data/collections.js';
import { shorten } from '../../../internal/data/describe.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import { type AddressSet, FAMILIES, onlyFamily } from '../../../ip/internal.js';
import { makeSelector, type ParsedSelector } from '../../../labels/internal.js';
import { PROTOCOLS } from '../../model/port-set.js';
import { printPorts } from '../../print/format-ports.js';
import { printAddresses, printSome } from '../../print/print-peer.js';
import { printCode } from '../../print/table.js';
import { WHOLE_FAMILY } from '../search/address-line.js';
import { ENDS, type End } from '../space/conditions.js';
import type { EndInput, LabelPattern, SetInput } from './read-set.js';

const MOST_ITEMS = 8;
/** For the exceptions of an exception. */
const MOST_INNER_ITEMS = 4;
const DEEPEST_EXCEPTION = 3;
const LONGEST_TEXT = 400;

const FAMILY_NAMES = { ipv4: 'IPv4', ipv6: 'IPv6' };

export function printEnds(set: SetInput, end: End): string {
  const text = set[end] ? printUnion(set[end], undefined, '<br>or ') : 'anywhere';
  return end === 'to' && set.sameNamespaceLabels
    ? `${text}, ${printSameLabels(set.sameNamespaceLabels)}`
    : text;
}

export function printPortsOf({ ports: given }: SetInput): string {
  if (given === undefined) return 'all ports';
  const { ports, portNames } = given;
  const names = [...new Set(portNames.map(({ name }) => name))].map((name) => {
    const protocols = PROTOCOLS.filter((protocol) =>
      portNames.some((one) => one.name === name && one.protocol === protocol),
    );
    return `${protocols.length < PROTOCOLS.length ? `${protocols.join(' or ')} ` : ''}port named ${printCode(name)}`;
  });
  const numbers = ports.length > 0 ? [shorten(printPorts(ports).replaceAll(';', ' and'), LONGEST_TEXT)] : [];
  return printList([...numbers, ...names], MOST_ITEMS, ' and ', String);
}

export function printExceptions(row: SetInput): string {
  const bullet = row.except.length > 1 ? '• ' : '';
  return printList(row.except, MOST_ITEMS, '<br>', (one) => bullet + printException(one, row, 1));
}

/** Text as code, which cannot become a link or a mention. */
export function printText(text: string): string {
  return /^[\w.[\]]{1,100}$/.test(text) ? `\`${text}\`` : printCode(shorten(text, LONGEST_TEXT));
}

function printException(set: SetInput, outer: SetInput, depth: number): string {
  const parts = [
    ...(set.ports ? [printPortsOf(set)] : []),
    ...ENDS.flatMap((end) => (set[end] ? [`${end} ${printUnion(set[end], outer[end], ', or ')}`] : [])),
    ...(set.sameNamespaceLabels ? [printSameLabels(set.sameNamespaceLabels)] : []),
  ];
  const text = parts.join(' ') || 'everything';
  if (set.except.length === 0) return text;
  if (depth === DEEPEST_EXCEPTION) return `${text} (with exceptions that are left out: ${set.except.length})`;
  const around = { ...set, from: set.from ?? outer.from, to: set.to ?? outer.to };
  const inner = printList(set.except, MOST_INNER_ITEMS, '; nor ', (one) =>
    printException(one, around, depth + 1),
  );
  return `${text} (but not ${inner})`;
}

function printSameLabels(keys: readonly string[]): string {
  return keys.includes(NAMESPACE_NAME_LABEL)
    ? 'where both ends are in one namespace'
    : `where both namespaces have the same ${printCodes(keys)}`;
}

/** `outer` is the same end of the set from which these are an exception. */
function printUnion(
  ends: readonly EndInput[],
  outer: readonly EndInput[] | undefined,
  separator: string,
): string {
  const [sole, second] = outer ?? [];
  const phrases = ends.map((end) => (sole && !second && phraseWithin(end, sole)) || phraseOf(end));
  // "pods with a in x, or pods with b in x" is shorter as "pods with a or b in x".
  const alike = new Map<string, Phrase[]>();
  for (const phrase of phrases) append(alike, `${phrase.before}\n${phrase.after}`, phrase);
  return printList([...alike.values()], MOST_ITEMS, separator, (same) => {
    const { before, after } = same[0] as Phrase;
    return (
      before + printList([...new Set(same.map(({ varying }) => varying))], MOST_ITEMS, ' or ', String) + after
    );
  });
}

/** The words for an end, around the part in which the ends of a list most often differ. */
interface Phrase {
  readonly before: string;
  readonly varying: string;
  readonly after: string;
}

function phraseOf(end: EndInput): Phrase {
  if (!isPods(end)) return { before: printOtherEnd(end), varying: '', after: '' };
  const tests = printPodTests(end);
  const at = end.cidrs ? ` at ${printCidrs(end.cidrs)}` : '';
  const namespaces = printNamespaces(end);
  if (tests !== '') return { before: 'pods with ', varying: tests, after: ` in ${namespaces}${at}` };
  return end.namespace !== undefined && namespaces === printText(end.namespace)
    ? { before: 'all pods in ', varying: namespaces, after: at }
    : { before: `all pods in ${namespaces}${at}`, varying: '', after: '' };
}

/** Pods that the row's own selector does not rule out, since a pod or a namespace can have more labels. */
function phraseWithin(end: EndInput, outer: EndInput): Phrase | undefined {
  if (!isPods(end) || !isPods(outer) || end.cidrs) return undefined;
  const tests = printPodTests(end);
  const namespaces = printNamespaces(end);
  if (
    tests !== '' &&
    (namespaces === printNamespaces(outer) || namespaces === printNamespaces({ at: end.at }))
  ) {
    return {
      before: `those that ${printPodTests(outer) === '' ? '' : 'also '}have `,
      varying: tests,
      after: '',
    };
  }
  const isByLabels = end.namespace === undefined && !end.namespaces?.text.includes(NAMESPACE_NAME_LABEL);
  const labels = printLabels(end.namespaces, end.namespaceLabelPatterns).join(' and ');
  return tests === '' && isByLabels && labels !== ''
    ? { before: 'those whose namespace has ', varying: labels, after: '' }
    : undefined;
}

function isPods(end: EndInput): boolean {
  const { namespace, namespaces, pods, outside, serviceAccounts, podLabelPatterns, namespaceLabelPatterns } =
    end;
  const field =
    namespace ?? namespaces ?? pods ?? serviceAccounts ?? podLabelPatterns ?? namespaceLabelPatterns;
  return field !== undefined || outside === false;
}

function printOtherEnd({ name, cidrs, outside, hosts = [], hostPatterns = [], entities }: EndInput): string {
  if (name !== undefined) return printText(name);
  const what = entities ? `entity ${printCodes(entities)}` : printCodes([...hosts, ...hostPatterns]);
  if (what !== '') return cidrs ? `${what} at ${printCidrs(cidrs)}` : what;
  if (outside) return cidrs ? `outside the cluster at ${printCidrs(cidrs)}` : 'outside the cluster';
  return cidrs ? printCidrs(cidrs) : 'anywhere';
}

function printPodTests({ pods, podLabelPatterns, serviceAccounts }: EndInput): string {
  const accounts = serviceAccounts ? [`service account ${printCodes(serviceAccounts)}`] : [];
  return [...printLabels(pods, podLabelPatterns), ...accounts].join(' and ');
}

function printNamespaces({ namespace, namespaces, namespaceLabelPatterns }: EndInput): string {
  const requirements = namespaces?.requirements ?? [];
  const byName =
    namespace === undefined
      ? requirements.find(({ key, values }) => key === NAMESPACE_NAME_LABEL && values.length > 0)
      : undefined;
  const names = namespace === undefined ? (byName?.values ?? []) : [namespace];
  const tests = printLabels(
    makeSelector(requirements.filter((one) => one !== byName)),
    namespaceLabelPatterns,
  ).join(' and ');
  if (names.length > 0 && byName?.operator !== 'NotIn') {
    return tests === '' ? printCodes(names) : `${printCodes(names)} if it has ${tests}`;
  }
  const which = tests === '' ? 'any namespace' : `namespaces with ${tests}`;
  return names.length === 0 ? which : `${which} other than ${printCodes(names)}`;
}

function printLabels(selector: ParsedSelector | undefined, patterns: readonly LabelPattern[] = []): string[] {
  const like = patterns.length > 0 ? [printCodes(patterns.map(([key, pattern]) => `${key}=${pattern}`))] : [];
  return selector?.text ? [printText(selector.text), ...like] : like;
}

function printCidrs(cidrs: AddressSet): string {
  const parts = FAMILIES.flatMap((family) => {
    const text = printAddresses(onlyFamily(cidrs, family), MOST_ITEMS)
      .replace(/ (except .*)/, ' ($1)')
      .replace(/[\da-f.:]+\/\d+/g, (cidr) =>
        cidr === WHOLE_FAMILY[family] ? `any ${FAMILY_NAMES[family]} address` : `\`${cidr}\``,
      );
    return text === '' ? [] : [text];
  });
  return parts.join(' or ');
}

function printCodes(texts: readonly string[]): string {
  return printSome(texts.map(printText), MOST_ITEMS);
}

function printList<T>(
  items: readonly T[],
  most: number,
  separator: string,
  print: (item: T) => string,
): string {
  const shown = items.length > most + 1 ? items.slice(0, most) : items;
  const more = shown.length < items.length ? [`${items.length - shown.length} more`] : [];
  return [...shown.map(print), ...more].join(separator);
}
