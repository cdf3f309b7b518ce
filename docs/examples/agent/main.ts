// tsx main.ts [--load] NODE FILE_OR_FOLDER…: enforces one node's policies with nftables.
// It starts from the objects in the files, and then follows the watch events on standard input, one on each
// line. It prints each transaction. With --load it CHANGES THIS MACHINE'S FIREWALL instead.
import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import {
  collectResources,
  createNftRuleset,
  createNodeFeed,
  formatProblem,
  type InputProblem,
} from 'kube-primitives';
import { readWholeManifests } from '../shared/read-files.js';

/** Says whether the kernel now has the transaction. If nft fails, it has changed nothing. */
function load(transaction: string): boolean {
  const nft = spawnSync('nft', ['-f', '-'], {
    input: transaction,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  if (nft.error) console.error(nft.error.message);
  return nft.status === 0;
}

function print(transaction: string): boolean {
  console.log(transaction);
  return true;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { load: { type: 'boolean' } },
    allowPositionals: true,
  });
  const [node, ...paths] = positionals;
  if (node === undefined || paths.length === 0)
    throw new Error('usage: main.ts [--load] NODE FILE_OR_FOLDER…');
  const run = values.load ? load : print;

  // One tenant's invalid policy fails closed, and must not stop the agent.
  const options = { onInvalid: (problem: InputProblem) => console.error(formatProblem(problem)) };
  const feed = createNodeFeed(collectResources(await readWholeManifests(paths), options), options);
  let unenforced = new Set<string>();
  const warnOfUnenforced = (): void => {
    const lines = new Set(feed.unmodelled().map(formatProblem));
    for (const line of lines) if (!unenforced.has(line)) console.error(line);
    unenforced = lines;
  };
  const ruleset = createNftRuleset(feed.snapshot(node));
  const replaceTable = (): void => {
    if (!run(ruleset.script())) throw new Error('nft did not load the table');
  };

  replaceTable();
  warnOfUnenforced();
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === '') continue;
    const event = JSON.parse(line);
    if (event?.type === 'ERROR')
      throw new Error('the watch failed, so events were missed; list again and restart');
    const update = feed.apply([event]).find((one) => one.node === node);
    const transaction = ruleset.apply(update?.messages ?? []);
    if (transaction !== '' && !run(transaction)) replaceTable();
    warnOfUnenforced();
  }
}

main().catch((error) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
