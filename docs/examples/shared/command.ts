// What the report and the diff share as commands: options, help and exit codes.
import { parseArgs } from 'node:util';
import { collectResources } from 'kube-primitives';
import { PLUGINS } from './cluster.js';

export const EXIT = { clean: 0, leftOut: 1, usage: 2, opens: 3 };

const COMMON = {
  help: { type: 'boolean', short: 'h' },
  namespace: { type: 'string', short: 'n' },
  plugin: { type: 'string' },
} as const;

export const COMMON_HELP = `  -n, --namespace NAME  the namespace of the objects that name none
  --plugin NAME         cilium, calico, antrea or none. By default, the one whose policies are there
  -h, --help            this text`;

/** Reads the arguments. It ends the program for --help and for wrong usage. */
export function readArguments<const Own extends Record<string, { type: 'string' | 'boolean' }>>(
  help: string,
  own: Own,
) {
  // npm runs scripts in the package's folder, but paths are meant from where it was typed.
  if (process.env.npm_lifecycle_event === 'start') process.chdir(process.env.INIT_CWD ?? '.');
  // A reader such as `head` may stop early.
  process.stdout.on('error', () => process.exit());
  try {
    const parsed = parseArgs({ options: { ...COMMON, ...own }, allowPositionals: true });
    const common = parsed.values as { help?: boolean; namespace?: string; plugin?: string };
    if (common.help) {
      console.log(help);
      process.exit(EXIT.clean);
    }
    const names = [...Object.keys(PLUGINS), 'none'];
    if (!names.includes(common.plugin ?? 'none'))
      throw new Error(`--plugin must be one of ${names.join(', ')}`);
    // This throws for a name that no namespace can have.
    collectResources([], { namespace: common.namespace });
    return parsed;
  } catch (error) {
    return wrongUsage((error as Error).message);
  }
}

export function wrongUsage(message: string): never {
  console.error(`${printable(message)}\nTry --help.`);
  process.exit(EXIT.usage);
}

/** Replaces control characters, so that the name of a file cannot add a line or control a terminal. */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '?');
}
