// What the library says of some manifests. `npm start -- --help` lists the options.
import { once } from 'node:events';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type InputProblem, lintPolicies, lintRoutes } from 'kube-primitives';
import { choosePlugin, collect, compile, routingOptions } from '../shared/cluster.js';
import { COMMON_HELP, EXIT, printable, readArguments } from '../shared/command.js';
import { readManifests } from '../shared/read-files.js';
import { listeners, routes } from './gateways.js';
import { ipsets, spans } from './nodes.js';
import { exposure, reachability, readQuestion } from './reachability.js';
import { pairWithLive, writes } from './writes.js';

const LONGEST_SECTION = 120;
const HELP = `Usage: npm start -- [OPTIONS] [FILE_OR_FOLDER…]

Says who may reach whom and why, what looks mistaken, where requests go, and which objects need a write.
The path - is standard input: helm template . | npm start -- -
With no input it reports on a small sample cluster.

  --from END, --to END  only the connections from or to this end: shop/web, Service/shop/db, an address,
                        a host name, or shop/app=web for a pod with those labels
  --port PORT           with --from and --to, explain this port: 443, or 53/UDP
  --all                 do not cut a section at ${LONGEST_SECTION} lines
${COMMON_HELP}

Exit code: 0 if all the input was read, 1 if something was invalid or left out, 2 for wrong usage.`;

const text = { type: 'string' } as const;
const { values, positionals } = readArguments(HELP, {
  from: text,
  to: text,
  port: text,
  all: { type: 'boolean' },
});
const paths = positionals.length > 0 ? positionals : [(await hasPipedInput()) ? '-' : samplePath()];
const manifests = await readManifests(paths, values.namespace);
const { documents, pairs } = pairWithLive(manifests.documents, values.namespace);
const resources = collect(manifests, documents);
const plugin = choosePlugin(values.plugin, resources);
const model = compile(manifests, resources, plugin);
const question = readQuestion(model, values);
const { onInvalid } = manifests;
/** The lints repeat the problems, which the last section has. */
const findings = (all: readonly InputProblem[]) =>
  all.map((finding) => manifests.describe(finding)).filter((line) => !manifests.leftOut.has(line));

const access = {
  'Who may reach whom, and why': () => reachability(model, question),
  'What the policies allow for any pod': () => exposure(model, resources, question),
};
const others = {
  'Likely mistakes in the policies': () => findings(lintPolicies(resources, { plugin })),
  'The nodes that need each policy': () => spans(resources, { plugin, onInvalid }),
  'The ipset entries of each ipBlock rule': () => ipsets(resources),
  'Which objects need a write': () => writes(pairs, documents),
  'Which listeners serve': () => listeners(resources, { onInvalid }),
  'Where requests go': () => routes(resources, { onInvalid }),
  'Likely mistakes in the routes': () => findings(lintRoutes(resources, routingOptions(resources))),
};
const sections = Object.entries(question ? access : { ...access, ...others }).map(([title, work]) =>
  printSection(title, manifests.attempt(title, work) ?? []),
);
const isEmpty = !sections.some(Boolean);
if (isEmpty)
  manifests.leftOut.add('Found no pod, workload, policy, Gateway, route or live object to report on.');

const notes = [
  positionals.length === 0 &&
    paths[0] !== '-' &&
    'This is the sample cluster. For your own manifests, see npm start -- --help',
  plugin &&
    !values.plugin &&
    `The plugin is taken to be ${plugin.name}, since its policies are here. --plugin overrides that.`,
];
const last = printSection('Left out', [...manifests.leftOut]) || 'Nothing was left out.';
console.log([...notes, ...sections, last].filter(Boolean).join('\n\n'));
process.exitCode = manifests.leftOut.size > 0 ? EXIT.leftOut : EXIT.clean;

function printSection(title: string, lines: readonly string[]): string {
  const shown = values.all ? lines : lines.slice(0, LONGEST_SECTION);
  const more =
    shown.length < lines.length ? [`… and ${lines.length - shown.length} more lines; --all shows them`] : [];
  return lines.length === 0 ? '' : [`## ${title}`, '', ...shown.map(printable), ...more].join('\n');
}

function samplePath(): string {
  return relative('.', fileURLToPath(new URL('cluster', import.meta.url))) || '.';
}

/** Some callers leave an unused pipe open, so this waits two seconds at most. The path `-` waits for ever. */
async function hasPipedInput(): Promise<boolean> {
  if (process.stdin.isTTY) return false;
  await Promise.race([once(process.stdin, 'readable'), sleep(2000, undefined, { ref: false })]);
  if (process.stdin.readableLength === 0) process.stdin.destroy();
  return process.stdin.readableLength > 0;
}
