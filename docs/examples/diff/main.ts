// tsx main.ts BEFORE AFTER: what a change to a folder of manifests opens and closes, as Markdown for a pull request.
import {
  collectResources,
  compilePolicies,
  diffPolicies,
  diffToMarkdown,
  diffToMermaid,
} from 'kube-primitives';
import { Manifests, runTool } from '../load-manifests.js';

/** A larger diagram is unreadable, and the table says it all. */
const MOST_ARROWS = 60;

function modelOf(path: string) {
  const manifests = new Manifests([path]);
  return manifests.use(() => compilePolicies(collectResources(manifests.documents)));
}

runTool(([before, after, ...rest]) => {
  if (before === undefined || after === undefined || rest.length > 0)
    throw new Error('usage: main.ts BEFORE AFTER');
  const changes = diffPolicies(modelOf(before), modelOf(after));
  const diagram =
    changes.length > 0 && changes.length <= MOST_ARROWS
      ? `\n\`\`\`mermaid\n${diffToMermaid(changes)}\`\`\``
      : '';
  return `### Connectivity changes\n\n${diffToMarkdown(changes)}${diagram}`;
});
