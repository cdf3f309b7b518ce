// What a change to some manifests opens and closes, as Markdown for a pull request. --help lists the options.
import { accessToMarkdown, diffAccess, diffPolicies, diffToMarkdown, diffToMermaid } from 'kube-primitives';
import { choosePlugin, collect, compile } from '../shared/cluster.js';
import { COMMON_HELP, EXIT, printable, readArguments, wrongUsage } from '../shared/command.js';
import { readManifests } from '../shared/read-files.js';

/** Characters for each part. Together they fit GitHub's 65,536 for a comment. */
const ROOM = { leftOut: 8000, access: 32_000, workloads: 16_000, diagram: 8000 };
const HELP = `Usage: npx tsx docs/examples/diff/main.ts [OPTIONS] BEFORE AFTER

Prints what a change opens and closes for any pod, and then for the workloads in the manifests.
Each side is a file or a folder, and one may be - for standard input.

  --fail-on-open        exit with 3 if the change opens access
${COMMON_HELP}

Exit code: 0 if all the input was read, 1 if something was invalid or left out, 2 for wrong usage.`;

const { values, positionals } = readArguments(HELP, { 'fail-on-open': { type: 'boolean' } });
if (positionals.length !== 2 || positionals.every((path) => path === '-'))
  wrongUsage('expected BEFORE and AFTER');
const [old, next] = [await readSide(0), await readSide(1)];
const plugin = choosePlugin(values.plugin, old.resources, next.resources);
const before = compile(old.manifests, old.resources, plugin);
const after = compile(next.manifests, next.resources, plugin);

// This fails if a policy that is not read has changed. The workloads' part is still shown.
const access = next.manifests.attempt('No proof for all pods', () => diffAccess(before, after)) ?? [];
const changes = diffPolicies(before, after);
const leftOut = [...new Set([...old.manifests.leftOut, ...next.manifests.leftOut])];

const parts = ['## Network access'];
if (leftOut.length > 0)
  parts.push(
    '**This comparison is incomplete. Access may have changed in what it left out:**',
    block(leftOut),
  );
if (access.length > 0) parts.push(accessToMarkdown(access, { maxLength: ROOM.access }));
if (changes.length > 0) {
  parts.push('### Workloads affected', diffToMarkdown(changes, { maxLength: ROOM.workloads }));
  const diagram = diffToMermaid(changes);
  if (diagram.length <= ROOM.diagram) parts.push(`\`\`\`mermaid\n${diagram}\`\`\``);
} else if (access.length > 0) parts.push('No workload that was read from these manifests is affected.');
else if (leftOut.length === 0) parts.push('No connection changes, for any possible pod.');
console.log(parts.map((part) => part.trimEnd()).join('\n\n'));

if (values['fail-on-open'] && opensAccess()) process.exitCode = EXIT.opens;
else if (leftOut.length > 0) process.exitCode = EXIT.leftOut;

async function readSide(index: number) {
  const manifests = await readManifests(positionals.slice(index, index + 1), values.namespace);
  return { manifests, resources: collect(manifests) };
}

/** A workload can also gain access through its labels. A new workload that the policies already allow does not count. */
function opensAccess(): boolean {
  const known = new Set(before.endpoints());
  const added = new Set(after.endpoints().filter((key) => !known.has(key)));
  return (
    access.some(({ change }) => change === 'opened') ||
    changes.some(
      ({ from, to, opened }) => !added.has(from) && !added.has(to) && Object.values(opened).flat().length > 0,
    )
  );
}

/** An indented code block, in which no name can become Markdown. */
function block(lines: readonly string[]): string {
  let text = '';
  for (const [index, line] of lines.entries()) {
    if (text.length > ROOM.leftOut - 600) return `${text}    … and ${lines.length - index} more`;
    text += `    ${printable(line).slice(0, 500)}\n`;
  }
  return text;
}
