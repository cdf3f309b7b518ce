// npx esbuild page.ts --bundle --minify --outfile=page.js, then open index.html.
import {
  collectResources,
  compilePolicies,
  connectionsToMermaid,
  formatProblem,
  InvalidInputError,
  lintPolicies,
  resolveListeners,
} from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';
import mermaid from 'mermaid';

const MOST_CONNECTIONS = 300;

mermaid.initialize({ startOnLoad: false, securityLevel: 'strict' });
const input = document.querySelector('textarea') as HTMLTextAreaElement;
let edits = 0;

input.addEventListener('input', () => {
  const edit = ++edits;
  setTimeout(() => edit === edits && update(edit), 200);
});

async function update(edit: number): Promise<void> {
  for (const id of ['problems', 'diagram', 'findings', 'listeners']) show(id, []);
  if (input.value.trim() === '') return;
  try {
    const resources = collectResources(parseManifests(input.value));
    const model = compilePolicies(resources);
    const findings = lintPolicies(resources).map((finding) => item(formatProblem(finding), 'bad'));
    show('findings', findings.length > 0 ? findings : [item('None.')]);
    show(
      'listeners',
      resolveListeners(resources).map(({ owner, name, accepted, message }) =>
        accepted ? item(`${owner} ${name}: serves`) : item(`${owner} ${name}: refused. ${message}`, 'bad'),
      ),
    );

    const connections = [];
    for (const connection of model.connections()) {
      if (connections.push(connection) > MOST_CONNECTIONS)
        return show('diagram', [`More than ${MOST_CONNECTIONS}: too many to draw.`]);
    }
    const { svg } = await mermaid.render(`diagram-${edit}`, connectionsToMermaid(connections));
    // The only markup on the page that is not ours is Mermaid's, and names reach it escaped.
    if (edit === edits) show('diagram', [document.createRange().createContextualFragment(svg)]);
  } catch (error) {
    const lines = error instanceof InvalidInputError ? error.problems.map(formatProblem) : [String(error)];
    show(
      'problems',
      lines.map((line) => item(line, 'bad')),
    );
  }
}

function item(text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement('li'), { textContent: text, className });
}

function show(id: string, children: readonly (Node | string)[]): void {
  const element = document.getElementById(id) as HTMLElement;
  element.replaceChildren(...children.slice(0, 1000));
  (element.parentElement as HTMLElement).hidden = children.length === 0;
}
