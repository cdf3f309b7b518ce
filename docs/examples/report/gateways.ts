import {
  compileRoutes,
  objectKey,
  type ReadOptions,
  type Resources,
  type RouteTableEntry,
  recoverListeners,
  resolveListeners,
} from 'kube-primitives';
import { routingOptions } from '../shared/cluster.js';

/** The specification's verdicts, and those of `keep-serving` where stored status says who was serving. */
export function listeners(resources: Resources, options: ReadOptions): string[] {
  const kept = resolveListeners(resources, {
    ...options,
    strategy: 'keep-serving',
    previous: recoverListeners(resources, options),
  });
  const survivors = new Set(
    kept.filter(({ accepted }) => accepted).map(({ owner, name }) => `${owner} ${name}`),
  );
  return resolveListeners(resources, options).flatMap(
    ({ owner, name, protocol, port, hostname, accepted, message }) => {
      const listener = `${owner} ${name} (${[protocol, port, hostname].filter(Boolean).join(' ')})`;
      const serves = survivors.has(`${owner} ${name}`);
      const verdict = accepted ? 'serves' : 'refused';
      const otherwise =
        serves === accepted ? '' : `; under keep-serving ${serves ? 'it serves' : 'it is refused'}`;
      return [`${listener}: ${verdict}${otherwise}`, ...(message ? [`  ${message}`] : [])];
    },
  );
}

/** Each listener's matches, in the order in which a request tries them. */
export function routes(resources: Resources, options: ReadOptions): string[] {
  const rows = compileRoutes(resources, { ...options, ...routingOptions(resources) }).table();
  const attached = new Set(rows.flatMap(({ entries }) => entries.map(({ route }) => route)));
  const others = (resources.routes ?? [])
    .map((route) => objectKey(route))
    .filter((key) => !attached.has(key));
  return [
    ...rows
      .filter(({ entries }) => entries.length > 0)
      .flatMap(({ listener: { owner, name, protocol, port }, serving, entries }) => [
        `${owner} ${name} (${protocol} ${port})${serving ? '' : ', which cannot serve'}`,
        ...entries.map(
          (entry) => `  ${matchOf(entry)} -> ${targetOf(entry)}, by ${entry.route} spec.rules[${entry.rule}]`,
        ),
      ]),
    ...others.map((key) => `${key} is attached to no listener in these manifests`),
  ];
}

function matchOf({ hostname = 'any host', when }: RouteTableEntry): string {
  const { path, method, headers = [], queryParams = [] } = when;
  const verb = typeof method === 'object' ? `${method.service ?? '*'}/${method.method ?? '*'}` : method;
  const values = [
    ...headers.map(({ name, value }) => `${name}: ${value}`),
    ...queryParams.map(({ name, value }) => `?${name}=${value}`),
  ];
  return [hostname, verb, path && `${path.type} ${path.value}`, ...values].filter(Boolean).join(', ');
}

function targetOf({ failure, filters, backends }: RouteTableEntry): string {
  const targets = backends.map(({ backend, port, share, failure: cause }) => {
    const target = cause ? `an error (${cause})` : [backend, port].filter(Boolean).join(':');
    return share < 1 ? `${Math.round(share * 100)}% ${target}` : target;
  });
  const steps = [...filters.map(({ type }) => type), targets.join(' and ')].filter(Boolean);
  return steps.join(', then ') || `an error (${failure ?? 'no backend'})`;
}
