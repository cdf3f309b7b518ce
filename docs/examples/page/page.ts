// npx esbuild page.ts --bundle --minify --outfile=page.js, then open index.html.
import {
  compileRoutes,
  connectionsToMermaid,
  lintPolicies,
  lintRoutes,
  objectKey,
  type PolicyModel,
  type RouteModel,
  resolveListeners,
} from 'kube-primitives';
import mermaid from 'mermaid';
import {
  choosePlugin,
  collect,
  compile,
  parseEndpoint,
  parsePort,
  routingOptions,
} from '../shared/cluster.js';
import { Manifests } from '../shared/manifests.js';
import { SAMPLE } from './sample.js';

const MOST_ITEMS = 1000;
const MOST_CONNECTIONS = 200_000;

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const input = byId<HTMLTextAreaElement>('manifests');
const form = document.forms[0] as HTMLFormElement;
const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
let files: { name: string; bytes: Uint8Array | undefined }[] = [];
let models: { policies: PolicyModel; routes: RouteModel } | undefined;
let edits = 0;

mermaid.initialize({ startOnLoad: false, securityLevel: 'strict' });
input.value = SAMPLE;
input.addEventListener('input', () => updateSoon());
form.addEventListener('input', ask);
form.addEventListener('submit', (event) => event.preventDefault());
byId('clear').addEventListener('click', () => takeFiles([]));
byId('picker').addEventListener('change', () =>
  takeFiles([...(byId<HTMLInputElement>('picker').files ?? [])]),
);
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFiles([...event.dataTransfer.files]);
});
updateSoon(0);

/** The files take the place of whatever was there. A folder cannot be read, and is named as such. */
async function takeFiles(given: readonly File[]): Promise<void> {
  const read = (file: File) => file.arrayBuffer().then((bytes) => new Uint8Array(bytes));
  const results = await Promise.all(given.map((file) => read(file).catch(() => undefined)));
  files = given.map(({ name }, index) => ({ name, bytes: results[index] }));
  input.value = '';
  byId<HTMLInputElement>('picker').value = '';
  updateSoon(0);
}

function updateSoon(delay = 200): void {
  const edit = ++edits;
  setTimeout(() => edit === edits && update(edit), delay);
}

async function update(edit: number): Promise<void> {
  const manifests = new Manifests();
  manifests.add('pasted text', input.value);
  for (const { name, bytes } of files) {
    if (bytes) manifests.add(name, bytes);
    else manifests.leftOut.add(`${name}: cannot be read. If it is a folder, drop its files.`);
  }
  const resources = collect(manifests);
  const plugin = choosePlugin(undefined, resources);
  const options = { ...routingOptions(resources), onInvalid: manifests.onInvalid };
  const policies = compile(manifests, resources, plugin);
  const isEmpty = Object.keys(resources).length === 0;
  models = isEmpty ? undefined : { policies, routes: compileRoutes(resources, options) };

  const findings = [...lintPolicies(resources, { plugin }), ...lintRoutes(resources, options)];
  const listeners = resolveListeners(resources, options);
  const note =
    isEmpty && manifests.leftOut.size === 0
      ? 'There is no pod, policy or Gateway here yet. Paste some, or drop files.'
      : plugin && `The plugin is taken to be ${plugin.name}, since its policies are here.`;
  byId('files').textContent = files.length > 0 ? `Files: ${files.map(({ name }) => name).join(', ')}` : '';
  show('note', note ? [note] : []);
  list('problems', [...manifests.leftOut]);
  list(
    'findings',
    findings.map((one) => manifests.describe(one)).filter((line) => !manifests.leftOut.has(line)),
  );
  list(
    'listeners',
    listeners.map(
      ({ owner, name, accepted, message }) =>
        `${owner} ${name}: ${accepted ? 'serves' : `refused. ${message}`}`,
    ),
  );
  byId('ends').replaceChildren(
    ...policies
      .endpoints()
      .slice(0, MOST_ITEMS)
      .map((key) => new Option(key)),
  );
  field('gateway').replaceChildren(...(resources.gateways ?? []).map((one) => new Option(objectKey(one))));
  ask();
  const diagram = await draw(policies, edit);
  if (edit === edits) show('diagram', diagram);
}

function ask(): void {
  const about = field('about').value;
  for (const id of ['connection', 'request']) byId(id).hidden = id !== about;
  try {
    show(
      'answer',
      models ? [about === 'request' ? askRoutes(models.routes) : askPolicies(models.policies)] : [],
    );
  } catch (error) {
    show('answer', [`Cannot answer: ${(error as Error).message}`]);
  }
}

function askPolicies(model: PolicyModel): string {
  const endpointIn = (name: string) => parseEndpoint(field(name).value.trim());
  return model.explain({ from: endpointIn('from'), to: endpointIn('to'), ...parsePort(field('port').value) });
}

function askRoutes(model: RouteModel): string {
  const [address = '', method] = field('url').value.trim().split(/\s+/).reverse();
  const url = new URL(address.includes('://') ? address : `http://${address}`);
  return model.explain({
    gateway: field('gateway').value || undefined,
    protocol: url.protocol === 'https:' ? 'HTTPS' : 'HTTP',
    port: Number(url.port) || undefined,
    host: url.hostname,
    method,
    path: url.pathname + url.search,
  });
}

async function draw(model: PolicyModel, edit: number): Promise<(Node | string)[]> {
  const connections = [];
  for (const connection of model.connections()) {
    if (connections.push(connection) > MOST_CONNECTIONS) return ['There are too many to draw.'];
  }
  if (connections.length === 0) return [];
  const { svg } = await mermaid.render(`diagram-${edit}`, connectionsToMermaid(connections));
  // The only markup on the page that is not ours is Mermaid's, and names reach it escaped.
  return [document.createRange().createContextualFragment(svg)];
}

function list(id: string, lines: readonly string[]): void {
  const shown =
    lines.length > MOST_ITEMS
      ? [...lines.slice(0, MOST_ITEMS), `… and ${lines.length - MOST_ITEMS} more`]
      : lines;
  show(
    id,
    shown.map((textContent) => Object.assign(document.createElement('li'), { textContent })),
  );
}

/** Fills an element, and hides its section if that leaves it empty. */
function show(id: string, children: readonly (Node | string)[]): void {
  byId(id).replaceChildren(...children);
  (byId(id).closest('section') as HTMLElement).hidden = children.length === 0;
}
