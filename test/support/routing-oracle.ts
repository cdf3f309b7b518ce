// Where a request goes, by a look at every listener, route, hostname and match. It shares no code with `src`,
// and takes only the attachments from it, which have an oracle of their own.

const covers = (pattern: string | undefined, host: string) =>
  pattern === undefined || pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));

const specificity = (hostname?: string) =>
  hostname === undefined ? 0 : hostname.startsWith('*') ? hostname.length : 1000;

const isGrpc = (request: any) => request.headers['content-type']?.startsWith('application/grpc') ?? false;

/** `rows` are those of `attachRoutes` or of `table()`. Gives the row that takes the request, or how it fails. */
export function chooseListener(rows: readonly any[], request: any): { row?: any; failure?: string | number } {
  const isUdp = (protocol: string) => protocol === 'UDP';
  const onPort = rows.filter(
    ({ listener }) =>
      listener.accepted &&
      listener.port === request.port &&
      isUdp(listener.protocol) === isUdp(request.protocol),
  );
  const mostSpecific = (host: string) =>
    onPort
      .filter(({ listener }) => covers(listener.hostname, host))
      .sort((a, b) => specificity(b.listener.hostname) - specificity(a.listener.hostname))[0];
  if (onPort.length === 0) return { failure: 'reject' };
  const row = mostSpecific(request.sni ?? request.host);
  if (row === undefined) return { failure: request.protocol === 'HTTP' ? 404 : 'reject' };
  if (!row.serving) return { row, failure: 'reject' };
  const byHost = mostSpecific(request.host);
  return row.listener.protocol === 'HTTPS' && byHost !== row ? { row, failure: byHost ? 421 : 404 } : { row };
}

export const hostOn = ({ listener }: any, request: any) =>
  listener.protocol === 'TLS' ? (request.sni ?? request.host) : request.host;

const firstOfEachName = (headers: any[] = []) =>
  headers.filter(
    ({ name }, index) =>
      !headers.slice(0, index).some((other) => other.name.toLowerCase() === name.toLowerCase()),
  );

const equals = (type: string | undefined, wanted: string, actual: string | null | undefined) =>
  typeof actual === 'string' &&
  (type === 'RegularExpression' ? new RegExp(`^(?:${wanted})$`).test(actual) : wanted === actual);

export function entryFits({ route, hostname, when }: any, host: string, request: any): boolean {
  if (!covers(hostname, host)) return false;
  const [path, query] = request.path.split('?');
  if (
    !firstOfEachName(when.headers).every(({ type, name, value }) =>
      equals(type, value, request.headers[name.toLowerCase()]),
    )
  )
    return false;
  if (route.startsWith('GRPCRoute')) {
    const [, service, method, more] = path.split('/');
    const isCall = service && method && more === undefined;
    const part = (wanted: string | undefined, actual: string) =>
      wanted === undefined || (isCall && equals(when.method.type, wanted, actual));
    return isGrpc(request) && part(when.method?.service, service) && part(when.method?.method, method);
  }
  if (!route.startsWith('HTTPRoute')) return true;
  const { type = 'PathPrefix', value = '/' } = when.path ?? {};
  const segments = value.replace(/\/$/, '').split('/');
  const pathFits =
    type === 'PathPrefix'
      ? segments.every((segment: string, index: number) => path.split('/')[index] === segment)
      : equals(type, value, path);
  const params = new URLSearchParams(query);
  return (
    pathFits &&
    (when.method ?? request.method) === request.method &&
    (when.queryParams ?? []).every(({ type, name, value }: any) => equals(type, value, params.get(name)))
  );
}

/** Every match of a row of `attachRoutes` under each of its hostnames, in order of precedence. */
export function listEntries(row: any, routesByKey: Map<string, any>): any[] {
  const entries = row.routes.flatMap(({ route, hostnames }: any) => {
    const { metadata, spec } = routesByKey.get(route);
    return (hostnames.length > 0 ? hostnames : [undefined]).flatMap((hostname: string) =>
      spec.rules.flatMap(({ matches, backendRefs }: any, rule: number) => {
        if (matches?.some(({ path }: any) => path?.value === '(')) return [];
        return (matches?.length ? matches : [{}]).map((when: any, match: number) => {
          const order = [
            ...[specificity(hostname), ...rank(route, when)].map((n) => -n),
            metadata.creationTimestamp,
            `${metadata.namespace}/${metadata.name}`,
            route,
            rule,
            match,
          ];
          return { hostname, route, rule, match, when, backendRefs, order };
        });
      }),
    );
  });
  return entries.sort((a: any, b: any) => {
    const index = a.order.findIndex((value: unknown, position: number) => value !== b.order[position]);
    return index < 0 ? 0 : a.order[index] < b.order[index] ? -1 : 1;
  });
}

function rank(route: string, when: any): number[] {
  const headers = firstOfEachName(when.headers).length;
  if (route.startsWith('GRPCRoute'))
    return [1, when.method?.service?.length ?? 0, when.method?.method?.length ?? 0, headers, 0, 0];
  const { type = 'PathPrefix', value = '/' } = when.path ?? {};
  const { length } = type === 'PathPrefix' ? value.replace(/\/$/, '') : value;
  return [
    0,
    ['PathPrefix', 'RegularExpression', 'Exact'].indexOf(type),
    length,
    when.method ? 1 : 0,
    headers,
    when.queryParams?.length ?? 0,
  ];
}

/** `[backend or failure, share]` for each outcome of an entry, where only the Services `existing` exist. */
export function naiveShares(
  { route, backendRefs = [] }: any,
  existing: string[],
): [string | number, number][] {
  const failure = /^(HTTP|GRPC)/.test(route) ? 500 : 'reject';
  const total = backendRefs.reduce((sum: number, { weight = 1 }: any) => sum + weight, 0);
  if (total === 0) return [[failure, 1]];
  return backendRefs
    .filter(({ weight }: any) => weight !== 0)
    .map(({ name, weight = 1 }: any) => [
      existing.includes(name) ? `Service/infra/${name}` : failure,
      weight / total,
    ]);
}
