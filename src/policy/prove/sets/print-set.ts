// A set in words, for the cells of a Markdown table. Long lists are cut short, and say how many more they have.
import { shorten } from '../../../internal/data/describe.js';
import { NAMESPACE_NAME_LABEL } from '../../../internal/read/label-list.js';
import type { AddressSet } from '../../../ip/internal.js';
import { makeSelector, type Selector } from '../../../labels/internal.js';
import { PROTOCOLS } from '../../model/port-set.js';
import { printPorts } from '../../print/format-ports.js';
import { printAddresses, printSome } from '../../print/print-peer.js';
import { printCode } from '../../print/table.js';
import { ENDS, type End } from '../space/conditions.js';
import type { EndInput, LabelPattern, SetInput } from './read-set.js';

const MOST_ITEMS = 8;
/** For the exceptions of an exception. */
const MOST_INNER_ITEMS = 4;
const LONGEST_TEXT = 400;

export function printEnds(set: SetInput, end: End): string {
  const text = set[end] ? printUnion(set[end], MOST_ITEMS, '<br>or ') : 'anywhere';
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
  const numbers = ports.length > 0 ? [shorten(printPorts(ports), LONGEST_TEXT)] : [];
  return printList([...numbers, ...names], MOST_ITEMS, '; ', String);
}

export function printExceptions({ except }: SetInput): string {
  return printList(
    except,
    MOST_ITEMS,
    '<br>',
    (one) => `${except.length > 1 ? '• ' : ''}${printException(one, 1)}`,
  );
}

function printException(set: SetInput, depth: number): string {
  const most = depth === 1 ? MOST_ITEMS : MOST_INNER_ITEMS;
  const parts = [
    ...ENDS.flatMap((end) => (set[end] ? [`${end} ${printUnion(set[end], most, ' or ')}`] : [])),
    ...(set.sameNamespaceLabels ? [printSameLabels(set.sameNamespaceLabels)] : []),
    ...(set.ports ? [`on ${printPortsOf(set)}`] : []),
  ];
  const text = parts.join(' ') || 'everything';
  if (set.except.length === 0) return text;
  if (depth === 3) return `${text} (with ${set.except.length} more exceptions)`;
  return `${text} (unless ${printList(set.except, MOST_INNER_ITEMS, '; or ', (one) => printException(one, depth + 1))})`;
}

function printSameLabels(keys: readonly string[]): string {
  return keys.includes(NAMESPACE_NAME_LABEL)
    ? 'within one namespace'
    : `between namespaces with the same ${printCodes(keys)}`;
}

function printUnion(ends: readonly EndInput[], most: number, separator: string): string {
  return printList(ends, most, separator, printEnd);
}

function printEnd(end: EndInput): string {
  const { name, cidrs, outside, hosts, hostPatterns, entities } = end;
  if (name !== undefined) return printText(name);
  const names = [...(hosts ?? []), ...(hostPatterns ?? [])];
  const what =
    printPods(end) ??
    (entities ? `entity ${printCodes(entities)}` : names.length > 0 ? printCodes(names) : undefined);
  if (what !== undefined) return cidrs ? `${what} at ${printCidrs(cidrs)}` : what;
  if (outside) return cidrs ? `outside addresses in ${printCidrs(cidrs)}` : 'outside addresses';
  return cidrs ? printCidrs(cidrs) : 'anywhere';
}

/** `undefined` if no field is about pods. */
function printPods(end: EndInput): string | undefined {
  const { namespace, namespaces, pods, outside, serviceAccounts, podLabelPatterns, namespaceLabelPatterns } =
    end;
  const isPods =
    namespace ?? namespaces ?? pods ?? serviceAccounts ?? podLabelPatterns ?? namespaceLabelPatterns;
  if (isPods === undefined && outside !== false) return undefined;
  const tests = [
    ...printLabels(pods, podLabelPatterns),
    ...(serviceAccounts ? [`service account ${printCodes(serviceAccounts)}`] : []),
  ];
  return `${tests.length === 0 ? 'all pods' : `pods with ${tests.join(' and ')}`} in ${printNamespaces(end)}`;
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

function printLabels(selector: Selector | undefined, patterns: readonly LabelPattern[] = []): string[] {
  const like = patterns.length > 0 ? [printCodes(patterns.map(([key, pattern]) => `${key}=${pattern}`))] : [];
  return selector?.text ? [printText(selector.text), ...like] : like;
}

function printCidrs(cidrs: AddressSet): string {
  return printAddresses(cidrs, MOST_ITEMS).replace(/[\da-f.:]+\/\d+/g, '`$&`');
}

function printCodes(texts: readonly string[]): string {
  return printSome(texts.map(printText), MOST_ITEMS);
}

function printText(text: string): string {
  return printCode(shorten(text, LONGEST_TEXT));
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
