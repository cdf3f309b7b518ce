// Writes terms as the `ConnectionSet`s that users read, and that `sets/` reads back with the same meaning.
import { append } from '../../../internal/data/collections.js';
import { LAST_PORT } from '../../../internal/kube/network.js';
import { PORT_NAME } from '../../model/pod-ports.js';
import type { RulePorts } from '../../model/policy.js';
import {
  ALL_PORTS,
  intersectPorts,
  PROTOCOLS,
  samePorts,
  subtractPorts,
  toPortRanges,
} from '../../model/port-set.js';
import type { ConnectionSet, EndpointSet, PortFilter } from '../sets/types.js';
import { all, type ConnectionCondition, ENDS, type End } from '../space/conditions.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import type { SetOutline } from './simplify.js';
import { type Term, termsOf, topicOf } from './terms.js';
import { EndWriter } from './write-end.js';

export class SetWriter {
  private readonly ends: EndWriter;

  constructor(
    private readonly space: Space,
    private readonly prover: Prover,
  ) {
    this.ends = new EndWriter(space);
  }

  /** Each term must have a connection: one that has none may have no valid spelling. */
  write({ terms, except }: SetOutline): ConnectionSet[] {
    const exceptions = mergeSets(except.flatMap((outline) => this.write(outline)));
    return mergeSets(terms.map((term) => this.writeTerm(term))).map((set) => withExceptions(set, exceptions));
  }

  private writeTerm(term: Term): ConnectionSet {
    const about = (topic: string): ConnectionCondition[] => term.filter((part) => topicOf(part) === topic);
    const unsaid = about('both').filter(({ type }) => type !== 'sameLabel');
    const [from, to] = ENDS.map((end) => this.ends.write(about(end), unsaid));
    const ports = writePorts(about('ports'), unsaid);
    const keys = term.flatMap((part) => (part.type === 'sameLabel' ? [part.key] : []));
    const set = {
      ...(from !== undefined && { from }),
      ...(to !== undefined && { to }),
      ...(ports && { ports }),
      ...(keys.length > 0 && { sameNamespaceLabels: keys }),
    };
    const said = term.filter((part) => !unsaid.includes(part));
    const overlaps = (other: Term): boolean =>
      this.prover.isPossible([this.space.formulaOf(all([...other, ...said]))]);
    const exceptions = unsaid.flatMap((part) =>
      part.type === 'not'
        ? termsOf(part.part)
            .filter(overlaps)
            .map((other) => this.writeTerm(other))
        : [{ except: [this.writeTerm([part])] }],
    );
    return withExceptions(set, mergeSets(exceptions));
  }
}

function withExceptions(set: ConnectionSet, exceptions: readonly ConnectionSet[]): ConnectionSet {
  return exceptions.length === 0 ? set : { ...set, except: [...(set.except ?? []), ...exceptions] };
}

/** Joins the sets that differ in one end only. */
function mergeSets(sets: readonly ConnectionSet[]): readonly ConnectionSet[] {
  return sets.length < 2 ? sets : mergeOn('to', mergeOn('from', sets));
}

function mergeOn(end: End, sets: readonly ConnectionSet[]): ConnectionSet[] {
  const alike = new Map<string, ConnectionSet[]>();
  for (const set of sets) append(alike, JSON.stringify({ ...set, [end]: set[end] !== undefined }), set);
  return [...alike.values()].map((same) => {
    const ends: EndpointSet[] = same.flatMap((set) => set[end] ?? []);
    return same.length === 1 || ends.length === 0 ? (same[0] as ConnectionSet) : { ...same[0], [end]: ends };
  });
}

/** Numbers combine freely. With names, `ports` can say only one fact, and the others go to `unsaid`. */
function writePorts(
  parts: readonly ConnectionCondition[],
  unsaid: ConnectionCondition[],
): PortFilter[] | undefined {
  const named = parts.find(
    (part): part is ConnectionCondition & RulePorts => part.type === 'ports' && part.portNames.length > 0,
  );
  let numbers = named?.ports ?? ALL_PORTS;
  for (const part of parts) {
    const fact = part.type === 'not' ? part.part : part;
    if (part === named || (part.type === 'ports' && samePorts(part.ports, ALL_PORTS))) continue;
    if (named || fact.type !== 'ports' || fact.portNames.length > 0) unsaid.push(part);
    else numbers = (part === fact ? intersectPorts : subtractPorts)(numbers, fact.ports);
  }
  if (samePorts(numbers, ALL_PORTS)) return undefined;
  const ranges = toPortRanges(numbers);
  return PROTOCOLS.flatMap((protocol): PortFilter[] => [
    ...ranges[protocol].map(([port, endPort]) => {
      if (port === 1 && endPort === LAST_PORT) return { protocol };
      return port === endPort ? { protocol, port } : { protocol, port, endPort };
    }),
    ...(named?.portNames ?? [])
      .filter((one) => (one.protocol ?? protocol) === protocol && PORT_NAME.accepts(one.name))
      .map(({ name }) => ({ protocol, port: name })),
  ]);
}
